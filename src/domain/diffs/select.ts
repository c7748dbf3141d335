import { entryBytes, type Passage } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { detached } from "../text/lines.ts";
import { matcherOf } from "../text/matcher.ts";
import { coverageOf } from "./coverage.ts";
import { type FileTally, foldedNote, SECRET, weightOfFile } from "./files.ts";
import type { FileHeader } from "./headers.ts";
import { hunkRanker } from "./ranking.ts";
import type { DiffPart } from "./survey.ts";

/** The hunks that come before the folded files, and the folded files that come before all other hunks. */
const LEADING_HUNKS = 4;
const LEADING_FILES = 4;
const QUOTED_HUNKS = 5;
/** Past this, files are still read and counted, but not listed. */
const MAX_LISTED_FILES = 100_000;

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

/** The riskiest hunks of one or more diffs: `take` each of their parts, then call `finish`. */
export const diffSelector = (query: Query) => {
  const ranker = hunkRanker(query);
  const { hits } = matcherOf(query);
  const paths = new Set<string | undefined>();
  const counts = new Map<string | undefined, number>();
  const folded: Array<Passage> = [];
  const sum = { files: 0, added: 0, removed: 0, folded: 0, whiteSpace: 0 };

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

  const take = (part: DiffPart) => {
    if ("hunk" in part) ranker.add(part.hunk);
    else if ("file" in part) closeFile(part.file, part.tally);
    else ranker.noteRemoved(part.deletedLine, part.path);
  };

  const finish = (inputBytes: number, compared?: string): Selection => {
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
      inputBytes,
      facts: { diff: { compared, files: sum.files, added: sum.added, removed: sum.removed } },
      omitted: sum.whiteSpace > 0 ? { white_space_lines: sum.whiteSpace } : undefined,
      layout: fitsWhole ? undefined : { quoted: leading, located: leading },
      coverage: coverageOf(byRank(counts, hunks), query.budget),
    };
  };

  return { take, finish };
};
