// The passages of a history, in as much detail as the reply has room for.
import { Number as Numbers } from "effect";
import { GAP, type Passage, type Quote } from "../reply/passage.ts";
import type { Query } from "../reply/selection.ts";
import { writtenBytes } from "../reply/writing.ts";
import { plural } from "../text/plural.ts";
import { reasonIn } from "./commit-message.ts";
import { changedCode, type Commit, isCosmetic, sideOf } from "./commits.ts";
import { shortLine } from "./quotes.ts";

/** A commit's lines, with `undefined` for each gap. */
type Rows = ReadonlyArray<string | undefined>;

/** The bytes of the message's body, and the changed lines, in a commit's full form and in its shorter one. */
const FULL = { reason: 800, lines: 80 };
const BRIEF = { reason: 240, lines: 10 };
const COSMETIC = "comments or layout only";

const wordsOn = (commit: Commit, side: "-" | "+") =>
  sideOf(commit, side)
    .join("")
    .replace(/[^\p{L}\p{N}]+/gu, "");

/** The changed lines, comments included. None for a commit that only changed their layout. */
const changedLines = (commit: Commit): Rows => {
  if (isCosmetic(commit) && wordsOn(commit, "-") === wordsOn(commit, "+")) return [];
  const isShown = (line = " ") => line[0] !== " ";
  const [first, last] = [commit.lines.findIndex(isShown), commit.lines.findLastIndex(isShown)];
  return commit.lines
    .slice(Math.max(0, first), last + 1)
    .flatMap((line, at, all) => (isShown(line) ? [line] : isShown(all[at - 1]) ? [undefined] : []));
};

const rowOf = (text: string | undefined) => (text === undefined ? { text: "…", number: GAP } : { text, number: null });

const quoteOf = (message: Rows, changed: Rows, most: number): Quote => {
  const more = changed.slice(most).filter(Boolean).length;
  const rows = [
    ...message.map(rowOf),
    ...changed.slice(0, most).map((line) => rowOf(line && shortLine(line))),
    ...(more > 0 ? [{ text: `… ${plural(more, "more changed line")}`, number: GAP }] : []),
  ];
  return { text: rows.map(({ text }) => text).join("\n"), lines: rows.map(({ number }) => number) };
};

const titleOf = ({ hash, date, subject }: Commit) => `${hash} ${date} ${subject}`;

/** The commits of one symbol, and where the reply says that they are. */
export interface Chapter extends Pick<Passage, "path" | "symbol"> {
  readonly commits: ReadonlyArray<Commit>;
}

/** The fullest first. With `code` alone, the cosmetic commits are one entry at the end. */
const DETAILS = ["uses", "comments", "code"] as const;

const passagesOf = (
  { commits, ...place }: Chapter,
  names: ReadonlyArray<string>,
  detail: (typeof DETAILS)[number],
): ReadonlyArray<Passage> => {
  const folded = detail === "code" ? commits.filter(isCosmetic) : [];
  const common = { ...place, score: 1, needed: true };
  const changes = commits
    .filter((commit) => !folded.includes(commit))
    .flatMap((commit) => {
      const path = place.path ?? commit.path;
      const uses = detail === "uses" ? (commit.uses ?? []) : [];
      const code = commit.isExcerpt ? commit.lines : changedCode(commit);
      const inPlace = uses.find((use) => commit.isExcerpt && use.path === path);
      const lines = inPlace?.lines ?? (commit.isExcerpt || detail === "code" ? code : changedLines(commit));
      const quoted = (rows: Rows, size: typeof FULL) =>
        quoteOf([titleOf(commit), ...reasonIn(commit.body, names, size.reason)], rows, size.lines);
      const note = isCosmetic(commit) ? COSMETIC : commit.event;
      return [
        { ...common, path, note, ...quoted(lines, FULL), brief: quoted(code, BRIEF) },
        ...uses
          .filter((use) => use !== inPlace)
          .map((use) => ({
            path: use.path,
            note: `also in ${commit.hash}`,
            score: 1,
            ...quoteOf([], use.lines, FULL.lines),
          })),
      ];
    });
  return folded.length > 0
    ? [...changes, { ...common, note: COSMETIC, text: folded.map(titleOf).join("; ") }]
    : changes;
};

/**
 * The commits in their order, in the most detail that fits in the budget. An old line has no number, since it is not
 * today's. `names` choose what is quoted of a long message.
 */
export const commitPassages = (
  chapters: ReadonlyArray<Chapter>,
  names: ReadonlyArray<string>,
  { budget, format = "json" }: Pick<Query, "budget" | "format">,
) => {
  let passages: ReadonlyArray<Passage> = [];
  for (const detail of DETAILS) {
    passages = chapters.flatMap((chapter) => passagesOf(chapter, names, detail));
    if (Numbers.sumAll(passages.map((each) => writtenBytes(format, each))) <= budget) break;
  }
  return passages;
};
