import { Array as Arr, Clock, Effect, Layer, Schema } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { SqlError } from "effect/sql/SqlError";
import type { Fragment } from "effect/sql/Statement";
import { Measure } from "../../domain/routing/measure.ts";
import type { Timing } from "../../domain/routing/pace.ts";
import {
  type AttemptClaim,
  type AttemptResult,
  BAD_ANSWERS,
  type CallRecord,
  type DelegatedTotals,
  type ModelHistory,
} from "../../domain/routing/records.ts";
import { type Review, RoutedTool, Tier } from "../../domain/routing/vocabulary.ts";
import { DAY_MS } from "../../domain/time.ts";
import { Settings } from "../../services/settings.ts";
import { Store, type StoredCall, type StoreError } from "../../services/store.ts";
import { makeMetadataLog } from "../node/metadata-log.ts";
import { writeBehind } from "../node/write-behind.ts";
import { Database } from "./database.ts";

const HISTORY_MS = 30 * DAY_MS;
/** Timings are the mean of the latest attempts, so that routing costs the same however many there are. */
const TIMED_ATTEMPTS = 50;
/** Enough to find two that ended, among others that were cancelled. */
const LATEST_ATTEMPTS = 8;
/** A running attempt is taken to be alive for this long after its last heartbeat. */
const ALIVE_FOR_MS = 2000;

/** The moment from which reviews and timings count. */
const historyStart = Effect.fnUntraced(function* (sql: SqlClient) {
  const [reset] = yield* sql<{ value: string }>`SELECT value FROM settings WHERE key = 'history_since'`;
  return Math.max(Number(reset?.value ?? 0), (yield* Clock.currentTimeMillis) - HISTORY_MS);
});

/** An attempt in which the backend failed says nothing of the model's speed, unless it ran out of time. */
const readTimings = Effect.fnUntraced(function* (sql: SqlClient, digest: string) {
  const now = yield* Clock.currentTimeMillis;
  const rows = yield* sql<Omit<Timing, "hasEnded">>`
    SELECT at, coalesce(duration_ms, min(${now}, heartbeat_at + ${ALIVE_FOR_MS}) - at) - coalesce(load_ms, 0) AS total_ms,
      prompt_ms, prompt_tokens, model_calls
    FROM attempts INDEXED BY attempts_by_model
    WHERE digest = ${digest} AND tool IN ${sql.in(RoutedTool.literals)} AND at > ${yield* historyStart(sql)}
      AND (prompt_ms IS NOT NULL OR status IN ('running', 'cancelled', 'timeout'))
    ORDER BY at DESC LIMIT ${LATEST_ATTEMPTS}`;
  return rows.map((row): Timing => ({ ...row, hasEnded: row.promptMs !== null }));
});

const decodeMeasure = Schema.decodeOption(Schema.fromJsonString(Measure));

const readMeasures = (sql: SqlClient) =>
  Effect.map(sql<{ value: string }>`SELECT value FROM settings WHERE key GLOB 'measure *'`, (rows) =>
    Arr.getSomes(rows.map(({ value }) => decodeMeasure(value))),
  );

