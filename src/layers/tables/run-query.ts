// Runs one fenced query, and finds what bears on its result.
import type { DuckDBType, DuckDBValue } from "@duckdb/node-api";
import { shortened } from "../../domain/tables/cells.ts";
import { duplicateNote, remarksOn, type Result } from "../../domain/tables/result.ts";
import { doubt, MAX_QUERY_SECONDS, note, type Remark, TableError, TOO_SLOW } from "../../domain/tables/row.ts";
import { inspect, type Inspected, type Node, type Parsed, rewritten } from "../../domain/tables/sql-fence.ts";
import { fieldsGuessed, nameMeant } from "../../domain/tables/sql-guesses.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import { type Catalog, columnList, type Named } from "./catalog.ts";
import { type Database, MAX_MEMORY_MB } from "./database.ts";
import { type Bound, casts, type Change, checkedValues, respelledNames, stated } from "./query-repairs.ts";
import { naming } from "./table-files.ts";

export class TooSlow extends Error {}

/** A join may take no time for its first rows, and hours to count. */
const MAX_COUNTING_MS = 10_000;
const MAX_CHANGES = 50;
const MAX_ROWS = 1000;
const MAX_CELL_CHARS = 2000;
const MAX_RESULT_CHARS = 1_000_000;
/** A sum of doubles is wrong in its last digits, and differently so in each run. */
const DOUBLE_DIGITS = 14;

/** A value for JSON. A number that a double cannot hold is a string of its digits. */
export const plainValue = (value: DuckDBValue | undefined, type?: DuckDBType): unknown => {
  if (value === null || value === undefined || typeof value === "boolean") return value ?? null;
  if (typeof value === "string") return shortened(value, MAX_CELL_CHARS);
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return String(value);
    return Number.isInteger(value) ? value : Number(value.toPrecision(String(type) === "FLOAT" ? 7 : DOUBLE_DIGITS));
  }
  const text = String(value);
  if (typeof value === "bigint" || "scale" in value)
    return Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text;
  if ("items" in value) return value.items.slice(0, MAX_ROWS).map((item) => plainValue(item));
  if ("entries" in value && !Array.isArray(value.entries))
    return Object.fromEntries(Object.entries(value.entries).map(([key, inner]) => [key, plainValue(inner)]));
  return shortened(text, MAX_CELL_CHARS).replace(/^(\d{4}-\d\d-\d\d) 00:00:00$/, "$1");
};

/** Of a file's tables, the first visible one that has most of the columns that the query names. */
const likeliest = (candidates: ReadonlyArray<Named>, { names }: Inspected) => {
  const fit = ({ table, hidden }: Named) => {
    const own = table.columns.map(({ name }) => name);
    const found = [...names].filter((name) => nameMeant(name, own) !== undefined).length;
    return own.length === 0 ? -1 : found * 2 + Number(!hidden);
  };
  return candidates.length > 1 ? candidates.toSorted((a, b) => fit(b) - fit(a))[0] : candidates[0];
};

/** Makes each table that a query names a view of masked columns. A query can see nothing else. */
const bind = async ({ database, candidatesFor, whole }: Catalog, query: Inspected): Promise<Bound> => {
  const bound = new Map<string, Bound[number]>();
  for (const { name } of query.tables) {
    const view = name.replace(/^main\./i, "").toLowerCase();
    const candidates = await candidatesFor(name);
    const chosen = likeliest(candidates, query);
    if (!chosen)
      throw new TableError(
        `There is no table ${JSON.stringify(name)}. The first file is t, and each is named by its stem.`,
      );
    const named = await whole(chosen);
    const { table, path, part } = named;
    if (table.columns.length === 0) throw new TableError(`${path ?? "The text"} is empty.`);
    // What may be meant is loaded too, so that a large file is not read again for each guess.
    const { guesses } = fieldsGuessed(
      query,
      table.columns.map((column) => ({ ...column, path: [column.name], view })),
    );
    const meant = query.names.union(new Set(guesses.map(({ field }) => field.path.join().toLowerCase())));
    const wanted = table.columns.filter(({ name }) => query.usesAll || meant.has(name.toLowerCase()));
    const select = await naming(path, () => table.load(wanted));
    await database.rows(`CREATE OR REPLACE VIEW ${identifier(view)} AS ${select}`);
    const rivals = candidates
      .filter((other) => other.part !== part && !other.hidden && columnList(other.table) === columnList(table))
      .map((other) => other.name);
    const alone = doubt(`This is ${named.name} alone. The same columns are also in ${rivals.join(", ")}.`);
    bound.set(view, { ...named, view, remarks: [...(rivals.length > 0 ? [alone] : []), ...named.remarks] });
  }
  return [...bound.values()];
};

