import { inverseFrequency, saturation } from "../text/bm25.ts";
import { mapping, type Work } from "../work/work.ts";
import { namedPages } from "./named-pages.ts";
import { isNumber, type Origin, ORIGINS, type Question, soughtOf, wordingOf } from "./sought-words.ts";
import type { IndexedLine, IndexedPart, WordIndex } from "./word-index.ts";

/** A sought word or phrase that the document's vocabulary can spell. */
export interface Key {
  readonly index: number;
  readonly ids: ReadonlyArray<number>;
  readonly origin: Origin;
  readonly numeric: boolean;
  /** Its weight in the question, times its rarity in the document. */
  value: number;
}

export interface Hit {
  readonly key: Key;
  readonly line: number;
}

const hitsIn = ({ words, lines }: IndexedPart, starting: ReadonlyArray<ReadonlyArray<Key> | undefined>) => {
  const hits: Array<Hit> = [];
  let line = 0;
  for (let at = 0; at < words.length; at++) {
    const keys = starting[words[at] ?? 0];
    if (keys === undefined) continue;
    while ((lines[line]?.end ?? Infinity) <= at) line++;
    for (const key of keys) {
      // "Table 2" opens the line that names the table; elsewhere it only refers to it.
      if (key.origin === "caption" && at !== (line === 0 ? 0 : lines[line - 1]?.end)) continue;
      let matched = 1;
      while (matched < key.ids.length && words[at + matched] === key.ids[matched]) matched++;
      if (matched === key.ids.length) hits.push({ key, line });
    }
  }
  return hits;
};

/** Where a query's words and phrases stand: for each part, its hits in reading order. */
export function* findMatches(
  index: WordIndex,
  query: Question,
): Work<{ readonly keys: ReadonlyArray<Key>; readonly hits: ReadonlyArray<ReadonlyArray<Hit>> }> {
  const { parts, vocabulary } = index;
  const keys = soughtOf(query, wordingOf(index))
    .filter(({ words }) => words.every((word) => vocabulary.has(word)))
    .map(({ words, origin, weight }, index): Key => {
      const ids = words.map((word) => vocabulary.get(word) ?? 0);
      return { index, ids, origin, numeric: words.every(isNumber), value: weight };
    });
  const starting: Array<Array<Key> | undefined> = Array(vocabulary.size).fill(undefined);
  for (const key of keys) (starting[key.ids[0] ?? 0] ??= []).push(key);

  const holders = keys.map(() => ({ count: 0, last: -1 }));
  const hits = yield* mapping(parts, (part, at) => {
    const found = keys.length === 0 ? [] : hitsIn(part, starting);
    for (const { key } of found) {
      const holder = holders[key.index];
      if (!holder || holder.last === at) continue;
      holder.count++;
      holder.last = at;
    }
    return found;
  });
  for (const key of keys) key.value *= inverseFrequency(holders[key.index]?.count ?? 0, parts.length);
  return { keys, hits };
}

/** The ways in which a part can match: as a whole (BM25), within a few lines, in a heading, in the label of a row. */
export const VIEWS = ["whole", "near", "heading", "row"] as const;
export type View = (typeof VIEWS)[number];

/** What a part has going for it whatever the question: being early, full, rich in figures, and no table of contents. */
export const PRIORS = ["early", "full", "rows", "body"] as const;

/** A part's signals, each from 0 to about 1: the views of each origin in turn, then the priors. */
export type Signals = ReadonlyArray<number>;

const NEAR_LINES = 3;
/** Signals are shares of the best part's score plus this, so that the best of some weak matches stays weak. */
const DAMPING = 8;
/** Where the best score is below this, as for a single word, the priors shrink with it, or they would decide alone. */
const STRONG_MATCH = 16;

/** From 0 to 1: how much of a line a key is. "Total assets" is all of its row, and little of a sentence. */
export const fitOf = (key: Key, { width }: IndexedLine) => Math.sqrt(Math.min(1, (key.ids.length + 1) / (width || 1)));

/** Measures one part after another. The tallies are reused, since this runs for every hit in the document. */
const measurer = (keys: ReadonlyArray<Key>) => {
  const sums = ORIGINS.map(() => ({ whole: 0, near: 0, heading: 0, row: 0, nearby: 0 }));
  const tallies = keys.map((key) => ({
    key,
    sum: sums[ORIGINS.indexOf(key.origin)],
    count: 0,
    nearby: 0,
    heading: 0,
    row: 0,
  }));

  return ({ lines }: IndexedPart, hits: ReadonlyArray<Hit>, relativeLength: number) => {
    let oldest = 0;
    for (const { key, line: at } of hits) {
      for (let old = hits[oldest]; old && old.line <= at - NEAR_LINES; old = hits[++oldest]) {
        const gone = tallies[old.key.index];
        if (gone?.sum && --gone.nearby === 0) gone.sum.nearby -= old.key.value;
      }
      const tally = tallies[key.index];
      const line = lines[at];
      if (!tally?.sum || !line) continue;
      tally.count++;
      if (tally.nearby++ === 0) tally.sum.near = Math.max(tally.sum.near, (tally.sum.nearby += key.value));
      const fit = key.numeric ? 0 : fitOf(key, line);
      if (line.kind === "heading") tally.heading = Math.max(tally.heading, fit);
      // A line that is nothing but the phrase is likely a heading in plain type.
      else if (line.kind === "text" && fit === 1) tally.heading = Math.max(tally.heading, 0.5);
      else if (line.kind === "row") tally.row = Math.max(tally.row, fit);
    }
    for (const tally of tallies) {
      const { key, sum, count, heading, row } = tally;
      if (count === 0 || !sum) continue;
      sum.whole += key.value * saturation(count, relativeLength);
      sum.heading += key.value * heading;
      sum.row += key.value * row;
      tally.count = tally.nearby = tally.heading = tally.row = 0;
    }
    const measured: Array<number> = [];
    for (const sum of sums) {
      measured.push(sum.whole, sum.near, sum.heading, sum.row);
      sum.whole = sum.near = sum.heading = sum.row = sum.nearby = 0;
    }
    return measured;
  };
};

