// Splits a question into phrases, and looks each one up in the table and in the English that is known.
import { partsOf } from "../text/words.ts";
import { MAX_CATEGORIES } from "./column-format.ts";
import { readPeriod } from "./dates.ts";
import type { Column } from "./profile.ts";
import type { Mention } from "./question-mentions.ts";
import { type Keyword, keywords, LINKS, MONEY, RECORD_NOUNS, SPELLED_OUT, stemsOf } from "./question-words.ts";

/** A column, or a period of one, such as `month(date)`. */
export interface Field {
  readonly name: string;
  readonly sql: string;
  readonly column: Column;
}

/** One thing that words of a question may mean. Rows are grouped by a key, and a measure is computed with. */
export type Sense =
  | Keyword
  | ({ readonly kind: "key" | "measure" } & Field)
  | { readonly kind: "value" | "number"; readonly value: string; readonly column?: Column };

/** Some words of a question. With no sense they are unknown, and the question gets no figure. */
export interface Phrase {
  readonly text: string;
  /** The linking words before it, in lower case. */
  readonly lead: ReadonlyArray<string>;
  readonly senses: ReadonlyArray<Sense>;
}

/** A phrase in one of its senses. */
export type Term = Sense & Pick<Phrase, "lead">;

type Columns = ReadonlyArray<Column>;
type Senses = ReadonlyArray<Sense>;

/** The columns are in order of relevance, so those that a question names are among the first. */
const MAX_NAMED_COLUMNS = 200;
const MAX_PHRASE_TOKENS = 12;
const NUMBER = String.raw`\p{Sc}?(?:(?<![\p{L}\p{N}])-)?(?:\d+(?:,\d{3})*(?:\.\d+)?|(?<![\p{L}\p{N}])\.\d+)(?:e\d)?`;
const IS_NUMBER = new RegExp(`^${NUMBER}$`, "u");
/** An ISO date, a number, a word, or a sign that means something. */
const TOKEN = new RegExp(
  String.raw`(?:\d{4}-\d\d(?:-\d\d)?|${NUMBER})(?![\p{L}\p{N}_])|[\p{L}\p{M}\p{N}_]+|[<>!=]=|[<>=%*/+≤≥≠−]|(?<= )-`,
  "gu",
);
const BEFORE_A_YEAR = /^(?:in|during|for|since|before|after)$/i;
const BEFORE_A_MONTH = /^(?:in|during|for|since|before|after|between|from|to|and|or)$/i;
const BEFORE_AN_AMOUNT = /^(?:over|under|above|below|exceed\w*)$/i;
/** The stems by which `customer_id` and `Airport Name` are what a question calls a customer and an airport. */
const LABEL = /^(?:id|name|code|no|number|kei)$/;
/** The stems of numbers that name something and do not measure it. */
const NOT_MEASURED = /^(?:id|code|no|zip|year|month|dai|week|quarter)$/;
/** What a question leaves out of `latency_ms`, `Price in USD` and `Qty on hand`. */
const SUFFIX =
  /(?:[_ ]in)?[_ ](?:ms|secs?|seconds|pct|percent|%|[kmg]i?b|bytes|kg|km|cm|mm|usd|eur|gbp|stock|on[_ ]hand)$/i;
const FLAGS = ["true false", "yes no", "y n"].map((pair) => pair.split(" "));
const PERIODS = new Map(Object.entries({ year: "%Y", month: "%Y-%m", day: "%Y-%m-%d" }));

const singular = (noun: string) => noun.toLowerCase().replace(/ies$/, "y").replace(/s$/, "");
const ofType = (columns: Columns, type: string) => columns.filter(({ format }) => format.type === type);
const heldBy = (columns: Columns, kind: "value" | "number", value: string | undefined): Senses =>
  value === undefined ? [] : columns.map((column) => ({ kind, value, column }));

