import { Console, Effect } from "effect";
import type { Config } from "../../domain/config/config.ts";
import type { Agent } from "../../domain/setup/agents.ts";
import { rewind } from "../../domain/setup/journal.ts";
import { removePolicy } from "../../domain/setup/policy.ts";
import { SERVER_NAME } from "../../domain/setup/registration.ts";
import { Dialog, Host, Installation, SetupError } from "../../services/setup.ts";
import { applyChange, editing, isNeeded, offer, readJournal, step, writeJournal } from "./changes.ts";
import { configFile, currentConfig, fallbackConfig } from "./config-file.ts";
import type { SetupOptions } from "./options.ts";
import { isRegistered, knownAgents, pluginOf, policyFileOf, throughProgram } from "./register.ts";

/** Each file of the agent that may hold something of ours, with the edit that takes it out. */
const removalsOf = ({ file, registration, hook, policyFiles }: Agent) => {
  const removals = [
    { file, remove: (text: string) => registration.remove(text) },
    ...(hook ? [{ file: hook.file, remove: (text: string) => hook.format.remove(text) }] : []),
    ...policyFiles.map((each) => ({ file: each, remove: removePolicy })),
  ];
  return Map.groupBy(removals, (removal) => removal.file);
};

/** Rewinds the file if nobody has edited it since setup did, and in any case takes out our entries by name. */
const clean = Effect.fnUntraced(function* (agent: Agent, file: string, remove: (text: string) => string, yes: boolean) {
  const host = yield* Host;
  const before = host.mentions(file, SERVER_NAME) ? yield* host.read(file) : undefined;
  if (before === undefined || (yield* editing(file, () => remove(before))) === before) return;
  const journal = yield* readJournal;
  const rewound = rewind(journal, file, before);
  const after = rewound && (yield* editing(file, () => remove(rewound)));
  const commands = file === agent.file ? yield* throughProgram(agent, agent.removeCommands) : undefined;
  const change = { title: `Remove from ${agent.title}`, file, before, after, commands };
  if (!isNeeded(change) || !(yield* offer(change, yes))) return;
  yield* applyChange(change);
  if (journal.length > 0) yield* writeJournal(journal.filter((reversal) => reversal.file !== file));
});

const purge = Effect.fnUntraced(function* (config: Config, yes: boolean) {
  const [host, dialog] = [yield* Host, yield* Dialog];
  const paths = (yield* Installation).ownFiles(config);
  if (paths.length === 0) return;
  yield* Console.log(
    `\nThe configuration, the records and the cache:\n${paths.map((path) => `    ${path}`).join("\n")}`,
  );
  if (yes || (yield* dialog.confirm("Delete these for good?", false))) yield* Effect.forEach(paths, host.remove);
});

/** Takes out the registration, the hook and the policy lines; with `--purge`, our own files too. */
export const undo = Effect.fnUntraced(function* (options: SetupOptions) {
  const config = yield* Effect.catch(currentConfig(yield* configFile(options.config)), () => fallbackConfig);
  const agents = yield* knownAgents(config);
  const chosen = agents.filter(({ id }) => options.client.length === 0 || options.client.includes(id));
  const staying = yield* Effect.filter(
    agents.filter((agent) => !chosen.includes(agent)),
    isRegistered,
  );
  const stillRead = yield* Effect.forEach(staying, policyFileOf);
  const files = chosen
    .flatMap((agent) => [...removalsOf(agent)].map(([file, edits]) => ({ agent, file, edits })))
    .filter(({ file }) => !stillRead.includes(file));
  const done = yield* Effect.forEach(files, ({ agent, file, edits }) =>
    step(clean(agent, file, (text) => edits.reduce((rest, { remove }) => remove(rest), text), options.yes)),
  );

  const left = yield* Effect.filter(agents, isRegistered);
  const removals = yield* Effect.forEach(agents, (agent) => Effect.orElseSucceed(pluginOf(agent), () => undefined));
  const plugins = removals.filter((command) => command !== undefined);
  if (left.length + plugins.length === 0) yield* (yield* Installation).uninstall;
  if (options.purge) yield* purge(config, options.yes);
  if (done.includes(false)) return yield* new SetupError({ message: "\nSome files were left as they are: see above." });
  const titles = left.map(({ title }) => title).join(", ");
  const remaining = [
    ...(titles ? [`Still registered with ${titles}.`] : []),
    ...plugins.map((command) => `A plugin is still installed. To remove it: ${command}`),
  ];
  yield* Console.log(`\n${remaining.join("\n") || "No agent has LocalAgentBridge registered."}`);
});
