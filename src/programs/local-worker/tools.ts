import { Effect, Predicate, Schema } from "effect";
import { PositiveInt } from "../../domain/config/setting-schemas.ts";
import { batchReply, reductionPercent, tokensOf, type LocalWorkerReply } from "../../domain/local-worker/reply.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import { InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { cacheReport, statusReport } from "../reports/status.ts";
import { Text, Toggle } from "../tools/reading-tool.ts";
import { defineTool, type Tool, type ToolServices } from "../tools/tool.ts";
import { delegate, type Delegation, refuse, timed } from "./delegate.ts";

const MAX_BATCH_TASKS = 1000;

const flags = { persistent: Toggle, force_refresh: Toggle };
const fileInput = Schema.Struct({ path: Schema.NonEmptyString, objective: Schema.String, output_mode: Text, ...flags });
const noInput = Schema.Struct({});

const delegating = <Args extends Delegation>(name: string, description: string, input: Schema.Codec<Args, unknown>) =>
  defineTool({ name, description, input, run: (args) => delegate(name, args) });

const delegateTask = delegating(
  "delegate_task",
  "Have the local model do a mechanical, checkable task on some text: summarize, extract, classify.",
  Schema.Struct({
    objective: Schema.NonEmptyString,
    context: Text,
    expected_output: Text,
    max_output_tokens: Schema.optionalKey(PositiveInt),
    ...flags,
  }),
);
const delegateFile = delegating(
  "delegate_file",
  "Read a large file (code, log, table, JSON, text) locally. Returns findings and quoted lines.",
  fileInput,
);
const delegatePdf = delegating("delegate_pdf", "Read a PDF locally. Returns findings and quotes by page.", fileInput);

/** Bad input is a reply too, and every reply says how long it took. */
const settled = <Body extends object>(run: Effect.Effect<Body, InputError, ToolServices>) =>
  timed(Effect.catch(run, ({ message }): Effect.Effect<Body | LocalWorkerReply> => Effect.succeed(refuse(message))));

const runBatched = ({ id, tool, type, ...args }: Readonly<Record<string, unknown>>, index: number) => {
  const named = [tool, type]
    .find(Predicate.isString)
    ?.toLowerCase()
    .replace(/^delegate_/, "");
  const chosen = named === "file" ? delegateFile : named === "pdf" ? delegatePdf : delegateTask;
  return Effect.map(settled(chosen.run(args)), (reply) => ({ id: id ?? `task_${index + 1}`, ...reply }));
};

const delegateBatch = defineTool({
  name: "delegate_batch",
  description:
    'Several tasks at once. Each has its tool\'s arguments, an optional id, and tool: "task", "file" or "pdf".',
  input: Schema.Struct({ tasks: Schema.Array(Schema.Record(Schema.String, Schema.Unknown)) }),
  run: Effect.fnUntraced(function* ({ tasks }) {
    if (tasks.length === 0 || tasks.length > MAX_BATCH_TASKS) {
      return yield* new InputError({ message: `A batch holds 1 to ${MAX_BATCH_TASKS} tasks, not ${tasks.length}.` });
    }
    return batchReply(
      yield* Effect.forEach(tasks, runBatched, { concurrency: (yield* Settings).max_parallel_workers }),
    );
  }),
});

const telemetry = Effect.map(
  Store.use((store) => store.delegated),
  ({ inputBytes, returnedBytes, ...totals }) => ({
    tasks: totals.tasks,
    successes: totals.successes,
    failures: totals.tasks - totals.successes - totals.unavailable,
    unavailable: totals.unavailable,
    cache_hits: totals.cacheHits,
    original_tokens: tokensOf(inputBytes),
    frontier_tokens: tokensOf(returnedBytes),
    local_input_tokens: totals.promptTokens,
    local_output_tokens: totals.outputTokens,
    reduction_percent: reductionPercent(inputBytes, returnedBytes),
    duration_ms: totals.durationMs,
  }),
);

const localStatus: Tool<object> = defineTool({
  name: "local_status",
  description: "Whether the local model is reachable, and the state of the breaker and the cache.",
  input: noInput,
  run: Effect.fnUntraced(function* () {
    const { security, allowed_paths, max_parallel_workers } = yield* Settings;
    return {
      ...(yield* statusReport),
      tools: localWorkerTools.map(({ name }) => name),
      // What the model itself may call: nothing, in every mode.
      worker_tools: [],
      security_mode: security.mode,
      security: { ...security, allowed_paths },
      workers: max_parallel_workers,
      telemetry: yield* telemetry,
    };
  }),
});

const cacheStats = defineTool({
  name: "cache_stats",
  description: "The cache's size, entries and hit rate.",
  input: noInput,
  run: () => cacheReport,
});

const cacheCleanup = defineTool({
  name: "cache_cleanup",
  description: "Remove expired and surplus cache entries.",
  input: noInput,
  run: () =>
    CacheFolder.use((cache) =>
      Effect.all({ removed: cache.cleanup, size_bytes: Effect.map(cache.usage, ({ bytes }) => bytes) }),
    ),
});

const cacheClear = defineTool({
  name: "cache_clear",
  description: "Empty the cache; persistent entries go only with include_persistent.",
  input: Schema.Struct({ include_persistent: Toggle }),
  run: ({ include_persistent = false }) =>
    CacheFolder.use((cache) => Effect.all({ removed: cache.clear({ persistentToo: include_persistent }) })),
});

export const localWorkerInstructions = `Delegates heavy, mechanical reading (PDFs, logs, tables, code) to a local model and returns a small result \
with quoted evidence. Check the evidence and keep the decisions. If the status is unavailable, use the evidence or do the work yourself.`;

export const localWorkerTools: ReadonlyArray<Tool<object>> = [
  delegateTask,
  delegateFile,
  delegatePdf,
  delegateBatch,
  localStatus,
  cacheStats,
  { ...cacheCleanup, emptiesCache: true },
  { ...cacheClear, emptiesCache: true },
];

export const callLocalWorkerTool = (
  name: string,
  args: unknown,
): Effect.Effect<Readonly<Record<string, unknown>>, never, ToolServices> => {
  const tool = localWorkerTools.find((each) => each.name === name);
  return settled(tool?.run(args) ?? Effect.fail(new InputError({ message: `There is no tool named ${name}.` })));
};
