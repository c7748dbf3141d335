import { TextDiff } from "effect";

const MAX_LINE = 240;
const SIGNS = { Equal: " ", Delete: "-", Insert: "+" };

/** The changed lines alone, since their neighbours may hold another server's keys. */
export const preview = (before: string, after: string) =>
  TextDiff.hunks(TextDiff.lines(before, after, { maxEdits: 1000 }), { context: 0 })
    .flatMap((hunk) => hunk.lines)
    .map(({ _tag, text }) => `${SIGNS[_tag]} ${text}`.trimEnd())
    .map((line) => (line.length > MAX_LINE ? `${line.slice(0, MAX_LINE)}…` : line));
