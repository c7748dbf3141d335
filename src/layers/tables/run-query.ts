// Runs one fenced query, forgiving the names that it gets slightly wrong, and finds what bears on its result.
import type { DuckDBType, DuckDBValue } from "@duckdb/node-api";
import { folded, shortened } from "../../domain/tables/cells.ts";
import { remarksOn, type Result } from "../../domain/tables/result.ts";
import { doubt, note, type Remark, TableError } from "../../domain/tables/row.ts";
import { inspect, type Inspected, type Node, type Parsed, rewritten } from "../../domain/tables/sql-fence.ts";
import { columnGuessed, MAX_GUESSED_VALUES, nameMeant, valueGuessed } from "../../domain/tables/sql-guesses.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import { type Catalog, columnList, type Named } from "./catalog.ts";
import { type Database, MAX_MEMORY_MB } from "./database.ts";
import { naming } from "./table-files.ts";

const MAX_SECONDS = 60;
const MAX_ROWS = 1000;
const MAX_CELL_CHARS = 2000;
const MAX_RESULT_CHARS = 1_000_000;
const MAX_CHECKED_VALUES = 20;
const SHOWN_VALUES = 6;
/** A sum of doubles is wrong in its last digits, and differently so in each run. */
const DOUBLE_DIGITS = 14;

const textOf = async (database: Database, sql: string) => (await database.rows(sql))[0]?.[0] as string;

const parse = async (database: Database, sql: string): Promise<Parsed> =>
  JSON.parse(
    await textOf(
      database,
      `SELECT json_serialize_sql(${literal(sql)}, skip_null := true, skip_empty := true)::VARCHAR`,
    ),
  );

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
const bind = async ({ database, candidatesFor, whole }: Catalog, query: Inspected) => {
  const bound = new Map<string, { readonly named: Named; readonly rivals: ReadonlyArray<Named> }>();
  for (const { name } of query.tables) {
    const view = name.replace(/^main\./i, "").toLowerCase();
    const candidates = await candidatesFor(name);
    const chosen = likeliest(candidates, query);
    if (!chosen)
      throw new TableError(
        `There is no table ${JSON.stringify(name)}. The first file is t, and each is named by its stem.`,
      );
    const named = await whole(chosen);
    const { columns } = named.table;
    if (columns.length === 0) throw new TableError(`${named.path ?? "The text"} is empty.`);
    const meant = new Set([...query.names].flatMap((each) => columnGuessed(each, columns) ?? []));
    const select = await naming(named.path, () =>
      named.table.load(columns.filter((column) => query.usesAll || meant.has(column.name))),
    );
    await database.rows(`CREATE OR REPLACE VIEW ${identifier(view)} AS ${select}`);
    bound.set(view, {
      named,
      rivals: candidates.filter(
        (other) => other.part !== named.part && !other.hidden && columnList(other.table) === columnList(named.table),
      ),
    });
  }
  return [...bound].map(([view, found]) => ({ view, ...found }));
};

type Bound = Awaited<ReturnType<typeof bind>>;
type Change = readonly [Node, string, Remark];

/** The columns of the table that a qualifier such as `s.` stands for, or else of all. */
const columnsUnder = (qualifier: string | undefined, { tables }: Inspected, bound: Bound) => {
  const table = tables.find(({ name, node }) => (node.alias ?? name).toLowerCase() === qualifier?.toLowerCase());
  return bound
    .filter(({ view }) => !table || view === table.name.toLowerCase())
    .flatMap(({ named }) => named.table.columns);
};

type Field = readonly [column: string, field: string];

/** The fields of the tables' structs. A column of JSON has none until it is loaded. */
const fieldsOf = async (database: Database, bound: Bound) => {
  const fields: Array<Field> = [];
  for (const { table } of bound.map(({ named }) => named)) {
    const nested = table.columns.filter(({ format }) => format.type === "nested");
    if (nested.length === 0) continue;
    const select = await table.load(nested);
    for (const { name } of nested.filter(({ format }) => /^STRUCT.*\)$/s.test(format.sql))) {
      const described = await database.rows(`DESCRIBE SELECT unnest(${identifier(name)}) FROM (${select})`);
      fields.push(...described.map(([field]) => [name, field as string] as const));
    }
  }
  return fields;
};

