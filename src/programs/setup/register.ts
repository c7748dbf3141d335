// Finds the agents, and gives each one the server, the policy and the hooks.
import { Console, Effect } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { type Agent, type AgentId, agentsOn } from "../../domain/setup/agents.ts";
import { HOOK_MARK, type HookFormat } from "../../domain/setup/hook-entries.ts";
import { addPolicy } from "../../domain/setup/policy.ts";
import { type Launch, SERVER_NAME, toolTimeoutSeconds } from "../../domain/setup/registration.ts";
import { Host, Installation, type Invocation, type SetupError } from "../../services/setup.ts";
import { applyReversibly, type Change, editing, isNeeded, offer, planChange } from "./changes.ts";
import { namedConfigFile } from "./config-file.ts";
import type { SetupOptions } from "./options.ts";

export const knownAgents = (config: Config) => Host.useSync((host) => agentsOn(host, config.codex_home));

export const installedAgents = Effect.fnUntraced(function* (config: Config) {
  const host = yield* Host;
  const isInstalled = ({ program, folder, file }: Agent) =>
    host.which(program) !== undefined || host.exists(folder) || host.exists(file);
  return (yield* knownAgents(config)).filter(isInstalled);
});

export const policyFileOf = ({ policyFiles }: Agent) =>
  Host.useSync((host) => policyFiles.find(host.exists) ?? policyFiles.at(-1));

/** What one of the agent's files says, by `find`. */
export const lookUp = Effect.fnUntraced(function* <A>(file: string, format: { find(text: string): A }) {
  const text = yield* Host.use((host) => host.read(file));
  return yield* editing(file, () => format.find(text ?? ""));
});

export const launchOf = ([command, script]: Invocation, config: Config, configFlag: string | undefined) =>
  Effect.map(namedConfigFile(configFlag), (file): Launch => ({
    command,
    args: file === undefined ? [script] : [script, "--config", file],
    timeoutSeconds: toolTimeoutSeconds(config),
  }));

/** The edit that gives an agent's settings the hooks of this installation. */
export const addingHooks = (id: AgentId, format: HookFormat) =>
  Installation.useSync(
    ({ lasting }) =>
      (text: string) =>
        format.add(text, [...lasting("hook"), id, HOOK_MARK]),
  );

/** If the agent uses our plugin, the command that removes it. */
export const pluginOf = ({ plugin }: Agent) => (plugin ? lookUp(plugin.file, plugin) : Effect.undefined);

/** Whether the agent's own settings start the server or a hook. A file that cannot be followed is searched as text. */
export const isRegistered = ({ file, registration, hook }: Agent) =>
  Effect.all([lookUp(file, registration), hook ? lookUp(hook.file, hook.format) : Effect.undefined]).pipe(
    Effect.map((entries) => entries.some((entry) => entry !== undefined)),
    Effect.catch(() =>
      Host.useSync((host) => [file, hook?.file ?? file].some((each) => host.mentions(each, SERVER_NAME))),
    ),
  );

export const registeredTwice = ({ id }: Agent) =>
  `It has the plugin and also entries of its own, so all is loaded twice. Run: localagentbridge setup --undo --client ${id}`;

/** Arguments for the agent's own program as command lines, if it is on PATH. */
export const throughProgram = (agent: Agent, invocations: ReadonlyArray<ReadonlyArray<string>> | undefined) =>
  Host.useSync((host) => {
    const program = host.which(agent.program);
    return program === undefined ? undefined : invocations?.map((args) => [program, ...args] as const);
  });

const registration = Effect.fnUntraced(function* (agent: Agent, launch: Launch) {
  const title = `Register with ${agent.title}`;
  const change = yield* planChange(title, agent.file, (text) => agent.registration.add(text, launch));
  return { ...change, commands: yield* throughProgram(agent, agent.addCommands?.(change.before ?? "", launch)) };
});

const policy = Effect.fnUntraced(function* (agent: Agent) {
  const file = yield* policyFileOf(agent);
  return file === undefined ? undefined : yield* planChange(`Tell ${agent.title} when to use it`, file, addPolicy);
});

const hook = Effect.fnUntraced(function* ({ id, title, hook }: Agent) {
  if (!hook) return undefined;
  return yield* planChange(`Shorten ${title}'s long output`, hook.file, yield* addingHooks(id, hook.format));
});

/** Registers the server with one agent, then offers its policy and hook. `install` runs before anything relies on it. */
export const register = Effect.fnUntraced(function* (
  agent: Agent,
  launch: Launch,
  options: SetupOptions,
  install: Effect.Effect<void, SetupError>,
) {
  const settle = Effect.fnUntraced(function* (change: Change) {
    const accepted = !isNeeded(change) || (yield* offer(change, options.yes));
    if (accepted) yield* install;
    if (accepted && isNeeded(change)) yield* applyReversibly(change);
    return accepted;
  });

  if (yield* pluginOf(agent)) {
    // The plugin starts the `localagentbridge` command, which after npx is not on PATH yet.
    if ((yield* Installation).commandFile !== undefined) yield* install;
    const state = (yield* isRegistered(agent)) ? registeredTwice(agent) : "It has the plugin, so nothing is added.";
    return yield* Console.log(`${agent.title}: ${state}`);
  }

  const entry = yield* registration(agent, launch);
  if (!(yield* settle(entry))) return;
  const lines = options.policy ? yield* policy(agent) : undefined;
  if (lines) yield* settle(lines);
  const rewriting = options.hooks ? yield* hook(agent) : undefined;
  const hooked = rewriting !== undefined && (yield* settle(rewriting)) && isNeeded(rewriting);

  const state = isNeeded(entry) ? "registered. Restart it to load the tools." : "already registered.";
  yield* Console.log(`${agent.title}: ${state}`);
  if (hooked && agent.hook?.note) yield* Console.log(agent.hook.note);
  if (options.hooks && !agent.hook) yield* Console.log(`There is no hook for ${agent.title}.`);
});