/** The reviews and timings that count: those of the last 30 days, since the last reset. */
const readHistory = Effect.fnUntraced(function* (sql: SqlClient, digests: ReadonlyArray<string>) {
  const since = yield* historyStart(sql);
  const wanted = JSON.stringify(digests);

  const timings = yield* sql<Omit<ModelHistory, "reviews">>`
    SELECT models.value AS digest, tools.value AS tool, count(generation_ms) AS timed_attempts,
      avg((prompt_ms + generation_ms) / model_calls) / 1000 AS mean_seconds, max(allocation_bytes) AS allocation_bytes
    FROM json_each(${wanted}) models, json_each(${JSON.stringify(RoutedTool.literals)}) tools
    LEFT JOIN attempts ON attempts.rowid IN (
      SELECT rowid FROM attempts WHERE digest = models.value AND tool = tools.value AND at > ${since}
      ORDER BY at DESC LIMIT ${TIMED_ATTEMPTS})
    GROUP BY 1, 2`;

  // Local Worker's tools share the route of summarize_context.
  const reviews = yield* sql<{ digest: string; tool: string; review: Review; count: number }>`
    SELECT digest, iif(tool GLOB 'delegate_*', 'summarize_context', tool) AS tool, review, count(*) AS count
    FROM calls INDEXED BY calls_by_review
    WHERE review IS NOT NULL AND reviewed_at > ${since} AND digest IN (SELECT value FROM json_each(${wanted}))
      AND (status IN ('ok', 'pending') OR reason IN ${sql.in(BAD_ANSWERS)})
    GROUP BY 1, 2, 3`;

  return timings.map((timing): ModelHistory => {
    const count = (review: Review) =>
      reviews.find((row) => row.digest === timing.digest && row.tool === timing.tool && row.review === review)?.count ??
      0;
    return {
      ...timing,
      reviews: { accepted: count("accepted"), corrected: count("corrected"), rejected: count("rejected") },
    };
  });
});

const noneDelegated: DelegatedTotals = {
  tasks: 0,
  successes: 0,
  unavailable: 0,
  cacheHits: 0,
  inputBytes: 0,
  returnedBytes: 0,
  promptTokens: 0,
  outputTokens: 0,
  durationMs: 0,
};

const readDelegated = (sql: SqlClient) =>
  Effect.map(
    sql<DelegatedTotals>`
      WITH delegated AS (SELECT * FROM calls WHERE tool GLOB 'delegate_*')
      SELECT count(*) AS tasks, total(status IN ('ok', 'pending')) AS successes, total(status = 'unavailable') AS unavailable,
        total(cache = 'hit') AS cache_hits, total(input_bytes) AS input_bytes, total(returned_bytes) AS returned_bytes,
        total(duration_ms) AS duration_ms,
        total((SELECT total(prompt_tokens) FROM attempts WHERE task_id = delegated.id)) AS prompt_tokens,
        total((SELECT total(output_tokens) FROM attempts WHERE task_id = delegated.id)) AS output_tokens
      FROM delegated`,
    ([totals]) => totals ?? noneDelegated,
  );

const readCacheCounts = (sql: SqlClient) =>
  Effect.map(
    sql<{
      hits: number;
      misses: number;
    }>`SELECT total(cache = 'hit') AS hits, total(cache = 'miss') AS misses FROM calls WHERE cache IS NOT NULL`,
    ([counts]) => counts ?? { hits: 0, misses: 0 },
  );

type Statement<A = unknown> = (sql: SqlClient) => Effect.Effect<A, SqlError>;

/** How long a call waits on a locked database for something that it can do without. */
const READ_PATIENCE = "250 millis";

/** A call that is cancelled has no outcome to name its model, so it takes that of its last attempt. */
const modelOf = (sql: SqlClient, { id, status, model }: CallRecord) =>
  status === "cancelled" && model === null
    ? sql`(SELECT model FROM attempts WHERE call_id = ${id} ORDER BY rowid DESC LIMIT 1)`
    : model;

const upsertCall = (sql: SqlClient, call: CallRecord) => sql`
  INSERT INTO calls (id, task_id, kind, parent_id, caller, at, tool, status, reason, explanation, cap, model, digest,
    input_bytes, returned_bytes, duration_ms, cache, answer_id)
  VALUES (${call.id}, ${call.taskId}, ${call.kind}, ${call.parentId}, ${call.caller}, ${call.at}, ${call.tool}, ${call.status},
    ${call.reason}, ${call.explanation}, ${call.cap}, ${modelOf(sql, call)}, ${call.digest},
    ${call.inputBytes}, ${call.returnedBytes}, ${call.durationMs}, ${call.cache}, ${call.answerId})
  ON CONFLICT (id) DO UPDATE SET status = excluded.status, reason = excluded.reason, explanation = excluded.explanation,
    model = excluded.model, digest = excluded.digest, duration_ms = excluded.duration_ms, cache = excluded.cache,
    answer_id = excluded.answer_id`;

