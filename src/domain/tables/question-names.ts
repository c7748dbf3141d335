// The ways in which a question may name a column.
import { partsOf, stem, TOKEN } from "../text/words.ts";
import { readPeriod } from "./dates.ts";
import type { Column } from "./profile.ts";
import { type Keyword, MONEY, QUANTITY } from "./question-words.ts";

/** One thing that words of a question may mean. */
export type Sense = (
  | Keyword
  /** What a plan groups by, or computes with. `name` may be a period or a product of `column`. */
  | { readonly kind: "key" | "measure"; readonly name: string; readonly column: Column }
  /** A text or a date that `column` may hold. */
  | { readonly kind: "value"; readonly value: string; readonly column: Column }
  | { readonly kind: "number"; readonly value: string; readonly column?: Column }
) & {
  /** The words do not settle it, so it takes a model to say that this is meant. */
  readonly guessed?: boolean;
};

/** Some words of a question. With no sense they are unknown, and the question gets no plan. */
export interface Phrase {
  readonly text: string;
  /** The linking words before it, in lower case. */
  readonly lead: ReadonlyArray<string>;
  readonly senses: ReadonlyArray<Sense>;
}

/** A phrase in one of its senses. */
export type Term = Sense & Pick<Phrase, "lead">;

export const stemsOf = (text: string) => (text.match(TOKEN) ?? []).flatMap(partsOf).map(stem);

/** Whether no word that starts a new clause, such as "in" or "have", stands before it. */
export const followsClosely = ({ lead }: Pick<Phrase, "lead">) => lead.every((word) => /^(?:of|the|all)$/.test(word));

/** `customer_id` and `Airport Name` are what a question calls a customer and an airport. */
const LABEL = /^(?:id|name|code|no|number|kei)$/;
/** Numbers that name something and do not measure it. */
const NOT_MEASURED = /^(?:id|code|no|zip|year|month|dai|week|quarter)$/;
const FLAGS = [
  ["true", "false"],
  ["yes", "no"],
  ["y", "n"],
];
const MIN_ABBREVIATION_CHARS = 3;

/** What a question leaves out of `latency_ms`, `Price in USD` and `Qty on hand`. */
const SUFFIX =
  /(?:[_ ]in)?[_ ](?:ms|secs?|seconds|pct|percent|%|[kmg]i?b|bytes|kg|km|cm|mm|usd|eur|gbp|stock|on[_ ]hand)$/i;

