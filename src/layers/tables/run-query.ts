// Runs one fenced query, and finds what bears on its result.
import { remarksOn, type Result } from "../../domain/tables/result.ts";
import { MAX_QUERY_SECONDS, note, type Remark, TableError, TOO_SLOW } from "../../domain/tables/row.ts";
import { fenced } from "../../domain/tables/sql-fence.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import { type Node, type Parsed, rewritten } from "../../domain/tables/sql-tree.ts";
import { inspect, type Inspected } from "../../domain/tables/sql-uses.ts";
import { plural } from "../../domain/text/plural.ts";
import { bind, type Bound } from "./bound-tables.ts";
import type { Catalog } from "./catalog.ts";
import { type Database, MAX_MEMORY_MB } from "./database.ts";
import { duplicatesBehind } from "./duplicate-rows.ts";
import { casts, type Change, checkedValues, keysCompared, respelledNames, stated } from "./query-repairs.ts";
import { resultOf } from "./result-rows.ts";

export class TooSlow extends Error {}

/** A join may take no time for its first rows, and hours to count. */
const MAX_COUNTING_MS = 10_000;
const MAX_CHANGES = 50;

const briefly = <A>(database: Database, work: Promise<A>) => {
  const timer = setTimeout(() => database.connection.interrupt(), MAX_COUNTING_MS);
  return work.finally(() => clearTimeout(timer));
};

/** Counts the rows that the outermost SELECT takes from its tables, with the query's own `FROM` and `WHERE`. */
const countsOf = async (database: Database, sql: string, { root, added }: Inspected, bound: Bound) => {
  const source = (root["from_table"] as Node | undefined)?.type;
  if ((source !== "BASE_TABLE" && source !== "JOIN") || root.cte_map?.map) return {};
  const columns = bound.flatMap(({ table }) => table.columns).filter(({ name }) => added.has(name.toLowerCase()));
  const names = columns.map(({ name }) => identifier(name));
  const gaps = names.map((name) => `count(*) - count(${name})`);
  const anyGap = names.length > 1 ? `count(*) FILTER (WHERE ${names.join(" IS NULL OR ")} IS NULL)` : (gaps[0] ?? "0");
  const counts = ["count(*)", anyGap, ...gaps];
  const treeOf = async (text: string): Promise<Parsed> =>
    JSON.parse(await database.value(`SELECT json_serialize_sql(${literal(text)})::VARCHAR`), (key, value: unknown) =>
      key.startsWith("query_location") ? 0 : value,
    );
  const [counting, own] = [await treeOf(`SELECT ${counts.join(", ")}`), (await treeOf(sql)).statements?.[0]?.node];
  Object.assign(counting.statements?.[0]?.node ?? {}, {
    from_table: own?.["from_table"],
    where_clause: own?.["where_clause"],
  });
  const written = await database.value<string>(`SELECT json_deserialize_sql(${literal(JSON.stringify(counting))})`);
  const [found = []] = await briefly(database, database.rows(written));
  const [matched, skipped, ...each] = found.map(Number);
  const addends = columns.map(({ name, format, invalid }, at) => ({
    name,
    isNumber: format.type === "number",
    invalid,
    missing: each[at] ?? 0,
  }));
  return { matched, skipped, addends };
};

/** What it means that a column of numbers stands alone as a condition. */
const conditionNotes = async (database: Database, { conditions }: Inspected, bound: Bound) => {
  const notes = [];
  for (const { view, table } of bound)
    for (const { name, format } of table.columns.filter((column) => conditions.has(column.name.toLowerCase()))) {
      const range = `SELECT concat(min(${identifier(name)}), ' to ', max(${identifier(name)})) FROM ${identifier(view)}`;
      if (format.type === "number")
        notes.push(
          note(`${name} alone was read as ${name} <> 0; it runs from ${await database.value<string>(range)}.`),
        );
    }
  return notes;
};

