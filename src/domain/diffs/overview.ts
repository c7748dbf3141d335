// The lists that tell a reader what a diff holds, and what of it nobody has looked at.
import { clip, leading } from "../reply/cut.ts";
import { jsonBytes, type Passage } from "../reply/passage.ts";
import type { Coverage, Facts } from "../reply/selection.ts";
import { plural } from "../text/plural.ts";
import { isManifest, type Kind } from "./file-kinds.ts";
import { atWordEdges } from "./quotes.ts";
import { INERT_NOTE, type RankedHunk } from "./ranking.ts";

const MAX_UNSEEN_BYTES = 330;
const INLINE = "the diff";
const SUBJECT_BYTES = 100;
const COMMITS_SHARE = 0.4;
/** How many changed definitions a file's line names: the most for which all lines fit. */
const NAME_COUNTS = [12, 4, 1];
const MIN_VERSIONS = 8;

export interface ChangedFile {
  readonly path: string | undefined;
  readonly kind: Kind;
  readonly added: number;
  readonly removed: number;
  /** None for a file that was folded unread. */
  readonly pieces: number;
  /** Its changed definitions or versions. */
  readonly changed: ReadonlyArray<string>;
}

const sizeOf = (files: ReadonlyArray<ChangedFile>) =>
  `+${files.reduce((sum, { added }) => sum + added, 0)} -${files.reduce((sum, { removed }) => sum + removed, 0)}`;

/** A manifest's new versions are quoted nowhere else. */
export const hasVersions = ({ path, changed }: ChangedFile) => isManifest(path) && changed.length > 0;

const lineOf = (file: ChangedFile, most: number) => {
  const { path, kind, changed } = file;
  // Tests and the like are not the subject, so they name fewer.
  const count = hasVersions(file) ? Math.max(most, MIN_VERSIONS) : kind === "source" ? most : most >> 2;
  const names = [...changed.slice(0, count), ...(changed.length > count ? [`${changed.length - count} more`] : [])];
  const about = count > 0 && names.length > 0 ? `: ${names.join(", ")}` : "";
  return `${path} ${sizeOf([file])}${kind === "source" ? "" : ` (${kind})`}${about}`;
};

/** A line for each file, source and manifests first. With too little room, the last files are counted by their kind. */
const fileLines = (files: ReadonlyArray<ChangedFile>, room: number) => {
  const rankOf = (file: ChangedFile) => (file.kind === "source" ? 2 : Number(hasVersions(file)));
  const inOrder = files.toSorted((a, b) => rankOf(b) - rankOf(a));
  const counted = (rest: ReadonlyArray<ChangedFile>) =>
    [...Map.groupBy(rest, ({ kind }) => kind)].map(
      ([kind, own]) => `${plural(own.length, "file")} ${sizeOf(own)} (${kind})`,
    );
  const sources = files.filter((file) => rankOf(file) > 0).length;
  for (const count of [files.length, sources].filter((each) => each < room)) {
    for (const most of NAME_COUNTS) {
      const lines = [...inOrder.slice(0, count).map((file) => lineOf(file, most)), ...counted(inOrder.slice(count))];
      if (jsonBytes(lines) <= room) return lines;
    }
  }
  inOrder.sort((a, b) => Number(hasVersions(b)) - Number(hasVersions(a)));
  const listed = leading(inOrder, room - jsonBytes(counted(inOrder)), (file) => jsonBytes(lineOf(file, 1)));
  return [...listed.map((file) => lineOf(file, 1)), ...counted(inOrder.slice(listed.length))];
};

/** The commits' subjects, and what changed in each file that has hunks, in about `room` bytes. */
export const overviewOf = (subjects: ReadonlyArray<string>, files: ReadonlyArray<ChangedFile>, room: number): Facts => {
  const first = leading(
    subjects.map((subject) => atWordEdges(clip(subject, SUBJECT_BYTES))),
    room * COMMITS_SHARE,
    jsonBytes,
  );
  const left = subjects.length - first.length;
  const commits = left > 0 ? [...first, plural(left, "more commit")] : first;
  const changes = fileLines(
    files.filter(({ path, pieces }) => path !== undefined && pieces > 0),
    room - jsonBytes(commits),
  );
  return { ...(commits.length > 0 && { commits }), ...(changes.length > 0 && { changes }) };
};

const listed = (names: ReadonlyArray<string>, bytes: number): Facts => {
  if (names.length === 0) return {};
  const first = (count: number) => ({
    not_reviewed: [
      ...names.slice(0, count),
      ...(count < names.length ? [plural(names.length - count, count === 0 ? "file" : "more file")] : []),
    ],
  });
  if (names.length < bytes && jsonBytes(first(names.length)) <= bytes) return first(names.length);
  let count = 0;
  while (count < names.length && jsonBytes(first(count + 1)) <= bytes) count++;
  return first(count);
};

const tallyOf = (paths: ReadonlyArray<string | undefined>) => {
  const groups = Map.groupBy(paths, (path) => path);
  return (path: string | undefined) => groups.get(path)?.length ?? 0;
};

const placeOf = ({ path, start, end, text }: Passage) => `${path}:${start}-${end}:${text}`;

/** Names the files that have hunks which neither the reply nor the model covered. `passages` are made of `pieces`. */
export const coverageOf = (
  files: ReadonlyArray<ChangedFile>,
  pieces: ReadonlyArray<RankedHunk>,
  passages: ReadonlyArray<Passage>,
  budget: number,
): Coverage => {
  const quotedPieces = tallyOf(pieces.filter(({ hunk }) => hunk.kind !== "comments").map(({ hunk }) => hunk.path));
  const isChange = ({ text, note }: Passage) => text !== "" && !note?.endsWith(INERT_NOTE);
  const made = tallyOf(passages.filter(isChange).map(({ path }) => path));
  const unseen = (seen: ReadonlyArray<Passage>) => {
    const distinct = new Map(seen.filter(isChange).map((passage) => [placeOf(passage), passage.path]));
    const shown = tallyOf([...distinct.values()]);
    return files.flatMap(({ path, pieces }) => {
      const all = pieces - quotedPieces(path) + made(path);
      const left = all - shown(path);
      if (left <= 0 && all > 0) return [];
      return [left >= all ? (path ?? INLINE) : `${path ?? INLINE} (${left} of ${all} hunks)`];
    });
  };
  const longest = files
    .slice(0, MAX_UNSEEN_BYTES)
    .map(({ path, pieces }) => `${path ?? INLINE} (${pieces} of ${pieces} hunks)`);
  const bytes = Math.min(MAX_UNSEEN_BYTES, Math.max(50, budget >> 4), jsonBytes({ not_reviewed: longest }));
  return { bytes, describe: (seen) => listed(unseen(seen), bytes) };
};
