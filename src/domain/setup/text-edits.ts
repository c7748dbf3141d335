// Edits of another program's text that keep every other byte. The hook loads this file, so it imports no Effect.
export type Span = readonly [start: number, end: number];

const BOM = "\uFEFF";

/** For a parser that refuses a byte-order mark. Offsets stay as they are. */
export const blankingBom = (text: string) => (text.startsWith(BOM) ? ` ${text.slice(1)}` : text);

const lineEnd = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");

export const splice = (text: string, [start, end]: Span, piece = "") => text.slice(0, start) + piece + text.slice(end);

/** Writes our lines as the file ends its own. */
export const spliceLines = (text: string, span: Span, lines: string) =>
  splice(text, span, lines.replaceAll("\n", lineEnd(text)));

const lineStart = (text: string, at: number) =>
  text.slice(0, at).lastIndexOf("\n") + 1 || (text.startsWith(BOM) ? 1 : 0);

/** The lines that a span touches, with the last one's end. */
export const wholeLines = (text: string, [start, end]: Span): Span => [
  lineStart(text, start),
  text.indexOf("\n", end) + 1 || text.length,
];

/** Adds lines at the end, after a blank one. */
export const appendBlock = (text: string, block: string) => {
  const gap = text.trim() === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return spliceLines(text, [text.length, text.length], `${gap}${block.trimEnd()}\n`);
};

/** Takes out the lines that a span touches, and the blank line that set them apart. */
export const removeBlock = (text: string, span: Span) => {
  const [start, end] = wholeLines(text, span);
  const blank = /\n(\r?\n)$/.exec(text.slice(Math.max(0, start - 3), start))?.[1] ?? "";
  return splice(text, [start - blank.length, end]);
};
