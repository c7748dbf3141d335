// Edits of another program's text that keep every other byte, and the ways to show them and to take them back.
import { hash } from "node:crypto";
import { Schema, TextDiff } from "effect";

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

const MAX_LINE = 240;
const SIGNS = { Equal: " ", Delete: "-", Insert: "+" };

/** The changed lines alone, since their neighbours may hold another server's keys. */
export const preview = (before: string, after: string) =>
  TextDiff.hunks(TextDiff.lines(before, after, { maxEdits: 1000 }), { context: 0 })
    .flatMap((hunk) => hunk.lines)
    .map(({ _tag, text }) => `${SIGNS[_tag]} ${text}`.trimEnd())
    .map((line) => (line.length > MAX_LINE ? `${line.slice(0, MAX_LINE)}…` : line));

/** How to take back one change to a file, for as long as the file is as that change left it. */
const Reversal = Schema.Struct({
  file: Schema.String,
  left: Schema.String,
  /** Null if the change made the file. */
  patch: Schema.NullOr(Schema.Struct({ span: Schema.Tuple([Schema.Int, Schema.Int]), text: Schema.String })),
});
export type Reversal = typeof Reversal.Type;

export const Journal = Schema.fromJsonString(Schema.Array(Reversal));

const fingerprint = (text: string) => hash("sha256", text);

/** Only the part that changed is kept: agents' settings hold keys and tokens. */
export const reversalOf = (file: string, before: string | undefined, after: string): Reversal => {
  if (before === undefined) return { file, left: fingerprint(after), patch: null };
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const patch = { span: [head, after.length - tail] as const, text: before.slice(head, before.length - tail) };
  return { file, left: fingerprint(after), patch };
};

/** The file before the latest changes that nobody has edited since; nothing if it did not exist then. */
export const rewind = (journal: ReadonlyArray<Reversal>, file: string, text: string) =>
  journal.reduceRight<string | undefined>((current, { patch, ...reversal }) => {
    if (current === undefined || reversal.file !== file || reversal.left !== fingerprint(current)) return current;
    return patch ? splice(current, patch.span, patch.text) : undefined;
  }, text);
