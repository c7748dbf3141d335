// Whether the source bears out a model's words: as a span of it, as prose about it, or as arithmetic on its numbers.
import { Array as Arr, Order } from "effect";
import type { Passage } from "../reply/passage.ts";
import { focusWords } from "../text/question.ts";
import { normalized, words as wordsOf } from "../text/words.ts";
import { renderPassages } from "./passages.ts";

const THOUSANDS = /(?<=\d),(?=\d{3}(?!\d))/g;
/** The lines around a span that say what it is, such as a row's label. */
const LINES_BEFORE = 2;
const LINES_AFTER = 1;
const MOST_AROUND_CHARS = 400;
const MOST_PLACES = 50;

/** Matches these words whole, in any case and spacing, and a number with or without its thousands marks. */
const patternOf = (words: string, flags = "iu") => {
  const body = words
    .replace(THOUSANDS, "")
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/\d(?=(?:\d{3})+(?!\d))/g, "$&,?")
    // A model changes the kind of a quotation mark rather than escape it in JSON.
    .replace(/["'`‘’“”]/g, "[\"'`‘’“”]")
    .replace(/\s+/g, "\\s+");
  // A number is never part of a longer one, and it keeps its minus sign.
  const before = /^\d/.test(words) ? "(?:(?<![\\w)])[-−])?(?<!\\d[.,]?)" : /^\w/.test(words) ? "(?<![A-Za-z])" : "";
  const after = /\d$/.test(words) ? "(?![.,]?\\d)" : /\w$/.test(words) ? "(?![A-Za-z])" : "";
  return new RegExp(before + body + after, flags);
};

export interface Span {
  /** Copied from the source. */
  readonly text: string;
  readonly passage: Passage;
  /** Where it begins in the passage's text. */
  readonly at: number;
  /** The span with the lines around it, and the passage's first line, which is often a heading. */
  readonly around: string;
}

const linesAround = (text: string, from: number, to: number) => {
  const above = text.slice(0, from).split("\n");
  const before = above
    .slice(-1 - LINES_BEFORE)
    .join("\n")
    .slice(-MOST_AROUND_CHARS);
  const after = text
    .slice(to)
    .split("\n")
    .slice(0, 1 + LINES_AFTER)
    .join("\n")
    .slice(0, MOST_AROUND_CHARS / 2);
  const heading = above.length > 1 + LINES_BEFORE ? `${above[0]?.slice(0, MOST_AROUND_CHARS / 2)}\n` : "";
  return heading + before + text.slice(from, to) + after;
};

/** Counts how many of a question's words a text has. */
const matchCounter = (question: string) => {
  const asked = new Set(focusWords(question));
  return (text: string) => new Set(wordsOf(text)).intersection(asked).size;
};

const lineStart = (text: string, at: number) => text.slice(0, at).lastIndexOf("\n") + 1;

const lineAt = (text: string, at: number) => text.slice(lineStart(text, at)).split("\n", 1).join("");

/** The words in the first passage that has them. Of several places there, it takes the line most like the question. */
export const spanOf = (said: string, passages: ReadonlyArray<Passage>, question = ""): Span | undefined => {
  const words = said.trim().replace(/^["'`“](.*)["'`”]$|(?<=\w)\.$/s, "$1");
  if (!/[\p{L}\p{N}]/u.test(words)) return undefined;
  const [pattern, matches] = [patternOf(words, "giu"), matchCounter(question)];
  for (const passage of passages) {
    const places = [...passage.text.matchAll(pattern).take(MOST_PLACES)];
    const [best] = Arr.sortWith(places, ({ index }) => -matches(lineAt(passage.text, index)), Order.Number);
    if (!best) continue;
    const { 0: text, index: at } = best;
    return { text, passage, at, around: linesAround(passage.text, at, at + text.length) };
  }
  return undefined;
};

/** Whether a span begins no later than its passage's focus line. In a log, what follows that line is a consequence. */
export const leadsToFocus = ({ passage: { text, focus = 0 }, at }: Span) => lineStart(text, at) <= focus;

/** Between the cells of a table in a document. */
const CELL_MARK = /(?:^| )\| /;

/**
 * Whether a span is a figure in a table, and the question's words point at another row or another column.
 * Every figure of a table looks like an answer, and a small model often takes the one beside the right one.
 */
export const isInOtherCell = ({ text, passage, at }: Span, question: string) => {
  const before = passage.text.slice(0, at).split("\n");
  const rows = passage.text.split("\n").map((line) => line.split(CELL_MARK));
  const [row = [], column] = [rows[before.length - 1], (before.at(-1) ?? "").split(CELL_MARK).length - 1];
  if (column === 0 || /\p{L}/u.test(text) || /\p{L}/u.test(row.slice(1).join(""))) return false;
  const matches = matchCounter(question);
  const alike = (some: typeof rows) => some.filter(({ length }) => length === row.length);
  const bestLabel = Math.max(1, ...alike(rows).map(([label = ""]) => matches(label)));
  const header = alike(rows.slice(0, before.length - 1))
    .map((cells) => cells.slice(1).map(matches))
    .find((counts) => counts.some(Boolean));
  return matches(row[0] ?? "") < bestLabel || (header !== undefined && header[column - 1] !== Math.max(...header));
};

const QUOTATION = /"([^"]+)"|“([^”]+)”|`([^`]+)`|(?<!\w)'([^']+)'(?!\w)/g;
const WORD = /[\p{L}\p{N}_](?:[\p{L}\p{N}_./\\@-]*[\p{L}\p{N}_])?/gu;
const NUMERALS = "two three four five six seven eight nine ten eleven twelve".split(" ");
const LARGE_NUMERAL =
  /^(?:\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w+)?|hundred|thousand|[mb]illion)s?$/i;

