import { diffArrays } from "diff/lib/diff/array.js";
import { type Change, compareLines } from "./compare.ts";
import type { DiffLine } from "../format/parser.ts";
import { essence, type Syntax } from "./syntax.ts";

/** Smaller runs are compared whole. */
const MIN_ANCHORED_LINES = 12;
const MIN_ANCHOR_CHARS = 4;
const MAX_REORDERED_LINES = 200;

/** Each line's place by its essence, for those that occur once. */
const uniquePlaces = (lines: ReadonlyArray<DiffLine>) => {
  const places = new Map<string, number>();
  for (const [at, key] of lines.map(essence).entries()) {
    if (key.length >= MIN_ANCHOR_CHARS) places.set(key, places.has(key) ? -1 : at);
  }
  return places;
};

/** Pairs of an old and a new line that must be the same one, in order on both sides. */
const anchors = ({ removed, added }: Change) => {
  const [before, after] = [uniquePlaces(removed), uniquePlaces(added)];
  const pairs = [...before]
    .map(([key, from]) => ({ from, to: after.get(key) ?? -1 }))
    .filter(({ from, to }) => from >= 0 && to >= 0);
  const parts = diffArrays(
    pairs,
    pairs.toSorted((a, b) => a.to - b.to),
    { maxEditLength: MAX_REORDERED_LINES },
  );
  return (parts ?? []).flatMap((part) => (part.added || part.removed ? [] : part.value));
};

/** A run cut before each anchor, so that every part is small enough to compare by tokens. */
const sections = (run: Change): ReadonlyArray<Change> => {
  if (Math.min(run.removed.length, run.added.length) < MIN_ANCHORED_LINES) return [run];
  const cuts = anchors(run).flatMap(({ from, to }) => [
    { from, to },
    { from: from + 1, to: to + 1 },
  ]);
  return [{ from: 0, to: 0 }, ...cuts]
    .map(({ from, to }, at) => ({
      removed: run.removed.slice(from, cuts[at]?.from),
      added: run.added.slice(to, cuts[at]?.to),
    }))
    .filter(({ removed, added }) => removed.length + added.length > 0);
};

/** The runs of changed lines as the diff has them, and the context between. */
const asGiven = (lines: ReadonlyArray<DiffLine>) => {
  const parts: Array<{ removed: Array<DiffLine>; added: Array<DiffLine> }> = [];
  for (const [at, line] of lines.entries()) {
    if (at === 0 || line.kind === "context" || lines[at - 1]?.kind === "context")
      parts.push({ removed: [], added: [] });
    if (line.kind !== "added") parts.at(-1)?.removed.push(line);
    if (line.kind !== "removed") parts.at(-1)?.added.push(line);
  }
  return parts;
};

const isBalanced = ({ removed, added }: Change) => removed.length === added.length;

/**
 * Splits neighbouring runs of changed lines into the smallest changes that stand alone; a context line comes back as a
 * change with no replacements. In re-indented code git pairs the wrong braces, so the lines are paired anew.
 */
export const align = (lines: ReadonlyArray<DiffLine>, syntax: Syntax): ReadonlyArray<Change> => {
  const given = asGiven(lines);
  const isOneSided = !lines.some(({ kind }) => kind === "added") || !lines.some(({ kind }) => kind === "removed");
  const whole = { removed: given.flatMap(({ removed }) => removed), added: given.flatMap(({ added }) => added) };
  const trusted = isOneSided || given.every(isBalanced);
  return (trusted ? given : [whole]).flatMap(sections).flatMap((section) => compareLines(section, syntax));
};
