import { Clock, Effect } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { ModelHistory } from "../../domain/routing/records.ts";
import { type Review, RoutedTool } from "../../domain/routing/vocabulary.ts";
import { DAY_MS } from "../../domain/time.ts";

const HISTORY_MS = 30 * DAY_MS;
/** Timings are the mean of the latest attempts, so that routing costs the same however many there are. */
const TIMED_ATTEMPTS = 50;
/** The time of a shorter prompt is mostly fixed cost. */
const LONG_PROMPT_TOKENS = 500;

type Timing = Omit<ModelHistory, "reviews">;

/** The reviews and timings that count: those of the last 30 days, since the last reset. */
export const readHistory = Effect.fnUntraced(function* (sql: SqlClient, digests: ReadonlyArray<string>) {
  const [reset] = yield* sql<{ value: string }>`SELECT value FROM settings WHERE key = 'history_since'`;
  const since = Math.max(Number(reset?.value ?? 0), (yield* Clock.currentTimeMillis) - HISTORY_MS);
  const wanted = JSON.stringify(digests);

  const timings = yield* sql<Timing>`
    SELECT models.value AS digest, tools.value AS tool, count(generation_ms) AS timed_attempts,
      avg((prompt_ms + generation_ms) / model_calls) / 1000 AS mean_seconds, max(allocation_bytes) AS allocation_bytes,
      max(prompt_ms / prompt_tokens) FILTER (WHERE prompt_tokens >= ${LONG_PROMPT_TOKENS}) / 1000 AS seconds_per_prompt_token
    FROM json_each(${wanted}) models, json_each(${JSON.stringify(RoutedTool.literals)}) tools
    LEFT JOIN attempts ON attempts.rowid IN (
      SELECT rowid FROM attempts WHERE digest = models.value AND tool = tools.value AND at > ${since}
      ORDER BY at DESC LIMIT ${TIMED_ATTEMPTS})
    GROUP BY 1, 2`;

  const reviews = yield* sql<{ digest: string; tool: string; review: Review; count: number }>`
    SELECT digest, tool, review, count(*) AS count FROM calls INDEXED BY calls_by_review
    WHERE review IS NOT NULL AND reviewed_at > ${since} AND digest IN (SELECT value FROM json_each(${wanted}))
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
