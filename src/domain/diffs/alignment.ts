// Pairs a diff's removed lines with the added lines that they became, and finds the tokens that differ.
import { diffArrays } from "diff/lib/diff/array.js";
import { REGEX } from "./languages.ts";
import { type Line, SPACING } from "./meaning.ts";

/** Tokens that others replaced. One side may be empty. */
export interface Replacement {
  readonly before: ReadonlyArray<string>;
  readonly after: ReadonlyArray<string>;
  readonly line: Line;
}

/** Some old lines and the new lines that they became. */
export interface Change {
  readonly removed: ReadonlyArray<Line>;
  readonly added: ReadonlyArray<Line>;
  /** Empty when only white space differs; absent when the lines are too unlike to compare. */
  readonly replacements?: ReadonlyArray<Replacement> | undefined;
  /** Cut from a change that was too large to quote. */
  readonly isPart?: boolean;
}

/** Comparing takes time with the square of this. */
const MAX_TOKEN_EDITS = 240;
const MAX_COMPARED_CHARS = 60_000;
/** Under this share of tokens in common, two texts are different code and not two versions of the same. */
const MIN_LIKENESS = 0.5;

type Tokens = ReadonlyArray<string>;

const STRING = String.raw`"(?:[^"\\]|\\.){0,400}"|'(?:[^'\\]|\\.){0,400}'`;
/** The text of a template, up to or between its `${}`. */
const TEMPLATE = String.raw`(?:\x60|\}(?<=\$\{[^{}]{0,80}\}))[^\x60]{0,400}?(?:\$\{|\x60)`;
const WORD = String.raw`\d[\w.]*|[\p{L}\p{M}\p{N}_$]+`;
const OPERATOR = String.raw`[=!]==?|[-+*/%&|^<>:]=|&&|\|\||\?\?|\?\.|=>|->|\+\+|--|<<|\S`;
/** Rough tokens of any language. They pair and rank edits, and never decide what is folded. */
const TOKEN = new RegExp([STRING, TEMPLATE, REGEX, WORD, SPACING, OPERATOR].join("|"), "gu");

