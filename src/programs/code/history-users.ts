// What happened after a name came: to the code around its uses, and to the names that it replaced.
import { Effect } from "effect";
import { blocksUsing } from "../../domain/code/commit-uses.ts";
import { type Commit, commitsIn, commitsNaming, isCosmetic, isInSource } from "../../domain/code/commits.ts";
import { roleOf } from "../../domain/code/file-roles.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { plural } from "../../domain/text/plural.ts";
import { partsOf } from "../../domain/text/words.ts";
import { Outliner } from "../../services/outliner.ts";
import { MAX_COMMITS, type Reach, shownPath } from "./history-reach.ts";

const [MAX_FILES, MAX_BLOCKS] = [8, 6];
/** Of each block. */
const MAX_LATER_COMMITS = 20;
/** The replaced names that are looked for, and those of them that are followed to their removal. */
const [MAX_REPLACED, MAX_FOLLOWED] = [12, 2];
/** Of the files that have a name today. */
const MAX_LISTED = 3;

const filesWith = ({ past, isReadable }: Reach, commit: string, name: string, within: string) =>
  Effect.map(past.filesWith(commit, name, within), (paths) => paths.filter(isReadable));

const isSource = (path: string) => roleOf(path) === "source";

const sourcesWith = (reach: Reach, commit: string, name: string, within: string) =>
  Effect.map(filesWith(reach, commit, name, within), (paths) =>
    paths.filter((path) => formatOf(path) === "code" && isSource(path)),
  );

/**
 * Where the last commit has a name, in words, and the `removal` of its last use in source, if that is one of `commits`.
 * These have the newest first.
 */
export const fateOf = Effect.fnUntraced(function* (
  reach: Reach,
  name: string,
  within: string,
  commits: ReadonlyArray<Commit>,
) {
  const listed = (paths: ReadonlyArray<string>) =>
    paths
      .slice(0, MAX_LISTED)
      .map((path) => shownPath(reach, path))
      .join(", ") + (paths.length > MAX_LISTED ? ` and ${plural(paths.length - MAX_LISTED, "more file")}` : "");
  const paths = yield* filesWith(reach, "HEAD", name, within);
  if (paths.some(isSource)) return { fate: `At HEAD, ${name} is still in ${listed(paths.filter(isSource))}.` };
  const last = commits.find(isInSource);
  // The log leaves out merges and renamed files, so its last commit need not have removed the last use.
  const removal = last && !(yield* filesWith(reach, last.hash, name, within)).some(isSource) ? last : undefined;
  const fate = [
    `At HEAD, no source file${within ? " in the scope" : ""} has ${name}${paths.length > 0 ? `; it is only in ${listed(paths)}` : ""}.`,
    ...(removal ? [`${removal.hash} removed its last use in source on ${removal.date}.`] : []),
  ];
  return { fate: fate.join(" "), removal };
});

/** The functions and blocks of the last commit's source that use a name. `isAll` unless there are too many. */
const blocksOf = Effect.fnUntraced(function* (reach: Reach, name: string, within: string) {
  const paths = yield* sourcesWith(reach, "HEAD", name, within);
  const files = yield* Effect.forEach(
    paths.slice(0, MAX_FILES),
    Effect.fnUntraced(function* (path) {
      const text = (yield* reach.past.textAt("HEAD", path)) ?? "";
      const outline = yield* Outliner.use((outliner) => outliner.outline(path, text));
      return blocksUsing(path, text, outline, name);
    }),
  );
  const blocks = files.flat();
  return { blocks: blocks.slice(0, MAX_BLOCKS), isAll: paths.length <= MAX_FILES && blocks.length <= MAX_BLOCKS };
});

/** Block by block, the newest first, without the `known` commits. `since` is the oldest of those. */
export const changesAround = Effect.fnUntraced(function* (
  reach: Reach,
  name: string,
  within: string,
  since: Commit,
  known: ReadonlyArray<Commit>,
) {
  const { past, isReadable, secondsLeft } = reach;
  const { blocks, isAll } = yield* blocksOf(reach, name, within);
  const commits: Array<Commit> = [];
  const read: Array<string> = [];
  // Git refuses a range without commits, so this one includes `since`.
  const range = since.parents[0] ? `${since.parents[0]}..HEAD` : "HEAD";
  let isCut = !isAll;
  for (const { path, span, label } of blocks) {
    const seconds = yield* secondsLeft;
    if (seconds <= 0) break;
    const all = commitsIn(yield* past.lineLog(range, path, span, MAX_LATER_COMMITS, seconds));
    const readable = all.filter((each) => [each.path, each.oldPath].every((file) => isReadable(file ?? path)));
    isCut ||= readable.length < all.length || all.length >= MAX_LATER_COMMITS;
    read.push(label);
    for (const commit of readable) {
      if (isCosmetic(commit) || known.some(({ hash }) => hash === commit.hash)) continue;
      const event = `a later change to ${label}, which uses ${name}`;
      commits.push({ ...commit, path: shownPath(reach, path), event });
    }
  }
  isCut ||= (yield* secondsLeft) <= 0;
  const note = `No other commit since ${since.hash} changed the code that uses ${name}, in ${read.join(", ")}.`;
  return {
    commits,
    notes: [
      ...(read.length > 0 && commits.length === 0 && !isCut ? [note] : []),
      ...(isCut ? [`The later changes around ${name} were read only in part. A narrower scope reads more.`] : []),
    ],
  };
});

/** The commits that removed the names which `origin` replaced by `name` in some places and left in others. */
export const removalsOfReplaced = Effect.fnUntraced(function* (
  reach: Reach,
  origin: Commit,
  name: string,
  within: string,
) {
  const { past, isReadable, secondsLeft } = reach;
  const words = new Set(origin.uses?.flatMap(({ replaced }) => replaced).filter((word) => partsOf(word).length > 1));
  const removals = new Map<string, Commit>();
  let followed = 0;
  for (const word of [...words].slice(0, MAX_REPLACED)) {
    if (followed >= MAX_FOLLOWED || (yield* secondsLeft) <= 0) break;
    if ((yield* sourcesWith(reach, "HEAD", word, within)).length > 0) continue;
    if ((yield* sourcesWith(reach, origin.hash, word, within)).length === 0) continue;
    followed++;
    const log = yield* past.nameLog(word, within, MAX_COMMITS, yield* secondsLeft);
    const last = commitsNaming(log, word, isReadable).find(isInSource);
    if (!last || last.hash === origin.hash || removals.has(last.hash)) continue;
    const event = `removed ${word}, which ${origin.hash} had taken out next to a use of ${name}`;
    removals.set(last.hash, { ...last, path: shownPath(reach, last.path ?? ""), event });
  }
  return [...removals.values()];
});
