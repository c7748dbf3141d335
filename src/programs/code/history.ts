// The history of some symbols: the commits that introduced, changed and removed each, and the reply that tells of them.
import { dirname, join } from "node:path";
import { Clock, Effect } from "effect";
import { focused, wordsAsked } from "../../domain/code/commit-focus.ts";
import { commitPassages } from "../../domain/code/commit-quotes.ts";
import { seenInSource, usesChanged } from "../../domain/code/commit-uses.ts";
import {
  type Commit,
  commitsIn,
  commitsNaming,
  isCosmetic,
  isInSource,
  namesPointedTo,
  releaseOf,
  type Use,
} from "../../domain/code/commits.ts";
import { soughtOf } from "../../domain/code/symbols.ts";
import { pathWithin } from "../../domain/input/paths.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { plural } from "../../domain/text/plural.ts";
import type { CodeHistory } from "../../services/code-history.ts";
import { CodeIndex } from "../../services/code-index.ts";
import type { InputError, Place } from "../../services/fs.ts";
import type { Outliner } from "../../services/outliner.ts";
import { changesOfConstants } from "./history-constants.ts";
import { commitsOf, versionAt, versionBefore } from "./history-lineage.ts";
import { cutNotes, MAX_COMMITS, MAX_SECONDS, type Reach, reachOf, shownPath } from "./history-reach.ts";
import { changesAround, fateOf, removalsOfReplaced } from "./history-users.ts";

/** Of a name that has several definitions. */
const MAX_DEFINITIONS = 3;
/** The names that are looked up as what may replace a removed symbol. */
const MAX_SUCCESSORS = 4;
/** Of those that one function reads. */
const MAX_CONSTANTS = 3;

interface Story {
  readonly symbol: string;
  /** The file that last had it, from the root. */
  readonly path?: string | undefined;
  readonly commits: ReadonlyArray<Commit>;
  /** The later commits to what it replaced, to the constants that a function reads, and to the code that uses an option. */
  readonly later?: ReadonlyArray<Commit>;
  readonly isOldestFirst?: boolean;
  /** The commit that introduced the name, and the first tag that has it, in words. */
  readonly origin?: string | undefined;
  readonly isCut: boolean;
  readonly notes: ReadonlyArray<string>;
}

type Told = Effect.fn.Return<Story, InputError, CodeHistory | Outliner>;

const onlyRemoves = ({ isExcerpt, lines }: Commit) => !!isExcerpt && lines.every((line) => line[0] === "-");

/** A commit with the uses under `within` that came or went with it. Of a definition's commits, only the first and the last. */
const withUses = Effect.fnUntraced(function* (reach: Reach, commit: Commit, name: string, within: string) {
  const { past, isReadable } = reach;
  const seconds = yield* reach.secondsLeft;
  const isMain = commit.isOrigin || commit.isRemoval || onlyRemoves(commit);
  if (!(isMain || commit.isExcerpt) || seconds <= 0) return commit;
  const patch = yield* past.namePatch(commit.hash, name, within, seconds);
  const uses = usesChanged(commit, patch, name, isReadable).map((use) => ({
    ...use,
    path: shownPath(reach, use.path),
  }));
  return { ...seenInSource(commit, uses, name), ...(isMain ? { uses } : { spareUses: uses }) };
});

/** Says of the commit that introduced the name that it did and when that was released, and adds the name's uses. */
const withOrigin = Effect.fnUntraced(function* (reach: Reach, told: Story, within = ""): Told {
  const { name } = soughtOf(told.symbol);
  const story = {
    ...told,
    commits: yield* Effect.forEach(told.commits, (each) => withUses(reach, each, name, within)),
  };
  const first = story.commits.find(({ isOrigin }) => isOrigin);
  if (!first) return story;
  const release = releaseOf(yield* reach.past.tagsWith(first.hash));
  const event = [`introduced the name, ${release}`, first.event].filter(Boolean).join("; ");
  return {
    ...story,
    later: yield* removalsOfReplaced(reach, first, name, within),
    origin: `introduced by ${first.hash} on ${first.date} (${release})`,
    commits: story.commits.map((commit) => (commit === first ? { ...first, event } : commit)),
  };
});

