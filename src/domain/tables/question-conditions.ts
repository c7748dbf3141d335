// Takes the conditions out of a question's terms, and writes them as SQL.
import { DAY_MS } from "../time.ts";
import { isPlaceholder } from "./cells.ts";
import type { Column } from "./profile.ts";
import type { Term } from "./question-phrases.ts";
import type { Operator } from "./question-words.ts";
import { literal } from "./sql-text.ts";

/** A column compared with any of some values. */
export interface Filter {
  readonly column: Column;
  readonly op: Operator | "IS NULL" | "IS NOT NULL";
  readonly values: ReadonlyArray<string>;
  /** "North and South" asks for a figure for each. */
  readonly groups?: boolean;
}

/** The filters that the first `length` terms spell. */
type Condition = { readonly filters: ReadonlyArray<Filter>; readonly length: number } | undefined;
type Operand = Extract<Term, { kind: "value" | "number" }>;

const isOperand = (term: Term | undefined): term is Operand => term?.kind === "value" || term?.kind === "number";
const columnOf = (term: Term | undefined) => (term && "sql" in term ? term.column : undefined);

/** "No damage" is a value in a column that says `None`, and "no rain" is zero in a column of numbers. */
const saysNothingByEmptyCells = ({ format, values = [] }: Column) =>
  format.type !== "number" && !values.some(([value]) => isPlaceholder(value) || /^no\b/i.test(value));

/** "missing price", "price is not empty", "no note". */
const emptiness = ([first, second, third]: ReadonlyArray<Term>): Condition => {
  const is = (column: Column | undefined, op: Filter["op"], length: number) =>
    column && { filters: [{ column, op, values: [] }], length };
  const next = columnOf(second);
  if (first?.kind === "empty") return is(next, "IS NULL", 2);
  if (first?.kind === "not" && next && !isOperand(third) && third?.kind !== "compare")
    return saysNothingByEmptyCells(next) ? is(next, "IS NULL", 2) : undefined;
  if (second?.kind === "empty" && !columnOf(third)) return is(columnOf(first), "IS NULL", 2);
  return second?.kind === "not" && third?.kind === "empty" ? is(columnOf(first), "IS NOT NULL", 3) : undefined;
};

/** "[region] [not] [over] North [or South] [region]", where one of the two may name the column. */
const comparison = (terms: ReadonlyArray<Term>): Condition => {
  let length = 0;
  const take = <Kind extends Term["kind"]>(...kinds: ReadonlyArray<Kind>) =>
    kinds.some((kind) => kind === terms[length]?.kind) ? (terms[length++] as Term & { kind: Kind }) : undefined;
  // In "placed by Ann", "by" groups nothing.
  const [named, negated, agent, compare] = [take("key", "measure")?.column, take("not"), take("by"), take("compare")];
  const first = take("value", "number");
  if (!first || (agent && first.column?.format.type !== "text")) return undefined;
  const operands: Array<Operand> = [first];
  for (let next = terms[length]; isOperand(next) && next.column === first.column; next = terms[++length])
    operands.push(next);
  const [values, lastLead] = [operands.map(({ value }) => value), operands.at(-1)?.lead ?? []];
  const leads = (from: string, to: string) => first.lead.includes(from) && operands[1]?.lead.includes(to);
  const isRange = leads("between", "and") || leads("from", "to");

  const following = terms[length]?.lead.every((word) => word === "in" && compare) ? columnOf(terms[length]) : undefined;
  // "5 products" is a limit; only "over 5 units" is a condition.
  const column = first.column ?? named ?? (compare || isRange ? following : undefined);
  if (!column || (named && named !== column) || (first.kind === "number" && column.format.type !== "number"))
    return undefined;
  // In "latency over 500 ms", the unit names the column once more.
  if (following === column && (!named || first.kind === "number")) length++;

  const [isText, op] = [column.format.type !== "number" && column.format.type !== "date", compare?.op ?? "="];
  const only = (isPlain: boolean, ...filters: ReadonlyArray<Filter>) => (isPlain ? { filters, length } : undefined);
  if (isRange) {
    const ends = values.map((value, at): Filter => ({ column, op: at === 0 ? ">=" : "<=", values: [value] }));
    return only(!isText && !compare && !negated && values.length === 2, ...ends);
  }
  if (op !== "=")
    return only(!negated && values.length === 1 && isText === (op === "contains"), { column, op, values });
  const groups = !negated && values.length > 1 && !lastLead.includes("or");
  return only(isText || !groups, { column, op: negated ? "!=" : "=", values, groups });
};

/** "Under 5 and over 10" mean either of two ranges, and two values of one column apart from each other mean nothing plain. */
const contradicts = ({ column, op, values: [low = ""] }: Filter, other: Filter) => {
  const [high = ""] = other.values;
  const isAbove = Number.isNaN(Number(low) - Number(high))
    ? low.slice(0, high.length) > high
    : Number(low) > Number(high);
  return column === other.column && (op === "=" ? other.op === "=" : op[0] === ">" && other.op[0] === "<" && isAbove);
};

/** Undefined if "or" joins two different conditions, or if they cannot all hold. */
export const conditionsIn = (terms: ReadonlyArray<Term>) => {
  const [filters, rest] = [[] as Array<Filter>, [] as Array<Term>];
  for (let at = 0; at < terms.length;) {
    const ahead = terms.slice(at);
    if (ahead[0]?.lead.includes("or")) return undefined;
    const condition = emptiness(ahead) ?? comparison(ahead);
    if (condition) filters.push(...condition.filters);
    else rest.push(...ahead.slice(0, 1));
    at += condition?.length ?? 1;
  }
  return filters.some((one) => filters.some((other) => one !== other && contradicts(one, other)))
    ? undefined
    : { filters, rest };
};

const compared = ({ column: { sql, format }, op }: Filter, value: string) => {
  if (op === "contains") return `contains(lower(${sql}::VARCHAR), ${literal(value.toLowerCase())})`;
  if (format.type === "number" && Number.isFinite(Number(value))) return `${sql} ${op} ${value}`;
  if (format.type !== "date" || value.includes("T"))
    return `${sql} ${op === "!=" ? "IS DISTINCT FROM" : op} ${literal(value)}`;
  // A year, a month or a day runs from its first day to the first day after it.
  const [year = 0, month, day] = value.split("-").map(Number);
  const start = Date.UTC(year, (month ?? 1) - 1, day ?? 1);
  const end = day ? start + DAY_MS : Date.UTC(year, month ?? 12);
  const [from, to] = [start, end].map((time) => literal(new Date(time).toISOString().slice(0, 10)));
  const within = `${sql} >= ${from} AND ${sql} < ${to}`;
  if (op === "=" || op === "!=") return op === "=" ? within : `NOT (${within})`;
  return `${sql} ${op[0] === ">" ? ">=" : "<"} ${op === ">=" || op === "<" ? from : to}`;
};

export const filterSql = (filter: Filter) => {
  const parts = filter.values.map((value) => compared(filter, value));
  if (parts.length === 0) return `${filter.column.sql} ${filter.op}`;
  return filter.op === "=" && parts.length > 1 ? `(${parts.join(" OR ")})` : parts.join(" AND ");
};