/** Each part's hits and signals for a query. */
export function* signalsOf(
  index: WordIndex,
  query: Question,
): Work<
  ReadonlyArray<{ readonly indexed: IndexedPart; readonly hits: ReadonlyArray<Hit>; readonly signals: Signals }>
> {
  const { keys, hits } = yield* findMatches(index, query);
  const meanLength = index.parts.reduce((sum, { words }) => sum + words.length, 0) / index.parts.length || 1;
  const measure = measurer(keys);
  const best = ORIGINS.map(() => 0);
  const measured = yield* mapping(index.parts, (indexed, at) => {
    const own = hits[at] ?? [];
    const signals = measure(indexed, own, indexed.words.length / meanLength);
    best.forEach((most, origin) => (best[origin] = Math.max(most, signals[origin * VIEWS.length] ?? 0)));
    return { indexed, hits: own, signals };
  });
  const strength = Math.min(1, Math.max(...best) / STRONG_MATCH);
  const scales = best.flatMap((most) => VIEWS.map(() => most + DAMPING));
  return yield* mapping(measured, ({ indexed, hits, signals }, at) => {
    const scaled = signals.map((signal, place) => signal / (scales[place] ?? 1));
    const priors = [
      // Among the parts of several files, being early says nothing.
      indexed.part.path === undefined ? 1 - at / measured.length : 0,
      Math.min(1, indexed.words.length / meanLength),
      indexed.rows,
      1 - indexed.contents,
    ];
    for (const prior of priors) scaled.push(prior * strength);
    return { indexed, hits, signals: scaled };
  });
}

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
const weightsFor = (terms: ReadonlyArray<string>) => inOrder(terms.length > 0 ? WITH_TERMS : QUESTION_ALONE);

export interface Ranked {
  readonly indexed: IndexedPart;
  readonly hits: ReadonlyArray<Hit>;
  /** The task names this page. */
  readonly named: boolean;
  readonly score: number;
}

/** More than all but the strongest match: whoever names a page wants to see it. */
export const NAMED_PAGE_SCORE = 10;

export const weigh = (signals: Signals, weights: ArrayLike<number>) =>
  signals.reduce((sum, signal, at) => sum + signal * (weights[at] ?? 0), 0);

/** The parts that have any of the query's words, or that `task` names by page, best first. */
export function* rank(index: WordIndex, query: Question, task: string): Work<ReadonlyArray<Ranked>> {
  const weights = query.weights ?? weightsFor(query.terms);
  const isNamed = namedPages(task, index.parts.length);
  const scored = yield* mapping(yield* signalsOf(index, query), ({ indexed, hits, signals }) => {
    const named = isNamed(indexed.part);
    return { indexed, hits, named, score: weigh(signals, weights) + (named ? NAMED_PAGE_SCORE : 0) };
  });
  return scored
    .filter(({ indexed, hits, named }) => indexed.windows.length > 0 && (named || hits.length > 0))
    .sort((a, b) => b.score - a.score);
}

/** A statement's usual rows identify its page; they are not what was asked. */
const LINE_WEIGHTS: Readonly<Record<Origin, number>> = {
  word: 1,
  pair: 1,
  termWord: 0.4,
  term: 1,
  concept: 1,
  statement: 0.1,
  caption: 2,
};
const ROW_BONUS = 1;

/** The lines of a part that have hits, best first. `worth` discounts keys. */
export const lineScores = ({ indexed, hits }: Ranked, worth?: ReadonlyMap<Key, number>) => {
  const scores: Array<{ line: number; score: number }> = [];
  const counted = new Map<Key, number>();
  for (const { key, line } of hits) {
    const shape = indexed.lines[line];
    if (!shape || counted.get(key) === line) continue;
    counted.set(key, line);
    const bonus = shape.kind === "row" && !key.numeric ? ROW_BONUS * fitOf(key, shape) : 0;
    const score = key.value * LINE_WEIGHTS[key.origin] * (worth?.get(key) ?? 1) * (1 + bonus);
    const last = scores.at(-1);
    if (last?.line === line) last.score += score;
    else scores.push({ line, score });
  }
  return scores.sort((a, b) => b.score - a.score);
};