const insertAttempt = (sql: SqlClient, claim: AttemptClaim) => sql`
  INSERT OR IGNORE INTO attempts (id, task_id, call_id, caller, at, tool, role, model, digest, strength, why, pid, heartbeat_at)
  VALUES (${claim.id}, ${claim.taskId}, ${claim.callId}, ${claim.caller}, ${claim.at}, ${claim.tool}, ${claim.role},
    ${claim.model}, ${claim.digest}, ${claim.strength}, ${claim.why}, ${process.pid}, ${claim.at})`;

/**
 * The calls that hold the review of the call `id`, which are those that a model answered: for an `expand` the call
 * that it gave more of, for a consensus its opinions, and otherwise the call itself.
 */
export const holdersOfReview = (sql: SqlClient, id: string | Fragment) => sql`
  SELECT coalesce(opinion.id, origin.id, asked.id) AS id FROM calls asked
  LEFT JOIN calls origin ON asked.kind = 'expand' AND origin.id = asked.parent_id
  LEFT JOIN calls opinion ON opinion.parent_id = coalesce(origin.id, asked.id) AND opinion.kind = 'opinion'
  WHERE asked.id = ${id}`;

/** A call that gave no answer can only be rejected, also as one of a consensus that is accepted. */
const saveReview = (sql: SqlClient, id: string, review: Review | null, now: number) => sql`
  UPDATE calls SET review = iif(status IN ('ok', 'pending') OR ${review} = 'rejected', ${review}, NULL), reviewed_at = ${now}
  WHERE id IN (${holdersOfReview(sql, id)})`;

const readLastDigest = Effect.fnUntraced(function* (sql: SqlClient, model: string) {
  const [last] = yield* sql<{ digest: string }>`
    SELECT digest FROM attempts WHERE model = ${model} AND at > ${yield* historyStart(sql)} ORDER BY at DESC LIMIT 1`;
  return last?.digest;
});

const closeAttempt = (sql: SqlClient, result: AttemptResult) => sql`
  UPDATE attempts SET status = ${result.status}, model_calls = ${Math.max(1, result.modelCalls)}, prompt_tokens = ${result.promptTokens},
    output_tokens = ${result.outputTokens}, load_ms = ${result.loadMs}, prompt_ms = ${result.promptMs},
    generation_ms = ${result.generationMs}, duration_ms = ${result.durationMs}, allocation_bytes = ${result.allocationBytes}
  WHERE id = ${result.id}`;

const selectAttempts = (sql: SqlClient, taskId: string) => sql<AttemptClaim>`
  SELECT id, task_id, call_id, caller, at, tool, role, model, digest, strength, why FROM attempts WHERE task_id = ${taskId} ORDER BY rowid`;

const saveSetting = (sql: SqlClient, key: string, value: string) =>
  sql`INSERT OR REPLACE INTO settings VALUES (${key}, ${value})`;