const resultOf = async ({ connection }: Database, sql: string) => {
  const result = await connection.stream(sql);
  const [names, types] = [
    result.deduplicatedColumnNames().map((name) => name.replaceAll("count_star()", "count(*)")),
    result.columnTypes(),
  ];
  const rows: Array<Record<string, unknown>> = [];
  let [size, chars] = [0, 0];
  for (let chunk = await result.fetchChunk(); chunk && chunk.rowCount > 0; chunk = await result.fetchChunk()) {
    for (let at = 0; at < chunk.rowCount && rows.length < MAX_ROWS && chars < MAX_RESULT_CHARS; at++) {
      const row = Object.fromEntries(
        chunk.getRowValues(at).map((value, index) => [names[index], plainValue(value, types[index])]),
      );
      chars += JSON.stringify(row).length;
      rows.push(row);
    }
    size += chunk.rowCount;
  }
  return { rows, size };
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
  const timer = setTimeout(() => database.connection.interrupt(), MAX_COUNTING_MS);
  const [found = []] = await database.rows(written).finally(() => clearTimeout(timer));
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
  const query = inspect(JSON.parse(await database.value(parse)));
  const bound = await bind(catalog, query);
  const mayChange = (changes: ReadonlyArray<Change>) => changes.length > 0 && earlier.length < MAX_CHANGES;
  const again = (changes: ReadonlyArray<Change>) =>
    runQuery(catalog, rewritten(sql, changes), [...earlier, ...changes.map(([, , remark]) => remark)]);
  const values = await withinLimits(database, () => checkedValues(database, query, bound));
  if (mayChange(values.changes)) return again(values.changes);

  const remarks = bound.flatMap((named) => [...named.remarks, ...remarksOn(named.table.columns, query)]);
  const result = await withinLimits(database, () => resultOf(database, sql)).catch((error: Error) =>
    error instanceof TableError ? error.message : Promise.reject(error),
  );
  if (typeof result === "string") {
    const changes = [...(await respelledNames(database, query, bound, result)), ...casts(query, bound, result)];
    if (mayChange(changes)) return again(changes);
    const doubts = remarks.filter(({ isDoubt }) => isDoubt).map(({ text }) => text);
    throw new TableError([result, ...doubts.slice(0, 2)].join(" "));
  }

  // A `WHERE` that names an alias of the SELECT cannot be counted apart from it.
  const counts: Partial<Result> = await withinLimits(database, () =>
    countsOf(database, sql, query, bound).catch(() => ({})),
  );
  const anyCase = sql.replace(/'[^']*'|"[^"]*"|\bLIKE\b/gi, (found) => (/^like$/i.test(found) ? "ILIKE" : found));
  if ((counts.matched === 0 || result.size === 0) && anyCase !== sql)
    return runQuery(catalog, anyCase, [...earlier, note("LIKE matched no row, so letter case was ignored.")]);
  const conditions = await conditionNotes(database, query, bound);
  const notes = [...values.remarks, ...(await stated(database, query, bound, earlier)), ...conditions, ...remarks];
  let hasNoDuplicates = query.isFigure && bound.length > 0;
  for (const { name, table } of query.isFigure ? bound : []) {
    const duplicates = await table.duplicates().catch(() => undefined);
    if (duplicates !== 0) notes.push(duplicateNote(name, duplicates));
    hasNoDuplicates &&= duplicates === 0;
  }
  return { sql, tables: bound.map(({ name }) => name), ...result, ...counts, hasNoDuplicates, remarks: notes };
};
