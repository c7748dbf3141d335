import type { Passage } from "../reply/passage.ts";
import type { LineSelector, Query } from "../reply/selection.ts";
import { detached } from "../text/lines.ts";
import { matcherOf } from "../text/matcher.ts";
import { passageRanker } from "../text/ranker.ts";
import { lineWindows } from "../text/windows.ts";
import { shapeOf } from "./cues.ts";
import { cleanLine, LINE_CHARS } from "./read-line.ts";

/** Of matching lines that differ only in their numbers, so many are ranked, and the last. The rest are counted. */
const RANKED_REPEATS = 3;
const MAX_GROUPS = 20_000;
/** A caller who asks for so many passages wants every line, not a count. */
const EXHAUSTIVE_LIMIT = 1000;

interface Group {
  count: number;
  last?: { readonly text: string; readonly number: number };
}

export interface Matches {
  /** Best first. Those with a score of 0 are samples. */
  readonly passages: ReadonlyArray<Passage>;
  readonly total: number;
  readonly notes: ReadonlyArray<string>;
}

/** The line of a passage that its focus is in, and its number in the log. */
export const focusLine = ({ text, focus = 0, start = 1 }: Passage) => {
  const index = text.slice(0, focus).split("\n").length - 1;
  return { text: text.split("\n")[index] ?? "", number: start + index };
};

/** Ranks windows of a log by a query, without letting a line that recurs ten thousand times crowd out a rare one. */
export const matchSelector = (path: string | undefined, query: Query): LineSelector<Matches> => {
  const { hits } = matcherOf(query);
  const ranker = passageRanker(query);
  const windows = lineWindows(path, ranker.add);
  const groups = new Map<number, Group>();

  /** A number that the query names sets its line apart from those of the same shape. */
  const groupKey = (text: string) => {
    const found = text.length <= LINE_CHARS && query.limit < EXHAUSTIVE_LIMIT ? hits(text) : [];
    return found.length === 0
      ? undefined
      : found.reduce((sum, { key }) => (sum * 31 + key) & 0x3fffffff, shapeOf(text, false));
  };

  const isRepeat = (text: string, number: number) => {
    const key = groupKey(text);
    if (key === undefined) return false;
    const group = groups.get(key) ?? { count: 0 };
    if (group.count === 0 && groups.size < MAX_GROUPS) groups.set(key, group);
    if (++group.count <= RANKED_REPEATS) return false;
    // A slice keeps its chunk alive, so only the first few groups may go without a copy.
    group.last = { text: groups.size > 100 ? detached(text) : text, number };
    return true;
  };

  const counted = (passage: Passage) => {
    const count = groups.get(groupKey(focusLine(passage).text) ?? -1)?.count ?? 1;
    return passage.score > 0 && count > RANKED_REPEATS ? { ...passage, count } : passage;
  };

  return {
    step(raw, number) {
      const text = cleanLine(raw);
      if (!isRepeat(text, number)) windows.step(text, number);
    },
    finish() {
      windows.flush();
      for (const { last } of groups.values()) {
        if (last) ranker.add({ path, start: last.number, end: last.number, text: last.text });
      }
      const ranked = ranker.finish();
      return { ...ranked, passages: ranked.passages.map(counted) };
    },
  };
};
