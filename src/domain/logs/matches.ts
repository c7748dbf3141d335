import type { Passage } from "../reply/passage.ts";
import type { LineSelector, Query } from "../reply/selection.ts";
import { detached } from "../text/lines.ts";
import { type Hit, matcherOf } from "../text/matcher.ts";
import { passageRanker } from "../text/ranker.ts";
import { lineWindows } from "../text/windows.ts";
import { shapeOf } from "./cues.ts";
import { cleanLine, LINE_CHARS } from "./read-line.ts";

/** Of matching lines that differ only in their numbers, so many are ranked, and the last. The rest are counted. */
const RANKED_REPEATS = 3;
/** A caller who has paged this far wants every line, not a count. */
const LATE_PAGE_LIMIT = 1000;
const MAX_GROUPS = 20_000;
/** So many lines with one set of the query's words are ranked. No later one could say more for those words. */
const RANKED_ALIKE = 2000;
/** Once so many matches went unranked, lines without a match are ranked only as the context of one that is. */
const CROWDED = 20_000;
const CONTEXT_LINES = 4;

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

const withKey = (hash: number, { key }: Hit) => (Math.imul(hash, 31) + key + 1) & 0x3fffffff;

/** Ranks windows of a log by a query, without letting a line that recurs ten thousand times crowd out a rare one. */
export const matchSelector = (path: string | undefined, query: Query): LineSelector<Matches> => {
  const { hits } = matcherOf(query);
  const ranker = passageRanker(query);
  const windows = lineWindows(path, ranker.add);
  const groups = new Map<number, Group>();

  const wantsAll = query.thorough || query.limit >= LATE_PAGE_LIMIT;
  const rankedAlike = new Map<number, number>();
  const before: Array<string> = [];
  let [unranked, contextUntil] = [0, 0];

  /** A hash of the query's words in a line, or 0 if it has none. */
  const wordsIn = (text: string) => hits(text).reduce(withKey, 0);

  /** A number that the query names sets its line apart from those of the same shape. */
  const groupKey = (text: string, words: number) => shapeOf(text, false) ^ words;

  const isRanked = (text: string, number: number, words: number) => {
    if (text.length > LINE_CHARS) return true;
    const key = groupKey(text, words);
    const group = groups.get(key);
    if (group && ++group.count > RANKED_REPEATS) {
      // A slice keeps its chunk alive, so only the first few groups may go without a copy.
      group.last = { text: groups.size > 100 ? detached(text) : text, number };
      return false;
    }
    const alike = rankedAlike.get(words) ?? 0;
    if (alike >= RANKED_ALIKE) return false;
    if (rankedAlike.size < MAX_GROUPS || alike > 0) rankedAlike.set(words, alike + 1);
    if (!group && groups.size < MAX_GROUPS) groups.set(key, { count: 1 });
    return true;
  };

  const stepFolding = (text: string, number: number) => {
    const words = wordsIn(text);
    if (words === 0) {
      if (unranked < CROWDED || number <= contextUntil) windows.step(text, number);
      else if (before.push(text) > CONTEXT_LINES) before.shift();
      return;
    }
    if (isRanked(text, number, words)) {
      before.forEach((line, at) => windows.step(line, number - before.length + at));
      windows.step(text, number);
      contextUntil = number + CONTEXT_LINES;
    } else unranked++;
    before.length = 0;
  };

  const counted = (passage: Passage) => {
    const { text } = focusLine(passage);
    const count = groups.get(groupKey(text, wordsIn(text)))?.count ?? 1;
    return passage.score > 0 && count > RANKED_REPEATS ? { ...passage, count } : passage;
  };

  return {
    step: (raw, number) => (wantsAll ? windows.step : stepFolding)(cleanLine(raw), number),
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
