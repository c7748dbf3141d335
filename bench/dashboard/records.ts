import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { DAY_MS } from "../../src/domain/time.ts";

const YEAR_MS = 365 * DAY_MS;

const numbered = (count: number) => `
  WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count}),
  records AS (SELECT n, printf('%08x-0000-4000-8000-000000000000', n) AS id,
    ${Date.now() - YEAR_MS} + n * ${YEAR_MS} / ${count} AS at,
    '["find_relevant_context", "summarize_context", "analyze_code", "analyze_test_output", "review_diff"]' ->> (n % 5) AS tool,
    '["small", "big"]' ->> (n % 2) AS model FROM numbers)`;

/** Adds `count` calls, each with an attempt, evenly over the last year. The product's own triggers sum them up. */
export function addRecords(dataDir: string, count: number) {
  using database = new DatabaseSync(join(dataDir, "bridge.db"), { timeout: 10_000 });
  database.exec(`${numbered(count)}
    INSERT INTO calls (id, task_id, kind, at, tool, status, cap, model, digest, input_bytes, returned_bytes, duration_ms, review, reviewed_at)
    SELECT id, id, 'task', at, tool, 'ok', 'Light', model, 'digest-of-' || model, 5000 + n % 90000, 2900, 4000,
      iif(n % 23 = 0, 'accepted', NULL), iif(n % 23 = 0, at, NULL) FROM records`);
  database.exec(`${numbered(count)}
    INSERT INTO attempts (id, task_id, call_id, at, tool, role, model, digest, strength, why, status, pid, heartbeat_at,
      prompt_tokens, output_tokens, load_ms, prompt_ms, generation_ms, duration_ms)
    SELECT id, id, id, at, tool, 'general', model, 'digest-of-' || model, 1, 'The default of the general role.', 'ok', 1, at,
      2500, 120, 5, 900, 3000, 3950 FROM records`);
  database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
}