/** A name's stems, without a unit in brackets or the "is" of a flag. */
const coreOf = ({ name }: Column) => stemsOf(name.replace(/(?<=\S) ?[([][^([]*$|^(?:is|has)[_ ]/gi, ""));

/** "Repair cost" names `Cost Repair`. */
export const spelling = (stems: ReadonlyArray<string>) => stems.toSorted().join(" ");

export const ofType = (columns: ReadonlyArray<Column>, type: Column["format"]["type"]) =>
  columns.filter(({ format }) => format.type === type);

const isMeasure = (column: Column) =>
  column.format.type === "number" && !NOT_MEASURED.test(coreOf(column).at(-1) ?? "");

export const senseOf = (column: Column): Sense => ({
  kind: isMeasure(column) ? "measure" : "key",
  name: column.name,
  column,
});

/** How a column of yes and no spells the two. */
export const flagValues = ({ values }: Column) =>
  values && values.length > 0
    ? FLAGS.find((pair) => values.every(([value]) => pair.includes(value.toLowerCase())))
    : undefined;

/** The columns by each way to name them: in full, without a label such as "id", by the last word, and without a suffix. */
export const nameIndex = (columns: ReadonlyArray<Column>) => {
  const by = (stemsIn: (column: Column) => ReadonlyArray<string>) =>
    Map.groupBy(columns, (column) => spelling(stemsIn(column)));
  const labelled = (column: Column) => (LABEL.test(coreOf(column).at(-1) ?? "") ? coreOf(column).slice(0, -1) : []);
  // Beside `discount_amount`, "discount" is not `discount_pct`.
  const bare = (column: Column) => {
    const stems = SUFFIX.test(column.name) ? stemsOf(column.name.replace(SUFFIX, "")) : [];
    const hasThem = (other: Column) => other !== column && stems.every((stem) => coreOf(other).includes(stem));
    return stems.length > 0 && columns.some(hasThem) ? [] : stems;
  };
  return {
    whole: by(({ name }) => stemsOf(name)),
    core: by(coreOf),
    labelled: by(labelled),
    last: by((column) => coreOf(column).slice(-1)),
    bare: by(bare),
  };
};

/** "15%" is 15 in a column of percentages, unless no cell is above 1: then it may be written 0.15. */
export const percentSenses = (columns: ReadonlyArray<Column>, text: string) => {
  const value = /^(\d+(?:\.\d+)?) ?%$/.exec(text)?.[1];
  const holdsPercent = ({ name, format, figures }: Column) =>
    format.type === "number" && (format.unit === "%" || (/pct|percent|%/i.test(name) && Number(figures?.max) > 1));
  return value ? columns.filter(holdsPercent).map((column): Sense => ({ kind: "number", value, column })) : [];
};

/** A month needs no year in a table whose dates are all of one. */
export const monthSenses = (columns: ReadonlyArray<Column>, word: string): ReadonlyArray<Sense> => {
  const dates = ofType(columns, "date");
  const ends = dates.flatMap(({ figures }) => [figures?.min, figures?.max]);
  const [year, another] = new Set(ends.map((date) => String(date).slice(0, 4)));
  const value = another === undefined && /^[a-z]+$/i.test(word) ? readPeriod(`${word} ${year}`) : undefined;
  return value ? dates.map((column) => ({ kind: "value", value, column })) : [];
};

export const periodSenses = (columns: ReadonlyArray<Column>, word: string): ReadonlyArray<Sense> => {
  const period = word.replace(/s$/, "");
  const dates = /^(?:year|month|day)$/.test(period) ? ofType(columns, "date") : [];
  return dates.map((column) => ({ kind: "key", name: `${period}(${column.name})`, column }));
};

/** The columns that a date can be compared with. A year may also stand in a column of numbers. */
export const datedColumns = (columns: ReadonlyArray<Column>, date: string) => [
  ...ofType(columns, "date"),
  ...ofType(columns, "number").filter((column) => date.length === 4 && coreOf(column).includes("year")),
];

export const moneyColumns = (columns: ReadonlyArray<Column>) =>
  columns.filter((column) => isMeasure(column) && MONEY.test(column.name));

/** Revenue is seldom a column of its own. */
const products = (columns: ReadonlyArray<Column>): ReadonlyArray<Sense> => {
  const quantity = columns.find((column) => isMeasure(column) && QUANTITY.test(column.name));
  const price = columns.find((column) => isMeasure(column) && column !== quantity && /price|rate/i.test(column.name));
  return quantity && price ? [{ kind: "measure", name: `${quantity.name} * ${price.name}`, column: price }] : [];
};

/** What words that name no column might mean: a column whose name has them or a short form of them, or their like. */
export const relatedSenses = (columns: ReadonlyArray<Column>, text: string): ReadonlyArray<Sense> => {
  const said = stemsOf(text);
  const isAlike = (word: string, part: string) =>
    part === word || (part.length >= MIN_ABBREVIATION_CHARS && word.startsWith(part));
  if (QUANTITY.test(text) && said.length === 1)
    return columns.filter((one) => isMeasure(one) && QUANTITY.test(one.name)).map(senseOf);
  const sharing = columns.filter((column) => said.every((word) => coreOf(column).some((part) => isAlike(word, part))));
  if (sharing.length > 0 || text.includes(" ")) return sharing.map(senseOf);
  // Where there is a quantity and a price, revenue is their product and never the price.
  const product = /revenue|sales|spend/i.test(text) ? products(columns) : [];
  const money = MONEY.test(text) ? moneyColumns(columns) : [];
  return [...product, ...money.filter(({ name }) => product.length === 0 || !/price/i.test(name)).map(senseOf)];
};
