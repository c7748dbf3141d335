import type { Piece } from "../text/ranker.ts";
import { lineWindows } from "../text/windows.ts";
import type { Part } from "./document.ts";
import { symbolOf } from "./pdf/sections.ts";

/** A passage before it is scored. Together, a document's windows hold all of its text, once. */
export interface Window {
  readonly piece: Piece;
  /** Its first and last line within its part, counted from 0. */
  readonly from: number;
  readonly to: number;
  /** The weight of its most important heading, which is its focus, or 0. */
  readonly weight: number;
}

/** Short sections, and the bold cells of a table, share a window. */
const MIN_SECTION_CHARS = 200;

export const offsetOfLine = (text: string, line: number) =>
  text.split("\n", line).reduce((sum, { length }) => sum + length + 1, 0);

/** The heading that a line of a page stands under; none for a heading itself. */
export const headingOver = ({ headings, symbol }: Part, lines: ReadonlyArray<string>, line: number) => {
  const above = headings.findLast((heading) => heading.line <= line);
  return above === undefined ? symbol : above.line === line ? undefined : symbolOf(lines[above.line] ?? "");
};

const pageWindows = (part: Part) => {
  const lines = part.text.split("\n");
  const weights = new Map(part.headings.map(({ line, weight }) => [line, weight]));
  const windows: Array<Window> = [];
  const cutter = lineWindows(undefined, ({ start: from = 0, end: to = from, text }) => {
    let [weight, focus] = [0, 0];
    for (let line = from; line < to; line++) {
      if ((weights.get(line) ?? 0) > weight)
        [weight, focus] = [weights.get(line) ?? 0, offsetOfLine(text, line - from)];
    }
    windows.push({ piece: { page: part.page, symbol: headingOver(part, lines, from), text, focus }, from, to, weight });
  });
  let sinceHeading = 0;
  lines.forEach((line, at) => {
    if (weights.has(at) && !weights.has(at - 1) && sinceHeading >= MIN_SECTION_CHARS) {
      cutter.flush();
      sinceHeading = 0;
    }
    cutter.step(line, at);
    sinceHeading += line.length;
  });
  cutter.flush();
  return windows;
};

export const windowsOf = (part: Part): ReadonlyArray<Window> => {
  if (part.page !== undefined) return pageWindows(part);
  const { start, end, symbol, note, text, headings } = part;
  return [{ piece: { start, end, symbol, note, text }, from: 0, to: Infinity, weight: headings[0]?.weight ?? 0 }];
};
