import type { Query } from "../../reply/selection.ts";
import { mapping, type Work } from "../../work/work.ts";
import type { Hit, Key } from "./matches.ts";
import { namedPages } from "./named-pages.ts";
import type { Origin } from "./sought.ts";
import { fitOf, type Signals, signalsOf } from "./signals.ts";
import { weightsFor } from "./weights.ts";
import type { IndexedPart, WordIndex } from "./word-index.ts";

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
export function* rank(
  index: WordIndex,
  query: Pick<Query, "task" | "terms">,
  task: string,
): Work<ReadonlyArray<Ranked>> {
  const weights = weightsFor(query.terms);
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