/** The column, or the field of a struct, that is meant by the name that an error is about. */
const respelledNames = (
  query: Inspected,
  bound: Bound,
  fields: ReadonlyArray<Field>,
  error: string,
): ReadonlyArray<Change> =>
  query.references.flatMap((node) => {
    const [written = "", ...qualifiers] = node.column_names?.toReversed() ?? [];
    const columns = columnsUnder(qualifiers[0], query, bound);
    const own = [...new Set(columns.map(({ name }) => name))];
    const isNamed = [`"${written}"`, `'${written}'`].some((each) => error.toLowerCase().includes(each.toLowerCase()));
    if (!isNamed || own.some((name) => name.toLowerCase() === written.toLowerCase())) return [];
    const values = query.comparisons.filter(({ column }) => column === written).map(({ text }) => text);
    const [field, rival] = fields.filter(([column, name]) => own.includes(column) && folded(name) === folded(written));
    const isField =
      !rival && !nameMeant(written, own) && !own.some((name) => folded(name) === folded(qualifiers[0] ?? ""));
    const path = own.includes(written.split(".")[0] ?? "") ? written.split(".") : isField ? field : undefined;
    const meant = path ?? [columnGuessed(written, columns, values) ?? []].flat();
    const text = [...qualifiers.toReversed(), ...meant].map(identifier).join(".");
    const remark = (path || nameMeant(written, own) ? note : doubt)(`${written} was taken for ${meant.join(".")}.`);
    return meant.length > 0 ? [[node, text, remark] as const] : [];
  });

/** `day LIKE '2025-03%'` takes a date for text, as it is in the file. */
const castsToText = (query: Inspected, bound: Bound, error: string): ReadonlyArray<Change> =>
  (error.includes("No function matches") ? query.takenAsText : []).flatMap((node) => {
    const path = node.column_names ?? [];
    const column = columnsUnder(path.at(-2), query, bound).find(
      ({ name }) => name.toLowerCase() === path.at(-1)?.toLowerCase(),
    );
    if (column?.format.type !== "date" && column?.format.type !== "number") return [];
    const remark = note(
      `${column.name} is a ${column.format.type}, and was written as ${column.format.type === "date" ? "YYYY-MM-DD" : "digits"} to be read as text.`,
    );
    return [[node, `${path.map(identifier).join(".")}::VARCHAR`, remark] as const];
  });

