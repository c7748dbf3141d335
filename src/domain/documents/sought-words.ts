import { distance } from "fastest-levenshtein";
import type { Query } from "../reply/selection.ts";
import { focusWords, FRAMING } from "../text/question.ts";
import { withoutPages } from "./named-pages.ts";
import type { Vocabulary } from "./vocabulary.ts";
import { type WordIndex, wordsOf } from "./word-index.ts";

/** Where a sought word or phrase comes from. Each origin is scored apart, so that none drowns another. */
export const ORIGINS = ["word", "pair", "termWord", "term", "concept", "statement", "caption"] as const;
export type Origin = (typeof ORIGINS)[number];

export interface Sought {
  readonly words: ReadonlyArray<string>;
  readonly origin: Origin;
  readonly weight: number;
}

/** A statement's title, against one of its rows. */
const TITLE_WEIGHT = 4;

/** A question, and the vocabulary to read it with. */
export interface Question extends Pick<Query, "task" | "terms"> {
  readonly vocabulary?: Vocabulary | undefined;
  /** In place of the usual weights of the signals, as when a new fit is judged. */
  readonly weights?: ReadonlyArray<number> | undefined;
}

/** How a document would word the concepts that a question names. */
const conceptsIn = (words: ReadonlyArray<string>, { concepts, statements }: Vocabulary): ReadonlyArray<Sought> => {
  const spoken = ` ${words.join(" ")} `;
  const named = concepts.filter(({ asked }) => asked.some((phrase) => spoken.includes(phrase)));
  const kinds = [...new Set(named.flatMap((concept) => concept.statements))].flatMap(
    (name) => statements.get(name) ?? [],
  );
  return [
    ...named.flatMap(({ worded }) => worded.map((words) => ({ words, origin: "concept", weight: 1 }) as const)),
    ...kinds.flatMap(({ titles, rows }) => [
      ...titles.map((words) => ({ words, origin: "statement", weight: TITLE_WEIGHT }) as const),
      ...rows.map((words) => ({ words, origin: "statement", weight: 1 }) as const),
    ]),
  ];
};

const MAX_QUESTION_CHARS = 4000;
const MAX_TERMS = 100;
const WEAK = 0.25;

/** A sentence on the form of the answer, or on what to say when there is none. */
const INSTRUCTION =
  /^(?:if\b.*\b(?:return|state|say|answer|reply|explain|respond)\b|(?:please )?(?:round|answer|write|return|format|represent|express|state|give|respond|reply|output)\b.*\b(?:decimals?|integer|float|format|percent\w*|[mb]illions?|thousands?|units?|order|json|words?|sentences?|bullets?)\b)/i;

/** "Table II", "appendix C" or "unit-8": a part of the document, by the name that it opens with. */
const CAPTION =
  /\b(?:table|figure|fig|chart|appendix|annex|section|chapter|unit|note|item|article|clause|exhibit|schedule|part|step|algorithm)[. -]{1,2}(?:\d{1,3}[a-z]?(?:\.\d{1,3}){0,3}|[ivx]{2,5}|[a-z](?:\.\d{1,2})?)\b(?!')/gi;

/** The task without its instructions, and with "FY21" or "FY2021" as the year that a document would print. */
export const subjectOf = (task: string) => {
  const sentences = task.slice(0, MAX_QUESTION_CHARS).split(/(?<=[?!])|(?<=\.)\s+|\n/);
  const [first = "", ...others] = sentences.map((sentence) => sentence.trim());
  return [first, ...others.filter((sentence) => !INSTRUCTION.test(sentence.slice(0, 300)))]
    .join(" ")
    .replace(/\b(?:FY ?'?(?:20)?|F20)(\d\d)\b/gi, "20$1")
    .replace(/\b(Q[1-4])'?(20\d\d)\b/gi, "$1 $2");
};

interface Weighed {
  readonly word: string;
  readonly weight: number;
}

export const isNumber = (word: string) => /^\d/.test(word);

/** Two neighbours in the question, which count for more where the page has them side by side too. */
const pairOf = (first: Weighed, second: Weighed): Sought => {
  const words = [first.word, second.word];
  const weight = Math.max(first.weight, second.weight) * Math.max(WEAK, Math.min(first.weight, second.weight));
  return { words, origin: "pair", weight: words.every(isNumber) ? 0 : weight };
};

/** What reading a question needs to know of the document. */
export interface Wording {
  /** The word itself or, for a slip of the pen, the one that the document has. */
  readonly respell: (word: string) => string;
  /** The words of its title. A question uses them to say which document it means, and they tell no page from another. */
  readonly title: ReadonlySet<string>;
}

/** The words and phrases to look for. */
export const soughtOf = ({ task, terms, vocabulary }: Question, { respell, title }: Wording) => {
  const subject = withoutPages(subjectOf(task));
  const focus = new Set(focusWords(subject));
  const isFiller = (word: string) => !focus.has(word) && !/\d/.test(word);
  const names = new Set(wordsOf(subject.match(/(?<!^)\b\p{Lu}[\p{L}\d]*/gu)?.join(" ") ?? ""));
  const words = wordsOf(subject).map((asked) => {
    if (isFiller(asked)) return { word: asked, weight: 0 };
    if (FRAMING.document.has(asked)) return { word: asked, weight: WEAK };
    const word = respell(asked);
    return { word, weight: title.has(word) && names.has(asked) ? WEAK / 2 : 1 };
  });
  const phrases = terms.slice(0, MAX_TERMS).map((term) => wordsOf(term.slice(0, 200)));
  const all: ReadonlyArray<Sought> = [
    ...words.map(({ word, weight }) => ({ words: [word], origin: "word", weight }) as const),
    ...words.slice(1).map((second, at) => pairOf(words[at] ?? second, second)),
    ...phrases.flat().map((word) => ({ words: [word], origin: "termWord", weight: 1 }) as const),
    ...phrases.map((words) => ({ words, origin: "term", weight: 1 }) as const),
    ...(subject.match(CAPTION) ?? []).map((name) => ({ words: wordsOf(name), origin: "caption", weight: 1 }) as const),
    ...(vocabulary
      ? conceptsIn(
          words.map(({ word }) => word),
          vocabulary,
        )
      : []),
  ];
  const usable = all.filter(({ words, weight }) => words.length > 0 && weight > 0);
  return [...new Map(usable.map((sought) => [`${sought.origin} ${sought.words.join(" ")}`, sought])).values()];
};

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
  if (!cover || cover.path !== undefined || parts.length < MIN_PAGES_FOR_TITLE) return new Set<string>();
  const lines = cover.text.split("\n");
  const largest = cover.headings.toSorted((a, b) => b.weight - a.weight).slice(0, TITLE_LINES);
  return new Set(largest.flatMap(({ line }) => wordsOf(lines[line] ?? "")));
};

export const wordingOf = ({ parts, vocabulary }: WordIndex): Wording => ({
  respell: respeller(vocabulary),
  title: titleWords(parts),
});
