import type { Plan } from "../plan/plan.ts";
import type { Column } from "../profile/column.ts";
import { conditionsIn } from "./conditions.ts";
import { countOf, figuresIn, impliedFigures, namesIn, shapeOf } from "./figures.ts";
import { ADDS_UP, NEVER_ADDS_UP, ROLL_UP, STANDING } from "./lexicon.ts";
import { followsClosely, type Term } from "./terms.ts";

/** The first, and two more, which show a tie or a close race. */
export const LEADERS = 3;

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

const isPeriod = (term: Term | undefined) => term?.kind === "key" && term.column.format.type === "date";

/** "Average sales per day" is a figure of each day's total, and not the average sale of each day. */
const isOfTotals = (terms: ReadonlyArray<Term>) =>
  terms.some((term) => term.kind === "rank" || (term.kind === "function" && term.fn !== "sum")) &&
  terms.some((term) => term.kind === "measure" && ADDS_UP.test(term.name)) &&
  terms.some((term, at) => term.kind === "by" && term.divides && isPeriod(terms[at + 1]));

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
export const misleads = (plan: Plan, columns: ReadonlyArray<Column>) =>
  countsTwice(plan, columns) || miscountsValues(plan) || addsRates(plan);

/** The plan that terms spell, if every one of them has its place in it. */
export const planFrom = (terms: ReadonlyArray<Term>, columns: ReadonlyArray<Column>): Plan | undefined => {
  const conditions = conditionsIn(terms);
  if (!conditions) return undefined;
  const { filter } = conditions;
  const rest = withoutIdleWords(conditions.rest);
  const lists = shapeOf(rest) === "R" && filter.length > 0 && terms[0]?.kind === "list";
  const computation = lists ? { group: [], aggregate: [] } : (ranking(rest, columns) ?? calculation(rest, columns));
  if (!computation) return undefined;
  const isCalculation = !lists && !computation.sort;
  const group = [...new Set([...(isCalculation ? conditions.group : []), ...computation.group])];
  const plan = { filter, ...computation, group };
  return misleads(plan, columns) ? undefined : plan;
};
