import { stemmer } from "stemmer";
import { detached } from "./lines.ts";

/** A run of letters, digits and underscores: a word, a number or an identifier. */
export const TOKEN = /[\p{L}\p{M}\p{N}_]+/gu;

export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}ー]+/u;
const PART = new RegExp(
  `${UNSPACED.source}|\\p{Lu}+s?(?!\\p{Ll})|\\p{Lu}?[\\p{Ll}\\p{M}]+|\\p{N}+|(?:(?!${UNSPACED.source})[\\p{L}\\p{M}])+`,
  "gu",
);

/** Scripts written without spaces are matched by pairs of characters. */
const pairs = (run: string) => {
  const characters = Array.from(run);
  return characters.length < 2 ? characters : characters.slice(1).map((second, at) => `${characters[at]}${second}`);
};

/** `parseHTTPRange` as `parse`, `http`, `range`. */
export const partsOf = (token: string) =>
  (token.normalize("NFKC").match(PART) ?? []).flatMap((part) =>
    UNSPACED.test(part) ? pairs(part) : [part.toLowerCase()],
  );

export const stem = (word: string) => (/^[a-z]{3,30}$/.test(word) ? stemmer(word) : word);

const MEMO_SIZE = 50_000;
const memo = new Map<string, ReadonlyArray<string>>();

/** What one token is searched by: the stems of its parts and, if it has several, their joined form. */
export const wordsOfToken = (token: string) => {
  const known = memo.get(token);
  if (known) return known;
  const parts = partsOf(token);
  const words = (parts.length > 1 && !UNSPACED.test(token) ? [...parts, parts.join("")] : parts).map(stem);
  if (memo.size >= MEMO_SIZE) memo.clear();
  if (token.length <= 64) memo.set(detached(token), words);
  return words;
};

export const words = (text: string) => (text.match(TOKEN) ?? []).flatMap(wordsOfToken);

/** Words that carry no subject: grammar, and the ways of asking for a summary. */
const FILLER = new Set(
  words(`a about all also an and any are as at be been but by can could did do does each for from had has have how i if in
    into is it its me my of on or our please s should so than that the their them then there these they this those to us
    was we were what when where which while who why will with would you your
    summarize summarise summary overview describe explain tell give briefly tldr document file text content`),
);

/** The distinct words of a question that are worth searching for. */
export const focusWords = (question: string) => [...new Set(words(question))].filter((word) => !FILLER.has(word));
