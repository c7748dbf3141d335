import { Array as Arr, Effect, Layer, String as Str } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { Fragment } from "effect/sql/Statement";
import { type Calendar, days, hours, startOfDay } from "../../domain/usage/calendar.ts";
import type { Caller } from "../../domain/usage/callers.ts";
import { emptyLedger, type Ledger, type Ledgers, mergeLedgers, responsesOf } from "../../domain/usage/ledger.ts";
import type { SeenReply } from "../../domain/usage/rereads.ts";
import {
  type AttemptTally,
  type CallTally,
  type CodexTally,
  type RereadTally,
  type Tallies,
  tallyThread,
} from "../../domain/usage/tallies.ts";
import { type Bookmark, UsageStore } from "../../services/usage.ts";
import type { StoreError } from "../../services/store.ts";
import { Database } from "./database.ts";

/** Keeps a statement's parameters under SQLite's limit. */
const ROWS_PER_INSERT = 100;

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
const saveThreads = Effect.fnUntraced(function* (sql: SqlClient, found: Ledgers) {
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
const tallyBetween = Effect.fnUntraced(function* (sql: SqlClient, from: number, to: number, calendar: Calendar) {
  const active = yield* sql<{ id: string }>`SELECT id FROM codex_threads WHERE last_at >= ${from} AND first_at < ${to}`;
  const threads = active.map(({ id }) => id);
  const ledgers = ledgersOf(yield* withRelatives(sql, threads));
  return threads.flatMap((id) => tallyThread(responsesOf(id, ledgers), calendar, (at) => at >= from && at < to));
});

const HOUR = "strftime('%Y-%m-%dT%H:00', at / 1000, 'unixepoch', 'localtime')";
const KEYS = new Set(["period", "caller", "model", "tool", "handoff"]);

type Name = "call" | "attempt" | "codex";

const columnsOf = (sql: SqlClient, name: Name) =>
  sql<{ name: string }>`SELECT name FROM pragma_table_info(${`${name}_days`})`.pipe(
    Effect.map((rows) => rows.map((row) => row.name)),
  );

/** Sums single records into rows of the same shape as `NAME_days`. */
const sumFacts = Effect.fnUntraced(function* <Row extends object>(
  sql: SqlClient,
  name: Name,
  period: string,
  where: Fragment,
) {
  const columns = yield* columnsOf(sql, name);
  const keys = columns.filter((column) => KEYS.has(column) && column !== "period").join(", ");
  const sums = columns.filter((column) => !KEYS.has(column)).map((column) => `sum(${column}) AS ${column}`);
  return yield* sql<Row>`
    SELECT ${sql.literal(`${period} AS period, ${keys}, ${sums.join(", ")}`)} FROM ${sql(`${name}_facts`)}
    WHERE ${where} GROUP BY 1, ${sql.literal(keys)}`;
});

/** As one JSON value: the driver takes several times as long to build thousands of rows one by one. */
const readDays = Effect.fnUntraced(function* <Row>(sql: SqlClient, name: Name, where: Fragment) {
  const fields = (yield* columnsOf(sql, name)).map((column) => `'${Str.snakeToCamel(column)}', ${column}`);
  const [all] = yield* sql<{ rows: string }>`
    SELECT json_group_array(json_object(${sql.literal(fields.join(", "))})) AS rows FROM ${sql(`${name}_days`)} WHERE ${where}`;
  return JSON.parse(all?.rows ?? "[]") as ReadonlyArray<Row>;
});

const wholeDays = (sql: SqlClient, firstDay: string) =>
  Effect.all({
    calls: readDays<CallTally>(sql, "call", sql`period >= ${firstDay} AND records > 0`),
    attempts: readDays<AttemptTally>(sql, "attempt", sql`period >= ${firstDay} AND attempts > 0`),
    codex: readDays<CodexTally>(sql, "codex", sql`period >= ${firstDay} AND responses > 0`),
  });

function restOfDay(sql: SqlClient, since: number) {
  const { label, end } = days(since);
  // By the day that a record was given, which in another time zone may have ended later.
  const where = sql`at >= ${since} AND at < ${startOfDay(since, 2)} AND period <= ${label}`;
  return Effect.all({
    calls: sumFacts<CallTally>(sql, "call", "period", where),
    attempts: sumFacts<AttemptTally>(sql, "attempt", "period", where),
    codex: tallyBetween(sql, since, end, days),
  });
}

const hasRecordsBetween = (sql: SqlClient, from: number, to: number) =>
  sql`
    SELECT 1 FROM calls WHERE at >= ${from} AND at < ${to}
    UNION ALL SELECT 1 FROM attempts WHERE at >= ${from} AND at < ${to}
    UNION ALL SELECT 1 FROM codex_threads WHERE last_at >= ${from} AND first_at < ${to}
    LIMIT 1`.pipe(Effect.map((rows) => rows.length > 0));

/** Whole days come from the rollups; only a first day that is cut short is summed from its records. */
const talliesByDay = Effect.fnUntraced(function* (sql: SqlClient, since: number) {
  const { label, start, end } = days(since);
  if (since === 0) return yield* wholeDays(sql, "");
  if (since === start || !(yield* hasRecordsBetween(sql, start, since))) return yield* wholeDays(sql, label);
  const [first, rest] = yield* Effect.all([restOfDay(sql, since), wholeDays(sql, days(end).label)]);
  return {
    calls: first.calls.concat(rest.calls),
    attempts: first.attempts.concat(rest.attempts),
    codex: first.codex.concat(rest.codex),
  } satisfies Tallies;
});

const talliesByHour = (sql: SqlClient, since: number) =>
  Effect.all({
    calls: sumFacts<CallTally>(sql, "call", HOUR, sql`at >= ${since}`),
    attempts: sumFacts<AttemptTally>(sql, "attempt", HOUR, sql`at >= ${since}`),
    codex: tallyBetween(sql, since, Number.MAX_SAFE_INTEGER, hours),
  });

const HORIZON = "codex_horizon";

const saveBookmarks = Effect.fnUntraced(function* (sql: SqlClient, bookmarks: ReadonlyMap<string, Bookmark>) {
  const rows = [...bookmarks].map(([name, mark]) => ({ name, stamp: mark.stamp, bookmark: JSON.stringify(mark) }));
  for (const chunk of Arr.chunksOf(rows, ROWS_PER_INSERT))
    yield* sql`INSERT OR REPLACE INTO codex_rollouts ${sql.insert(chunk)}`;
});

/** A reply is met again in a fork's copy, with a later time, and when its rollout is read on. */
const saveReplies = Effect.fnUntraced(function* (sql: SqlClient, replies: ReadonlyArray<SeenReply>) {
  const rows = replies.map((reply) => ({ ...reply, reread: Number(reply.reread) }));
  for (const chunk of Arr.chunksOf(rows, ROWS_PER_INSERT))
    yield* sql`INSERT INTO codex_replies ${sql.insert(chunk)}
      ON CONFLICT DO UPDATE SET at = min(at, excluded.at), reread = max(reread, excluded.reread)`;
});

const readRereads = (sql: SqlClient, since: number) => sql<RereadTally>`
  SELECT tool, count(*) AS replies, sum(reread) AS rereads FROM codex_replies WHERE at >= ${since} GROUP BY tool`;

/** Steps from one caller to the next in the index, so that it costs as much as there are callers. */
const readLastCalls = (sql: SqlClient) =>
  sql<{ name: Caller; at: number }>`
    WITH RECURSIVE callers (name) AS (
      SELECT min(caller) FROM calls
      UNION ALL SELECT (SELECT min(caller) FROM calls WHERE caller > name) FROM callers WHERE name IS NOT NULL
    )
    SELECT name, (SELECT max(at) FROM calls WHERE caller = name) AS at FROM callers WHERE name IS NOT NULL`.pipe(
    Effect.map((rows) => new Map(rows.map(({ name, at }) => [name, at]))),
  );

export const usageStoreLayer = Layer.effect(
  UsageStore,
  Effect.gen(function* () {
    const database = yield* Database;

    const ofRollouts = (column: "stamp" | "bookmark", names: ReadonlyArray<string>) =>
      database.use(
        (sql) =>
          sql`SELECT name, ${sql(column)} FROM json_each(${JSON.stringify(names)}) CROSS JOIN codex_rollouts ON name = value`
            .values,
      ) as Effect.Effect<ReadonlyArray<readonly [string, string]>, StoreError>;

    return UsageStore.of({
      save: ({ found, replies = [], bookmarks = new Map() }) =>
        found.size + replies.length + bookmarks.size === 0
          ? Effect.void
          : database.use((sql) =>
              sql.withTransaction(
                Effect.all([saveThreads(sql, found), saveReplies(sql, replies), saveBookmarks(sql, bookmarks)], {
                  discard: true,
                }),
              ),
            ),
      stamps: (names) => Effect.map(ofRollouts("stamp", names), (rows) => new Map(rows)),
      bookmarks: (names) =>
        Effect.map(
          ofRollouts("bookmark", names),
          (rows) => new Map(rows.map(([name, json]) => [name, JSON.parse(json) as Bookmark])),
        ),
      horizon: database
        .use((sql) => sql<{ value: string }>`SELECT value FROM settings WHERE key = ${HORIZON}`)
        .pipe(Effect.map(([row]) => row && Number(row.value))),
      lowerHorizon: (to) =>
        database.use((sql) =>
          Effect.asVoid(sql`
            INSERT INTO settings VALUES (${HORIZON}, ${String(to)})
            ON CONFLICT DO UPDATE SET value = excluded.value WHERE ${to} < CAST(value AS INTEGER)`),
        ),
      byDay: (since) => database.use((sql) => talliesByDay(sql, since)),
      byHour: (since) => database.use((sql) => talliesByHour(sql, since)),
      rereads: (since) => database.use((sql) => readRereads(sql, since)),
      lastCalls: database.use(readLastCalls),
    });
  }),
);
