// The checks of `doctor`: this machine, the backend and its models, and each agent.
import { isAbsolute } from "node:path";
import { Effect } from "effect";
import type { ModelsReport } from "../domain/routing/models-report.ts";
import type { Agent } from "../domain/setup/agents.ts";
import { alwaysThinks } from "../domain/setup/proposal.ts";
import { SERVER_NAME, toolTimeoutSeconds } from "../domain/setup/registration.ts";
import { version } from "../domain/version.ts";
import { missingModel, OllamaService } from "../services/ollama.ts";
import { Settings } from "../services/settings.ts";
import { Backends, Host, Installation } from "../services/setup.ts";
import { Store } from "../services/store.ts";
import { modelsReport } from "./reports/status.ts";
import { isNeeded, planChange } from "./setup/changes.ts";
import { addingHooks, installedAgents, isRegistered, lookUp, pluginOf, registeredTwice } from "./setup/register.ts";

/** A warning leaves the bridge working; an error does not. The detail of either ends with its fix. */
export interface Finding {
  readonly check: string;
  readonly status: "ok" | "warning" | "error";
  readonly detail: string;
}

const finding =
  (status: Finding["status"]) =>
  (check: string, detail: string): Finding => ({ check, status, detail });

export const ok = finding("ok");
export const warning = finding("warning");
export const error = finding("error");

/** The problems that were found, or else `fine`. */
const problemsOr = (fine: Finding, problems: ReadonlyArray<Finding | false | undefined>) => {
  const found = problems.filter((problem) => typeof problem === "object");
  return found.length > 0 ? found : [fine];
};

export const checkRuntime = Host.useSync((host) => [
  ok("runtime", `LocalAgentBridge ${version} on Node ${host.nodeVersion}`),
  ...(host.which("git")
    ? []
    : [warning("git", "Not on PATH, and git_range needs it. Install it: https://git-scm.com")]),
]);

export const checkConfig = Effect.gen(function* () {
  const [host, { file, ignored, source_root, allowed_paths }] = [yield* Host, yield* Settings];
  const untrusted = `A repository's file may not set ${ignored.join(", ")}. Move them to ${host.userConfigFile}, or name the file with --config.`;
  const rootIsMissing = source_root !== undefined && !host.isFolder(source_root);
  return problemsOr(ok("config", file ?? "no file; the defaults apply"), [
    ignored.length > 0 && warning("config", untrusted),
    rootIsMissing && error("config", `source_root, ${source_root}, is not a folder. Correct it or take it out.`),
    ...allowed_paths
      .filter((path) => !host.exists(path))
      .map((path) => warning("config", `${path} does not exist. Take it out of allowed_paths.`)),
  ]);
});

export const checkFolders = Effect.gen(function* () {
  const [host, config, store] = [yield* Host, yield* Settings, yield* Store];
  const [data, cache] = (["data_dir", "cache_dir"] as const).map((key) => {
    const move = `or set ${key} in ${config.file ?? host.userConfigFile}.`;
    if (!host.isWritable(config[key])) return `${config[key]} cannot be written. Change its permissions, ${move}`;
    return host.isFull(config[key]) ? `The disk of ${config[key]} is full. Free some space, ${move}` : undefined;
  });
  const opening = Effect.match(store.findCall(""), {
    onSuccess: () => ok("data directory", config.data_dir),
    onFailure: ({ message }) => error("data directory", message),
  });
  return [
    data ? error("data directory", data) : yield* opening,
    cache ? warning("cache", cache) : ok("cache", config.cache_dir),
  ];
});

/** The first Ollama that can be told not to cut a long prompt. */
const REFUSES_OVERFLOW = "0.12.6";
/** The first that keeps the schema when a model with a thinking parser is told not to think. */
const KEEPS_SCHEMA = "0.31.2";

const UPDATE = "Update Ollama: https://ollama.com/download";
const USE_STARTER = "Run: localagentbridge setup --profile starter";

/** A build from source calls itself 0.0.0. */
const isBefore = (version: string | undefined, first: string) =>
  version !== undefined && version !== "0.0.0" && version.localeCompare(first, "en", { numeric: true }) < 0;

const checkModel = Effect.fnUntraced(function* (model: ModelsReport["models"][number], version: string | undefined) {
  const [config, backend] = [yield* Settings, yield* OllamaService];
  const { name, thinking, blocks, exclusions } = model;
  const check = `model ${name}`;
  const cloud = blocks.find(({ gate }) => gate === "cloud");
  if (cloud) return [error(check, `It ${cloud.reason}. ${cloud.fix}`)];
  if (!model.installed) return [error(check, missingModel(name, config.provider).message)];

  const unknown = { capabilities: [] as ReadonlyArray<string>, contextLength: undefined };
  const { capabilities, contextLength = Infinity } = yield* Effect.orElseSucceed(backend.describe(name), () => unknown);
  const lacks = (capability: string) => capabilities.length > 0 && !capabilities.includes(capability);
  const needsLevel = /gpt-oss/i.test(name) && typeof thinking !== "string" && config.provider === "ollama";
  const mayLoseSchema = capabilities.includes("thinking") && !thinking && isBefore(version, KEEPS_SCHEMA);
  const smallWindow = `Its window is ${contextLength} tokens. Set num_ctx = ${contextLength} and max_input_chars = ${contextLength}.`;
  return problemsOr(ok(check, `installed and eligible, for ${model.roles.join(", ")}`), [
    lacks("completion") && error(check, `It does not write text. ${USE_STARTER}`),
    thinking &&
      lacks("thinking") &&
      error(check, "It cannot think. Set thinking = false in its [[model_registry]] entry."),
    needsLevel && error(check, 'It needs a level. Set thinking = "low" in its [[model_registry]] entry.'),
    alwaysThinks(name) && warning(check, `It always thinks, and may spend its whole output on that. ${USE_STARTER}`),
    mayLoseSchema &&
      warning(check, `Before ${KEEPS_SCHEMA}, Ollama may drop the schema for a model that can think. ${UPDATE}`),
    contextLength < config.num_ctx && warning(check, smallWindow),
    ...blocks.map(({ reason, fix }) => warning(check, `It ${reason}. ${fix}`)),
    ...exclusions.map(({ tool, reason, fix }) => warning(check, `It ${reason} on ${tool}. ${fix}`)),
  ]);
});

