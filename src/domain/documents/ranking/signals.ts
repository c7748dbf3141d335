import type { Query } from "../../reply/selection.ts";
import { saturation } from "../../text/bm25.ts";
import { mapping, type Work } from "../../work/work.ts";
import { findMatches, type Hit, type Key } from "./matches.ts";
import { ORIGINS } from "./sought.ts";
import type { IndexedLine, IndexedPart, WordIndex } from "./word-index.ts";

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
  query: Pick<Query, "task" | "terms">,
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
      1 - at / measured.length,
      Math.min(1, indexed.words.length / meanLength),
      indexed.rows,
      1 - indexed.contents,
    ];
    for (const prior of priors) scaled.push(prior * strength);
    return { indexed, hits, signals: scaled };
  });
}