/** A name's stems, without a unit in brackets or the "is" of a flag. */
const coreOf = ({ name }: Column) => stemsOf(name.replace(/(?<=\S) ?[([][^([]*$|^(?:is|has)[_ ]/gi, ""));
const isMeasure = (column: Column) =>
  column.format.type === "number" && !NOT_MEASURED.test(coreOf(column).at(-1) ?? "");
const fieldOf = (column: Column, kind: "key" | "measure" = isMeasure(column) ? "measure" : "key"): Sense => ({
  kind,
  name: column.name,
  sql: column.sql,
  column,
});

/** The yes (0) or the no (1) of a column that has no other values. */
const flag = (column: Column, at: number) => {
  const pair = FLAGS.find(
    (each) => column.values?.[0] && column.values.every(([value]) => each.includes(value.toLowerCase())),
  );
  return heldBy([column], "value", pair?.[at]);
};

/** An id that no two rows share stands for its row. So does any id, where nothing is counted or grouped by it. */
const asLabel = (column: Column, previous?: Sense): Sense => {
  const isKey = previous === undefined || /^(?:count|distinct|rank|by|list|number)$/.test(previous.kind);
  const isRow = column.unique ? previous?.kind !== "by" : !isKey && /id$/i.test(column.name);
  return isRow ? { kind: "rows", literal: true } : fieldOf(column, "key");
};

/** A number may also be a year, and one with a currency is of a column that holds money. */
const figureSenses = (text: string, before: string, columns: Columns): Senses => {
  const isNumber = IS_NUMBER.test(text);
  const isAmount = isNumber && (!/^(?:1[89]|20)\d\d$/.test(text) || BEFORE_AN_AMOUNT.test(before));
  const date = isAmount ? undefined : readPeriod(text);
  const years = ofType(columns, "number").filter((column) => date?.length === 4 && coreOf(column).includes("year"));
  const dates = heldBy([...ofType(columns, "date"), ...years], "value", date);
  if (!isNumber || (date && BEFORE_A_YEAR.test(before))) return dates;
  const value = text.replace(/[\p{Sc},]/gu, "");
  const money = columns.filter((column) => /^\p{Sc}/u.test(text) && isMeasure(column) && MONEY.test(column.name));
  return [...dates, { kind: "number", value }, ...heldBy(money, "number", value)];
};

/** "15%" is 15 in a column of percentages, unless no cell is above 1: then it may be written 0.15. */
const holdsPercent = ({ name, format, figures }: Column) =>
  format.type === "number" && (format.unit === "%" || (/pct|percent|%/i.test(name) && Number(figures?.max) > 1));

/** `before` is the word before the text, and `previous` the sense of the phrase before it. */
type LookUp = (text: string, before: string, previous?: Sense) => Senses;

/** What words may mean in a question on this table. Of the ways to look them up, the first that gives a sense prevails. */
const dictionaryOf = (mentions: ReadonlyArray<Mention>, title: string): LookUp => {
  const columns = mentions.slice(0, MAX_NAMED_COLUMNS).map(({ column }) => column);
  const dates = ofType(columns, "date");
  const [year, otherYear] = new Set(
    dates.flatMap(({ figures }) => [figures?.min, figures?.max].map((date) => String(date).slice(0, 4))),
  );
  /** Finds columns by some stems of their names, in any order: "repair cost" names `Cost Repair`. */
  const namedBy = (stemsIn: (column: Column) => ReadonlyArray<string>) => {
    const index = Map.groupBy(columns, (column) => stemsIn(column).toSorted().join(" "));
    // "Orders" has the stem of `Ordered`, and is not that column.
    return (text: string) =>
      (index.get(stemsOf(text).sort().join(" ") || text) ?? []).filter(
        ({ name }) => !(/(?<!ed|ing)s$/i.test(text) && /(?:ed|ing)$/i.test(name)),
      );
  };
  const [whole, core, last] = [
    ({ name }: Column) => stemsOf(name),
    coreOf,
    (column: Column) => coreOf(column).slice(-1),
  ].map(namedBy);
  const labelled = namedBy((column) => (LABEL.test(coreOf(column).at(-1) ?? "") ? coreOf(column).slice(0, -1) : []));
  // Beside `discount_amount`, "discount" is not `discount_pct`.
  const bare = namedBy((column) => {
    const stems = SUFFIX.test(column.name) ? stemsOf(column.name.replace(SUFFIX, "")) : [];
    return stems[0] && columns.some((other) => other !== column && stems.every((stem) => coreOf(other).includes(stem)))
      ? []
      : stems;
  });
  /** A flag is a condition, unless rows are grouped by it. */
  const asColumns = (found: Columns = [], previous?: Sense) =>
    found.flatMap((column) => (previous?.kind !== "by" && flag(column, 0)[0]) || fieldOf(column));
  const values = Map.groupBy(
    mentions.flatMap(({ column, values: said }) => said.map((value) => ({ kind: "value", value, column }) as const)),
    ({ value }) => stemsOf(value).join(" "),
  );
  /** A category prevails over a column too varied to count. */
  const valued = (text: string) => {
    const found = values.get(stemsOf(text).join(" ") || text) ?? [];
    return found.some(({ column }) => column.values) ? found.filter(({ column }) => column.values) : found;
  };
  /** Among many names, one may be "International" by chance. Spelled otherwise, only a category or an id is meant. */
  const distinctive = (text: string) =>
    valued(text).filter(
      ({ value, column }) => (column.values?.length ?? Infinity) <= MAX_CATEGORIES || /[\d@ ]/.test(value),
    );
  /** `birdstrikes.csv` has a row for each strike. In `sales.csv`, "most sales" may still be money. */
  const isRowNoun = (text: string, noun = singular(text.replaceAll(" ", ""))) =>
    RECORD_NOUNS.has(noun) ||
    (!MONEY.test(text) &&
      (title.toLowerCase().endsWith(` ${text.toLowerCase()}`) ||
        partsOf(title).some((word) => (noun.length > 4 ? singular(word).endsWith(noun) : singular(word) === noun))));

  const always: ReadonlyArray<LookUp> = [
    (text, _, previous) => asColumns(whole?.(text), previous),
    (text, _, previous) => asColumns(core?.(text), previous),
    (text) => valued(text).filter(({ value }) => value === text),
    (text) => [keywords.get(text.toLowerCase()) ?? []].flat(),
    (text) =>
      (PERIODS.has(singular(text)) ? dates : []).map((column) => ({
        kind: "key",
        name: `${singular(text)}(${column.name})`,
        sql: `strftime(${column.sql}, '${PERIODS.get(singular(text))}')`,
        column,
      })),
    (text, before) => figureSenses(text, before, columns),
  ];
  const unlessLinking: ReadonlyArray<LookUp> = [
    (text) => distinctive(text).filter(({ value }) => value.toLowerCase() === text.toLowerCase()),
    distinctive,
    (text) => core?.(text.replace(/^un/i, "")).flatMap((column) => flag(column, 1)) ?? [],
    (text, _, previous) => labelled(text).map((column) => asLabel(column, previous)),
    (text) => (isRowNoun(text) ? [{ kind: "rows", literal: false }] : []),
    (text) => last?.(text).map((column) => fieldOf(column)) ?? [],
    (text) => bare(text).map((column) => fieldOf(column)),
    (text, _, previous) =>
      /^(?:compare|measure|number)$/.test(previous?.kind ?? "")
        ? heldBy(columns.filter(holdsPercent), "number", /^(\d+(?:\.\d+)?) ?%$/.exec(text)?.[1])
        : [],
    // A month needs no year in a table whose dates are all of one.
    (text, before) =>
      BEFORE_A_MONTH.test(before) && !otherYear && /^[a-z]+$/i.test(text)
        ? heldBy(dates, "value", readPeriod(`${text} ${year}`))
        : [],
  ];
  return (text, before, previous) =>
    (LINKS.has(text.toLowerCase()) ? always : [...always, ...unlessLinking])
      .values()
      .map((lookUp) => lookUp(text, before, previous))
      .find(({ length }) => length > 0) ?? [];
};

/**
 * A question as phrases, each the longest that has a sense. Words that have none stand together as one.
 * `title` is the name of the table's file and then of its sheet, which may say what a row is.
 */
export const phrasesOf = (task: string, mentions: ReadonlyArray<Mention>, title: string) => {
  const plain = SPELLED_OUT.reduce((text, [said, meant]) => text.replace(said, meant), task);
  const tokens = [...plain.matchAll(TOKEN)].map(({ 0: text, index }) => ({ text, index }));
  const sensesOf = dictionaryOf(mentions, title);
  const phrases: Array<Phrase> = [];

  const longestAt = (at: number) => {
    const [first, before] = [tokens[at], tokens[at - 1]?.text ?? ""];
    for (const [offset, last] of [...tokens.slice(at, at + MAX_PHRASE_TOKENS).entries()].toReversed()) {
      // A sign has no stem, so it would vanish at the edge of a name, unless it is part of `15%` or `/health`.
      const hasSign = offset > 0 && [first?.text ?? "", last.text].some((edge) => stemsOf(edge).length === 0);
      const text = plain.slice(first?.index, last.index + last.text.length);
      const senses = sensesOf(text, before, phrases.at(-1)?.senses[0]).filter(
        (sense) => !hasSign || sense.kind === "number" || (sense.kind === "value" && sense.value === text),
      );
      if (senses.length > 0) return { text, senses, length: offset + 1 };
    }
    return { text: first?.text ?? "", senses: [], length: 1 };
  };

  let lead: Array<string> = [];
  for (let at = 0; at < tokens.length;) {
    const { text, senses, length } = longestAt(at);
    at += length;
    if (senses.length === 0 && LINKS.has(text.toLowerCase())) {
      lead.push(text.toLowerCase());
      continue;
    }
    const start = senses.length + lead.length === 0 && phrases.at(-1)?.senses.length === 0 ? phrases.pop() : undefined;
    phrases.push(start ? { ...start, text: `${start.text} ${text}` } : { text, lead, senses });
    lead = [];
  }
  // After "containing", any words are a text to look for.
  const texts = ofType(
    mentions.map(({ column }) => column),
    "text",
  );
  return phrases.map((phrase, at) => {
    const [before] = phrases[at - 1]?.senses ?? [];
    const isSought = phrase.senses.length === 0 && before?.kind === "compare" && before.op === "contains";
    return isSought ? { ...phrase, senses: heldBy(texts, "value", phrase.text) } : phrase;
  });
};
