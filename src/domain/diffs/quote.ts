import { cutAround } from "../reply/cut.ts";
import type { DiffLine } from "./parser.ts";

/** A longer line is cut around its edit; `expand` has the rest. */
const LINE_BYTES = 700;

/** The new file's lines that some diff lines cover. Lines that were only removed stand at the line after them. */
export const spanOf = (lines: ReadonlyArray<DiffLine>) => {
  const kept = lines.filter(({ kind }) => kind !== "removed");
  const start = (kept[0] ?? lines[0])?.at;
  return { start, end: kept.at(-1)?.at ?? start };
};

/** Diff lines as text with each gap marked, and the offset of one place in them. */
export const quoteLines = (
  lines: ReadonlyArray<DiffLine>,
  place: { readonly line: DiffLine; readonly column: number } | undefined,
) => {
  let [text, focus] = ["", 0];
  for (const [at, line] of lines.entries()) {
    if (at > 0) text += lines[at - 1]?.order === line.order - 1 ? "\n" : "\n…\n";
    const isLong = line.code.length > LINE_BYTES;
    if (line === place?.line) focus = text.length + (isLong ? 0 : place.column);
    const sign = line.text.slice(0, line.text.length - line.code.length);
    text += isLong ? sign + cutAround({ text: line.code, focus: place?.column }, LINE_BYTES) : line.text;
  }
  return { text, focus };
};
