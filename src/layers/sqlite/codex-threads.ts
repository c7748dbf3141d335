import { Array as Arr, Effect } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import { type Calendar, days } from "../../domain/usage/calendar.ts";
import { emptyLedger, type Ledger, type Ledgers, mergeLedgers } from "../../domain/usage/ledger.ts";
import { responsesOf } from "../../domain/usage/reconcile.ts";
import { tallyThread } from "../../domain/usage/tallies.ts";

/** Keeps a statement's parameters under SQLite's limit. */
export const ROWS_PER_INSERT = 100;

/** The threads, their ancestors, and those descendants of either whose counts depend on them. */
const withRelatives = (sql: SqlClient, threads: ReadonlyArray<string>) =>
  sql<{ id: string; tallies: string; ledger: string }>`
    WITH RECURSIVE
      up (id) AS (
        SELECT value FROM json_each(${JSON.stringify(threads)})
        UNION SELECT parent FROM up JOIN codex_threads USING (id) WHERE parent IS NOT NULL
      ),
      family (id) AS (
        SELECT id FROM up
        UNION SELECT child.id FROM family JOIN codex_threads child ON child.parent = family.id AND may_hold_copies
      )
    SELECT id, tallies, ledger FROM family CROSS JOIN codex_threads USING (id)`;

const ledgersOf = (rows: ReadonlyArray<{ id: string; ledger: string }>): Ledgers =>
  new Map(rows.map(({ id, ledger }) => [id, JSON.parse(ledger) as Ledger]));

/** Merges what was found into the stored threads and counts them again. Belongs in a transaction. */
export const saveThreads = Effect.fnUntraced(function* (sql: SqlClient, found: Ledgers) {
  const named = [...found].flatMap(([id, { parent }]) => (parent === null ? [id] : [id, parent]));
  const stored = yield* withRelatives(sql, named);
  const ledgers = ledgersOf(stored);
  for (const [id, ledger] of found) ledgers.set(id, mergeLedgers(ledgers.get(id) ?? emptyLedger(), ledger));

  const talliesBefore = new Map(stored.map(({ id, tallies }) => [id, tallies]));
  const rows = [...ledgers].flatMap(([id, ledger]) => {
    const responses = responsesOf(id, ledgers);
    const tallies = JSON.stringify(tallyThread(responses, days));
    if (!found.has(id) && tallies === talliesBefore.get(id)) return [];
    return {
      id,
      parent: ledger.parent,
      may_hold_copies: Number(ledger.counts.length > 0),
      first_at: responses.reduce((first, [, at]) => Math.min(first, at), Infinity),
      last_at: responses.reduce((last, [, at]) => Math.max(last, at), 0),
      tallies,
      ledger: JSON.stringify(ledger),
    };
  });
  for (const chunk of Arr.chunksOf(rows, ROWS_PER_INSERT))
    yield* sql`
      INSERT INTO codex_threads ${sql.insert(chunk)}
      ON CONFLICT DO UPDATE SET (parent, may_hold_copies, first_at, last_at, tallies, ledger) =
        (excluded.parent, excluded.may_hold_copies, excluded.first_at, excluded.last_at, excluded.tallies, excluded.ledger)`;
});

/** Codex's tallies for a span that is not made of whole days. */
export const tallyBetween = Effect.fnUntraced(function* (sql: SqlClient, from: number, to: number, calendar: Calendar) {
  const active = yield* sql<{ id: string }>`SELECT id FROM codex_threads WHERE last_at >= ${from} AND first_at < ${to}`;
  const threads = active.map(({ id }) => id);
  const ledgers = ledgersOf(yield* withRelatives(sql, threads));
  return threads.flatMap((id) => tallyThread(responsesOf(id, ledgers), calendar, (at) => at >= from && at < to));
});
