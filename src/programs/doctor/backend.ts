import { Effect } from "effect";
import type { ModelsReport } from "../../domain/routing/models-report.ts";
import { alwaysThinks } from "../../domain/setup/proposal.ts";
import { Backends } from "../../services/backends.ts";
import { missingModel, OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";
import { modelsReport } from "../reports/models.ts";
import { error, ok, problemsOr, warning } from "./finding.ts";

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