const withLater = Effect.fnUntraced(function* (reach: Reach, story: Story, { absolute }: Place): Told {
  const { commits, later = [], isOldestFirst, symbol, notes } = story;
  const oldest = commits.at(isOldestFirst ? 0 : -1);
  if (!oldest) return story;
  const within = pathWithin(reach.past.top, absolute) ?? "";
  const around = yield* changesAround(reach, soughtOf(symbol).name, within, oldest, commits);
  return { ...story, later: [...later, ...around.commits], notes: [...notes, ...around.notes] };
});

const storyOf = Effect.fnUntraced(function* (
  place: Place,
  { path = "", symbol = "", start, text }: Passage,
  deadline: number,
): Told {
  const absolute = join(place.root, path);
  const reach = yield* reachOf(place, dirname(absolute), deadline);
  const version = yield* versionAt(reach, "HEAD", pathWithin(reach.past.top, absolute) ?? path, symbol, start);
  if (!version)
    return { symbol, commits: [], isCut: false, notes: [`${symbol} is not in ${path} as it was last committed.`] };
  const found = yield* commitsOf(reach, version);
  const isEdited = version.lines.join("\n").trim() !== text.trim();
  const story = yield* withOrigin(reach, {
    symbol,
    path,
    ...found,
    notes: [...(isEdited ? [`${symbol} has changes that are not committed.`] : []), ...cutNotes(reach, found)],
  });
  return version.definition.kind === "value" ? yield* withLater(reach, story, place) : story;
});

/** For an option, a field or a string: the commits that added or removed the name, the oldest first. */
const storyOfName = Effect.fnUntraced(function* (reach: Reach, place: Place, name: string): Told {
  const { past, isReadable, secondsLeft } = reach;
  const within = pathWithin(past.top, place.absolute) ?? "";
  const log = yield* past.nameLog(name, within, MAX_COMMITS, yield* secondsLeft);
  const commits = yield* Effect.forEach(
    commitsNaming(log, name, isReadable),
    Effect.fnUntraced(function* (commit) {
      const { path = "" } = commit;
      const mayEnd = isInSource(commit) && onlyRemoves(commit) && (yield* secondsLeft) > 0;
      const before = mayEnd ? yield* versionBefore(reach, commit, [path], name) : undefined;
      const endsDefinition = before !== undefined && before.definition.kind !== "value";
      return { ...commit, path: shownPath(reach, path), endsDefinition };
    }),
  );
  const isCut = past.isShallow || commitsIn(log).length >= MAX_COMMITS || (yield* secondsLeft) <= 0;
  const note = `${name} has no definition of its own now, so these are the commits that added or removed the name.`;
  // Git counts a longer name that holds this one too, and so misses the commit that renames that to this.
  const [parent] = commits.at(-1)?.parents ?? [];
  const hasOrigin = !isCut && (parent === undefined || (yield* past.filesWith(parent, name, within)).length === 0);
  const { fate, removal } = yield* fateOf(reach, name, within, commits);
  const story = {
    symbol: name,
    commits: commits.toReversed().map((commit, at) => ({
      ...commit,
      isOrigin: hasOrigin && at === 0,
      isRemoval: commit === removal || (commit === commits[0] && onlyRemoves(commit)),
      event:
        [
          commit.endsDefinition && "removed its definition from this file",
          commit === removal && "removed the last use in source",
          commit.event,
        ]
          .filter(Boolean)
          .join("; ") || undefined,
    })),
    isOldestFirst: true,
    isCut,
    notes: [...(commits.length > 0 ? [fate, note] : []), ...cutNotes(reach, { isCut })],
  };
  return yield* withLater(reach, yield* withOrigin(reach, story, within), place);
});

