import { RegExp as Patterns } from "effect";
import type { Query } from "../reply/selection.ts";
import { focusWords } from "./question.ts";
import { normalized, offsetsIn, partsOf, respelled, stem, TOKEN, wordsOfToken } from "./words.ts";

/** A caller's `terms` are a better guess at the source's wording than its question. */
const TERM_WEIGHT = 2;
/** The task and the terms may each have this many words, so that many terms leave room for the task. */
const MAX_WORDS = 200;
const MAX_TOKEN_CHARS = 64;
const TOKEN_CHARACTER = /[\p{L}\p{M}\p{N}_]/u;
/** Leaves out characters of two code units, which `tokenAround` does not read as letters. */
const ANY_TOKEN = new RegExp(`(?=[\\0-\\uffff])${TOKEN_CHARACTER.source}`, "gu");
/** In less text, to look at every token is quicker than to compile a pattern for the question. */
const CHARS_WORTH_A_PATTERN = 500;

export interface Hit {
  /** Which word or phrase of the query, as an index into `weights`. */
  readonly key: number;
  readonly offset: number;
}

/** The start that a word shares with its stem, which its other forms share too. */
const rootOf = (part: string) => {
  const stemmed = stem(part);
  let length = 0;
  while (length < stemmed.length && stemmed[length] === part[length]) length++;
  // "retries" and "retry" both have the stem "retri".
  return part.slice(0, length > 3 && stemmed.endsWith("i") && length === stemmed.length ? length - 1 : length);
};

/** Finds the roots of those words of a question that are wanted. */
const rootsPattern = (question: string, wanted: ReadonlyMap<string, number>) => {
  const parts = (normalized(question).match(TOKEN) ?? []).flatMap((token) => {
    const split = partsOf(token);
    return [...split, split.join("")];
  });
  const roots = new Set(parts.filter((part) => wanted.has(stem(part))).map(rootOf));
  return new RegExp([...roots].filter(Boolean).map(Patterns.escape).join("|") || "(?!)", "gi");
};

const ASCII_TOKEN = Array.from({ length: 128 }, (_, code) => TOKEN_CHARACTER.test(String.fromCharCode(code)));

const isTokenAt = (text: string, at: number) =>
  ASCII_TOKEN[text.charCodeAt(at)] ?? TOKEN_CHARACTER.test(text.charAt(at));

const tokenAround = (text: string, offset: number) => {
  let [from, to] = [offset, offset];
  while (from > 0 && offset - from < MAX_TOKEN_CHARS && isTokenAt(text, from - 1)) from--;
  while (to < text.length && to - offset < MAX_TOKEN_CHARS && isTokenAt(text, to)) to++;
  return { from, to };
};

/** Finds a query's words and phrases in text, however it spells them. In long text, only tokens that hold a word's root are split and stemmed. */
export const matcherOf = ({ task, terms }: Pick<Query, "task" | "terms">) => {
  const termWords = new Set(focusWords(terms.join(" ")).slice(0, MAX_WORDS));
  const wanted = [...new Set([...termWords, ...focusWords(task).slice(0, MAX_WORDS)])];
  const keys = new Map(wanted.map((word, key) => [word, key]));
  const phrases = terms
    .map((term) => normalized(term).trim())
    .filter((term) => term !== "" && (!/^[\p{L}\p{N}]+$/u.test(term) || focusWords(term).length === 0))
    .map((term) => new RegExp(term.split(/\s+/).map(Patterns.escape).join("\\s+"), "gi"));

  let roots: RegExp | undefined;
  let anything: RegExp | undefined;
  const anyRoot = () => (roots ??= rootsPattern([task, ...terms].join(" "), keys));
  let searched = 0;

  const hitsAsSpelled = (text: string) => {
    const found: Array<Hit> = [];
    const candidates = (searched += text.length) < CHARS_WORTH_A_PATTERN ? ANY_TOKEN : anyRoot();
    candidates.lastIndex = 0;
    for (let match = candidates.exec(text); match; match = candidates.exec(text)) {
      const { from, to } = tokenAround(text, match.index);
      for (const word of wordsOfToken(text.slice(from, to))) {
        const key = keys.get(word);
        if (key !== undefined) found.push({ key, offset: from });
      }
      candidates.lastIndex = Math.max(to, candidates.lastIndex);
    }
    phrases.forEach((phrase, at) => {
      for (let match = phrase.exec(text); match; match = phrase.exec(text))
        found.push({ key: wanted.length + at, offset: match.index });
    });
    return found;
  };

  const hits = (text: string): ReadonlyArray<Hit> => {
    const normal = respelled(text);
    if (normal === undefined) return hitsAsSpelled(text);
    const inText = offsetsIn(text);
    return hitsAsSpelled(normal)
      .sort((a, b) => a.offset - b.offset)
      .map(({ key, offset }) => ({ key, offset: inText(offset) }));
  };

  const weights = [...wanted.map((word) => (termWords.has(word) ? TERM_WEIGHT : 1)), ...phrases.map(() => TERM_WEIGHT)];
  /** A cheap test that is never false where a long search would find something. */
  const mayHit = (text: string) =>
    (anything ??= new RegExp([anyRoot(), ...phrases].map(({ source }) => source).join("|"), "i")).test(
      respelled(text) ?? text,
    );
  return { weights, hits, mayHit };
};
