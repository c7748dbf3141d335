// The definitions that changed lines belong to: from a file's outlines where we have them, else from the diff's own lines.
import type { Definition, Outline } from "../code/outline.ts";
import type { FileSides, Line } from "./meaning.ts";
import type { DiffLine } from "./parser.ts";

const HEADING_CHARS = 200;
/** More than the lines that can be waiting to be cut into pieces. */
const KEPT_HEADINGS = 65_536;

/** `function parse(` and `class Range {` as `parse` and `Range`. */
const symbolOf = (heading: string) =>
  /\b(?:class|interface|struct|enum|impl|trait|def|function|fn|fun|const|func(?: \([^)]*\))?) +([\w$]+)/.exec(
    heading,
  )?.[1] ?? /([\w$]{1,80})\((?!.*;$)/.exec(heading)?.[1];

/**
 * The unindented line that each piece of a hunk stands under. The hunk's own heading holds only until the next such
 * line, and a closing brace ends it.
 */
export const headingTracker = (first: string) => {
  let headings = [{ at: 0, text: first }];
  return {
    see({ kind, at, code }: DiffLine) {
      if (kind !== "removed" && /^[\w$}]/.test(code)) headings.push({ at, text: code });
      if (headings.length > 2 * KEPT_HEADINGS) headings = headings.slice(-KEPT_HEADINGS);
    },
    /** Nothing for changes that lie under more than one. Pieces must be asked for in order. */
    over(lines: ReadonlyArray<DiffLine>) {
      const changed = lines.filter(({ kind }) => kind !== "context");
      // A removed line stood before the line that has its number.
      const places = changed.map(({ kind, at }) => (kind === "removed" ? at - 1 : at));
      const added = places.filter((_, index) => changed[index]?.kind === "added");
      const [from = 0, to = 0] = [added[0] ?? places[0], added.at(-1) ?? places.at(-1)];
      const above = headings.findLastIndex(({ at }) => at <= from);
      if (above > 0) headings = headings.slice(above);
      const [heading, next] = headings;
      const crosses =
        (next !== undefined && next.at <= to) || (added.length === 0 && changed.some(({ code }) => /^\w/.test(code)));
      return crosses ? undefined : symbolOf(heading?.text.slice(0, HEADING_CHARS) ?? "");
    },
  };
};

/** For each line, the outermost function around it, or else the innermost definition. */
const ownersIn = (outline: Outline) => {
  const owners: Array<Definition | undefined> = [];
  for (const definition of outline) {
    if (owners[definition.line]?.kind === "function") continue;
    for (let line = definition.start; line <= definition.end; line++) owners[line] = definition;
  }
  return owners;
};

/** Names the definition that a changed line is in. In `label`, one that was added has a `+`, and one that is gone a `-`. */
export const symbolFinder = ({ before, after }: FileSides) => {
  const sideOf = (own: Outline, other: Outline, sign: string) => {
    const [owners, kept] = [ownersIn(own), new Set(other.map(({ symbol }) => symbol))];
    return (line: number) => {
      const owner = owners[line];
      if (!owner) return undefined;
      const whole = owner.memberOf && !kept.has(owner.memberOf.symbol) ? owner.memberOf : owner;
      const label = kept.has(owner.symbol) ? owner.symbol : sign + whole.symbol;
      return { symbol: owner.symbol, label, isFunction: owner.kind === "function" };
    };
  };
  const [inOld, inNew] = [sideOf(before.outline, after.outline, "-"), sideOf(after.outline, before.outline, "+")];
  return ({ kind, at, oldAt }: Line) => {
    if (kind !== "removed") return inNew(at);
    // A line taken from the middle of what is now another function is shown there, and so goes by that name.
    const [was, is] = [inOld(oldAt), inNew(at)];
    return is?.isFunction && is.symbol === inNew(at - 1)?.symbol && !was?.label.startsWith("-") ? is : was;
  };
};