/** For a symbol that no file defines now. */
const storyOfRemoved = Effect.fnUntraced(function* (place: Place, written: string, deadline: number): Told {
  const { name, qualifier } = soughtOf(written);
  const symbol = qualifier ? `${qualifier}.${name}` : name;
  const reach = yield* reachOf(place, place.kind === "file" ? dirname(place.absolute) : place.absolute, deadline);
  const { header, paths } = yield* reach.past.lastChange("HEAD", name, {
    seconds: yield* reach.secondsLeft,
    onlyIn: false,
  });
  const [last] = commitsIn(header);
  const before = last && (yield* versionBefore(reach, last, paths, symbol));
  if (!before) return yield* storyOfName(reach, place, name);
  const found = yield* commitsOf(reach, before);
  const removal = {
    ...last,
    path: before.path,
    lines: before.lines.map((line) => `-${line}`),
    event: `removed from ${before.path}`,
    isRemoval: true,
  };
  const { fate } = yield* fateOf(reach, name, pathWithin(reach.past.top, place.absolute) ?? "", [removal]);
  return yield* withOrigin(reach, {
    symbol,
    path: shownPath(reach, before.path),
    commits: [removal, ...found.commits],
    isCut: found.isCut,
    notes: [fate, ...cutNotes(reach, found)],
  });
});

/** `named` are the symbols that have a history of their own in this call. */
const withConstants = Effect.fnUntraced(function* (
  place: Place,
  query: Query,
  story: Story,
  named: ReadonlyArray<string>,
  deadline: number,
) {
  const { symbol, path, commits, later = [], notes } = story;
  if (path === undefined || commits.length === 0 || commits[0]?.isRemoval) return story;
  const { passages } = yield* CodeIndex.use((index) =>
    index.search(place, query, { symbols: [symbol], mode: "constants", path }),
  );
  const constants = passages.filter((each) => !named.includes(each.symbol ?? ""));
  if (constants.length === 0) return story;
  const reach = yield* reachOf(place, dirname(join(place.root, path)), deadline);
  const found = yield* changesOfConstants(reach, soughtOf(symbol).name, constants.slice(0, MAX_CONSTANTS));
  const others = constants.slice(MAX_CONSTANTS).map((each) => each.symbol);
  const note = `${symbol} also reads ${others.join(", ")}, whose commits were not read.`;
  return {
    ...story,
    later: [...found.commits, ...later],
    notes: [...notes, ...found.notes, ...(others.length > 0 ? [note] : [])],
  };
});

const summaryOf = ({ symbol, commits, isOldestFirst, origin, later = [] }: Story) => {
  const hashesOf = (some: ReadonlyArray<Commit>) => new Set(some.map(({ hash }) => hash));
  const around = hashesOf(later).difference(hashesOf(commits)).size;
  const cosmetic = commits.filter(isCosmetic).length;
  return `${symbol}: ${origin ? `${origin}, ` : ""}${plural(commits.length, "commit")}${cosmetic > 0 ? `, ${cosmetic} of them to comments or layout only` : ""}${commits.length > 1 ? `, ${isOldestFirst ? "oldest" : "newest"} first` : ""}${around > 0 ? `, and ${around} more to the code around it` : ""}`;
};

/** A commit that changed several of the symbols has only its subject after the first time, and each file's uses once. */
const withEachMessageOnce = (stories: ReadonlyArray<Story>) => {
  const told = new Set<string>();
  const once = (name: string) => (commit: Commit) => {
    if (commit.isAside) return commit;
    const keyOf = ({ path }: Use) => `${commit.hash} ${name} ${path}`;
    const uses = commit.uses?.filter((use) => commit.isExcerpt || !told.has(keyOf(use))) ?? [];
    for (const use of uses) told.add(keyOf(use));
    if (told.has(commit.hash)) return { ...commit, uses, body: "" };
    if (!isCosmetic(commit)) told.add(commit.hash);
    return commit;
  };
  return stories.map((story) => {
    const own = once(soughtOf(story.symbol).name);
    return { ...story, commits: story.commits.map(own), later: story.later?.map(own) ?? [] };
  });
};

