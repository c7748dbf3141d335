import { stemmer } from "stemmer";
import { detached } from "./lines.ts";

/** A run of letters, digits and underscores: a word, a number or an identifier. */
export const TOKEN = /[\p{L}\p{M}\p{N}_]+/gu;

export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}ー]+/u;
const PART = new RegExp(
  `${UNSPACED.source}|\\p{Lu}+s?(?!\\p{Ll})|\\p{Lu}?[\\p{Ll}\\p{M}]+|\\p{N}+|(?:(?!${UNSPACED.source})[\\p{L}\\p{M}])+`,
  "gu",
);

const ESCAPES = /(?:\\u[\da-fA-F]{4})+/g;
const BEYOND_LATIN_1 = /[\u0100-\uffff]/;
/** A stretch that normalising may change, with the letter before it that an accent may belong to. */
const UNUSUAL = /[a-zA-Z]?(?:\\u[\da-fA-F]{4}|[\u0080-\uffff]){1,1000}/g;

/** The one spelling in which all readers compare text: NFKC, with JSON's `\u00fc` read as its character. */
export const normalized = (text: string) =>
  (text.includes("\\u") ? text.replace(ESCAPES, (run) => String(JSON.parse(`"${run}"`))) : text).normalize("NFKC");

/** `text` normalised, or undefined if a search of it as it stands finds the same. Nearly free for plain text. */
export const respelled = (text: string) => {
  const normal = BEYOND_LATIN_1.test(text) || text.includes("\\u") ? normalized(text) : text;
  return normal === text ? undefined : normal;
};

/** Maps offsets in `normalized(text)`, which must be asked for in rising order, back to `text`. */
export const offsetsIn = (text: string) => {
  const stretches = text.matchAll(UNUSUAL);
  let [next, shift] = [stretches.next().value, 0];
  return (offset: number) => {
    for (; next && next.index <= offset + shift; next = stretches.next().value) {
      const [into, { length }] = [offset + shift - next.index, normalized(next[0])];
      if (into < length) return next.index + Math.floor((into * next[0].length) / length);
      shift += next[0].length - length;
    }
    return offset + shift;
  };
};

/** Scripts written without spaces are matched by pairs of characters. */
const pairs = (run: string) => {
  const characters = Array.from(run);
  return characters.length < 2 ? characters : characters.slice(1).map((second, at) => `${characters[at]}${second}`);
};

/** `parseHTTPRange` as `parse`, `http`, `range`. */
export const partsOf = (token: string) =>
  (normalized(token).match(PART) ?? []).flatMap((part) => (UNSPACED.test(part) ? pairs(part) : [part.toLowerCase()]));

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

export const words = (text: string) => ((respelled(text) ?? text).match(TOKEN) ?? []).flatMap(wordsOfToken);
