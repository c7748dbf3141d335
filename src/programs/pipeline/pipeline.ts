import { Clock, Effect, Fiber } from "effect";
import type { Config } from "../../domain/config/config.ts";
import { evidenceBudget, fitReply } from "../../domain/reply/fit.ts";
import { identityOf } from "../../domain/reply/passage.ts";
import type { Draft, Page, Shape } from "../../domain/reply/reply.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { excessOf } from "../../domain/input/limits.ts";
import { Background } from "../../services/background.ts";
import { Audience } from "../../services/caller.ts";
import { Fs, InputError } from "../../services/fs.ts";
import { OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { cached } from "./cached.ts";
import type { Call, Outcome, Task } from "./call.ts";
import { modelPart, recordOf, withAdviceOnce } from "./draft.ts";
import { escalate } from "./escalate.ts";
import type { Job, Reading } from "./job.ts";
import { masked, maskedArguments } from "./masking.ts";
import { waitSeconds, withPatience } from "./patience.ts";
import type { Recorder } from "./recording.ts";
import { replyShape } from "./reply-size.ts";
import { route, survey, taskOf } from "./routing.ts";
import { saveSession } from "./session.ts";

/** About 14 MB of text. A `thorough` reply says how much lay beyond. */
const THOROUGH_PASSAGES = 20_000;
const TYPICAL_PASSAGE_CHARS = 250;
/** A selection that takes longer than this is worth overlapping with the model's load. */
const WARM_UP_AFTER = "100 millis";

const withoutModel = (settled: string | undefined, { total }: Reading): Outcome => ({
  status: "ok",
  answer: settled === undefined ? undefined : { text: settled, confidence: "high", seen: total },
});

export const queryOf = (task: string, { terms = [], pages, thorough }: Call["args"], config: Config): Query => ({
  task,
  terms,
  pages,
  thorough,
  limit: thorough
    ? THOROUGH_PASSAGES
    : Math.ceil(Math.max(config.max_input_chars, config.max_output_bytes, 10_000) / TYPICAL_PASSAGE_CHARS),
  budget: evidenceBudget(config.max_output_bytes),
});

/** Read, select and mask. */
export const select = Effect.fnUntraced(function* (job: Pick<Job, "read" | "inputs">, query: Query) {
  const excess = excessOf(query);
  if (excess) return yield* new InputError({ message: excess });
  const { ask, ...selection } = yield* job.read({ ...query, format: (yield* Audience).format });
  return { ...(yield* masked(selection, job.inputs)), ask } satisfies Reading;
});

/** Loads the model that routing will choose for a large input. */
const warmUp = Effect.fnUntraced(function* (call: Call, task: Task) {
  const decision = route(yield* survey, call, task, Infinity);
  if (decision.kind !== "ask" || !decision.model.installed) return;
  // In the background, since Ollama abandons a load whose request is closed.
  yield* (yield* Background).fork((yield* OllamaService).setLoaded(decision.model.name, true));
});

/** How a front shows a draft: the bridge's reply, or Local Worker's. */
export type Present<Body> = (draft: Draft, outcome: Outcome, shape: Shape) => Page<Body>;

export const asReply = (draft: Draft, _: Outcome, shape: Shape) => fitReply(draft, shape);

/** read → select → mask → cache( route → ask → verify ) → fit → record */
export const runPipeline = Effect.fnUntraced(function* <Body extends object>(
  call: Call,
  record: Recorder,
  present: Present<Body>,
) {
  const config = yield* Settings;
  const at = yield* Clock.currentTimeMillis;
  const task = yield* taskOf(call);
  const useModel = call.args.use_model ?? config.use_model;

  const warming = useModel ? yield* Effect.forkChild(Effect.delay(warmUp(call, task), WARM_UP_AFTER)) : undefined;
  const query = queryOf(call.job.task, call.args, config);
  const reading = yield* select(call.job, query);
  if (warming) yield* Fiber.interrupt(warming);

  const settled = useModel ? reading.settled : undefined;
  const { outcome, late } =
    useModel && settled === undefined && (reading.passages.length > 0 || reading.ask)
      ? yield* withPatience(call.consult ?? cached(escalate), { call, task, reading }, waitSeconds(call, config))
      : { outcome: withoutModel(settled, reading), late: undefined };

  const cap = yield* (yield* Store).cap;
  const { meta, ...ofModel } = modelPart(outcome, call.id, reading.total, cap);
  const passages = outcome.answer?.passages ?? reading.passages;
  const draft: Draft = {
    ...reading,
    ...ofModel,
    passages,
    beyond: Math.max(0, reading.total - passages.length),
    notes: reading.total === 0 && !reading.notes?.length && !reading.facts ? ["The input has no text."] : reading.notes,
    facts: { ...reading.facts, ...outcome.facts },
    meta: { ...meta, input_bytes: reading.inputBytes },
  };
  const { body, rest, bytes } = present(yield* withAdviceOnce(draft, call), outcome, yield* replyShape);

  const kind = task.id === call.id ? "task" : "follow_up";
  yield* record({
    ...recordOf(outcome),
    kind,
    cap,
    taskId: task.id,
    inputBytes: reading.inputBytes,
    returnedBytes: bytes,
  });
  if (late) yield* (yield* Background).fork(late((ended) => record(recordOf(ended))));
  if (!config.expandable) return body;
  yield* saveSession(call.id, {
    tool: call.name,
    ...(yield* maskedArguments(call.args, call.job.inputs)),
    taskId: task.id,
    at,
    roots: yield* (yield* Fs).origins,
    total: reading.total,
    limit: query.limit,
    selected: passages.map(identityOf),
    rest,
    awaiting: late && (outcome.answer?.findings ?? []).map(({ claim }) => claim),
  });
  return body;
});