/** Without the bar that a formatter puts before the first member of a union when it wraps one. */
const tokensOf = ({ meaning }: Line, at: number, lines: ReadonlyArray<Line>): Tokens => {
  const opensUnion = /^\s*\| /.test(meaning) && /(?:[=:(<,[]|=>)$/.test(lines[at - 1]?.meaning ?? "");
  return meaning.match(TOKEN)?.slice(Number(opensUnion)) ?? [];
};

/** A line as every formatter would leave it. */
export const essence = ({ code }: { readonly code: string }) => code.replace(/[\s;,"']+/g, "");

const likeness = (before: Tokens, after: Tokens) => {
  const left = new Map<string, number>();
  for (const token of before) left.set(token, (left.get(token) ?? 0) + 1);
  let common = 0;
  for (const token of after) {
    const count = left.get(token) ?? 0;
    if (count > 0) common++;
    left.set(token, count - 1);
  }
  return before.length + after.length === 0 ? 1 : (2 * common) / (before.length + after.length);
};

/** A position in one side's tokens, and the lines passed since the last change was closed. */
const cursorOver = (lines: ReadonlyArray<Line>, tokens: ReadonlyArray<Tokens>) => {
  let [from, row, column] = [0, 0, 0];
  const settle = () => {
    for (let size = tokens[row]?.length; size !== undefined && column >= size; size = tokens[row]?.length) {
      column -= size;
      row++;
    }
  };
  settle();
  return {
    line: () => lines[row],
    atLineStart: () => column === 0,
    advance(count: number) {
      column += count;
      settle();
    },
    takeLines: () => lines.slice(from, (from = row)),
  };
};

/** Compares by tokens, and closes a change wherever both sides reach the end of a line together. */
const compare = ({ removed, added }: Change, before: ReadonlyArray<Tokens>, after: ReadonlyArray<Tokens>) => {
  const parts = diffArrays(before.flat(), after.flat(), { maxEditLength: MAX_TOKEN_EDITS });
  if (!parts) return undefined;
  const [old, now] = [cursorOver(removed, before), cursorOver(added, after)];
  const changes: Array<Change> = [];
  let replacements: Array<Replacement> = [];
  const closeAtLineEnds = () => {
    if (!old.atLineStart() || !now.atLineStart()) return;
    const [removed, added] = [old.takeLines(), now.takeLines()];
    const compared = replacements.length === 0 || (removed.length > 0 && added.length > 0);
    if (removed.length + added.length > 0) changes.push({ removed, added, ...(compared && { replacements }) });
    replacements = [];
  };
  for (const [at, part] of parts.entries()) {
    if (part.added || part.removed) {
      if (part.removed && parts[at + 1]?.added) continue;
      const gone = part.removed ? part : parts[at - 1];
      const [before, after] = [gone?.removed ? gone.value : [], part.added ? part.value : []];
      const line = (part.added ? now : old).line();
      if (line) replacements.push({ before, after, line });
      old.advance(before.length);
      now.advance(after.length);
      closeAtLineEnds();
    } else {
      for (let left = part.count; left > 0; left--) {
        old.advance(1);
        now.advance(1);
        closeAtLineEnds();
      }
    }
  }
  closeAtLineEnds();
  return changes;
};

const characters = (lines: ReadonlyArray<Line>) => lines.reduce((sum, { code }) => sum + code.length, 0);

/** What became of some lines, token by token. */
const compareLines = (block: Change): ReadonlyArray<Change> => {
  const { removed, added } = block;
  if (removed.length === 0 || added.length === 0) {
    return [[...removed, ...added].every(({ meaning }) => meaning === "") ? { ...block, replacements: [] } : block];
  }
  if (removed.length === 1 && added.length === 1 && removed[0] === added[0]) return [{ ...block, replacements: [] }];
  if (characters(removed) + characters(added) > MAX_COMPARED_CHARS) return [block];
  const [before, after] = [removed.map(tokensOf), added.map(tokensOf)];
  const lineByLine = () =>
    removed.flatMap((line, at) => {
      const pair = { removed: [line], added: added.slice(at, at + 1) };
      return compare(pair, before.slice(at, at + 1), after.slice(at, at + 1)) ?? [pair];
    });
  if (removed.length === added.length) {
    if (removed.length === 1) return lineByLine();
    const sameShape = (tokens: Tokens, other: Tokens = []) =>
      tokens.length === other.length && likeness(tokens, other) >= MIN_LIKENESS;
    if (before.every((tokens, at) => sameShape(tokens, after[at]))) return lineByLine();
  }
  if (likeness(before.flat(), after.flat()) < MIN_LIKENESS) return [block];
  return compare(block, before, after) ?? (removed.length === added.length ? lineByLine() : [block]);
};

/** Smaller runs are compared whole. */
const MIN_ANCHORED_LINES = 12;
const MIN_ANCHOR_CHARS = 4;
const MAX_REORDERED_LINES = 200;

/** Each line's place by its essence, for those that occur once. */
const uniquePlaces = (lines: ReadonlyArray<Line>) => {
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
const asGiven = (lines: ReadonlyArray<Line>) => {
  const parts: Array<{ removed: Array<Line>; added: Array<Line> }> = [];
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
export const align = (lines: ReadonlyArray<Line>): ReadonlyArray<Change> => {
  const given = asGiven(lines);
  const isOneSided = !lines.some(({ kind }) => kind === "added") || !lines.some(({ kind }) => kind === "removed");
  const whole = { removed: given.flatMap(({ removed }) => removed), added: given.flatMap(({ added }) => added) };
  const trusted = isOneSided || given.every(isBalanced);
  return (trusted ? given : [whole]).flatMap(sections).flatMap(compareLines);
};