/** How many rows lack a number that the query compares, unless it asks for such rows itself. */
const gapNotes = async (database: Database, { uses, testedForNull }: Inspected, bound: Bound) => {
  const notes = [];
  for (const { name: tableName, view, table } of bound)
    for (const { name, format, invalid } of table.columns) {
      const key = name.toLowerCase();
      const isCompared = uses.some(
        (use) => use.isCompared && (use.view ?? view) === view && use.path.join().toLowerCase() === key,
      );
      if (format.type !== "number" || !isCompared || testedForNull.has(key)) continue;
      const gaps = Number(
        await database.value(`SELECT count(*) - count(${identifier(name)}) FROM ${identifier(view)}`),
      );
      const state = invalid > 0 ? "empty or unreadable" : "empty";
      if (gaps > 0)
        notes.push(note(`${name} is ${state} in ${plural(gaps, "row")} of ${tableName}, which no comparison matches.`));
    }
  return notes;
};

const withinLimits = async <A>(database: Database, work: () => Promise<A>) => {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new TooSlow(TOO_SLOW)), MAX_QUERY_SECONDS * 1000);
  const done = database.withMemory(work).catch((error: Error) => {
    const [message = ""] = error.message.split(/\n+(?:LINE \d|\s*Candidate)/);
    throw new TableError(
      message.includes("Out of Memory")
        ? `The query needs more than the limit of ${MAX_MEMORY_MB} MB of memory.`
        : message.replace(/\s+/g, " ").replace(/(?<![.!?])$/, "."),
    );
  });
  return Promise.race([done, late.promise]).finally(() => clearTimeout(timer));
};

export const runQuery = async (catalog: Catalog, sql: string, earlier: ReadonlyArray<Remark> = []): Promise<Result> => {
  const { database } = catalog;
  const parse = `SELECT json_serialize_sql(${literal(sql)}, skip_null := true, skip_empty := true)::VARCHAR`;
  const query = inspect(fenced(JSON.parse(await database.value(parse))));
  const bound = await bind(catalog, query);
  const mayChange = (changes: ReadonlyArray<Change>) => changes.length > 0 && earlier.length < MAX_CHANGES;
  const again = (changes: ReadonlyArray<Change>) =>
    runQuery(catalog, rewritten(sql, changes), [...earlier, ...changes.flatMap(([, , remark]) => remark ?? [])]);
  const values = await withinLimits(database, () => checkedValues(database, query, bound));
  if (mayChange(values.changes)) return again(values.changes);

  const remarks = bound.flatMap((named) => [...named.remarks, ...remarksOn(named.table.columns, query)]);
  const result = await withinLimits(database, () => resultOf(database, sql)).catch((error: Error) =>
    error instanceof TableError ? error.message : Promise.reject(error),
  );
  if (typeof result === "string") {
    const keys = keysCompared(sql, query, result);
    if (mayChange(keys)) return again(keys);
    const changes = [...(await respelledNames(catalog, query, bound, result)), ...casts(query, bound, result)];
    if (mayChange(changes)) return again(changes);
    const doubts = remarks.filter(({ isDoubt }) => isDoubt).map(({ text }) => text);
    throw new TableError([result, ...doubts.slice(0, 2)].join(" "));
  }

  // A `WHERE` that names an alias of the SELECT cannot be counted apart from it.
  const count = (): Promise<Partial<Result>> => countsOf(database, sql, query, bound).catch(() => ({}));
  const counts = await withinLimits(database, count);
  const anyCase = sql.replace(/'[^']*'|"[^"]*"|\bLIKE\b/gi, (found) => (/^like$/i.test(found) ? "ILIKE" : found));
  const isEmpty = counts.matched === 0 || result.size === 0;
  if (isEmpty && anyCase !== sql)
    return runQuery(catalog, anyCase, [...earlier, note("LIKE matched no row, so letter case was ignored.")]);
  const conditions = [...(await conditionNotes(database, query, bound)), ...(await gapNotes(database, query, bound))];
  const made = [...bound.flatMap(({ guess }) => guess ?? []), ...earlier];
  const guesses = await stated(database, query, bound, made, isEmpty);
  const outcome = { sql, tables: bound.map(({ name }) => name), ...result, ...counts };
  const rerun = async () => ({ ...(await briefly(database, resultOf(database, sql))), ...(await count()) });
  const duplicates = await duplicatesBehind(database, query.isFigure ? bound : [], outcome, rerun);
  const notes = [...values.remarks, ...guesses, ...conditions, ...remarks, ...duplicates.remarks];
  return { ...outcome, ...duplicates, remarks: notes };
};
