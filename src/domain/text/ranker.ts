import type { Passage } from "../reply/passage.ts";
import type { Query } from "../reply/selection.ts";
import { inverseFrequency, saturation } from "./bm25.ts";
import { detached } from "./lines.ts";
import { type Hit, matcherOf } from "./matcher.ts";
import { asksForSummary } from "./question.ts";
import { evenSample, spread } from "./sample.ts";

export type Piece = Omit<Passage, "score">;

export interface Ranked<A> {
  readonly item: A;
  /** Its place in the stream. */
  readonly order: number;
  readonly score: number;
}

interface Ranking<A> {
  /** The weight of each of the query's words, from `matcherOf`. */
  readonly weights: ReadonlyArray<number>;
  /** How many items to keep. Up to twice as many are held between two prunings. */
  readonly keep: number;
  /** Called again at each pruning, since a word's rarity changes as the stream goes on. */
  readonly score: (item: A) => number;
  /** Copies an item that is kept in a long stream, so that it does not keep alive the chunk that it was sliced from. */
  readonly copy?: (item: A) => A;
}

/** Past this many items, one that scores below all that are kept is dropped at once, which spares the garbage collector. */
const LONG_STREAM = 10_000;

export interface Ranker<A> {
  /** Counts one unit of the stream, with the distinct words that it has. Without an item, it is only counted. */
  add(keys: Iterable<number>, item?: A): void;
  /** A word's weight times its inverse frequency in the units so far. */
  rarity(key: number): number;
  total(): number;
  /** Best first; of equals, the earlier. */
  best(): ReadonlyArray<Ranked<A>>;
}

/** Keeps the best items of a stream of any length, by a score that rests on how rare the query's words are in it. */
export const streamingRanker = <A>({ weights, keep, score, copy }: Ranking<A>): Ranker<A> => {
  const holding = weights.map(() => 0);
  let kept: Array<Ranked<A>> = [];
  let [total, least, copiedBefore] = [0, -Infinity, 0];

  const best = () =>
    kept
      .map(({ item, order }) => ({ item, order, score: score(item) }))
      .sort((a, b) => b.score - a.score || a.order - b.order)
      .slice(0, keep);

  const prune = () => {
    kept = best();
    least = kept[keep - 1]?.score ?? -Infinity;
    if (!copy || total < LONG_STREAM) return;
    kept = kept.map((each) => (each.order < copiedBefore ? each : { ...each, item: copy(each.item) }));
    copiedBefore = total;
  };

  return {
    add(keys, item) {
      const order = total++;
      for (const key of keys) holding[key] = (holding[key] ?? 0) + 1;
      if (item === undefined) return;
      if (total < LONG_STREAM || score(item) > least) kept.push({ item, order, score: 0 });
      if (kept.length >= keep * 2 || (total >= LONG_STREAM && total % keep === 0)) prune();
    },
    rarity: (key) => (weights[key] ?? 0) * inverseFrequency(holding[key] ?? 0, total),
    total: () => total,
    best,
  };
};

interface Match {
  readonly piece: Piece;
  readonly counts: ReadonlyMap<number, number>;
  readonly hits: ReadonlyArray<Hit>;
}

const MIN_KEPT_PASSAGES = 400;

export const NOTHING_MATCHED = "No passage has the words of the task. Pass `terms` that the source would use.";

/**
 * BM25 over a stream of pieces in bounded memory. What matches comes first; an even sample of the rest follows,
 * and is itself the answer to a query with no subject, such as "summarize this".
 */
export const passageRanker = (query: Query) => {
  const { weights, hits } = matcherOf(asksForSummary(query) ? { task: "", terms: [] } : query);
  const sample = evenSample<{ order: number; piece: Piece }>(query.limit);
  let characters = 0;

  const bm25 = ({ piece, counts }: Match) => {
    const relativeLength = (piece.text.length * ranker.total()) / characters;
    let sum = 0;
    for (const [key, count] of counts) sum += ranker.rarity(key) * saturation(count, relativeLength);
    return sum;
  };
  const ranker: Ranker<Match> = streamingRanker({
    weights,
    keep: Math.max(query.limit, MIN_KEPT_PASSAGES),
    score: bm25,
  });

  const add = (piece: Piece) => {
    characters += piece.text.length;
    const own = () => ({ ...piece, text: detached(piece.text) });
    sample.offer(() => ({ order: ranker.total(), piece: own() }));
    const found = hits(piece.text);
    if (found.length === 0) return ranker.add([]);
    const counts = new Map<number, number>();
    for (const { key } of found) counts.set(key, (counts.get(key) ?? 0) + 1);
    ranker.add(counts.keys(), { piece: own(), counts, hits: found });
  };

  const finish = () => {
    const candidates = ranker.best();
    const matched = candidates.map(({ item, score }): Passage => {
      const rarest = item.hits.reduce((best, hit) => (ranker.rarity(hit.key) > ranker.rarity(best.key) ? hit : best));
      return { ...item.piece, score, focus: rarest.offset };
    });
    const taken = new Set(candidates.map(({ order }) => order));
    const unfocused = weights.length === 0;
    const others = spread(sample.items().filter(({ order }) => !taken.has(order)));
    const passages = [...matched, ...others.map(({ piece }) => ({ ...piece, score: unfocused ? 1 : 0 }))];
    const notes = !unfocused && matched.length === 0 && characters > query.budget ? [NOTHING_MATCHED] : [];
    return { passages: passages.slice(0, query.limit), total: ranker.total(), notes };
  };

  return { add, finish };
};
