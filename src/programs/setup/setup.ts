import { dirname } from "node:path";
import { Console, Effect } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { AGENT_IDS } from "../../domain/setup/agents.ts";
import { Dialog, Host, Installation, SetupError } from "../../services/setup.ts";
import { step } from "./changes.ts";
import { allowOnly, configure } from "./configure.ts";
import { offerDownloads } from "./download.ts";
import { choosesSetup, optionsProblem, type SetupOptions } from "./options.ts";
import { installedAgents, knownAgents, launchOf, register } from "./register.ts";
import { trialCall } from "./trial.ts";
import { undo } from "./undo.ts";

const chooseAgents = Effect.fnUntraced(function* (config: Config, { client }: SetupOptions) {
  const named = (yield* knownAgents(config)).filter(({ id }) => client.includes(id));
  const agents = client.length > 0 ? named : yield* installedAgents(config);
  const none = `none found. Name one with --client ${AGENT_IDS.join("|")}`;
  yield* Console.log(`\nAgents:  ${agents.map(({ title }) => title).join(", ") || none}`);
  return agents;
});

const installLauncher = Effect.gen(function* () {
  const [host, { install, transient, folder, commandFile }] = [yield* Host, yield* Installation];
  yield* install;
  if (transient) yield* Console.log(`Copied the program to ${folder}, where no cleaned cache or other Node takes it.`);
  if (commandFile === undefined) return;
  const advice = host.env["PATH"]?.includes(dirname(commandFile)) ? "" : " Add its folder to PATH.";
  yield* Console.log(`Installed the command ${commandFile}.${advice}`);
});

const setUp = Effect.fnUntraced(function* (options: SetupOptions) {
  const installation = yield* Installation;
  const { config, backend } = yield* configure(options);
  const agents = yield* chooseAgents(config, options);
  const launch = yield* launchOf(installation.lasting("server"), config, options.config);
  const context = yield* Effect.context<Host | Installation>();
  const install = yield* Effect.cached(Effect.provide(installLauncher, context));

  const done = yield* Effect.forEach(agents, (agent) => step(register(agent, launch, options, install)));
  if (backend) done.push(yield* step(offerDownloads(config, backend, options)));
  if (yield* (yield* Dialog).unanswered) return;

  const isInstalled = [launch.command, ...launch.args.slice(0, 1)].every((yield* Host).exists);
  yield* trialCall(
    isInstalled ? launch : yield* launchOf(installation.direct("server"), config, options.config),
    options,
  );
  if (done.includes(false)) return yield* new SetupError({ message: "\nSome steps failed: see above." });
});

export const setup = Effect.fn("setup")(function* (options: SetupOptions) {
  const problem = optionsProblem(options);
  if (problem !== undefined) return yield* new SetupError({ message: problem });

  if (options.undo) yield* undo(options);
  else if (options.allow.length > 0 && options.client.length === 0 && !choosesSetup(options)) yield* allowOnly(options);
  else yield* setUp(options);

  if (yield* (yield* Dialog).unanswered)
    return yield* new SetupError({
      message: "\nNobody answered, so those changes were not made. Add --yes to make them.",
    });
});
