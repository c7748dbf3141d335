// What the terms of a question ask to be computed: first its conditions, then its figures, groups and ranks.
import { isPlaceholder } from "./cells.ts";
import type { Column } from "./profile.ts";
import { followsClosely, type Term } from "./question-names.ts";
import type { Aggregate, Filter, Operator, Plan } from "./question-sql.ts";
import { ADDS_UP, NEVER_ADDS_UP, QUANTITY, ROLL_UP, STANDING, TALLY } from "./question-words.ts";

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
const conditionsIn = (terms: ReadonlyArray<Term>) => {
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

const PLURAL = /[a-z]{2}[^_isu]s$/i;

const LETTERS: Partial<Record<Term["kind"], string>> = {
  by: "B",
  count: "C",
  distinct: "D",
  function: "F",
  key: "K",
  list: "L",
  measure: "M",
  number: "N",
  rows: "R",
  rank: "X",
};

/** A letter for each term, so that a pattern can say which orders of terms make sense. */
const shapeOf = (terms: ReadonlyArray<Term>) => terms.map(({ kind }) => LETTERS[kind] ?? "?").join("");

const namesIn = (terms: ReadonlyArray<Term>) =>
  terms.flatMap((term) => (term.kind === "key" || term.kind === "measure" ? [term.name] : []));

/** "How many deaths" adds up a column of whole numbers. "How many prices" does not. */
const holdsCounts = ({ name, figures }: Column) =>
  (TALLY.test(name) || QUANTITY.test(name) || PLURAL.test(name)) && Number.isInteger(figures?.sum);

/** What counting a noun comes to. Where one row stands for several things, a count of rows is not their number. */
const countOf = (noun: Term | undefined, columns: ReadonlyArray<Column>): Aggregate | undefined => {
  if (noun?.kind === "key") return { fn: "distinct", column: noun.name };
  if (noun?.kind === "measure") return holdsCounts(noun.column) ? { fn: "sum", column: noun.name } : undefined;
  // "How many floods" has no word for rows, and a row may be a year of floods.
  const multiplies = (column: Column) =>
    column.format.type === "number" && (noun?.kind === "count" ? holdsCounts(column) : TALLY.test(column.name));
  return (noun && "literal" in noun && noun.literal) || !columns.some(multiplies) ? { fn: "count" } : undefined;
};

const functionsIn = (terms: ReadonlyArray<Term>) =>
  terms.flatMap((term): ReadonlyArray<Aggregate["fn"]> => {
    if (term.kind === "rank") return [term.order === "asc" ? "min" : "max"];
    return term.kind === "function" ? [term.fn] : [];
  });

/** "min and max price and total qty". With no "and", as in "highest total", one function is of the other. */
const functionsOfMeasures = (terms: ReadonlyArray<Term>) => {
  const runs = [...shapeOf(terms).matchAll(/[FX]+M+/g)].map(({ 0: run, index }) =>
    terms.slice(index, index + run.length),
  );
  const isListed = (items: ReadonlyArray<Term>) => items.length === 1 || items.at(-1)?.lead.includes("and");
  const isPlain = (run: ReadonlyArray<Term>) =>
    isListed(run.filter(({ kind }) => kind === "measure")) &&
    isListed(run.filter(({ kind }) => kind !== "measure")) &&
    !run.some((term) => term.kind === "rank" && term.adds);
  if (!runs.every(isPlain) || !isListed(runs.flatMap((run) => run.slice(0, 1)))) return undefined;
  return runs.flatMap((run) => namesIn(run).flatMap((column) => functionsIn(run).map((fn) => ({ fn, column }))));
};

/** The figures that terms ask for in so many words. */
const figuresIn = (
  terms: ReadonlyArray<Term>,
  columns: ReadonlyArray<Column>,
): ReadonlyArray<Aggregate> | undefined => {
  const shape = shapeOf(terms);
  const [last, [column = ""]] = [terms.at(-1), namesIn(terms)];
  const only = (figure: Aggregate | undefined) => figure && [figure];
  // "total amount and number of orders"
  const second = terms.findIndex(({ kind, lead }, at) => at > 0 && /count|function/.test(kind) && lead.includes("and"));
  if (second > 0 && shape.includes("C")) {
    const [left, right] = [figuresIn(terms.slice(0, second), columns), figuresIn(terms.slice(second), columns)];
    return left && right && [...left, ...right];
  }
  if (/^(?:[FX]+M+)+$/.test(shape)) return functionsOfMeasures(terms);
  // "average number of deaths", "sales total"
  if (/^(?:[FX]CM|MF)$/.test(shape)) return functionsIn(terms).map((fn) => ({ fn, column }));
  // "total number of orders"
  if (shape.startsWith("FC")) return functionsIn(terms)[0] === "sum" ? figuresIn(terms.slice(1), columns) : undefined;
  if (/^C?D[KM]$/.test(shape)) return [{ fn: "distinct", column }];
  if (/^C[KMR]$/.test(shape) && last && followsClosely(last)) return only(countOf(last, columns));
  return /^R?C$/.test(shape) ? only(countOf(terms[0], columns)) : undefined;
};

/** "Which region has the highest price" names no function. These are its readings, the likelier first. */
const impliedFigures = (rank: Extract<Term, { kind: "rank" }>, column: string): ReadonlyArray<Aggregate> => {
  const extreme = rank.order === "asc" ? "min" : "max";
  const ofAmounts = rank.adds ? (["sum"] as const) : (["sum", extreme] as const);
  const fns = ADDS_UP.test(column) ? ofAmounts : ([rank.adds ? "sum" : extreme, "mean"] as const);
  return fns.map((fn) => ({ fn, column }));
};

/** The first, and two more, which show a tie or a close race. */
const LEADERS = 3;

type Computation = Omit<Plan, "filter">;

/** "Total amount of orders": a word for rows says something only where it is counted, ranked or grouped by. */
const withoutIdleWords = (terms: ReadonlyArray<Term>) =>
  terms
    .filter(({ kind }) => kind !== "list")
    .filter(({ kind }, at, all) => kind !== "rows" || at === 0 || /[BCDNX]/.test(shapeOf(all.slice(at - 1, at))));

const groupsRemoved = (terms: ReadonlyArray<Term>) => {
  const places = [...shapeOf(terms).matchAll(/B[KM]K*/g)].flatMap(({ 0: run, index }) =>
    Array.from(run, (_, offset) => index + offset),
  );
  const isGrouping = (_: Term, at: number) => places.includes(at);
  return { group: namesIn(terms.filter(isGrouping)), rest: terms.filter((term, at) => !isGrouping(term, at)) };
};

const isId = (term: Term | undefined) => term?.kind === "key" && /(?:^|[ _])id$|[a-z]Id$/i.test(term.name);

/** "Per order" says nothing where each order is one row. */
const withoutPerRow = (terms: ReadonlyArray<Term>) => {
  const at = terms.findIndex((term, place) => {
    const next = terms[place + 1];
    const isRow = next?.kind === "rows" || (next?.kind === "key" && isId(next) && next.column.unique);
    return term.kind === "by" && term.divides && isRow;
  });
  const averages = terms.some((term) => term.kind === "function" && term.fn !== "sum");
  return at === -1 || !averages ? terms : terms.toSpliced(at, 2);
};

const isPeriod = (term: Term | undefined) => term?.kind === "key" && term.column.format.type === "date";

/** "Average sales per day" is a figure of each day's total, and not the average sale of each day. */
const isOfTotals = (terms: ReadonlyArray<Term>) =>
  terms.some((term) => term.kind === "rank" || (term.kind === "function" && term.fn !== "sum")) &&
  terms.some((term) => term.kind === "measure" && ADDS_UP.test(term.name)) &&
  terms.some((term, at) => term.kind === "by" && term.divides && (isPeriod(terms[at + 1]) || isId(terms[at + 1])));

/** "average price by region", "how many orders", "amount per month". */
const calculation = (terms: ReadonlyArray<Term>, columns: ReadonlyArray<Column>): Computation | undefined => {
  const { group, rest } = groupsRemoved(terms);
  const [column = ""] = namesIn(rest);
  const shape = group.length > 0 ? shapeOf(rest) : "";
  if (isOfTotals(terms) || (shape === "M" && STANDING.test(column) && terms.some(isPeriod))) return undefined;
  if (shape === "M") return { group, aggregate: (["sum", "mean"] as const).map((fn) => ({ fn, column })) };
  const count = shape === "R" ? countOf(rest[0], columns) : undefined;
  const aggregate = count ? [count] : figuresIn(rest, columns);
  return aggregate && { group, aggregate };
};

/** What is ranked and by what, in "which K has the most …", "top K by …", "most common K" and "5 highest M". */
const rankingParts = (terms: ReadonlyArray<Term>) => {
  const shape = shapeOf(terms);
  if (/^[KR]X./.test(shape)) return { subject: terms[0], by: terms.slice(2) };
  if (/^X[KR]B./.test(shape)) return { subject: terms[1], by: terms.slice(3) };
  if (shape === "XRK") return { subject: terms[2], by: terms.slice(1, 2) };
  return shape === "XM" ? { subject: undefined, by: terms.slice(1) } : undefined;
};

const ranking = (all: ReadonlyArray<Term>, columns: ReadonlyArray<Column>): Computation | undefined => {
  const size = /^(?:N[KR]?X|XN)/.test(shapeOf(all)) ? all.find((term) => term.kind === "number") : undefined;
  const terms = all.filter((term) => term !== size);
  const rank = terms.find((term) => term.kind === "rank");
  const { subject, by = [] } = rankingParts(terms) ?? {};
  const [noun, [column = ""]] = [by[0], namesIn(by)];
  if (!rank || !noun || (size ? !/^[1-9]\d{0,2}$/.test(size.value) : !subject)) return undefined;
  const { order } = rank;
  const limit = size ? Number(size.value) : LEADERS;
  const shape = shapeOf(by);
  if (subject?.kind !== "key") {
    // The customer with most sales may have many rows.
    const mayAdd = rank.adds && subject?.kind === "rows" && !subject.literal;
    return shape === "M" && !mayAdd ? { group: [], aggregate: [], sort: { by: column, order }, limit } : undefined;
  }
  const count = /^[KR]$/.test(shape) && rank.adds && followsClosely(noun) ? countOf(noun, columns) : undefined;
  const stated = count ? [count] : figuresIn(by, columns);
  const aggregate = shape === "M" ? impliedFigures(rank, column) : stated?.length === 1 ? stated : undefined;
  return aggregate && { group: [subject.name], aggregate, sort: { order }, limit };
};

/** Rows that stand for all the others, such as "World" among countries, would be counted on top of them. */
const countsTwice = ({ filter, group, aggregate }: Plan, columns: ReadonlyArray<Column>) =>
  aggregate.some(({ column, fn }) => column !== undefined && fn !== "distinct") &&
  columns.some(
    ({ name, values = [] }) =>
      !group.includes(name) &&
      !filter.some(({ column }) => column === name) &&
      values.length > 1 &&
      values.some(([value]) => ROLL_UP.test(value)),
  );

/** "Customers who did not buy X" are not those with a row that is not X. */
const miscountsValues = ({ filter, aggregate }: Plan) =>
  aggregate.some(({ fn }) => fn === "distinct") && filter.some(({ op }) => op === "!=" || op === "empty");

const addsRates = ({ aggregate: [first] }: Plan) => first?.fn === "sum" && NEVER_ADDS_UP.test(first.column ?? "");

/** The plan can be run, but its figure is not what anyone means. */
const misleads = (plan: Plan, columns: ReadonlyArray<Column>) =>
  countsTwice(plan, columns) || miscountsValues(plan) || addsRates(plan);

/** The plan that terms spell, if every one of them has its place in it. */
export const planFrom = (terms: ReadonlyArray<Term>, columns: ReadonlyArray<Column>): Plan | undefined => {
  const conditions = conditionsIn(terms);
  if (!conditions) return undefined;
  const { filter } = conditions;
  const rest = withoutIdleWords(withoutPerRow(conditions.rest));
  const lists = shapeOf(rest) === "R" && filter.length > 0 && terms[0]?.kind === "list";
  const computation = lists ? { group: [], aggregate: [] } : (ranking(rest, columns) ?? calculation(rest, columns));
  if (!computation) return undefined;
  const isCalculation = !lists && !computation.sort;
  const group = [...new Set([...(isCalculation ? conditions.group : []), ...computation.group])];
  const plan = { filter, ...computation, group };
  return misleads(plan, columns) ? undefined : plan;
};