/** For a text that no row has, the value that is meant is put in its place, or else the nearest are listed. */
const checkedValues = async (database: Database, query: Inspected, bound: Bound) => {
  const [changes, remarks] = [[] as Array<Change>, [] as Array<Remark>];
  for (const { column: written, node, kind, text } of query.comparisons.slice(0, MAX_CHECKED_VALUES)) {
    const [holder, rival] = bound.flatMap(({ view, named }) =>
      named.table.columns
        .filter(({ name }) => name.toLowerCase() === written.toLowerCase())
        .map((column) => ({ view, column })),
    );
    if (holder?.column.format.type !== "text" || rival || query.aliases.has(written.toLowerCase())) continue;
    const [name, from] = [identifier(holder.column.name), `FROM ${identifier(holder.view)}`];
    if ((await database.rows(`SELECT 1 ${from} WHERE ${name} = ${literal(text)} LIMIT 1`)).length > 0) {
      // Compared as numbers, 1.1 would equal the version 1.10.
      if (kind !== "STRING")
        changes.push([node, literal(text), note(`${holder.column.name} is text, so ${text} was compared as text.`)]);
      continue;
    }
    if (kind !== "STRING") continue;
    const nearest = `ORDER BY jaro_winkler_similarity(lower(${name}), ${literal(text.toLowerCase())}) DESC LIMIT ${MAX_GUESSED_VALUES}`;
    const values = (
      await database.rows(`SELECT DISTINCT ${name} ${from} WHERE ${name} IS NOT NULL ${nearest}`)
    ).flat() as Array<string>;
    const same = valueGuessed(text, values);
    const shown = values.map((value) => shortened(value, 40));
    if (same !== undefined)
      changes.push([
        node,
        literal(same),
        (folded(same) === folded(text) ? note : doubt)(`${literal(text)} was taken for ${literal(same)}.`),
      ]);
    else
      remarks.push(
        note(
          `No ${holder.column.name} is ${literal(shortened(text))}. The nearest: ${shown.slice(0, SHOWN_VALUES).map(literal).join(", ")}.`,
        ),
      );
  }
  return { changes, remarks };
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
const countsOf = async (database: Database, sql: string, query: Inspected, bound: Bound) => {
  if (
    query.root.type !== "SELECT_NODE" ||
    !/^(?:BASE_TABLE|JOIN)$/.test((query.root["from_table"] as Node).type ?? "") ||
    query.root.cte_map?.map
  )
    return {};
  const added = bound
    .flatMap(({ named }) => named.table.columns)
    .filter(({ name }) => query.added.has(name.toLowerCase()));
  const lacking = added.map(({ name }) => `${identifier(name)} IS NULL`).join(" OR ") || "false";
  const tree = async (text: string) =>
    JSON.parse(await textOf(database, `SELECT json_serialize_sql(${literal(text)})::VARCHAR`), (key, value: unknown) =>
      key.startsWith("query_location") ? 0 : value,
    ) as Parsed;
  const [counting, own] = [
    await tree(`SELECT count(*), count(*) FILTER (WHERE ${lacking})`),
    (await tree(sql)).statements?.[0]?.node,
  ];
  Object.assign(counting.statements?.[0]?.node ?? {}, {
    from_table: own?.["from_table"],
    where_clause: own?.["where_clause"],
  });
  const [[matched, skipped] = []] = await database.rows(
    await textOf(database, `SELECT json_deserialize_sql(${literal(JSON.stringify(counting))})`),
  );
  // A text that the query casts, or a field of a struct, may lack a value that this count does not see.
  const isCounted = added.length > 0 && added.every(({ format }) => format.type === "number");
  return { matched: Number(matched), skipped: Number(skipped), hasAllValues: isCounted && Number(skipped) === 0 };
};

const withinLimits = async <A>(database: Database, work: () => Promise<A>) => {
  let isLate = false;
  const timer = setTimeout(() => ((isLate = true), database.connection.interrupt()), MAX_SECONDS * 1000);
  try {
    const done = await database.withMemory(work);
    if (!isLate) return done;
  } catch (error) {
    const [message = ""] = (error as Error).message.split(/\n+(?:LINE \d|\s*Candidate)/);
    if (!isLate)
      throw new TableError(
        message.includes("Out of Memory")
          ? `The query needs more than the limit of ${MAX_MEMORY_MB} MB of memory.`
          : message.replace(/\s+/g, " "),
      );
  } finally {
    clearTimeout(timer);
  }
  throw new TableError(`The query took longer than the limit of ${MAX_SECONDS} seconds.`);
};

export const runQuery = async (catalog: Catalog, sql: string, earlier: ReadonlyArray<Remark> = []): Promise<Result> => {
  const { database } = catalog;
  const query = inspect(await parse(database, sql));
  const bound = await bind(catalog, query);
  const again = (changes: ReadonlyArray<Change>) =>
    runQuery(
      catalog,
      rewritten(
        sql,
        changes.map(([node, text]) => [node, text]),
      ),
      [...earlier, ...changes.map(([, , remark]) => remark)],
    );
  const mayChange = earlier.length < 50;
  const values = await withinLimits(database, () => checkedValues(database, query, bound));
  if (values.changes.length > 0 && mayChange) return again(values.changes);

  const remarks = bound.flatMap(({ named, rivals }) => [
    ...(rivals.length > 0
      ? [
          doubt(
            `This is ${named.name} alone. The same columns are also in ${rivals.map(({ name }) => name).join(", ")}.`,
          ),
        ]
      : []),
    ...named.remarks,
    ...remarksOn(named.table.columns, query),
  ]);
  try {
    const result = await withinLimits(database, () => resultOf(database, sql));
    // A `WHERE` that names an alias of the SELECT cannot be counted apart from it.
    const { matched, skipped, hasAllValues } = await withinLimits(database, () =>
      countsOf(database, sql, query, bound),
    ).catch(() => ({ matched: undefined, skipped: undefined, hasAllValues: false }));
    const anyCase = sql.replace(/'[^']*'|"[^"]*"|\bLIKE\b/gi, (found) => (/^like$/i.test(found) ? "ILIKE" : found));
    if ((matched === 0 || result.size === 0) && anyCase !== sql)
      return await runQuery(catalog, anyCase, [...earlier, note("LIKE matched no row, so letter case was ignored.")]);
    return {
      sql,
      tables: bound.map(({ named }) => named.name),
      ...result,
      matched,
      skipped,
      hasAllValues,
      remarks: [...values.remarks, ...earlier, ...remarks],
    };
  } catch (error) {
    const { message } = error as Error;
    const fields = /Referenced column|does not have a column/.test(message) ? await fieldsOf(database, bound) : [];
    const changes = [...respelledNames(query, bound, fields, message), ...castsToText(query, bound, message)];
    if (changes.length > 0 && mayChange) return again(changes);
    throw new TableError(
      [
        message.replace(/(?<![.!?])$/, "."),
        ...remarks
          .filter(({ isDoubt }) => isDoubt)
          .slice(0, 2)
          .map(({ text }) => text),
      ].join(" "),
    );
  }
};
