import { Effect } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { DelegatedTotals } from "../../domain/routing/records.ts";

export const noneDelegated: DelegatedTotals = {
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

export const readDelegated = (sql: SqlClient) =>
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

export const readCacheCounts = (sql: SqlClient) =>
  Effect.map(
    sql<{
      hits: number;
      misses: number;
    }>`SELECT total(cache = 'hit') AS hits, total(cache = 'miss') AS misses FROM calls WHERE cache IS NOT NULL`,
    ([counts]) => counts ?? { hits: 0, misses: 0 },
  );
