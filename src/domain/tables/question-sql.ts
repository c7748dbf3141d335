// The figures, groups and ranks that a question's terms ask for, and the SQL for them.
import type { Column, Profile } from "./profile.ts";
import { conditionsIn, type Filter, filterSql } from "./question-conditions.ts";
import type { Field, Term } from "./question-phrases.ts";
import { ADDS_UP, NEVER_ADDS_UP, QUANTITY, ROLL_UP, STANDING, TALLY } from "./question-words.ts";
import { identifier } from "./sql-text.ts";

type Terms = ReadonlyArray<Term>;
type Columns = ReadonlyArray<Column>;

interface Figure {
  readonly fn: "count" | "distinct" | "sum" | "mean" | "median" | "min" | "max";
  /** Without one, `count` counts rows. */
  readonly of?: Field | undefined;
}

/** With neither groups nor figures, it lists rows. */
interface Plan {
  readonly groups: ReadonlyArray<Field>;
  readonly figures: ReadonlyArray<Figure>;
  /** By the first figure, unless `by` names a column. */
  readonly rank?: { readonly by?: Field | undefined; readonly order: "ASC" | "DESC"; readonly limit: number };
}

/** The first, and two more, which show a tie or a close race. */
const LEADERS = 3;
/** A listed row of a wider table has only the first columns, and those that the question names. */
const MAX_LISTED_COLUMNS = 10;
const PLURAL = /[a-z]{2}[^_isu]s$/i;

/** A letter for each term, so that a pattern can say which orders of terms make sense: its kind's first, or X for a rank. */
const shapeOf = (terms: Terms) =>
  terms
    .map(({ kind }) =>
      kind === "rank" ? "X" : /^(?:compare|not|empty|value)$/.test(kind) ? "?" : kind[0]?.toUpperCase(),
    )
    .join("");

const fieldsIn = (terms: Terms) => terms.filter((term) => "sql" in term);

/** Whether no word that starts a new clause, such as "in" or "have", stands before it. */
const followsClosely = ({ lead }: Term) => lead.every((word) => /^(?:of|the|all)$/.test(word));

/** "How many deaths" adds up a column of whole numbers. "How many prices" does not. */
const holdsCounts = ({ name, figures }: Column) =>
  (TALLY.test(name) || QUANTITY.test(name) || PLURAL.test(name)) && Number.isInteger(figures?.sum);

/** What counting a noun comes to. Where one row stands for several things, a count of rows is not their number. */
const countOf = (noun: Term | undefined, columns: Columns): Plan["figures"] | undefined => {
  if (noun?.kind === "key") return [{ fn: "distinct", of: noun }];
  if (noun?.kind === "measure") return holdsCounts(noun.column) ? [{ fn: "sum", of: noun }] : undefined;
  // "How many floods" has no word for rows, and a row may be a year of floods.
  const multiplies = (column: Column) =>
    column.format.type === "number" && (noun?.kind === "count" ? holdsCounts(column) : TALLY.test(column.name));
  return (noun && "literal" in noun && noun.literal) || !columns.some(multiplies) ? [{ fn: "count" }] : undefined;
};

/** Each function of some terms, of each of their measures. */
const functionsOfMeasures = (terms: Terms) =>
  fieldsIn(terms).flatMap((of) =>
    terms.flatMap((term): Plan["figures"] => ("fn" in term ? [{ fn: term.fn, of }] : [])),
  );

/** The figures that terms ask for in so many words. */
const figuresIn = (terms: Terms, columns: Columns): Plan["figures"] | undefined => {
  const [shape, first, last] = [shapeOf(terms), terms[0], terms.at(-1)];
  // "total amount and number of orders", "max price and total qty"
  const second = terms.findIndex(
    ({ lead }, at) => lead.includes("and") && /[^FX][CFX]|.C/y.test(shape.slice(at - 1, at + 1)),
  );
  if (second > 0) {
    const [left, right] = [figuresIn(terms.slice(0, second), columns), figuresIn(terms.slice(second), columns)];
    return left && right && [...left, ...right];
  }
  // "min and max price and qty". With no "and", as in "highest total", one function is of the other.
  if (/^[FX]+M+$/.test(shape)) {
    const isListed = (items: Terms) => items.length === 1 || items.at(-1)?.lead.includes("and");
    const isPlain = isListed(fieldsIn(terms)) && isListed(terms.filter((term) => "fn" in term));
    return isPlain && !terms.some((term) => term.kind === "rank" && term.adds) ? functionsOfMeasures(terms) : undefined;
  }
  // "average number of deaths", "sales total"
  if (/^(?:[FX]CM|MF)$/.test(shape)) return functionsOfMeasures(terms);
  // "total number of orders"
  if (shape.startsWith("FC") && first?.kind === "function" && first.fn === "sum")
    return figuresIn(terms.slice(1), columns);
  if (/^C?D[KM]$/.test(shape)) return [{ fn: "distinct", of: fieldsIn(terms)[0] }];
  if (/^C[KMR]$/.test(shape) && last && followsClosely(last)) return countOf(last, columns);
  return /^R?C$/.test(shape) ? countOf(first, columns) : undefined;
};

