// A change to a file, as it is shown to the user and as it is recorded for `setup --undo`.
import { hash } from "node:crypto";
import { Schema, TextDiff } from "effect";
import { splice } from "./text-edits.ts";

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
