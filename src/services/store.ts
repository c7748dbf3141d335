import { Context, type Effect, Schema } from "effect";
import type { Measure } from "../domain/routing/measure.ts";
import type { Timing } from "../domain/routing/pace.ts";
import type {
  AttemptClaim,
  AttemptResult,
  CallRecord,
  DelegatedTotals,
  ModelHistory,
} from "../domain/routing/records.ts";
import type { Review, Tier } from "../domain/routing/vocabulary.ts";

/** The database is locked, damaged, unwritable or from a newer version. The message says which. */
export class StoreError extends Schema.TaggedError<StoreError>()("StoreError", {
  message: Schema.String,
  cause: Schema.optionalKey(Schema.Defect()),
}) {}

export interface StoredCall extends CallRecord {
  readonly review: Review | null;
}

/**
 * The record of calls, shared by every process on one data directory.
 * What cannot fail here is written in the background or has a default: failing to record never fails a call.
 */
export class Store extends Context.Service<
  Store,
  {
    /** The saved cap, else `default_cap`. */
    readonly cap: Effect.Effect<Tier>;
    readonly savedCap: Effect.Effect<Tier | undefined>;
    /** Null takes the saved cap away. */
    saveCap(cap: Tier | null): Effect.Effect<void, StoreError>;
    /** Recording an id again replaces its outcome: a `pending` call is recorded once more when it ends. */
    recordCall(call: CallRecord): Effect.Effect<void>;
    findCall(id: string): Effect.Effect<StoredCall | undefined, StoreError>;
    /** The first attempt of a new task, which no other process can know of yet. */
    recordAttempt(claim: AttemptClaim): Effect.Effect<void>;
    /** Spends one of a task's attempts; false if `limit` are spent or one as strong was made, in any process. */
    claimAttempt(claim: AttemptClaim, limit: number): Effect.Effect<boolean, StoreError>;
    attemptsOf(taskId: string): Effect.Effect<ReadonlyArray<AttemptClaim>, StoreError>;
    /** A sign of life from a running attempt, with the tokens streamed so far. */
    heartbeat(attemptId: string, estimatedTokens: number): Effect.Effect<void>;
    finishAttempt(result: AttemptResult): Effect.Effect<void>;
    /** All or nothing. Null takes a review back. */
    saveReviews(
      reviews: ReadonlyArray<{ readonly id: string; readonly review: Review | null }>,
    ): Effect.Effect<void, StoreError>;
    /** Also true when the store cannot say. */
    wasRejected(answerId: string): Effect.Effect<boolean>;
    history(digests: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<ModelHistory>>;
    /** The digest that a model had when it was last asked, for when the backend cannot say. */
    lastDigest(model: string): Effect.Effect<string | undefined>;
    /** What a model's latest attempts took, the latest first. */
    timings(digest: string): Effect.Effect<ReadonlyArray<Timing>>;
    readonly measures: Effect.Effect<ReadonlyArray<Measure>>;
    /** Each replaces an earlier one of the same model and kind. */
    saveMeasures(measures: ReadonlyArray<Measure>): Effect.Effect<void, StoreError>;
    readonly cacheCounts: Effect.Effect<{ readonly hits: number; readonly misses: number }>;
    readonly delegated: Effect.Effect<DelegatedTotals>;
    /** Makes the gates forget the reviews, timings and measures so far. The records stay. */
    readonly resetHistory: Effect.Effect<void, StoreError>;
  }
>()("lab/Store") {}