const isId = (term: Term | undefined) => term?.kind === "key" && /(?:^|[ _])id$|[a-z]Id$/i.test(term.name);
const isPeriod = (term: Term | undefined) => term?.kind === "key" && term.column.format.type === "date";
/** The terms that follow a "per". */
const divisorsIn = (terms: Terms) =>
  terms.filter((_, at) => terms[at - 1]?.kind === "by" && "divides" in (terms[at - 1] ?? {}));

/** "Average per order" says nothing where each order is one row, and neither do the orders in "total amount of orders". */
const withoutIdleWords = (terms: Terms) => {
  const perRow = divisorsIn(terms).find(
    (term) => term.kind === "rows" || (isId(term) && fieldsIn([term])[0]?.column.unique),
  );
  const averages = terms.some((term) => term.kind === "function" && term.fn !== "sum");
  return (perRow && averages ? terms.toSpliced(terms.indexOf(perRow) - 1, 2) : terms)
    .filter(({ kind }) => kind !== "list")
    .filter(({ kind }, at, all) => kind !== "rows" || at === 0 || /[BCDNX]/.test(shapeOf(all.slice(at - 1, at))));
};

/** "average price by region", "how many orders", "amount per month". */
const calculation = (terms: Terms, columns: Columns): Plan | undefined => {
  const marked = shapeOf(terms).replace(/B[KM]K*/g, (run) => "G".repeat(run.length));
  const [groups, rest] = [
    fieldsIn(terms.filter((_, at) => marked[at] === "G")),
    terms.filter((_, at) => marked[at] !== "G"),
  ];
  const [of] = fieldsIn(rest);
  const shape = groups.length > 0 ? shapeOf(rest) : "";
  // "Average sales per day" is a figure of each day's total, and not the average sale of each day.
  const isOfTotals =
    terms.some((term) => "fn" in term && term.fn !== "sum") &&
    terms.some((term) => term.kind === "measure" && ADDS_UP.test(term.name)) &&
    divisorsIn(terms).some((term) => isPeriod(term) || isId(term));
  if (isOfTotals || (shape === "M" && STANDING.test(of?.name ?? "") && terms.some(isPeriod))) return undefined;
  if (shape === "M") return { groups, figures: (["sum", "mean"] as const).map((fn) => ({ fn, of })) };
  const figures = shape === "R" ? countOf(rest[0], columns) : figuresIn(rest, columns);
  return figures && { groups, figures };
};

/** What is ranked and by what, in "which K has the most …", "top K by …", "most common K" and "5 highest M". */
const rankingParts = (terms: Terms): readonly [subject?: Term | undefined, by?: Terms] => {
  const shape = shapeOf(terms);
  if (/^[KR]X./.test(shape)) return [terms[0], terms.slice(2)];
  if (/^X[KR]B./.test(shape)) return [terms[1], terms.slice(3)];
  if (shape === "XRK") return [terms[2], terms.slice(1, 2)];
  return shape === "XM" ? [undefined, terms.slice(1)] : [];
};

const ranking = (all: Terms, columns: Columns): Plan | undefined => {
  const size = /^(?:N[KR]?X|XN)/.test(shapeOf(all))
    ? all.find((term): term is Term & { value: string } => term.kind === "number")
    : undefined;
  const word = all.find((term) => term.kind === "rank");
  const [subject, by = []] = rankingParts(all.filter((term) => term !== size));
  const [noun, [of], shape] = [by[0], fieldsIn(by), shapeOf(by)];
  if (!word || !noun || (size ? !/^[1-9]\d{0,2}$/.test(size.value) : !subject)) return undefined;
  const rank = { order: word.fn === "min" ? "ASC" : "DESC", limit: size ? Number(size.value) : LEADERS } as const;
  if (subject?.kind !== "key") {
    // The customer with most sales may have many rows.
    const mayAdd = word.adds && subject?.kind === "rows" && !subject.literal;
    return shape === "M" && !mayAdd ? { groups: [], figures: [], rank: { ...rank, by: of } } : undefined;
  }
  if (shape === "M") {
    // "Which region has the highest price" names no function. These are its readings, the likelier first.
    const [likelier, other] = ADDS_UP.test(of?.name ?? "")
      ? (["sum", word.adds ? "sum" : word.fn] as const)
      : ([word.adds ? "sum" : word.fn, "mean"] as const);
    return { groups: [subject], figures: [...new Set([likelier, other])].map((fn) => ({ fn, of })), rank };
  }
  const figures =
    /^[KR]$/.test(shape) && word.adds && followsClosely(noun) ? countOf(noun, columns) : figuresIn(by, columns);
  return figures?.length === 1 ? { groups: [subject], figures, rank } : undefined;
};

