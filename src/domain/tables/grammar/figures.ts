import type { Aggregate } from "../plan/plan.ts";
import type { Column } from "../profile/column.ts";
import { ADDS_UP, QUANTITY, TALLY } from "./lexicon.ts";
import { followsClosely, type Term } from "./terms.ts";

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
export const shapeOf = (terms: ReadonlyArray<Term>) => terms.map(({ kind }) => LETTERS[kind] ?? "?").join("");

export const namesIn = (terms: ReadonlyArray<Term>) =>
  terms.flatMap((term) => (term.kind === "key" || term.kind === "measure" ? [term.name] : []));

/** "How many deaths" adds up a column of whole numbers. "How many prices" does not. */
const holdsCounts = ({ name, figures }: Column) =>
  (TALLY.test(name) || QUANTITY.test(name) || PLURAL.test(name)) && Number.isInteger(figures?.sum);

/** What counting a noun comes to. Where one row stands for several things, a count of rows is not their number. */
export const countOf = (noun: Term | undefined, columns: ReadonlyArray<Column>): Aggregate | undefined => {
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
export const figuresIn = (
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
export const impliedFigures = (rank: Extract<Term, { kind: "rank" }>, column: string): ReadonlyArray<Aggregate> => {
  const extreme = rank.order === "asc" ? "min" : "max";
  const ofAmounts = rank.adds ? (["sum"] as const) : (["sum", extreme] as const);
  const fns = ADDS_UP.test(column) ? ofAmounts : ([rank.adds ? "sum" : extreme, "mean"] as const);
  return fns.map((fn) => ({ fn, column }));
};