/** Today's definitions that a removal names in its message or in the comments that it took away. */
const successorsOf = Effect.fnUntraced(function* (place: Place, query: Query, { symbol, commits }: Story) {
  const index = yield* CodeIndex;
  const removal = commits.find(({ isRemoval }) => isRemoval);
  const names = removal ? namesPointedTo(removal, soughtOf(symbol).name).slice(0, MAX_SUCCESSORS) : [];
  const found = yield* Effect.forEach(names, (name) =>
    index.search(place, query, { symbols: [name], mode: "definitions" }),
  );
  return found
    .flatMap(({ passages }) => (passages.length === 1 ? passages : []))
    .map((passage) => ({ ...passage, note: `named by ${removal?.hash}, as it is now`, needed: false }));
});

export const history = Effect.fnUntraced(function* (place: Place, query: Query, symbols: ReadonlyArray<string>) {
  const index = yield* CodeIndex;
  const searches = yield* Effect.forEach(symbols, (symbol) =>
    index.search(place, query, { symbols: [symbol], mode: "definitions" }),
  );
  const deadline = (yield* Clock.currentTimeMillis) + MAX_SECONDS * 1000;
  const followed = searches.map(({ passages }) => passages.slice(0, MAX_DEFINITIONS));
  const plain = yield* Effect.all(
    followed.flatMap((own, at) =>
      own.length > 0
        ? own.map((each) => storyOf(place, each, deadline))
        : [storyOfRemoved(place, symbols[at] ?? "", deadline)],
    ),
    { concurrency: 2 },
  );
  const named = plain.map(({ symbol }) => symbol);
  const asked = wordsAsked(query, [...symbols, ...named]);
  // The constants come last, so that they only take the time that is left.
  const stories: ReadonlyArray<Story> = yield* Effect.forEach(
    plain,
    (story) => withConstants(place, query, { ...story, commits: focused(story.commits, asked) }, named, deadline),
    { concurrency: 2 },
  );
  const crowded = symbols.filter((_, at) => (searches[at]?.passages.length ?? 0) > MAX_DEFINITIONS);
  const names = stories.map(({ symbol }) => soughtOf(symbol).name);
  const chapters = withEachMessageOnce(stories).map(({ symbol, path, commits, later, isOldestFirst }) => {
    return { path, symbol: stories.length > 1 ? symbol : undefined, commits, later, isOldestFirst };
  });
  const today = [
    ...followed.flat().map((passage) => ({ ...passage, note: "as it is now", needed: false })),
    ...(yield* Effect.forEach(stories, (story) => successorsOf(place, query, story))).flat(),
  ];
  const passages = commitPassages(chapters, names, query, today);
  const start = stories.every(({ commits }) => commits.length === 0)
    ? "nothing found: "
    : stories.some(({ isCut }) => isCut) || crowded.length > 0
      ? "partial: "
      : "";
  return {
    headline: `${start}${stories.map(summaryOf).join("; ")}`,
    passages,
    total: passages.length,
    inputBytes: stories
      .flatMap(({ commits }) => commits)
      .reduce((sum, { lines, body }) => sum + lines.join("\n").length + body.length, 0),
    notes: [
      ...crowded.map(
        (symbol) =>
          `Only ${MAX_DEFINITIONS} definitions of ${symbol} were followed. Name it as Type.member, or pass a scope.`,
      ),
      ...stories.flatMap(({ notes }) => notes),
      ...(searches[0]?.notes ?? []),
    ],
    facts: searches[0]?.facts,
    layout: { quoted: 1, located: passages.length, inSequence: true },
  } satisfies Selection;
});
