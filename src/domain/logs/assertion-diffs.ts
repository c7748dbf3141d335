// The lines of an assertion's diff that add nothing to its changed ones.
import { Array as Arr, Option } from "effect";
import type { Block } from "./failure-blocks.ts";
import { FRAMES, type Line, withoutTime } from "./line-grammar.ts";

/** A longer run of unchanged lines keeps only so many beside each changed one. */
const UNCHANGED = { most: 12, kept: 3 };
/** Python's `?` points at the characters that differ. */
const CHANGED = /^ *[-+?](?: |$)/;
/** TAP prints both values in full below their diff. */
const WHOLE_VALUE = /^ *(?:expected|actual):$/;

const marginOf = (text = "") => text.search(/\S|$/);

/** Of a failure's lines, those that are far from any change in its diff, and those that repeat what was compared. */
export const besideChanges = (lines: ReadonlyArray<Line>, { from, to }: Block): ReadonlyArray<number> => {
  // pytest puts an E before each line of a message.
  const texts = lines.slice(from, to + 1).map(({ text }) => withoutTime(text).replace(/^E(?= |$)/, " "));
  const places = [...texts.keys()];
  const marked = places.filter((at) => CHANGED.test(texts[at] ?? ""));
  // The compared text may have a list of its own, whose marks are further in.
  const column = marked.reduce((least, at) => Math.min(least, marginOf(texts[at])), Infinity);
  const changed = marked.filter((at) => marginOf(texts[at]) === column);
  if (new Set(changed.map((at) => texts[at]?.[column])).size < 2) return [];

  /** The lines next to one, up or down, for as long as they are further in than it. */
  const under = (start: number, step: 1 | -1) => {
    const isUnder = (at: number) => texts[at]?.trim() === "" || marginOf(texts[at]) > marginOf(texts[start]);
    return Arr.unfold(start + step, (at) =>
      isUnder(at) && !FRAMES.has(lines[from + at]?.kind ?? "frame") ? Option.some([at, at + step]) : Option.none(),
    );
  };
  const runs = changed.flatMap((at) => [under(at, -1), under(at, 1)]);
  const near = new Set(runs.flatMap((run) => (run.length > UNCHANGED.most ? run.slice(0, UNCHANGED.kept) : run)));
  const repeated = places.filter((at) => WHOLE_VALUE.test(texts[at] ?? "")).flatMap((at) => [at, ...under(at, 1)]);
  return [...runs.flat().filter((at) => !near.has(at)), ...repeated].map((at) => from + at);
};
