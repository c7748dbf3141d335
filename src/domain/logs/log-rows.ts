import type { LineSelector } from "../reply/selection.ts";
import { uncoloured } from "./line-cleaning.ts";
import { type Entry, entryOf } from "./log-entry.ts";
import { current, type Pattern, patternFinder, patternText } from "./log-patterns.ts";
import { clockText, type DateOrder, stampReader } from "./log-time.ts";

export interface LogRow extends Entry {
  readonly line: number;
  /** By the log's own clock, as `2027-01-04 09:40:00.000`. A line with no time has that of the line above. */
  readonly time: string | undefined;
  /** An index into the patterns, which are known only when the log has been read to its end. */
  readonly pattern: number | undefined;
}

/** A log as a table with a row for each line that has text. It finishes with the text of each pattern. */
export const logRows = (onRow: (row: LogRow) => void, order?: DateOrder): LineSelector<ReadonlyArray<string>> => {
  const stampOf = stampReader(order);
  const finder = patternFinder({ empty: () => undefined, merged: () => undefined });
  const indexes = new Map<Pattern<undefined>, number>();
  let [time, last] = [undefined as string | undefined, 0];
  return {
    step(raw, line) {
      const text = uncoloured(raw);
      if (line === last || text.trim() === "") return;
      const stamp = stampOf(text);
      const pattern = finder.patternOf(text, stamp);
      if (pattern && !indexes.has(pattern)) indexes.set(pattern, indexes.size);
      [time, last] = [stamp ? clockText(stamp.clock) : time, line];
      onRow({ line, time, ...entryOf(text, stamp), pattern: pattern && indexes.get(pattern) });
    },
    finish: () => Array.from(indexes.keys(), (pattern) => patternText(current(pattern))),
  };
};
