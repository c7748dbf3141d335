import type { Query } from "../reply/selection.ts";
import { UNSPACED } from "../text/words.ts";
import { lastName } from "./outline.ts";
import type { Corpus } from "./postings.ts";
import { type Lexicon, MAX_TASK_CHARS, type Question } from "./question.ts";
import { termsOf, wholeTermsOf } from "./terms.ts";

const NO_WORDS = "The search takes words, not signs or single letters, and the task has none. Pass signs in `terms`.";
const NOTHING_FOUND =
  "No searched file has these words, which does not prove that no such code exists. Try other words in `terms`. Ignored, secret and skipped files are not searched.";
const LONG_TASK = `Only the first ${MAX_TASK_CHARS} characters of the task were read.`;

/** From this share of a short task's weight on, the words that no file has are worth naming. */
const ABSENT_SHARE = 0.4;
const MAX_ABSENT_WORDS = 5;

/** The names of several words that the task asks for and no file has. */
const absentSymbols = (corpus: Corpus, { symbols }: Question) =>
  symbols.map(lastName).filter((name) => {
    let isFound = termsOf(name).length < 2 || UNSPACED.test(name);
    for (const term of wholeTermsOf(name)) corpus.visit(term, () => (isFound = true));
    return !isFound;
  });

const absentWords = ({ question, worth }: Lexicon) => {
  const said = question.concepts.filter(({ isGuess }) => !isGuess);
  // A pair of Chinese characters may span two words, so its absence says nothing.
  const absent = question.concepts.filter(
    ({ isGuess, word }, at) => !isGuess && worth[at] === 0 && !UNSPACED.test(word),
  );
  const weightOf = (concepts: typeof said) => concepts.reduce((sum, { weight }) => sum + weight, 0);
  const matters = !question.isLong && weightOf(absent) >= ABSENT_SHARE * weightOf(said);
  return matters ? absent.slice(0, MAX_ABSENT_WORDS).map(({ word }) => word) : [];
};

const onMatches = (corpus: Corpus, lexicon: Lexicon) => {
  const symbols = absentSymbols(corpus, lexicon.question);
  if (symbols.length > 0)
    return symbols.map((name) => `No searched file has the name ${name}. These have only parts of it.`);
  const words = absentWords(lexicon);
  return words.length > 0 ? [`No searched file has: ${words.join(", ")}.`] : [];
};

/** What a caller must know so as not to misread the result of a search. */
export const caveatsOf = (corpus: Corpus, lexicon: Lexicon, { task }: Query, hasMatches: boolean) => [
  ...(hasMatches ? onMatches(corpus, lexicon) : [lexicon.question.concepts.length > 0 ? NOTHING_FOUND : NO_WORDS]),
  ...(task.trim().length > MAX_TASK_CHARS ? [LONG_TASK] : []),
];
