import { partsOf, stem } from "../../text/words.ts";
import type { Question } from "./question.ts";
import { type Term, termOf, termsOf, trigramsOf } from "../index/terms.ts";

/** A question made ready for matching, once it is known how rare its concepts are. */
export interface Lexicon {
  readonly question: Question;
  /** For each concept, its weight times its rarity. */
  readonly worth: ReadonlyArray<number>;
  /** The worth of all the concepts that were said and occur somewhere. */
  readonly totalWorth: number;
  readonly forms: ReadonlyMap<Term, { readonly concept: number; readonly weight: number }>;
  /** By a term's low bits: whether it may be a form, and whether it may be in the task's text. */
  readonly sieve: Uint8Array;
  readonly trigrams: ReadonlySet<number>;
  /** Concepts that are neighbours in the title, by `pairKey`. */
  readonly pairs: ReadonlySet<number>;
}

export const SIEVE_MASK = (1 << 13) - 1;
export const [MAY_BE_FORM, MAY_BE_QUOTED] = [1, 2];

export const pairKey = (a: number, b: number) => (Math.min(a, b) << 8) | Math.max(a, b);

/** `rarity` is zero for a concept that occurs nowhere. */
export const lexiconOf = (question: Question, rarity: ReadonlyArray<number>): Lexicon => {
  const { concepts, sequence, title } = question;
  const worth = concepts.map(({ weight }, at) => weight * (rarity[at] ?? 0));
  const forms = new Map<Term, { concept: number; weight: number }>();
  const sieve = new Uint8Array(SIEVE_MASK + 1);
  for (const term of sequence) sieve[term & SIEVE_MASK] = MAY_BE_QUOTED;
  concepts.forEach((each, concept) => {
    for (const [term, weight] of each.forms) {
      if (weight > (forms.get(term)?.weight ?? 0)) forms.set(term, { concept, weight });
      sieve[term & SIEVE_MASK] = (sieve[term & SIEVE_MASK] ?? 0) | MAY_BE_FORM;
    }
  });
  const inTitle = termsOf(title).flatMap((term) => forms.get(term)?.concept ?? []);
  return {
    question,
    worth,
    totalWorth: worth.reduce((sum, value, at) => sum + (concepts[at]?.isGuess ? 0 : value), 0) || 1,
    forms,
    sieve,
    trigrams: new Set(trigramsOf(sequence)),
    pairs: new Set(inTitle.slice(1).map((concept, at) => pairKey(inTitle[at] ?? 0, concept))),
  };
};

const MEMO_SIZE = 20_000;
const memo = new Map<string, ReadonlyArray<Term>>();

const partTermsOf = (name: string) => {
  const known = memo.get(name);
  if (known) return known;
  if (memo.size >= MEMO_SIZE) memo.clear();
  const terms = partsOf(name).flatMap((part) => (/^\w$/.test(part) ? [] : termOf(stem(part))));
  memo.set(structuredClone(name), terms);
  return terms;
};

/** How much of a name the task says (0 to 1), and the worth of what it says of it. */
export const matchName = ({ forms, worth, question }: Lexicon, name: string) => {
  const parts = partTermsOf(name);
  let [covered, found] = [0, 0];
  parts.forEach((term, at) => {
    const form = forms.get(term);
    if (!form || parts.indexOf(term) < at) return;
    covered += form.weight * Math.min(1, question.concepts[form.concept]?.weight ?? 0);
    found += form.weight * (worth[form.concept] ?? 0);
  });
  return { share: covered / (parts.length || 1), worth: found };
};
