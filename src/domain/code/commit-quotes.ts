// The passages of a history, in as much detail as the reply has room for.
import { Number as Numbers } from "effect";
import { GAP, numbersOf, type Passage, type Quote } from "../reply/passage.ts";
import type { Query } from "../reply/selection.ts";
import { writtenBytes } from "../reply/writing.ts";
import { plural } from "../text/plural.ts";
import { expendable } from "./commit-focus.ts";
import { reasonIn } from "./commit-message.ts";
import { changedCode, type Commit, isCosmetic, isInSource, sideOf, type Use } from "./commits.ts";
import { shortLine } from "./quotes.ts";
import { withoutProse } from "./statements.ts";

/** A commit's lines, with `undefined` for each gap. */
type Rows = ReadonlyArray<string | undefined>;

/** The bytes of the message's body, and the changed lines, in a commit's full form and in its shorter one. */
const FULL = { reason: 800, lines: 80 };
const BRIEF = { reason: 240, lines: 10 };
const NEIGHBOURS = 3;
/** The most room that the later commits may take from the detail of the others. */
const LATER_SHARE = 0.3;
/** The room that a shrunk history may fill. The rest is for the reply's headline and notes. */
const SHRUNK_SHARE = 0.85;
/** Up to these bytes, a reply costs less than a second call for the lines that it left out. */
const SMALL_REPLY = 8000;
const COSMETIC = "comments or layout only";
const ASIDE = "subjects only, since these have no word of the task or terms";
const SHRUNK = "subjects only, for lack of room; a new call with terms or more max_bytes shows their lines";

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

const bothForms = (commit: Commit, names: ReadonlyArray<string>, full: Rows, brief: Rows) => {
  const quoted = (rows: Rows, size: typeof FULL) =>
    quoteOf([titleOf(commit), ...reasonIn(commit.body, names, size.reason)], rows, size.lines);
  return { ...quoted(full, FULL), brief: quoted(brief, BRIEF) };
};

/** The changed lines with a few of their neighbours, which say where in a function they are. */
const withNeighbours = ({ lines }: Commit): Rows => {
  const isShown = lines.map((_, at) =>
    lines.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1).some((line) => line[0] !== " "),
  );
  return lines.flatMap((line, at) =>
    isShown[at] ? [line] : isShown[at - 1] && isShown.includes(true, at) ? [undefined] : [],
  );
};

/** A definition as it is now, from its first line of code. */
const withoutDocs = (passage: Passage): Passage => {
  const { start, text } = passage;
  const skipped = withoutProse({ path: passage.path, text })
    .split("\n")
    .findIndex((line) => line.trim() !== "");
  const numbers = numbersOf(passage).slice(skipped);
  if (skipped <= 0 || start === undefined || !numbers[0]) return passage;
  return {
    ...passage,
    start: numbers[0],
    text: text.split("\n").slice(skipped).join("\n"),
    lines: numbers,
    focus: undefined,
  };
};

/** The commits of one symbol, and where the reply says that they are. */
export interface Chapter extends Pick<Passage, "path" | "symbol"> {
  readonly commits: ReadonlyArray<Commit>;
  readonly isOldestFirst?: boolean | undefined;
  /** Commits to the code that uses it, the constants that it reads and what it replaced, which follow as there is room. */
  readonly later?: ReadonlyArray<Commit>;
}

/**
 * The fullest first. Without comments, the cosmetic commits are one entry at the end. Where a detail `shrinks`, as many
 * expendable commits as it takes keep only their subject.
 */
const DETAILS = [
  { uses: "all", hasComments: true, shrinks: false },
  { uses: "all", hasComments: false, shrinks: false },
  { uses: "replacements", hasComments: false, shrinks: true },
  { uses: "none", hasComments: true, shrinks: false },
  { uses: "none", hasComments: false, shrinks: true },
] as const;