const makeStore = Effect.gen(function* () {
  const log = yield* makeMetadataLog;
  const { adaptive } = yield* Settings;
  const database = yield* Database;
  const transaction = <A>(statement: Statement<A>) => database.use((sql) => sql.withTransaction(statement(sql)));
  const later = yield* writeBehind((batch: ReadonlyArray<Statement>) =>
    transaction((sql) => Effect.forEach(batch, (statement) => statement(sql), { discard: true })),
  );
  const afterOwnWrites = <A>(effect: Effect.Effect<A, StoreError>) => Effect.andThen(later.flush, effect);
  const readOr = <A>(fallback: () => A, statement: Statement<A>) =>
    Effect.orElseSucceed(database.use(statement, READ_PATIENCE), fallback);

  const totalOr = <A>(none: A, statement: Statement<A>) =>
    Effect.orElseSucceed(afterOwnWrites(database.use(statement)), () => none);

  let lastCap: Tier | undefined;
  const savedCap = readOr(
    () => lastCap,
    (sql) =>
      Effect.map(
        sql<{ value: string }>`SELECT value FROM settings WHERE key = 'cap'`,
        ([row]) => (lastCap = Tier.literals.find((tier) => tier === row?.value)),
      ),
  );

  return Store.of({
    savedCap,
    cap: Effect.map(savedCap, (cap) => cap ?? adaptive.default_cap),
    saveCap: (cap) =>
      Effect.asVoid(
        database.use((sql) => (cap ? saveSetting(sql, "cap", cap) : sql`DELETE FROM settings WHERE key = 'cap'`)),
      ),

    recordCall: (call) =>
      Effect.andThen(
        log(call),
        later.add((sql) => upsertCall(sql, call)),
      ),
    findCall: (id) =>
      afterOwnWrites(database.use((sql) => sql<StoredCall>`SELECT * FROM calls WHERE id = ${id}`)).pipe(
        Effect.map(([call]) => call),
      ),

    recordAttempt: (claim) => later.add((sql) => insertAttempt(sql, claim)),
    claimAttempt: (claim, limit) =>
      afterOwnWrites(
        transaction(
          Effect.fnUntraced(function* (sql) {
            const made = yield* selectAttempts(sql, claim.taskId);
            if (made.length >= limit || made.some(({ strength }) => strength >= claim.strength)) return false;
            yield* insertAttempt(sql, claim);
            return true;
          }),
        ),
      ),
    attemptsOf: (taskId) => afterOwnWrites(database.use((sql) => selectAttempts(sql, taskId))),
    heartbeat: (id, tokens) =>
      Effect.flatMap(Clock.currentTimeMillis, (now) =>
        later.add(
          (sql) => sql`UPDATE attempts SET heartbeat_at = ${now}, estimated_tokens = ${tokens} WHERE id = ${id}`,
        ),
      ),
    finishAttempt: (result) => later.add((sql) => closeAttempt(sql, result)),

    saveReviews: (reviews) =>
      Effect.flatMap(Clock.currentTimeMillis, (now) =>
        afterOwnWrites(
          transaction((sql) =>
            Effect.forEach(reviews, ({ id, review }) => saveReview(sql, id, review, now), { discard: true }),
          ),
        ),
      ),
    wasRejected: (answerId) =>
      readOr(
        () => true,
        (sql) =>
          Effect.map(
            sql`SELECT 1 FROM calls WHERE answer_id = ${answerId} AND review = 'rejected' LIMIT 1`,
            (rows) => rows.length > 0,
          ),
      ),
    history: (digests) =>
      readOr(
        () => [],
        (sql) => readHistory(sql, digests),
      ),
    lastDigest: (model) =>
      readOr(
        () => undefined,
        (sql) => readLastDigest(sql, model),
      ),
    timings: (digest) =>
      readOr(
        () => [],
        (sql) => readTimings(sql, digest),
      ),
    measures: readOr(() => [], readMeasures),
    saveMeasures: (measures) =>
      transaction((sql) =>
        Effect.forEach(
          measures,
          (each) => saveSetting(sql, `measure ${each.digest} ${each.kind}`, JSON.stringify(each)),
          { discard: true },
        ),
      ),
    cacheCounts: totalOr({ hits: 0, misses: 0 }, readCacheCounts),
    delegated: totalOr(noneDelegated, readDelegated),
    resetHistory: Effect.flatMap(Clock.currentTimeMillis, (now) =>
      Effect.asVoid(
        transaction((sql) =>
          Effect.andThen(
            sql`DELETE FROM settings WHERE key GLOB 'measure *'`,
            saveSetting(sql, "history_since", String(now)),
          ),
        ),
      ),
    ),
  });
});

/** The store and bridge.log of the configured data directory. Needs a `Database`. */
export const storeLayer = Layer.effect(Store, makeStore);
