import { hash } from "node:crypto";
import { Effect, Result, Struct } from "effect";
import { PROMPT_VERSION } from "../../domain/model/prompts.ts";
import { sameModel } from "../../domain/model/installed.ts";
import { blockFor } from "../../domain/routing/eligibility.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import type { Source } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { type Call, type Consult, type Consultation, kindOf } from "./call.ts";
import { survey } from "./routing.ts";
import { CachedAnswer } from "./session.ts";

/** A larger file is known by its identity and times: hashing it would cost more than the lookup saves. */
const MAX_HASHED_BYTES = 8 * 2 ** 20;

const contentOf = (source: Source) =>
  source.absolute === undefined || source.size > MAX_HASHED_BYTES
    ? Effect.succeed(source.version)
    : Effect.map(source.bytes, (bytes) => hash("sha256", bytes));

/** Everything that shapes an answer, except the model's digest, which the entry holds. */
const keyOf = Effect.fnUntraced(function* ({ call, reading }: Consultation) {
  const config = yield* Settings;
  const shape = [
    PROMPT_VERSION,
    call.name,
    Struct.omit(call.args, ["use_model", "persistent", "force_refresh"]),
    yield* Effect.forEach(call.job.inputs, ({ source }) => contentOf(source)),
    reading.passages,
    yield* (yield* Store).cap,
    Struct.pick(config, ["provider", "model", "roles", "routes", "adaptive", "model_registry", "delegation"]),
    Struct.pick(config, ["max_input_chars", "max_output_tokens", "num_ctx"]),
  ];
  return hash("sha256", JSON.stringify(shape));
});

/** The same weights must still be there and eligible. With the backend down that cannot be known, and the answer stands. */
const stillHolds = Effect.fnUntraced(function* ({ by }: typeof CachedAnswer.Type, call: Call) {
  if (yield* (yield* Store).wasRejected(by.callId)) return false;
  const { backend, candidates, conditions } = yield* survey;
  const model = candidates.find(({ name }) => sameModel(name, by.model));
  return (
    Result.isFailure(backend) ||
    (model?.installed?.digest === by.digest && !blockFor(model, conditions, call.tool, kindOf(call)))
  );
});

/** Keeps verified, complete answers. A follow-up wants a new one, and so goes round the cache. */
export const cached = (consult: Consult): Consult =>
  Effect.fnUntraced(function* (consultation) {
    const { call, task, reading } = consultation;
    if (!(yield* Settings).cache.enabled || task.id !== call.id) return yield* consult(consultation);
    const cache = yield* CacheFolder;
    const key = yield* keyOf(consultation);

    const kept = yield* cache.get("kept", key, CachedAnswer);
    const shelf = kept || call.args.persistent ? "kept" : "answers";
    const entry = call.args.force_refresh ? undefined : (kept ?? (yield* cache.get("answers", key, CachedAnswer)));
    if (entry && (yield* stillHolds(entry, call))) {
      if (!kept && shelf === "kept") yield* cache.put(shelf, key, entry);
      return { ...entry, status: "ok", cache: "hit" };
    }

    const outcome = yield* consult(consultation);
    const { answer, by } = outcome;
    const isComplete = answer && (!call.args.thorough || reading.ask || answer.seen >= reading.passages.length);
    // Evidence that a search found later is from files that the key knows nothing of.
    const isKeyed = !answer?.passages || call.job.inputs.length > 0;
    if (outcome.status === "ok" && isComplete && isKeyed) yield* cache.put(shelf, key, { answer, by });
    return { ...outcome, cache: "miss" };
  });
