import { isFavoured } from "./mentions.ts";

/**
 * The signals that rank files: [weight on the shortlist, weight in the final order]. A score is their weighted sum
 * plus the prior of the file's role, and reads as the logarithm of the odds that the file is the one wanted.
 * `npm run bench -- discovery-signals` shows what each is worth on corpora that it was not fitted to.
 */
const FILE_SIGNALS = {
  /** The file's share of all the occurrences of the task's words. */
  share: [2.5, 1.4],
  /** The largest such share: one word alone is less sure a sign than several. */
  peak: [-1.6, -1.5],
  /** How much likelier the words are here than elsewhere. */
  likelihood: [2.4, 1.3],
  density: [0.7, 0.8],
  /** The words in the names that the file defines. */
  defined: [1.9, 0.7],
  /** The words in its path. */
  path: [0.6, 0.6],
  size: [1.3, 0],
  /** How much of its name the task says, and how much of the task that is. */
  nameShare: [1.6, 1.6],
  nameWorth: [1.7, 0.9],
  folderShare: [1.2, 1.1],
  /** It declares what another file implements. */
  isHeader: [-1.5, -1.4],
  /** A short task gives its path; a long one has it somewhere. */
  pathGiven: [9, 9],
  pathInText: [3, 2],
  bestChunk: [0, 1.9],
  bestName: [0, 0.3],
  pairs: [0, 0.5],
  /** The task quotes it, as an error message or a pasted snippet does. */
  quoted: [0, 1.2],
  quotedShare: [0, 3],
  /** It defines a type, a member or the very symbol that the task names. */
  typeGiven: [0, 1],
  memberGiven: [0, 0.7],
  symbolGiven: [0, 4],
  symbolDefined: [4, 0],
  /** It has a string that the task quotes. */
  message: [6, 3],
  typeName: [0, 0.5],
  /** Behaviour lives in files of many functions rather than many types. */
  functions: [0, 1.1],
  types: [0, -0.5],
  referenced: [0, 1],
  neighbours: [0, 0.9],
  insideName: [0, 0.8],
} as const;

/** The signals that choose among the chunks of files, on the same scale. */
export const CHUNK_WEIGHTS = {
  /** BM25, with a word's rarity taken over the project and over the file. */
  words: 1.7,
  localWords: 1,
  name: 1,
  pairs: 0.5,
  quoted: 0.5,
  quotedShare: 4,
  /** The task names its definition, the type around that, or both together. */
  nameGiven: 1.7,
  typeGiven: 3,
  memberGiven: 1.8,
  symbolGiven: 8,
  lineGiven: 5,
  /** Imports, licence and the like. */
  isLoose: -0.5,
  size: 1.2,
};

export type FileSignal = keyof typeof FILE_SIGNALS;
export type Signals<Name extends string = FileSignal> = { readonly [Key in Name]?: number | undefined };

const column = (at: 0 | 1): Signals =>
  Object.fromEntries(
    Object.entries(FILE_SIGNALS).flatMap(([name, weights]) => (weights[at] ? [[name, weights[at]]] : [])),
  );

export const SHORTLIST_WEIGHTS = column(0);
export const FILE_WEIGHTS = column(1);

/** These have no scale of their own, so each is divided by the best among the candidates. */
const RELATIVE = new Set(
  "share likelihood density defined path bestChunk bestName pairs typeName words localWords name".split(" "),
);
const MAX_RELATIVE = 1.5;

interface Scorable<Name extends string> {
  readonly prior: number;
  readonly signals: Signals<Name>;
}

/** For each signal, the function that brings it to its scale. */
export const scalesOf = <Name extends string>(all: ReadonlyArray<Scorable<Name>>, names: ReadonlyArray<Name>) =>
  names.map((name) => {
    if (!RELATIVE.has(name)) return (signals: Signals<Name>) => signals[name] ?? 0;
    // A test that repeats the task's words does not shrink the differences among the sources.
    const best = all.reduce(
      (most, { prior, signals }) => Math.max(most, (signals[name] ?? 0) / (isFavoured(prior) ? 1 : 3)),
      1e-9,
    );
    return (signals: Signals<Name>) => Math.min(MAX_RELATIVE, (signals[name] ?? 0) / best);
  });

/** Best first. */
export const scored = <Name extends string, A extends Scorable<Name>>(
  all: ReadonlyArray<A>,
  weights: Signals<Name>,
) => {
  const names = Object.keys(weights) as Array<Name>;
  const factors = names.map((name) => weights[name] ?? 0);
  const scales = scalesOf(all, names);
  const scoreOf = ({ prior, signals }: A) =>
    scales.reduce((sum, scale, at) => sum + (factors[at] ?? 0) * scale(signals), prior);
  return all.map((each) => ({ ...each, score: scoreOf(each) })).sort((a, b) => b.score - a.score);
};
