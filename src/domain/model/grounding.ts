// Whether the source bears out a model's words: as a span of it, as prose about it, or as arithmetic on its numbers.
import type { Passage } from "../reply/passage.ts";
import { normalized } from "../text/words.ts";
import { renderPassages } from "./passages.ts";

const THOUSANDS = /(?<=\d),(?=\d{3}(?!\d))/g;
/** The lines around a span that say what it is, such as a row's label. */
const LINES_BEFORE = 2;
const LINES_AFTER = 1;
const MOST_AROUND_CHARS = 400;

/** Matches these words whole, in any case and spacing, and a number with or without its thousands marks. */
const patternOf = (words: string) => {
  const body = words
    .replace(THOUSANDS, "")
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/\d(?=(?:\d{3})+(?!\d))/g, "$&,?")
    .replace(/\s+/g, "\\s+");
  // A number is never part of a longer one, and it keeps its minus sign.
  const before = /^\d/.test(words) ? "(?:(?<![\\w)])[-−])?(?<!\\d[.,]?)" : /^\w/.test(words) ? "(?<![A-Za-z])" : "";
  const after = /\d$/.test(words) ? "(?![.,]?\\d)" : /\w$/.test(words) ? "(?![A-Za-z])" : "";
  return new RegExp(before + body + after, "iu");
};

export interface Span {
  /** Copied from the source. */
  readonly text: string;
  readonly passage: Passage;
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

/** The first place in these passages that has the words. */
export const spanOf = (said: string, passages: ReadonlyArray<Passage>): Span | undefined => {
  const words = said.trim().replace(/^["'`“](.*)["'`”]$|(?<=\w)\.$/s, "$1");
  if (!/[\p{L}\p{N}]/u.test(words)) return undefined;
  const pattern = patternOf(words);
  for (const passage of passages) {
    const found = pattern.exec(passage.text);
    if (found)
      return { text: found[0], passage, around: linesAround(passage.text, found.index, found.index + found[0].length) };
  }
  return undefined;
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
