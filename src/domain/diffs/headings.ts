import type { DiffLine } from "./parser.ts";

const HEADING_CHARS = 200;
/** More than the lines that can be waiting to be cut into pieces. */
const KEPT_HEADINGS = 65_536;

/** `function parse(` and `class Range {` as `parse` and `Range`. */
export const symbolOf = (heading: string) =>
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
    /** Empty for changes that lie under more than one. Pieces must be asked for in order. */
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
      return crosses ? "" : (heading?.text.slice(0, HEADING_CHARS) ?? "");
    },
  };
};
