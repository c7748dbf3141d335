import { Array as Arrays, Effect } from "effect";
import { LRUCache } from "lru-cache";
import { diffReviewer } from "../../domain/diffs/review.ts";
import { fileSlice, ownSlice } from "../../domain/diffs/slices.ts";
import { type DiffPart, diffSurveyor, sourceLister } from "../../domain/diffs/survey.ts";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { windowSelector } from "../../domain/text/windows.ts";
import type { InputError, Source } from "../../services/fs.ts";
import type { GitDiff } from "../../services/git.ts";
import type { Reader, Reading, ReadServices } from "../pipeline/job.ts";
import { foldLines, isWithin } from "../readers/sources.ts";
import { foldInTurns } from "../readers/turns.ts";
import { filesAround, usersOf, wholeFiles } from "./whole-files.ts";

/** A few milliseconds of comparing, and of ranking. */
const TURN_CHARS = 8192;
const TURN_PARTS = 500;
/** A diff's parts take about eight times the memory of its text. */
const MAX_KEPT_BYTES = 3_000_000;

const NOT_A_DIFF =
  "This is not a unified diff (it has no @@ hunk), so it was read as plain text. For a file's changes, add git_range.";

/** The last diff that was read. One review asks several questions of it, and `expand` does too. */
const surveyed = new LRUCache<string, { readonly parts: ReadonlyArray<DiffPart>; readonly bytes: number }>({ max: 1 });

/** Hands the parts of a diff to `take`. Gives its size in bytes, or nothing if it is no diff. */
const survey = Effect.fnUntraced(function* (source: Source, git: GitDiff | undefined, take: (part: DiffPart) => void) {
  const key = `${source.version} ${source.absolute ?? git?.root}`;
  const known = surveyed.get(key);
  if (known) {
    const { parts, bytes } = known;
    for (const turn of Arrays.chunksOf(parts, TURN_PARTS)) {
      turn.forEach(take);
      yield* Effect.yieldNow;
    }
    return bytes;
  }
  const isKept = isWithin(source, MAX_KEPT_BYTES);
  const parts: Array<DiffPart> = [];
  const sides = isKept ? yield* wholeFiles(yield* foldLines(source, sourceLister()), source.size, git) : undefined;
  const surveyor = diffSurveyor((part) => {
    take(part);
    if (isKept) parts.push(part);
  }, sides);
  const bytes = yield* foldInTurns(source, surveyor, TURN_CHARS);
  if (bytes !== undefined && isKept) surveyed.set(key, { parts, bytes });
  return bytes;
});

const asPlainText = (source: Source, query: Query) =>
  Effect.map(foldLines(source, windowSelector(source.path, query)), (selection) => ({
    ...selection,
    notes: [NOT_A_DIFF, ...(selection.notes ?? [])],
  }));

/** Several diffs are read as one, so that their hunks are ranked against each other. */
export const readDiffs = Effect.fnUntraced(function* (
  sources: ReadonlyArray<Source>,
  query: Query,
  git?: GitDiff,
): Effect.fn.Return<Reading, InputError, ReadServices> {
  const reviewer = diffReviewer(query, git);
  const others: Array<Reading> = [];
  let inputBytes = 0;
  for (const source of sources) {
    const bytes = yield* survey(source, source === git?.source ? git : undefined, reviewer.take);
    if (bytes === undefined) others.push(yield* asPlainText(source, query));
    else inputBytes += bytes;
  }
  const [users, texts] = yield* Effect.all(
    [usersOf(reviewer.changedFunctions(), git), filesAround(reviewer.sought(), inputBytes, git)],
    { concurrency: 2 },
  );
  const diffs = others.length < sources.length ? [reviewer.finish(inputBytes, users, texts)] : [];
  return mergeSelections([...diffs, ...others], query);
});

export const reader: Reader = {
  select: (source, query) => readDiffs([source], query),
  selectAll: (sources, query) => readDiffs(sources, query),
  slice: (source, range) =>
    foldInTurns(
      source,
      range.path === undefined || range.path === source.path ? ownSlice(source.path, range) : fileSlice(range),
      TURN_CHARS,
    ),
};
