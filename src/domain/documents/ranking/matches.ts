import type { Query } from "../../reply/selection.ts";
import { inverseFrequency } from "../../text/bm25.ts";
import { mapping, type Work } from "../../work/work.ts";
import { isNumber, soughtOf } from "./question.ts";
import type { Origin } from "./sought.ts";
import type { IndexedPart, WordIndex } from "./word-index.ts";
import { wordingOf } from "./wording.ts";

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
  query: Pick<Query, "task" | "terms">,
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
