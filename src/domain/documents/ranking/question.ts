import type { Query } from "../../reply/selection.ts";
import { focusWords } from "../../text/words.ts";
import { conceptsIn } from "./concepts.ts";
import { withoutPages } from "./named-pages.ts";
import type { Sought } from "./sought.ts";
import { wordsOf } from "./word-index.ts";

const MAX_QUESTION_CHARS = 4000;
const MAX_TERMS = 100;
const WEAK = 0.25;

/** A sentence on the form of the answer, or on what to say when there is none. */
const INSTRUCTION =
  /^(?:if\b.*\b(?:return|state|say|answer|reply|explain|respond)\b|(?:please )?(?:round|answer|write|return|format|represent|express|state|give|respond|reply|output)\b.*\b(?:decimals?|integer|float|format|percent\w*|[mb]illions?|thousands?|units?|order|json|words?|sentences?|bullets?)\b)/i;

/** "Table II", "appendix C" or "unit-8": a part of the document, by the name that it opens with. */
const CAPTION =
  /\b(?:table|figure|fig|chart|appendix|annex|section|chapter|unit|note|item|article|clause|exhibit|schedule|part|step|algorithm)[. -]{1,2}(?:\d{1,3}[a-z]?(?:\.\d{1,3}){0,3}|[ivx]{2,5}|[a-z](?:\.\d{1,2})?)\b(?!')/gi;

/** Words that frame a question more often than they name its subject. */
const FRAMING = new Set(
  wordsOf(`according mention mentioned report paper article question answer calculate compute extract provide provided
    information based using use used utilizing primarily shown following within many much amount value number total
    list name identify find show get need want help consider considering assume assuming given only clearly stated
    define defined year fy fiscal period end last between compared during usd million billion thousand percent percentage
    round decimal place unit format integer ratio average change company analyst metric data page line item
    no not most more other same like up out all both any main major key important entire happen exactly`),
);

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
export const soughtOf = ({ task, terms }: Pick<Query, "task" | "terms">, { respell, title }: Wording) => {
  const subject = withoutPages(subjectOf(task));
  const focus = new Set(focusWords(subject));
  const isFiller = (word: string) => !focus.has(word) && !/\d/.test(word);
  const names = new Set(wordsOf(subject.match(/(?<!^)\b\p{Lu}[\p{L}\d]*/gu)?.join(" ") ?? ""));
  const words = wordsOf(subject).map((asked) => {
    if (isFiller(asked)) return { word: asked, weight: 0 };
    if (FRAMING.has(asked)) return { word: asked, weight: WEAK };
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
    ...conceptsIn(words.map(({ word }) => word)),
  ];
  const usable = all.filter(({ words, weight }) => words.length > 0 && weight > 0);
  return [...new Map(usable.map((sought) => [`${sought.origin} ${sought.words.join(" ")}`, sought])).values()];
};
