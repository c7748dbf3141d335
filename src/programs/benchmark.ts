import { Duration, Effect, Struct } from "effect";
import { type Case, type PairedRow, scoreCase, summarizeRun } from "../domain/benchmark/score.ts";
import type { Config } from "../domain/config/config.ts";
import { findInstalled, type InstalledModel, sameModel } from "../domain/model/installed.ts";
import { Progress } from "../services/caller.ts";
import { InputError } from "../services/fs.ts";
import { missingModel, OllamaService } from "../services/ollama.ts";
import { Settings } from "../services/settings.ts";
import { byteSize, columns } from "./reports/layout.ts";
import { callTool } from "./tools/bridge.ts";

/** One model for every role, one attempt, no cache and no gate: what is measured is the model. */
const alone = (config: Config, name: string | undefined): Config => {
  const adaptive = Struct.omit(config.adaptive, ["preferred_model", "lightweight_model", "memory_budget_gb"]);
  const entry = config.model_registry.find((each) => name !== undefined && sameModel(each.name, name));
  return {
    ...config,
    ...(name && { model: name }),
    use_model: name !== undefined,
    roles: {},
    model_registry: entry
      ? [{ ...entry, roles: ["general", "coding", "reasoning"], enabled: true, reliability: {} }]
      : [],
    adaptive: {
      ...adaptive,
      max_attempts: 1,
      default_cap: "Maximum",
      limits: { Maximum: [Infinity, Infinity, Infinity] },
    },
    cache: { ...config.cache, enabled: false },
    wait_seconds: Infinity,
  };
};

/** One call, with the tokens that the backend counted for it. */
const runCase = Effect.fnUntraced(function* (item: Case) {
  const backend = yield* OllamaService;
  let tokens = 0;
  const chat: typeof backend.chat = (request) =>
    Effect.tap(backend.chat(request), ({ counters }) =>
      Effect.sync(() => void (tokens += (counters.promptTokens ?? 0) + (counters.outputTokens ?? 0))),
    );
  const [elapsed, reply] = yield* Effect.timed(callTool(item.tool, item.args)).pipe(
    Effect.provideService(OllamaService, { ...backend, chat }),
  );
  if (reply.status === "error" || reply.status === "unavailable")
    return yield* new InputError({
      message: `The case ${JSON.stringify(item.args).slice(0, 200)} could not be run. ${reply.reason}`,
    });
  return scoreCase(item, reply, Duration.toSeconds(elapsed), tokens);
});

const runCases = Effect.fnUntraced(function* (cases: ReadonlyArray<Case>, model: InstalledModel | undefined) {
  const backend = yield* OllamaService;
  const progress = yield* Progress;
  if (model) yield* backend.setLoaded(model.name, false);
  const scored = yield* Effect.forEach(cases, (item, at) =>
    Effect.andThen(progress(`${model?.name ?? "no model"}: case ${at + 1} of ${cases.length}`), runCase(item)),
  ).pipe(Effect.updateService(Settings, (config) => alone(config, model?.name)));
  const allocation = model && (yield* backend.allocation(model.name));
  // So that the next model has the memory to itself.
  if (model) yield* backend.setLoaded(model.name, false);
  return summarizeRun(model, scored, allocation);
});

/** The same cases with no model, and then through each of `names` or every installed model. */
export const pairedBenchmark = Effect.fnUntraced(function* (cases: ReadonlyArray<Case>, names: ReadonlyArray<string>) {
  const { provider } = yield* Settings;
  const installed = (yield* (yield* OllamaService).installed).filter(({ remote }) => !remote);
  const absent = names.find((name) => !findInstalled(installed, name));
  if (absent !== undefined) return yield* missingModel(absent, provider);
  const models =
    names.length > 0
      ? names.flatMap((name) => findInstalled(installed, name) ?? [])
      : installed.filter(({ name }) => !/embed/i.test(name));
  if (models.length === 0)
    return yield* new InputError({ message: "No model is installed. Run: localagentbridge setup" });
  return yield* Effect.forEach([undefined, ...models], (model) => runCases(cases, model));
});

export const pairedText = (rows: ReadonlyArray<PairedRow>) => {
  const seconds = (value: number | null) => value?.toFixed(2) ?? "-";
  const table = columns([
    ["model", "evidence found", "right", "wrong", "invented", "valid JSON", "cold s", "warm s", "memory"],
    ...rows.map((row) => [
      row.model ?? "(use_model: false)",
      `${row.evidence_found}/${row.evidence_sought}`,
      String(row.right),
      String(row.wrong),
      String(row.invented),
      row.attempts === 0 ? "-" : `${row.valid_json}/${row.attempts}`,
      seconds(row.cold_seconds),
      seconds(row.warm_median_seconds),
      row.allocation_bytes === null ? "-" : byteSize(row.allocation_bytes),
    ]),
  ]);
  const kinds = columns([
    ["model", "kind", "answerable", "right", "wrong", "invented", "writes prose from now on"],
    ...rows.flatMap(({ model, kinds }) =>
      kinds.map(({ kind, answerable, right, wrong, invented, writes_prose }) => [
        model ?? "",
        kind,
        ...[answerable, right, wrong, invented].map(String),
        writes_prose ? "yes" : "no",
      ]),
    ),
  ]);
  return [
    table,
    kinds,
    "Suggested entries for config.toml, which was not changed:",
    ...rows.flatMap((row) => row.suggested_entry?.trim() ?? []),
  ].join("\n\n");
};
