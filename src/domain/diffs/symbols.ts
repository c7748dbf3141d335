// The definitions that changed lines belong to: from a file's outlines where we have them, else from the diff's own lines.
import type { Definition, Outline } from "../code/outline.ts";
import type { FileSides, Line, Side } from "./meaning.ts";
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

export const TEST_ATTRIBUTE = /^\s*#\[(?:(?:\w+::)?test|cfg\(test\))\]$/;

/** Rust keeps its tests in the source file, under an attribute. */
const testsIn = ({ outline, senses }: Side) =>
  outline.filter(({ start, line }) =>
    senses.slice(start - 1, line).some(({ meaning }) => TEST_ATTRIBUTE.test(meaning)),
  );

interface Owner {
  readonly symbol: string;
  /** For the overview: with a `+` if it was added, and a `-` if it is gone. */
  readonly label: string;
  readonly isFunction: boolean;
  readonly isTest: boolean;
}

const finderIn = (own: Side, other: Side, sign: string) => {
  const [owners, tests] = [ownersIn(own.outline), testsIn(own)];
  const kept = new Set(other.outline.map(({ symbol }) => symbol));
  return (line: number): Owner | undefined => {
    const owner = owners[line];
    if (!owner) return undefined;
    const { symbol, memberOf, kind } = owner;
    const label = kept.has(symbol)
      ? symbol
      : sign + (memberOf && !kept.has(memberOf.symbol) ? memberOf.symbol : symbol);
    return {
      symbol,
      label,
      isFunction: kind === "function",
      isTest: tests.some(({ start, end }) => start <= line && line <= end),
    };
  };
};

/** Names the definition that a changed line is in. */
export const ownerFinder = ({ before, after }: FileSides) => {
  const [inOld, inNew] = [finderIn(before, after, "-"), finderIn(after, before, "+")];
  return ({ kind, at, oldAt }: Line) => {
    if (kind !== "removed") return inNew(at);
    // A line taken from the middle of what is now another function is shown there, and so goes by that name.
    const [was, is] = [inOld(oldAt), inNew(at)];
    const isInside = is?.isFunction && is.symbol === inNew(at - 1)?.symbol && is.isTest === was?.isTest;
    return isInside && !was?.label.startsWith("-") ? is : was;
  };
};