/** A number, an identifier, a path, or a word that has a capital and does not begin a sentence. */
const isName = (word: string, before: string) =>
  /\p{N}|_|.\p{Lu}|\w\.\w{2}|[/\\].*[./\\]/u.test(word) ||
  LARGE_NUMERAL.test(word) ||
  (/^\p{Lu}./u.test(word) && /[^\s.!?:;*•(-]\s+$/.test(before));

/** The numbers, names and quotations of some prose that neither the passages nor `also` have. */
export const inventedIn = (prose: string, passages: ReadonlyArray<Passage>, also = "") => {
  const known = normalized(`${renderPassages(passages)}\n${also}`);
  const holds = (words: string) => patternOf(normalized(words)).test(known);
  const plain = prose.replace(THOUSANDS, "");
  const quotations = [...plain.matchAll(QUOTATION)].map((match) => match.slice(1).join("").replace(/[.,]$/, ""));
  const names = [...plain.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const numeral = NUMERALS.indexOf(word.toLowerCase());
    if (numeral !== -1) return holds(String(numeral + 2)) ? [] : [word];
    return isName(word, plain.slice(Math.max(0, index - 8), index)) ? [word] : [];
  });
  return [...quotations, ...names].filter((words) => !holds(words));
};

/** Numbers that a formula may bring itself: for a ratio's change, the mean of two, and a percentage. */
const FREE_NUMBERS = new Set(["1", "2", "100"]);
const NUMBER = /\d+(?:\.\d+)?/g;

/** The value of sums, products and brackets. Anything that is not well formed is NaN. */
const valueOf = (tokens: Array<string>) => {
  const factor = (): number => {
    const token = tokens.shift();
    if (token === "-") return -factor();
    if (token !== "(") return Number(token);
    const inner = sum();
    return tokens.shift() === ")" ? inner : NaN;
  };
  const product = () => {
    let value = factor();
    while (tokens[0] === "*" || tokens[0] === "/") value = tokens.shift() === "*" ? value * factor() : value / factor();
    return value;
  };
  const sum = () => {
    let value = product();
    while (tokens[0] === "+" || tokens[0] === "-")
      value = tokens.shift() === "+" ? value + product() : value - product();
    return value;
  };
  const value = sum();
  return tokens.length === 0 ? value : NaN;
};

/** Arithmetic on numbers that the passages have, worked out by code. A result that the model added is thrown away. */
export const calculationOf = (said: string, passages: ReadonlyArray<Passage>) => {
  const formula =
    said
      .split("=")[0]
      ?.replace(THOUSANDS, "")
      .replace(/[$€£%]/g, "")
      .replaceAll("×", "*")
      .trim() ?? "";
  if (!/^[\d.\s()+*/-]+$/.test(formula) || !/[\d)]\s*[+*/]|[\d)]\s+-/.test(formula)) return undefined;
  const numbers = (formula.match(NUMBER) ?? []).filter((number) => !FREE_NUMBERS.has(number));
  const spans = numbers.flatMap((number) => spanOf(number, passages) ?? []);
  const value = valueOf(formula.match(/[\d.]+|\S/g) ?? []);
  if (spans.length === 0 || spans.length < numbers.length || !Number.isFinite(value)) return undefined;
  return { text: `${formula} = ${Number(value.toPrecision(Math.abs(value) < 1000 ? 6 : 12))}`, spans };
};
