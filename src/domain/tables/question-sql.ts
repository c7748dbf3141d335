// What a question asks to be computed, and the SQL for it.
import { DAY_MS } from "../time.ts";
import type { Column, Profile } from "./profile.ts";
import { identifier, literal } from "./sql-text.ts";

export type Operator = "=" | "!=" | ">" | ">=" | "<" | "<=" | "contains" | "empty" | "not_empty";

export interface Filter {
  readonly column: string;
  readonly op: Operator;
  readonly value?: string;
}

export interface Aggregate {
  readonly fn: "count" | "distinct" | "sum" | "mean" | "median" | "min" | "max";
  /** Without one, `count` counts rows. */
  readonly column?: string;
}

/** With neither `group` nor `aggregate`, it lists rows. A column may also be `month(date)` or `qty * price`. */
export interface Plan {
  /** All must hold, but several `=` on one column mean any of them. */
  readonly filter: ReadonlyArray<Filter>;
  readonly group: ReadonlyArray<string>;
  readonly aggregate: ReadonlyArray<Aggregate>;
  /** By the first aggregate, unless `by` names a column. */
  readonly sort?: { readonly by?: string; readonly order: "asc" | "desc" };
  readonly limit?: number;
}

const PERIOD_FORMATS: Readonly<Record<string, string>> = { year: "%Y", month: "%Y-%m", day: "%Y-%m-%d" };
/** A listed row of a wider table has only the first columns, and those that the question names. */
const MAX_LISTED_COLUMNS = 10;

const labelOf = ({ fn, column }: Aggregate) => (column === undefined ? fn : `${fn}(${column})`);

/** The first day of a year, a month or a day, and the first day after it. */
const boundsOf = (period: string) => {
  const [year = 0, month, day] = period.split("-").map(Number);
  const from = Date.UTC(year, (month ?? 1) - 1, day ?? 1);
  const to = day ? from + DAY_MS : month ? Date.UTC(year, month) : Date.UTC(year + 1, 0);
  return [from, to].map((time) => literal(new Date(time).toISOString().slice(0, 10)));
};

const conditionOf = ({ sql, format: { type } }: Column, { op, value = "" }: Filter) => {
  if (op === "empty" || op === "not_empty") return `${sql} IS ${op === "empty" ? "" : "NOT "}NULL`;
  if (op === "contains") return `contains(lower(${sql}::VARCHAR), ${literal(value.toLowerCase())})`;
  if (type === "number" && Number.isFinite(Number(value))) return `${sql} ${op} ${value}`;
  if (type !== "date" || value.includes("T"))
    return `${sql} ${op === "!=" ? "IS DISTINCT FROM" : op} ${literal(value)}`;
  const [from, to] = boundsOf(value);
  const within = `${sql} >= ${from} AND ${sql} < ${to}`;
  return {
    "=": within,
    "!=": `NOT (${within})`,
    ">": `${sql} >= ${to}`,
    ">=": `${sql} >= ${from}`,
    "<": `${sql} < ${from}`,
    "<=": `${sql} < ${to}`,
  }[op];
};

export const sqlOf = ({ filter, group, aggregate, sort, limit }: Plan, { name: table, columns }: Profile) => {
  const columnOf = (name: string) => columns.find((column) => column.name === name);
  const fieldOf = (name: string): string => {
    const [, period = "", date = ""] = /^(year|month|day)\((.+)\)$/.exec(name) ?? [];
    const derived = () =>
      period
        ? `strftime(${fieldOf(date)}, '${PERIOD_FORMATS[period]}')`
        : name
            .split(" * ")
            .map((part) => columnOf(part)?.sql)
            .join(" * ");
    return columnOf(name)?.sql ?? derived();
  };
  const named = (sql: string, label: string) => (sql === identifier(label) ? sql : `${sql} AS ${identifier(label)}`);
  const figureOf = ({ fn, column }: Aggregate) => {
    if (column === undefined) return "count(*)";
    return fn === "distinct"
      ? `count(DISTINCT ${fieldOf(column)})`
      : `${fn === "mean" ? "avg" : fn}(${fieldOf(column)})`;
  };

  const conditions = [...Map.groupBy(filter, (each) => (each.op === "=" ? each.column : each)).values()].map(
    (anyOf) => {
      const parts = anyOf.flatMap((each) =>
        [columnOf(each.column)].flatMap((column) => (column ? conditionOf(column, each) : "false")),
      );
      return parts.length > 1 ? `(${parts.join(" OR ")})` : parts.join();
    },
  );
  const lists = group.length + aggregate.length === 0;
  const isListed = ({ name, index }: Column) =>
    index < MAX_LISTED_COLUMNS || name === sort?.by || filter.some(({ column }) => column === name);
  const keys = lists ? columns.filter(isListed).map(({ name }) => name) : group;
  const selected = [
    ...keys.map((name) => named(fieldOf(name), name)),
    ...aggregate.map((each) => named(figureOf(each), labelOf(each))),
  ];
  const places = group.map((_, at) => at + 1).join(", ");
  const isByTime = !sort && group.some((name) => !columnOf(name) || columnOf(name)?.format.type === "date");
  const ranked = `${sort?.by === undefined ? group.length + 1 : fieldOf(sort.by)} ${(sort?.order ?? "desc").toUpperCase()}`;
  return [
    `SELECT ${lists && columns.every(isListed) ? "*" : selected.join(", ")} FROM ${identifier(table)}`,
    conditions.length > 0 && `WHERE ${conditions.join(" AND ")}`,
    group.length > 0 && `GROUP BY ${places} ORDER BY ${isByTime ? places : `${ranked}, ${places}`}`,
    lists && sort && `ORDER BY ${ranked}`,
    limit && `LIMIT ${limit}`,
  ]
    .filter(Boolean)
    .join(" ");
};
