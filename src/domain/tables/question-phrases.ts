// Splits a question into phrases, and looks each one up in the table and in the English that is known.
import { partsOf } from "../text/words.ts";
import { folded } from "./cells.ts";
import { MAX_CATEGORIES } from "./column-format.ts";
import { readPeriod } from "./dates.ts";
import type { Column } from "./profile.ts";
import type { Mention } from "./question-mentions.ts";
import {
  datedColumns,
  flagValues,
  moneyColumns,
  monthSenses,
  nameIndex,
  percentSenses,
  periodSenses,
  type Phrase,
  type Sense,
  senseOf,
  spelling,
  stemsOf,
} from "./question-names.ts";
import { keywords, LINKS, MONEY, RECORD_NOUNS, SPELLED_OUT } from "./question-words.ts";

/** The table that a question is about. */
export interface Subject {
  readonly mentions: ReadonlyArray<Mention>;
  /** Its file's and its sheet's name, which may say what a row is. */
  readonly title: string;
  readonly sheet?: string | undefined;
}

/** The columns are in order of relevance, so those that a question names are among the first. */
const MAX_NAMED_COLUMNS = 200;
const MIN_SUFFIX_CHARS = 5;
const NUMBER = String.raw`\p{Sc}?(?:(?<![\p{L}\p{N}])-)?(?:\d+(?:,\d{3})*(?:\.\d+)?|(?<![\p{L}\p{N}])\.\d+)(?:e\d)?`;
const IS_NUMBER = new RegExp(`^${NUMBER}$`, "u");
const BEFORE_A_YEAR = /^(?:in|during|for|since|before|after)$/i;
const BEFORE_A_MONTH = /^(?:in|during|for|since|before|after|between|from|to|and|or)$/i;
const BEFORE_AN_AMOUNT = /^(?:over|under|above|below|exceed\w*)$/i;

const singular = (noun: string) => noun.replace(/ies$/, "y").replace(/s$/, "");

/** "Orders" has the stem of `Ordered`, and is not that column. */
const isNounOfVerb = (text: string, name: string) => /(?<!ed|ing)s$/i.test(text) && /(?:ed|ing)$/i.test(name);

/** A number may also be a year, and one with a currency is of a column that holds money. */
const figureSenses = (text: string, before: string, columns: ReadonlyArray<Column>): ReadonlyArray<Sense> => {
  const isNumber = IS_NUMBER.test(text);
  const date =
    isNumber && (!/^(?:1[89]|20)\d\d$/.test(text) || BEFORE_AN_AMOUNT.test(before)) ? undefined : readPeriod(text);
  const dates = date
    ? datedColumns(columns, date).map((column): Sense => ({ kind: "value", value: date, column }))
    : [];
  if (!isNumber || (date && BEFORE_A_YEAR.test(before))) return dates;
  const value = text.replace(/[\p{Sc},]/gu, "");
  const money = /^\p{Sc}/u.test(text) ? moneyColumns(columns) : [];
  return [...dates, { kind: "number", value }, ...money.map((column): Sense => ({ kind: "number", value, column }))];
};

/** Among many names, one may be "International" by chance. Spelled otherwise, only a category or an id is meant. */
const isDistinctive = ({ value, column: { values } }: { value: string; column: Column }) =>
  (values?.length ?? Infinity) <= MAX_CATEGORIES || /[\d@ ]/.test(value);

const flag = (column: Column, at: number): ReadonlyArray<Sense> =>
  flagValues(column)
    ?.slice(at, at + 1)
    .map((value) => ({ kind: "value", value, column })) ?? [];

/** A flag is a condition, unless rows are grouped by it. */
const asColumn = (column: Column, previous?: Sense) =>
  previous?.kind !== "by" && flagValues(column) ? flag(column, 0) : [senseOf(column)];

/** An id that no two rows share stands for its row. So does any id, where nothing is counted or grouped by it. */
const asLabel = (column: Column, previous?: Sense): Sense => {
  const isKey = previous === undefined || /^(?:count|distinct|rank|by|list|number)$/.test(previous.kind);
  const isRow = column.unique ? previous?.kind !== "by" : !isKey && /id$/i.test(column.name);
  return isRow ? { kind: "rows", literal: true } : { kind: "key", name: column.name, column };
};

/** `before` is the word before the text, and `previous` the sense of the phrase before it. */
type LookUp = (text: string, before: string, previous?: Sense) => ReadonlyArray<Sense>;