const passagesOf = (
  { commits, path: home, symbol }: Chapter,
  names: ReadonlyArray<string>,
  { uses: wanted, hasComments }: (typeof DETAILS)[number],
  shrunk: ReadonlySet<Commit> = new Set(),
): ReadonlyArray<Passage> => {
  const aside = commits.filter(({ isAside }) => isAside);
  const folded = hasComments ? [] : commits.filter((commit) => !commit.isAside && isCosmetic(commit));
  const common = { path: home, symbol, score: 1, needed: true };
  const changes = commits
    .filter((commit) => !commit.isAside && !folded.includes(commit) && !shrunk.has(commit))
    .flatMap((commit) => {
      const path = home ?? commit.path;
      const isReplacement = (use: Use) =>
        use.replaced.length > 0 || (commit.isRemoval && use.lines.some((line) => line?.[0] === "+"));
      const uses = (commit.uses ?? []).filter(
        (use) => wanted === "all" || (wanted === "replacements" && isReplacement(use)),
      );
      const code = commit.isExcerpt ? commit.lines : changedCode(commit);
      const inPlace = uses.find((use) => commit.isExcerpt && use.path === path);
      const lines = inPlace?.lines ?? (commit.isExcerpt || !hasComments ? code : changedLines(commit));
      const note = isCosmetic(commit) ? COSMETIC : commit.event;
      return [
        { ...common, path, note, ...bothForms(commit, names, lines, code) },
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
  const listed = (some: ReadonlyArray<Commit>, note: string, between: string) =>
    some.length > 0 ? [{ ...common, note, text: some.map(titleOf).join(between) }] : [];
  const short = commits.filter((commit) => shrunk.has(commit));
  return [...changes, ...listed(short, SHRUNK, "\n"), ...listed(aside, ASIDE, "\n"), ...listed(folded, COSMETIC, "; ")];
};

/** Gives commits in source all of their lines while the history stays within `room`. Those that were asked about come first. */
const filled = (chapters: ReadonlyArray<Chapter>, room: number, bytesOf: (chapter: Chapter) => number) => {
  let left = room - Numbers.sumAll(chapters.map(bytesOf));
  const whole = new Map<Commit, Commit>();
  for (const isAside of [false, true])
    for (const chapter of chapters)
      for (const commit of chapter.isOldestFirst ? chapter.commits.toReversed() : chapter.commits) {
        if (left <= 0 || !isInSource(commit) || (commit.isAside ?? false) !== isAside) continue;
        const full = { ...commit, isAside: false, uses: commit.spareUses ?? commit.uses ?? [] };
        const before = isAside ? Buffer.byteLength(titleOf(commit)) : bytesOf({ ...chapter, commits: [commit] });
        const more = bytesOf({ ...chapter, commits: [full] }) - before;
        if (more > left) continue;
        left -= more;
        whole.set(commit, full);
      }
  return chapters.map((chapter) => ({ ...chapter, commits: chapter.commits.map((each) => whole.get(each) ?? each) }));
};

/**
 * The commits in their order, in the most detail that fits in the budget, then `today`'s definitions and the later ones.
 * An old line has no number, since it is not today's. `names` choose what is quoted of a long message.
 */
export const commitPassages = (
  plain: ReadonlyArray<Chapter>,
  names: ReadonlyArray<string>,
  { budget, format = "json" }: Pick<Query, "budget" | "format">,
  today: ReadonlyArray<Passage> = [],
) => {
  const bytesOf = (passages: ReadonlyArray<Passage>) =>
    Numbers.sumAll(passages.map((each) => writtenBytes(format, each)));
  const later = plain
    .flatMap((chapter) => chapter.later ?? [])
    .map((commit): Passage => {
      const forms = bothForms(commit, names, withNeighbours(commit), changedCode(commit));
      return { path: commit.path, note: commit.event, score: 1, ...forms };
    });
  const laterBytes = Math.min(bytesOf(later), budget * LATER_SHARE);
  const chapters = filled(
    plain,
    Math.min(budget, SMALL_REPLY) * SHRUNK_SHARE - bytesOf(today) - laterBytes,
    (chapter) => bytesOf(passagesOf(chapter, names, DETAILS[0])),
  );
  // The symbols take turns, so that one does not lose all of its commits for the sake of another.
  const spare = chapters
    .flatMap((chapter) =>
      expendable(chapter.isOldestFirst ? chapter.commits : chapter.commits.toReversed()).map((commit, turn) => ({
        chapter,
        commit,
        turn,
      })),
    )
    .sort((a, b) => a.turn - b.turn);
  let passages: ReadonlyArray<Passage> = [];
  for (const detail of DETAILS) {
    const now = detail.hasComments ? today : today.map(withoutDocs);
    const room = Math.max(budget / 2, budget - bytesOf(now) - laterBytes);
    const shrunk = new Set<Commit>();
    const told = () => chapters.flatMap((chapter) => passagesOf(chapter, names, detail, shrunk));
    let bytes = bytesOf(told());
    for (const { chapter, commit } of detail.shrinks ? spare : []) {
      if (bytes <= room * SHRUNK_SHARE) break;
      shrunk.add(commit);
      bytes -=
        bytesOf(passagesOf({ ...chapter, commits: [commit] }, names, detail)) - Buffer.byteLength(titleOf(commit));
    }
    const commits = told();
    passages = [...commits, ...now, ...later];
    if (bytesOf(commits) <= room) break;
  }
  return passages;
};
