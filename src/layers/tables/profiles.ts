// DuckDB's figures on each column of a table, which a question in English is read against.
import type { Column, Profile } from "../../domain/tables/profile.ts";
import { note } from "../../domain/tables/row.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import { focusWords } from "../../domain/text/question.ts";
import type { Named } from "./catalog.ts";
import type { Database } from "./database.ts";
import { plainValue } from "./result-rows.ts";
import { formatOfType } from "./parquet-table.ts";

const MAX_VALUES = 4000;
const MAX_VALUE_CHARS = 200;
const MAX_TABLES = 40;
/** Of a wider table, a profile has the columns that the question names, and then the first. */
const MAX_COLUMNS = 300;

type Field = Pick<Column, "name" | "sql" | "format" | "invalid" | "remarks">;

const figuresSql = ({ name, sql, format: { type } }: Field) => {
  // A key is told by its ids being distinct, which is too dear to count of every column.
  const distinct = /id$/i.test(name)
    ? `count(DISTINCT ${sql})`
    : type === "text"
      ? `approx_count_distinct(${sql})`
      : "0";
  const range = type === "number" || type === "date" ? `, min: min(${sql}), max: max(${sql})` : "";
  return `{filled: count(${sql}), different: ${distinct}${range}${type === "number" ? `, sum: sum(${sql}), mean: avg(${sql})` : ""}}`;
};

/** Of very many tables, those whose name, columns and first cells have most of a question's words. */
export const likeliest = (tables: ReadonlyArray<Named>, question: string) => {
  if (tables.length <= MAX_TABLES) return tables;
  const asked = new Set(focusWords(question));
  const textOf = ({ name, table }: Named) =>
    [name, ...table.columns.flatMap((column) => [column.name, ...column.seen.keys().take(20)])].join(" ");
  return tables
    .map((named) => ({ named, fit: focusWords(textOf(named)).filter((word) => asked.has(word)).length }))
    .sort((a, b) => b.fit - a.fit)
    .slice(0, MAX_TABLES)
    .map(({ named }) => named);
};

export const profileOf = async (
  database: Database,
  { table, name, path, sheet, hidden, remarks }: Named,
  question: string,
): Promise<Profile> => {
  const asked = new Set(focusWords(question));
  const fit = (column: { name: string }) => focusWords(column.name).filter((word) => asked.has(word)).length;
  const chosen = table.columns
    .map((column) => ({ column, fit: fit(column) }))
    .sort((a, b) => b.fit - a.fit)
    .slice(0, MAX_COLUMNS)
    .map(({ column }) => column);
  const select = await table.load(chosen);
  const byName = new Map(chosen.map((column) => [column.name, column]));
  const fields = (await database.fieldsOf(select)).flatMap(({ path, type }): ReadonlyArray<Field> => {
    const [column, name] = [byName.get(path[0] ?? ""), path.join(".")];
    if (!column) return [];
    const { type: kind, unit } = path.length > 1 ? formatOfType(path.at(-1) ?? "", type) : column.format;
    const { invalid, remarks } = column;
    return [{ name, sql: path.map(identifier).join("."), format: { type: kind, unit }, invalid, remarks }];
  });
  const summary = await database.withMemory(() =>
    database.connection.runAndReadAll(`SELECT ${["count(*)", ...fields.map(figuresSql)].join(", ")} FROM (${select})`),
  );
  const [count, ...found] = summary.getRows()[0]?.map((value) => plainValue(value)) ?? [];
  const rows = Number(count);
  const columns: Array<Column> = [];
  for (const [index, field] of fields.entries()) {
    const { filled, different, ...figures } = found[index] as { filled: number; different: number } & NonNullable<
      Column["figures"]
    >;
    const from = `FROM (SELECT ${field.sql}::VARCHAR AS value FROM (${select})) WHERE length(value) BETWEEN 1 AND ${MAX_VALUE_CHARS}`;
    const hasValues = field.format.type === "text" || field.format.type === "boolean";
    const isFew = hasValues && different <= MAX_VALUES * 1.2;
    const counts = isFew
      ? await database.rows(`SELECT value, count(*) ${from} GROUP BY 1 ORDER BY 2 DESC, 1`)
      : undefined;
    const values = counts?.map(([value, times]) => [value as string, Number(times)] as const);
    const inQuestion = `SELECT DISTINCT value ${from} AND contains(${literal(question.toLowerCase())}, lower(value)) LIMIT 200`;
    const said =
      values?.map(([value]) => value) ?? (hasValues ? ((await database.rows(inQuestion)).flat() as Array<string>) : []);
    const unique = (values?.length ?? (/id$/i.test(field.name) ? different : 0)) === rows;
    columns.push({
      ...field,
      index,
      empty: rows - filled - field.invalid,
      unique,
      figures: (figures.min ?? undefined) === undefined ? undefined : figures,
      values,
      said,
    });
  }
  const cut =
    chosen.length < table.columns.length
      ? [note(`${chosen.length} of ${table.columns.length} columns are listed; sql reads any.`)]
      : [];
  return { name, path, sheet, hidden, remarks: [...remarks, ...cut], rows, columns };
};
