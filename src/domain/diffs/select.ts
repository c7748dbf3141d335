import { entryBytes, type Passage } from "../reply/passage.ts";
import type { LineSelector, Query, Selection } from "../reply/selection.ts";
import { detached } from "../text/lines.ts";
import { matcherOf } from "../text/matcher.ts";
import { coverageOf } from "./coverage.ts";
import { editsOf, lineKey } from "./edits/edits.ts";
import {
  describeFile,
  type FileTally,
  foldedNote,
  marksAsGenerated,
  reasonToFold,
  SECRET,
  weightOfFile,
} from "./files.ts";
import type { FileHeader } from "./format/headers.ts";
import { headingTracker } from "./headings.ts";
import { diffParser, type FileVisitor } from "./format/parser.ts";
import { pieceCutter } from "./pieces.ts";
import { hunkRanker } from "./ranking.ts";
import { syntaxOf } from "./edits/syntax.ts";

/** The hunks that come before the folded files, and the folded files that come before all other hunks. */
const LEADING_HUNKS = 4;
const LEADING_FILES = 4;
const QUOTED_HUNKS = 5;
/** Past this, files are still read and counted, but not listed. */
const MAX_LISTED_FILES = 100_000;

/** With so many lines changed in white space alone, a formatter has been over the file. */
const REFORMATTED_LINES = 40;

const UNSIGNED = "not read: no line has + or -, as in a --word-diff";

type Ranker = ReturnType<typeof hunkRanker>;

const fileReader = (file: FileHeader, ranker: Ranker, onEnd: (tally: FileTally) => void): FileVisitor => {
  const tally: FileTally = { added: 0, removed: 0, whiteSpace: 0, pieces: 0, folded: reasonToFold(file) };
  const [syntax, weight, note] = [syntaxOf(file.path), weightOfFile(file.path), describeFile(file).join(", ")];
  let [headings, numbered, hasLines] = [headingTracker(""), false, false];
  const cutter = pieceCutter(
    syntax,
    ({ lines, changes }) => {
      tally.pieces++;
      const edits = changes.flatMap((change) => editsOf(change, syntax));
      const [heading, reformatted] = [headings.over(lines), tally.whiteSpace >= REFORMATTED_LINES];
      ranker.add({ path: file.path, heading, numbered, reformatted, note, weight, lines, edits });
    },
    (lines) => void (tally.whiteSpace += lines),
  );
  return {
    hunk(header) {
      cutter.endHunk();
      [headings, numbered] = [headingTracker(header.heading), header.numbered];
    },
    line(line) {
      hasLines = true;
      if (line.kind !== "context") tally[line.kind]++;
      if (tally.pieces === 0 && marksAsGenerated(file, line)) tally.folded ??= "generated";
      if (tally.folded !== undefined) return;
      // A deleted file is one entry, yet its lines tell that code elsewhere was moved and not written.
      if (file.status === "deleted") ranker.noteRemoved(lineKey(line), file.path);
      else {
        headings.see(line);
        cutter.line(line);
      }
    },
    end() {
      if (hasLines && tally.added + tally.removed === 0) tally.folded ??= UNSIGNED;
      if (tally.folded === undefined) cutter.endHunk();
      onEnd(tally);
    },
  };
};

/** Among folded files: a secret, then a deletion or a new mode, then what could not be read, then the harmless. */
const interestOf = (file: FileHeader, { folded, whiteSpace }: FileTally) => {
  if (folded === SECRET) return 4;
  if (file.status === "deleted" || file.oldMode !== undefined) return 3 * Math.min(1, weightOfFile(file.path) + 0.5);
  if (folded !== undefined) return 2;
  return whiteSpace > 0 ? 0.5 : 1;
};

/** Each file once, those with the riskiest hunks first. */
const byRank = (counts: ReadonlyMap<string | undefined, number>, hunks: ReadonlyArray<Passage>) =>
  [...new Set([...hunks.map(({ path }) => path), ...counts.keys()])].map((path) => ({
    path,
    passages: counts.get(path) ?? 0,
  }));

/** The riskiest hunks of one or more diffs: fold each through `next()`, then call `finish`. */
export const diffSelector = (query: Query) => {
  const ranker = hunkRanker(query);
  const { hits } = matcherOf(query);
  const paths = new Set<string | undefined>();
  const counts = new Map<string | undefined, number>();
  const folded: Array<Passage> = [];
  const sum = { files: 0, added: 0, removed: 0, folded: 0, whiteSpace: 0, bytes: 0 };

  const isNamed = (path = "") => hits(path).length > 0;

  const closeFile = (file: FileHeader, tally: FileTally) => {
    const { path } = file;
    sum.added += tally.added;
    sum.removed += tally.removed;
    if (tally.pieces > 0) sum.whiteSpace += tally.whiteSpace;
    else sum.folded++;
    if (!paths.has(path)) sum.files++;
    if (paths.size >= MAX_LISTED_FILES) return;
    paths.add(path);
    const needsReview = tally.pieces > 0 || tally.folded !== undefined || file.status === "deleted";
    if (needsReview) counts.set(path, (counts.get(path) ?? 0) + tally.pieces);
    if (tally.pieces > 0) return;
    const score = interestOf(file, tally) + hits(path ?? "").length * 4;
    folded.push({ path, note: detached(foldedNote(file, tally)), text: "", score });
  };

  /** Its result is whether the text held a diff. */
  const next = (): LineSelector<boolean> => {
    let isDiff = false;
    const parser = diffParser((header) => {
      isDiff = true;
      const file = { ...header, path: header.path && detached(header.path) };
      return fileReader(file, ranker, (tally) => closeFile(file, tally));
    });
    return {
      step: parser.step,
      finish(inputBytes) {
        parser.end();
        if (isDiff) sum.bytes += inputBytes;
        return isDiff;
      },
    };
  };

  const finish = (compared?: string): Selection => {
    const { passages: hunks, total, isAnswered } = ranker.finish();
    folded.sort((a, b) => b.score - a.score);
    const files = isAnswered ? folded.map((file) => (isNamed(file.path) ? file : { ...file, score: 0 })) : folded;
    const passages = [
      ...hunks.slice(0, LEADING_HUNKS),
      ...files.slice(0, LEADING_FILES),
      ...hunks.slice(LEADING_HUNKS),
      ...files.slice(LEADING_FILES, query.limit),
    ].slice(0, query.limit);
    const fitsWhole = passages.reduce((bytes, passage) => bytes + entryBytes(passage), 0) <= query.budget;
    const leading = Math.min(hunks.length, QUOTED_HUNKS) + Math.min(folded.length, LEADING_FILES);
    return {
      passages,
      total: total + sum.folded,
      inputBytes: sum.bytes,
      facts: { diff: { compared, files: sum.files, added: sum.added, removed: sum.removed } },
      omitted: sum.whiteSpace > 0 ? { white_space_lines: sum.whiteSpace } : undefined,
      layout: fitsWhole ? undefined : { quoted: leading, located: leading },
      coverage: coverageOf(byRank(counts, hunks), query.budget),
    };
  };

  return { next, finish };
};