/** The plan can be run, but its figure is not what anyone means. */
const misleads = ({ groups, figures }: Plan, filters: ReadonlyArray<Filter>, columns: Columns) => {
  const isToldApart = (column: Column) => [...groups, ...filters].some((each) => each.column === column);
  // Rows that stand for all the others, such as "World" among countries, would be counted on top of them.
  const hasRollUp = ({ values = [] }: Column) => values.length > 1 && values.some(([value]) => ROLL_UP.test(value));
  return (
    (figures.some(({ of, fn }) => of && fn !== "distinct") &&
      columns.some((each) => hasRollUp(each) && !isToldApart(each))) ||
    // "Customers who did not buy X" are not those with a row that is not X.
    (figures.some(({ fn }) => fn === "distinct") && filters.some(({ op }) => op === "!=" || op === "IS NULL")) ||
    (figures[0]?.fn === "sum" && NEVER_ADDS_UP.test(figures[0].of?.name ?? ""))
  );
};

const figureSql = ({ fn, of }: Figure) => {
  if (!of) return 'count(*) AS "count"';
  const value = fn === "distinct" ? `count(DISTINCT ${of.sql})` : `${fn === "mean" ? "avg" : fn}(${of.sql})`;
  return `${value} AS ${identifier(`${fn}(${of.name})`)}`;
};

const planSql = (
  { groups, figures, rank }: Plan,
  filters: ReadonlyArray<Filter>,
  { name: table, columns }: Profile,
) => {
  const lists = groups.length + figures.length === 0;
  const isListed = (column: Column) =>
    column.index < MAX_LISTED_COLUMNS || [rank?.by, ...filters].some((each) => each?.column === column);
  const keys = (lists ? columns.filter(isListed) : groups).map(({ name, sql }) =>
    sql === identifier(name) ? sql : `${sql} AS ${identifier(name)}`,
  );
  const places = groups.map((_, at) => at + 1).join(", ");
  const isByTime = !rank && groups.some(({ column }) => column.format.type === "date");
  const ranked = `${rank?.by?.sql ?? groups.length + 1} ${rank?.order ?? "DESC"}`;
  return [
    `SELECT ${lists && columns.every(isListed) ? "*" : [...keys, ...figures.map(figureSql)].join(", ")} FROM ${identifier(table)}`,
    filters.length > 0 && `WHERE ${filters.map(filterSql).join(" AND ")}`,
    groups.length > 0 && `GROUP BY ${places} ORDER BY ${isByTime ? places : `${ranked}, ${places}`}`,
    lists && rank && `ORDER BY ${ranked}`,
    rank && `LIMIT ${rank.limit}`,
  ]
    .filter(Boolean)
    .join(" ");
};

/** The SQL that terms spell, if every one of them has its place in it. A ranking with two readings has a second query. */
export const queriesFor = (terms: Terms, profile: Profile) => {
  const { filters = [], rest } = conditionsIn(terms) ?? {};
  const own = withoutIdleWords(rest ?? []);
  const lists = shapeOf(own) === "R" && filters.length > 0 && terms[0]?.kind === "list";
  const found: Plan | undefined = lists
    ? { groups: [], figures: [] }
    : (ranking(own, profile.columns) ?? calculation(own, profile.columns));
  if (!found) return undefined;
  const compared = filters.flatMap(({ groups, column }) =>
    groups && !lists && !found.rank ? { ...column, column } : [],
  );
  const plan = {
    ...found,
    groups: [...new Map([...compared, ...found.groups].map((field) => [field.name, field])).values()],
  };
  if (misleads(plan, filters, profile.columns)) return undefined;
  const readings = [plan.figures, ...(plan.rank && plan.figures.length > 1 ? [plan.figures.toReversed()] : [])];
  return readings.map((figures) => planSql({ ...plan, figures }, filters, profile));
};
