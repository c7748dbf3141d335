import { isPlaceholder } from "../cells/values.ts";
import type { Filter, Operator } from "../plan/plan.ts";
import type { Column } from "../profile/column.ts";
import type { Term } from "./terms.ts";

/** Filters that some neighbouring terms spell. */
interface Condition {
  readonly filters: ReadonlyArray<Filter>;
  /** How many terms spell them. */
  readonly length: number;
  /** "North and South" asks for a figure for each. */
  readonly group?: string;
}

type Operand = Extract<Term, { kind: "value" | "number" }>;

const isOperand = (term: Term | undefined): term is Operand => term?.kind === "value" || term?.kind === "number";

const columnOf = (term: Term | undefined) =>
  term?.kind === "key" || term?.kind === "measure" ? term.column : undefined;

/** "No damage" is a value in a column that says `None`, and "no rain" is zero in a column of numbers. */
const saysNothingByEmptyCells = ({ format, values = [] }: Column) =>
  format.type !== "number" && !values.some(([value]) => isPlaceholder(value) || /^no\b/i.test(value));

/** "missing price", "price is not empty", "no note". */
const emptiness = ([first, second, third]: ReadonlyArray<Term>): Condition | undefined => {
  const is = (column: Column | undefined, op: Operator, length: number) =>
    column && { filters: [{ column: column.name, op }], length };
  const next = columnOf(second);
  if (first?.kind === "empty") return is(next, "empty", 2);
  if (first?.kind === "not" && next && !isOperand(third) && third?.kind !== "compare")
    return saysNothingByEmptyCells(next) ? is(next, "empty", 2) : undefined;
  if (second?.kind === "empty" && !columnOf(third)) return is(columnOf(first), "empty", 2);
  return second?.kind === "not" && third?.kind === "empty" ? is(columnOf(first), "not_empty", 3) : undefined;
};

const isRange = ([from, to]: ReadonlyArray<Operand>) =>
  (from?.lead.includes("between") && to?.lead.includes("and")) ||
  (from?.lead.includes("from") && to?.lead.includes("to"));

/** The operator for each operand; undefined where the words leave it open. */
const operatorsFor = (operands: ReadonlyArray<Operand>, column: Column, op: Operator | undefined, negated: boolean) => {
  const isText = column.format.type !== "number" && column.format.type !== "date";
  if (isRange(operands)) return isText || op || negated || operands.length > 2 ? undefined : ([">=", "<="] as const);
  if (op !== undefined && op !== "=") {
    return negated || operands.length > 1 || isText !== (op === "contains") ? undefined : [op];
  }
  const isAnyOf = operands.length === 1 || operands.at(-1)?.lead.includes("or");
  return isText || negated || isAnyOf ? operands.map((): Operator => (negated ? "!=" : "=")) : undefined;
};

/** "[region] [not] [over] North [or South] [region]", where one of the two may name the column. */
const comparison = (terms: ReadonlyArray<Term>): Condition | undefined => {
  let at = 0;
  const take = <Kind extends Term["kind"]>(...kinds: ReadonlyArray<Kind>) => {
    const term = terms[at];
    return kinds.some((kind) => kind === term?.kind) ? (at++, term as Term & { kind: Kind }) : undefined;
  };
  const named = take("key", "measure")?.column;
  const negated = take("not") !== undefined;
  // In "placed by Ann", "by" groups nothing.
  const isAgent = take("by") !== undefined;
  const op = take("compare")?.op;
  const first = take("value", "number");
  if (!first || (isAgent && first.column?.format.type !== "text")) return undefined;
  const operands: Array<Operand> = [first];
  for (let next = terms[at]; isOperand(next) && next.column === first.column; next = terms[++at]) operands.push(next);

  const following = terms[at]?.lead.every((word) => word === "in" && op) ? columnOf(terms[at]) : undefined;
  // "5 products" is a limit; only "over 5 units" is a condition.
  const column = first.column ?? named ?? (op || isRange(operands) ? following : undefined);
  if (!column || (named && named !== column) || (first.kind === "number" && column.format.type !== "number"))
    return undefined;
  // In "latency over 500 ms", the unit names the column once more.
  if (following === column && (!named || first.kind === "number")) at++;
  const operators = operatorsFor(operands, column, op, negated);
  const filters = operators?.map((one, index) => ({
    column: column.name,
    op: one,
    value: operands[index]?.value ?? "",
  }));
  const isCompared = operands.length > 1 && operators?.[0] === "=" && !operands.at(-1)?.lead.includes("or");
  return filters && { filters, length: at, ...(isCompared && { group: column.name }) };
};

/** "Under 5 and over 10" and "from November to February" mean either of two ranges, which no filter says. */
const isInverted = (filters: ReadonlyArray<Filter>) => {
  const isAbove = (low: string, high: string) =>
    Number.isNaN(Number(low) - Number(high)) ? low.slice(0, high.length) > high : Number(low) > Number(high);
  const bounds = (sign: string) => filters.filter(({ op }) => op.startsWith(sign));
  return bounds(">").some((low) =>
    bounds("<").some((high) => high.column === low.column && isAbove(String(low.value), String(high.value))),
  );
};

/** Takes the conditions out of a question. Undefined if "or" joins what no filter can: two different conditions. */
export const conditionsIn = (terms: ReadonlyArray<Term>) => {
  const conditions: Array<Condition> = [];
  const rest: Array<Term> = [];
  for (let at = 0; at < terms.length;) {
    const ahead = terms.slice(at);
    if (ahead[0]?.lead.includes("or")) return undefined;
    const condition = emptiness(ahead) ?? comparison(ahead);
    if (condition) conditions.push(condition);
    else rest.push(...ahead.slice(0, 1));
    at += condition?.length ?? 1;
  }
  const filter = conditions.flatMap(({ filters }) => filters);
  const equalities = conditions.flatMap(({ filters: [first] }) => (first?.op === "=" ? [first.column] : []));
  // Apart, as in "in North and also in March in South", two values of one column have no plain meaning.
  if (new Set(equalities).size < equalities.length || isInverted(filter)) return undefined;
  return { filter, group: conditions.flatMap(({ group }) => group ?? []), rest };
};
