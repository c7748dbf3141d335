import { distance } from "fastest-levenshtein";
import type { Wording } from "./question.ts";
import { type WordIndex, wordsOf } from "./word-index.ts";

const COVER_PAGES = 3;
const TITLE_LINES = 6;
/** In a shorter document, the largest headings are its sections. */
const MIN_PAGES_FOR_TITLE = 5;
const MIN_RESPELLED_CHARS = 5;
/** Each respelling reads the whole vocabulary, so a question gets only so many words' worth. */
const MAX_COMPARISONS = 300_000;

const letters = (word: string) => Array.from(word).sort().join("");

/** One letter added, lost or changed, or two swapped. */
const isSlip = (word: string, known: string) => {
  const edits = distance(known, word);
  return edits === 1 || (edits === 2 && letters(known) === letters(word));
};

const sharedStart = (a: string, b: string) => Array.from(`${a}\0`).findIndex((letter, at) => letter !== b[at]);

const respeller = (vocabulary: WordIndex["vocabulary"]) => {
  let comparisons = 0;
  return (word: string) => {
    if (vocabulary.has(word) || word.length < MIN_RESPELLED_CHARS || /\d/.test(word)) return word;
    if ((comparisons += vocabulary.size) > MAX_COMPARISONS) return word;
    const start = word.slice(0, 2);
    const near: Array<string> = [];
    for (const known of vocabulary.keys()) {
      if (Math.abs(known.length - word.length) <= 1 && known.startsWith(start) && isSlip(word, known)) near.push(known);
    }
    return near.sort((a, b) => sharedStart(word, b) - sharedStart(word, a))[0] ?? word;
  };
};

/** The words of the most prominent headings on a PDF's cover. */
const titleWords = (parts: WordIndex["parts"]) => {
  const cover = parts
    .slice(0, COVER_PAGES)
    .find(({ part }) => part.page !== undefined && part.headings.length > 0)?.part;
  if (!cover || parts.length < MIN_PAGES_FOR_TITLE) return new Set<string>();
  const lines = cover.text.split("\n");
  const largest = cover.headings.toSorted((a, b) => b.weight - a.weight).slice(0, TITLE_LINES);
  return new Set(largest.flatMap(({ line }) => wordsOf(lines[line] ?? "")));
};

export const wordingOf = ({ parts, vocabulary }: WordIndex): Wording => ({
  respell: respeller(vocabulary),
  title: titleWords(parts),
});