/** What words may mean in a question on this table. Of the ways to look them up, the first that gives a sense prevails. */
const dictionaryOf = ({ mentions, title, sheet }: Subject): LookUp => {
  const columns = mentions.map(({ column }) => column);
  const names = nameIndex(columns.slice(0, MAX_NAMED_COLUMNS));
  const values = Map.groupBy(
    mentions.flatMap(({ column, values: said }) => said.map((value) => ({ kind: "value", value, column }) as const)),
    ({ value }) => stemsOf(value).join(" "),
  );
  const named = (index: typeof names.whole, text: string) =>
    index.get(spelling(stemsOf(text)) || text)?.filter(({ name }) => !isNounOfVerb(text, name)) ?? [];
  /** A category prevails over a column too varied to count. */
  const valued = (text: string) => {
    const found = values.get(stemsOf(text).join(" ") || text) ?? [];
    return found.some(({ column }) => column.values) ? found.filter(({ column }) => column.values) : found;
  };
  /** `birdstrikes.csv` has a row for each strike. In `sales.csv`, "most sales" may still be money. */
  const isTitle = (text: string) => {
    const noun = singular(text.toLowerCase().replaceAll(" ", ""));
    const words = partsOf(title).map(singular);
    return (
      !MONEY.test(text) &&
      words.some((word) => word === noun || (noun.length >= MIN_SUFFIX_CHARS && word.endsWith(noun)))
    );
  };

  const isSheet = (text: string) => !MONEY.test(text) && text.toLowerCase() === sheet?.toLowerCase();

  const all: ReadonlyArray<LookUp> = [
    (text, _, previous) => named(names.whole, text).flatMap((column) => asColumn(column, previous)),
    (text, _, previous) => named(names.core, text).flatMap((column) => asColumn(column, previous)),
    (text) => valued(text).filter(({ value }) => value === text),
    (text) => [keywords.get(text.toLowerCase())].filter((keyword) => keyword !== undefined),
    (text) => periodSenses(columns, text.toLowerCase()),
    (text, before) => figureSenses(text, before, columns),
  ];
  const unlessLinking: typeof all = [
    (text) => valued(text).filter((sense) => folded(sense.value) === folded(text) && isDistinctive(sense)),
    (text) => valued(text).filter(isDistinctive),
    (text) => named(names.core, text.replace(/^un/i, "")).flatMap((column) => flag(column, 1)),
    (text, _, previous) => named(names.labelled, text).map((column) => asLabel(column, previous)),
    (text) => (isTitle(text) || isSheet(text) ? [{ kind: "rows", literal: false }] : []),
    (text) => (RECORD_NOUNS.has(singular(text.toLowerCase())) ? [{ kind: "rows", literal: false }] : []),
    (text) => named(names.last, text).map(senseOf),
    (text) => named(names.bare, text).map(senseOf),
    (text, _, previous) =>
      /^(?:compare|measure|number)$/.test(previous?.kind ?? "") ? percentSenses(columns, text) : [],
    (text, before) => (BEFORE_A_MONTH.test(before) ? monthSenses(columns, text) : []),
  ];
  return (text, before, previous) => {
    const lookUps = LINKS.has(text.toLowerCase()) ? all : [...all, ...unlessLinking];
    return (
      lookUps
        .values()
        .map((lookUp) => lookUp(text, before, previous))
        .find(({ length }) => length > 0) ?? []
    );
  };
};

const MAX_PHRASE_TOKENS = 12;
/** An ISO date, a number, a word, or a sign that means something. */
const TOKEN = new RegExp(
  String.raw`(?:\d{4}-\d\d(?:-\d\d)?|${NUMBER})(?![\p{L}\p{N}_])|[\p{L}\p{M}\p{N}_]+|[<>!=]=|[<>=%*/+≤≥≠−]|(?<= )-`,
  "gu",
);
const FILE_NAME = /(?<!\S)\S+\.(?:csv|tsv|jsonl|ndjson|xlsx)(?:\.gz)?\b/gi;

/** A question as phrases, each the longest that has a sense. Words that have none stand together as one. */
export const phrasesOf = (task: string, subject: Subject) => {
  const plain = SPELLED_OUT.reduce((text, [said, meant]) => text.replace(said, meant), task.replace(FILE_NAME, ""));
  const tokens = [...plain.matchAll(TOKEN)].map(({ 0: text, index }) => ({ text, index }));
  const sensesOf = dictionaryOf(subject);
  const phrases: Array<Phrase> = [];

  const longestAt = (at: number) => {
    const [first, before] = [tokens[at], tokens[at - 1]?.text ?? ""];
    const previous = phrases.at(-1)?.senses[0];
    for (const [offset, last] of [...tokens.slice(at, at + MAX_PHRASE_TOKENS).entries()].toReversed()) {
      // A sign has no stem, so it would vanish at the edge of a name, unless it is part of `15%` or `/health`.
      const hasSign = offset > 0 && [first?.text ?? "", last.text].some((edge) => stemsOf(edge).length === 0);
      const text = plain.slice(first?.index, last.index + last.text.length);
      const senses = sensesOf(text, before, previous).filter(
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
    const goesOn = senses.length + lead.length === 0 && phrases.at(-1)?.senses.length === 0;
    const start = goesOn ? phrases.pop() : undefined;
    phrases.push(start ? { ...start, text: `${start.text} ${text}` } : { text, lead, senses });
    lead = [];
  }
  return phrases;
};
