import { Effect } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { type Agent, type AgentId, agentsOn } from "../../domain/setup/agents.ts";
import { HOOK_MARK } from "../../domain/setup/hooks/entries.ts";
import { type Launch, toolTimeoutSeconds } from "../../domain/setup/registration.ts";
import { commandLine, type Shell } from "../../domain/setup/shell.ts";
import { Host } from "../../services/host.ts";
import { Installation, type Invocation } from "../../services/installation.ts";
import { editing } from "./changes.ts";
import { namedConfigFile } from "./config-file.ts";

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

export const hookCommand = (id: AgentId, shell: Shell) =>
  Installation.useSync(({ lasting }) => commandLine([...lasting("hook"), id, HOOK_MARK], shell));

/** Arguments for the agent's own program as command lines, if it is on PATH. */
export const throughProgram = (agent: Agent, invocations: ReadonlyArray<ReadonlyArray<string>> | undefined) =>
  Host.useSync((host) => {
    const program = host.which(agent.program);
    return program === undefined ? undefined : invocations?.map((args) => [program, ...args] as const);
  });
