import type { Passage } from "../reply/passage.ts";
import type { Query } from "../reply/selection.ts";
import { inverseFrequency, saturation } from "./bm25.ts";
import { detached } from "./lines.ts";
import { type Hit, matcherOf } from "./matcher.ts";
import { evenSample, spread } from "./sample.ts";

export type Piece = Omit<Passage, "score">;

interface Candidate {
  readonly order: number;
  readonly piece: Piece;
  readonly counts: ReadonlyMap<number, number>;
  readonly hits: ReadonlyArray<Hit>;
  score: number;
}

export const NOTHING_MATCHED =
  "No passage has the words of the task, so these are samples. Pass `terms` that the source would use.";

/**
 * BM25 over a stream of pieces in bounded memory. What matches comes first; an even sample of the rest follows,
 * and is itself the answer to a query with no subject, such as "summarize this".
 */
export const passageRanker = (query: Query) => {
  const { weights, hits } = matcherOf(query);
  const holding = weights.map(() => 0);
  const keep = Math.max(query.limit, 200);
  const sample = evenSample<{ order: number; piece: Piece }>(query.limit);
  let candidates: Array<Candidate> = [];
  let [total, characters] = [0, 0];

  const rarity = (key: number) => (weights[key] ?? 0) * inverseFrequency(holding[key] ?? 0, total);

  const prune = () => {
    for (const candidate of candidates) {
      const relativeLength = (candidate.piece.text.length * total) / characters;
      candidate.score = 0;
      for (const [key, count] of candidate.counts) candidate.score += rarity(key) * saturation(count, relativeLength);
    }
    candidates = candidates.sort((a, b) => b.score - a.score || a.order - b.order).slice(0, keep);
  };

  const add = (piece: Piece) => {
    const order = total++;
    characters += piece.text.length;
    const own = () => ({ ...piece, text: detached(piece.text) });
    sample.offer(() => ({ order, piece: own() }));
    const found = hits(piece.text);
    if (found.length === 0) return;
    const counts = new Map<number, number>();
    for (const { key } of found) counts.set(key, (counts.get(key) ?? 0) + 1);
    for (const key of counts.keys()) holding[key] = (holding[key] ?? 0) + 1;
    candidates.push({ order, piece: own(), counts, hits: found, score: 0 });
    if (candidates.length >= keep * 4) prune();
  };

  const finish = () => {
    prune();
    const matched = candidates.map(({ piece, score, hits }): Passage => {
      const rarest = hits.reduce((best, hit) => (rarity(hit.key) > rarity(best.key) ? hit : best));
      return { ...piece, score, focus: rarest.offset };
    });
    const taken = new Set(candidates.map(({ order }) => order));
    const unfocused = weights.length === 0;
    const others = spread(sample.items().filter(({ order }) => !taken.has(order)));
    const passages = [...matched, ...others.map(({ piece }) => ({ ...piece, score: unfocused ? 1 : 0 }))];
    const notes = !unfocused && matched.length === 0 && characters > query.budget ? [NOTHING_MATCHED] : [];
    return { passages: passages.slice(0, query.limit), total, notes };
  };

  return { add, finish };
};
