import { Effect, String as Str } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { Fragment } from "effect/sql/Statement";
import { days, hours, startOfDay } from "../../domain/usage/calendar.ts";
import type { AttemptTally, CallTally, CodexTally, Tallies } from "../../domain/usage/tallies.ts";
import { tallyBetween } from "./codex-threads.ts";

const HOUR = "strftime('%Y-%m-%dT%H:00', at / 1000, 'unixepoch', 'localtime')";
const KEYS = new Set(["period", "model", "tool", "handoff"]);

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
export const talliesByDay = Effect.fnUntraced(function* (sql: SqlClient, since: number) {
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

export const talliesByHour = (sql: SqlClient, since: number) =>
  Effect.all({
    calls: sumFacts<CallTally>(sql, "call", HOUR, sql`at >= ${since}`),
    attempts: sumFacts<AttemptTally>(sql, "attempt", HOUR, sql`at >= ${since}`),
    codex: tallyBetween(sql, since, Number.MAX_SAFE_INTEGER, hours),
  });