export const checkBackend = Effect.gen(function* () {
  const config = yield* Settings;
  if (!config.use_model) return [ok("endpoint", "not needed, since use_model is false")];
  const { backend, models } = yield* modelsReport;
  const found = yield* Backends.use(({ probe }) => probe(config));
  const adopt = `Run: localagentbridge setup --endpoint ${found?.endpoint}`;
  if (backend.reason !== null)
    return [error("endpoint", found ? `${found.title} answers at ${found.endpoint}. ${adopt}` : backend.reason)];

  const version = yield* (yield* OllamaService).version;
  const endpoint = problemsOr(ok("endpoint", `${found?.title ?? "a server"} at ${config.endpoint}`), [
    isBefore(version, REFUSES_OVERFLOW) &&
      warning("endpoint", `Ollama ${version} cuts long prompts silently. ${UPDATE}`),
    found?.provider === "ollama" &&
      config.provider !== "ollama" &&
      warning(
        "endpoint",
        `This is Ollama, whose /v1 cuts long prompts silently: it needs provider = "ollama". ${adopt}`,
      ),
  ]);
  const enabled = models.filter((model) => model.enabled);
  const each = yield* Effect.forEach(enabled, (model) => checkModel(model, version), { concurrency: "unbounded" });
  return [...endpoint, ...each.flat()];
});

const checkRegistration = Effect.fnUntraced(function* ({ id, title, file, registration }: Agent) {
  const [host, { direct, lasting }] = [yield* Host, yield* Installation];
  const check = `${title} registration`;
  const problem = (text: string) => warning(check, `${text}. Run: localagentbridge setup --client ${id}`);
  const entry = yield* lookUp(file, registration);
  if (!entry) return [problem(`There is none in ${file}`)];

  const { command, args, timeoutSeconds, faults } = entry;
  const script = args.find((arg) => arg.endsWith(".js"));
  const isGone = (path: string) => (isAbsolute(path) ? !host.exists(path) : path === command && !host.which(path));
  const gone = [command, ...args].find(isGone);
  const isThisCopy = [direct, lasting].some((how) => how("server")[1] === script) || args[0] === "server";
  const needed = toolTimeoutSeconds(yield* Settings);
  return problemsOr(ok(check, file), [
    gone !== undefined && problem(`It names ${gone || "no command"}, which does not exist`),
    gone === undefined && !isThisCopy && problem(`It starts ${script ?? command}, not this installation`),
    timeoutSeconds < needed && problem(`Its timeout is ${timeoutSeconds} s, and a call may need ${needed} s`),
    ...faults.map(problem),
  ]);
});

const checkHook = Effect.fnUntraced(function* ({ id, title, hook }: Agent) {
  const found = hook && (yield* lookUp(hook.file, hook.format));
  if (!hook || !found) return [];
  const [host, { lasting }] = [yield* Host, yield* Installation];
  const check = `${title} hook`;
  const update = yield* planChange(check, hook.file, yield* addingHooks(id, hook.format));
  const isCurrent = !isNeeded(update) && lasting("hook").every(host.exists);
  return problemsOr(ok(check, hook.file), [
    !isCurrent &&
      warning(
        check,
        `It is out of date, or starts another installation. Run: localagentbridge setup --client ${id} --hooks`,
      ),
    !found.trusted && hook.note !== undefined && warning(check, hook.note),
  ]);
});

const checkPlugin = Effect.fnUntraced(function* (agent: Agent) {
  const check = `${agent.title} plugin`;
  return problemsOr(ok(check, "installed"), [
    (yield* isRegistered(agent)) && warning(check, registeredTwice(agent)),
    !(yield* Host).which(SERVER_NAME) &&
      warning(
        check,
        `It starts the command ${SERVER_NAME}, which is not on PATH. Install the package with npm install --global.`,
      ),
  ]);
});

const checkAgent = Effect.fnUntraced(function* (agent: Agent) {
  if (yield* pluginOf(agent)) return yield* checkPlugin(agent);
  return [...(yield* checkRegistration(agent)), ...(yield* checkHook(agent))];
});

export const checkAgents = Effect.gen(function* () {
  const agents = yield* installedAgents(yield* Settings);
  if (agents.length === 0)
    return [
      warning(
        "Codex registration",
        "Neither Codex nor another agent was found. Install one, then run: localagentbridge setup",
      ),
    ];
  const findings = yield* Effect.forEach(agents, (agent) =>
    checkAgent(agent).pipe(
      Effect.catch(({ message }) => Effect.succeed([warning(`${agent.title} registration`, message)])),
    ),
  );
  return findings.flat();
});
