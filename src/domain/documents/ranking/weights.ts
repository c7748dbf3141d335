import { ORIGINS, type Origin } from "./sought.ts";
import { PRIORS } from "./signals.ts";

/** For each origin, the weights of its views (whole, near, heading, row); then those of the priors. */
type Weights = Readonly<
  Record<Origin, readonly [number, number, number, number]> & Record<(typeof PRIORS)[number], number>
>;

/**
 * Fitted by `npm run bench -- document-weights`, and rounded. `caption` and `body` are raised: few of the questions
 * name a table or meet a table of contents, so the fit leaves them timid.
 */
const QUESTION_ALONE: Weights = {
  word: [4.5, 2, 3.5, 0.5],
  pair: [4, 2.5, 3, 1.5],
  termWord: [0, 0, 0, 0],
  term: [0, 0, 0, 0],
  concept: [4.5, 2, 2, 2.5],
  statement: [3.5, 0, 1.5, 3],
  caption: [4, 2, 4, 0],
  early: 1.9,
  full: 0.4,
  rows: 3.5,
  body: 2,
};

const WITH_TERMS: Weights = {
  word: [1.2, 0.5, 0.7, 0],
  pair: [1.2, 1.2, 1.3, 0.4],
  termWord: [2.3, 1, 2, 0.6],
  term: [5.5, 4, 3.2, 1.7],
  concept: [0.2, 0.2, 0.3, 0.8],
  statement: [2.4, 0, 0.5, 1.6],
  caption: [4, 2, 4, 0],
  early: 0.6,
  full: 0.4,
  rows: 1.9,
  body: 2,
};

const inOrder = (weights: Weights) => [
  ...ORIGINS.flatMap((origin) => weights[origin]),
  ...PRIORS.map((prior) => weights[prior]),
];

/** One weight for each of a part's signals. */
export const weightsFor = (terms: ReadonlyArray<string>) => inOrder(terms.length > 0 ? WITH_TERMS : QUESTION_ALONE);
