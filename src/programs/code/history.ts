// The commits that changed a symbol: `git log -L` follows its lines, and this follows it where it moved to another place.
import { dirname, join } from "node:path";
import { Clock, Effect } from "effect";
import {
  type Commit,
  commitsIn,
  commitsNaming,
  formerName,
  introduces,
  isCosmetic,
  movedLines,
  namesPointedTo,
  narrowed,
  releaseOf,
  sideOf,
  usesChanged,
} from "../../domain/code/commits.ts";
import { commitPassages } from "../../domain/code/commit-quotes.ts";
import { isSameLanguage } from "../../domain/code/calls.ts";
import type { Definition } from "../../domain/code/outline.ts";
import { definitionsOf, soughtOf } from "../../domain/code/symbols.ts";
import { pathWithin } from "../../domain/input/paths.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { writtenBytes } from "../../domain/reply/writing.ts";
import { isSecretFile } from "../../domain/secrets/files.ts";
import { plural } from "../../domain/text/plural.ts";
import { CodeHistory, type Past } from "../../services/code-history.ts";
import { CodeIndex } from "../../services/code-index.ts";
import type { InputError, Place } from "../../services/fs.ts";
import { Outliner } from "../../services/outliner.ts";

/** For all the symbols of one call. */
const MAX_SECONDS = 20;
const MAX_COMMITS = 100;
/** Of a name that has several definitions. */
const MAX_DEFINITIONS = 3;
/** The files of a commit that are looked through for a definition that left them. */
const MAX_OLD_FILES = 8;
/** The names that are looked up as what may replace a removed symbol. */
const MAX_SUCCESSORS = 4;

/** A definition as some commit has it. */
interface Version {
  readonly commit: string;
  readonly path: string;
  readonly definition: Definition;
  readonly lines: ReadonlyArray<string>;
}

/** A repository, with what this call may read of it and how long it still may. */
interface Reach {
  readonly past: Past;
  readonly root: string;
  isReadable(path: string): boolean;
  readonly secondsLeft: Effect.Effect<number>;
}

/** The definition of a symbol in one commit's file. Of several, it is the one nearest to `line`. */
const versionAt = Effect.fnUntraced(function* (
  { past, isReadable }: Reach,
  commit: string,
  path: string,
  symbol: string,
  line = 0,
) {
  const text = isReadable(path) ? yield* past.textAt(commit, path) : undefined;
  const outline = text === undefined ? [] : yield* Outliner.use((outliner) => outliner.outline(path, text));
  const named = definitionsOf(outline, soughtOf(symbol).name);
  const exact = named.filter((each) => each.symbol === symbol);
  const [definition] = (exact.length > 0 ? exact : named).toSorted(
    (a, b) => Math.abs(a.line - line) - Math.abs(b.line - line),
  );
  if (!definition || text === undefined) return undefined;
  return {
    commit,
    path,
    definition,
    lines: text.split(/\r?\n/).slice(definition.start - 1, definition.end),
  } satisfies Version;
});

/** Where a definition stood before a commit took it away. `home` is the file in which it then appeared. */
const versionBefore = Effect.fnUntraced(function* (
  reach: Reach,
  { hash, parents: [parent] }: Commit,
  paths: ReadonlyArray<string>,
  symbol: string,
  home?: string,
) {
  for (const path of parent ? paths.slice(0, MAX_OLD_FILES) : []) {
    const before = yield* versionAt(reach, parent ?? hash, path, symbol);
    if (!before) continue;
    const after = yield* versionAt(reach, hash, path, before.definition.symbol);
    const hasLeft = after?.definition.symbol !== before.definition.symbol;
    if (hasLeft || (path === home && before.definition.symbol === symbol)) return before;
  }
  return undefined;
});

/** The commits up to a version, newest first. `isCut` if older ones may be missing. */
const commitsOf = Effect.fnUntraced(function* (reach: Reach, newest: Version) {
  const { past, isReadable, secondsLeft } = reach;
  const commits: Array<Commit> = [];
  let symbol = newest.definition.symbol;
  following: for (let version = newest; commits.length < MAX_COMMITS && (yield* secondsLeft) > 0;) {
    const log = yield* past.lineLog(
      version.commit,
      version.path,
      version.definition,
      MAX_COMMITS - commits.length,
      yield* secondsLeft,
    );
    // A merge that only passes on its branches' changes has no lines.
    for (const commit of commitsIn(log).filter(({ lines }) => lines.length > 0)) {
      const { hash, path = version.path, oldPath = path, parents } = commit;
      const { name } = soughtOf(symbol);
      if (!isReadable(path) || !isReadable(oldPath)) {
        return {
          commits: [...commits, { ...commit, lines: [], event: "came from a file that may not be read" }],
          isCut: true,
        };
      }
      if (parents.length === 0 && past.isShallow) {
        const event = "the oldest commit of this shallow clone, which need not have changed it";
        return { commits: [...commits, { ...commit, body: "", lines: [], event }], isCut: true };
      }
      if (!introduces(commit, name)) {
        const own = narrowed(commit, name);
        if (own.lines.some((line) => line[0] !== " ")) commits.push(own);
        continue;
      }
      const changed =
        parents.length > 0
          ? (yield* past.lastChange(hash, name, { seconds: yield* secondsLeft, onlyIn: true })).paths
          : [];
      const homes = [...new Set([oldPath, ...changed.filter((each) => isSameLanguage(each, path))])];
      const before = yield* versionBefore(reach, commit, homes, symbol, oldPath);
      const added = sideOf(narrowed(commit, name), "+");
      if (before) {
        const event = before.path === path ? "moved within its file" : `moved from ${before.path}`;
        commits.push({ ...commit, lines: movedLines(before.lines, added), event });
        [version, symbol] = [before, before.definition.symbol];
        continue following;
      }
      const former = formerName(commit, name);
      const isOrigin = !commits.some((each) => each.isOrigin);
      if (former === undefined)
        return {
          commits: [...commits, { ...commit, lines: added.map((line) => `+${line}`), event: "added", isOrigin }],
          isCut: false,
        };
      commits.push({ ...narrowed(commit, name, former), event: `renamed from ${former}`, isOrigin });
      symbol = symbol.slice(0, -name.length) + former;
    }
    // The log ended before the commit that added the definition.
    break;
  }
  return { commits, isCut: true };
});

interface Story {
  readonly symbol: string;
  /** The file that last had it, from the root. */
  readonly path?: string | undefined;
  readonly commits: ReadonlyArray<Commit>;
  readonly isOldestFirst?: boolean;
  /** The commit that introduced the name, and the first tag that has it, in words. */
  readonly origin?: string | undefined;
  readonly isCut: boolean;
  readonly notes: ReadonlyArray<string>;
}

type Told = Effect.fn.Return<Story, InputError, CodeHistory | Outliner>;

const reachOf = Effect.fnUntraced(function* ({ root }: Place, folder: string, deadline: number) {
  const past = yield* CodeHistory.use((history) => history.of(folder));
  return {
    past,
    root,
    isReadable: (path) => pathWithin(root, join(past.top, path)) !== undefined && !isSecretFile(join(past.top, path)),
    secondsLeft: Effect.map(Clock.currentTimeMillis, (now) => (deadline - now) / 1000),
  } satisfies Reach;
});

const cutNotes = ({ past }: Reach, { isCut }: Pick<Story, "isCut">) => {
  if (!isCut) return [];
  return [
    past.isShallow
      ? "This is a shallow clone, so older commits are missing. git fetch --unshallow gets them."
      : `Older commits were not read: they lie past ${MAX_COMMITS} commits or ${MAX_SECONDS} s, in a file that may not be read, or outside this clone.`,
  ];
};

/** The commit that introduced or removed a name, with the uses under `within` that came or went with it. */
const withUses = Effect.fnUntraced(function* (reach: Reach, commit: Commit, name: string, within: string) {
  const { past, root, isReadable } = reach;
  const seconds = yield* reach.secondsLeft;
  if (!(commit.isOrigin || commit.isRemoval) || seconds <= 0) return commit;
  const uses = usesChanged(commit, yield* past.namePatch(commit.hash, name, within, seconds), name, isReadable);
  return {
    ...commit,
    uses: uses.map((use) => ({ ...use, path: pathWithin(root, join(past.top, use.path)) ?? use.path })),
  };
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
    origin: `introduced by ${first.hash} on ${first.date} (${release})`,
    commits: story.commits.map((commit) => (commit === first ? { ...first, event } : commit)),
  };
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
  return yield* withOrigin(reach, {
    symbol,
    path,
    ...found,
    notes: [...(isEdited ? [`${symbol} has changes that are not committed.`] : []), ...cutNotes(reach, found)],
  });
});

/** For an option, a field or a string: the commits that added or removed the name, the oldest first. */
const storyOfName = Effect.fnUntraced(function* (reach: Reach, { root, absolute }: Place, name: string): Told {
  const { past, isReadable, secondsLeft } = reach;
  const within = pathWithin(past.top, absolute) ?? "";
  const log = yield* past.nameLog(name, within, MAX_COMMITS, yield* secondsLeft);
  const commits = commitsNaming(log, name, isReadable).map((commit) => ({
    ...commit,
    path: pathWithin(root, join(past.top, commit.path ?? "")),
  }));
  const isCut = past.isShallow || commitsIn(log).length >= MAX_COMMITS || (yield* secondsLeft) <= 0;
  const note = `${name} has no definition of its own, so these are the commits that added or removed the name.`;
  // Git counts a longer name that holds this one too, and so misses the commit that renames that to this.
  const [parent] = commits.at(-1)?.parents ?? [];
  const hasOrigin = !isCut && (parent === undefined || !(yield* past.hasName(parent, name, within)));
  const story = {
    symbol: name,
    commits: commits.toReversed().map((commit, at) => ({
      ...commit,
      isOrigin: hasOrigin && at === 0,
      isRemoval: commit === commits[0] && commit.lines.every((line) => line[0] === "-"),
    })),
    isOldestFirst: true,
    isCut,
    notes: [...(commits.length > 0 ? [note] : []), ...cutNotes(reach, { isCut })],
  };
  return yield* withOrigin(reach, story, within);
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
  return yield* withOrigin(reach, {
    symbol,
    path: pathWithin(place.root, join(reach.past.top, before.path)),
    commits: [removal, ...found.commits],
    isCut: found.isCut,
    notes: cutNotes(reach, found),
  });
});

const summaryOf = ({ symbol, commits, isOldestFirst, origin }: Story) => {
  const cosmetic = commits.filter(isCosmetic).length;
  return `${symbol}: ${origin ? `${origin}, ` : ""}${plural(commits.length, "commit")}${cosmetic > 0 ? `, ${cosmetic} of them to comments or layout only` : ""}${commits.length > 1 ? `, ${isOldestFirst ? "oldest" : "newest"} first` : ""}`;
};

/** A commit that changed several of the symbols has only its subject after the first time. */
const withEachMessageOnce = (stories: ReadonlyArray<Story>) => {
  const told = new Set<string>();
  const once = (commit: Commit) => {
    if (told.has(commit.hash)) return { ...commit, body: "" };
    if (!isCosmetic(commit)) told.add(commit.hash);
    return commit;
  };
  return stories.map((story) => ({ ...story, commits: story.commits.map(once) }));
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
  const stories = yield* Effect.all(
    followed.flatMap((own, at) =>
      own.length > 0
        ? own.map((each) => storyOf(place, each, deadline))
        : [storyOfRemoved(place, symbols[at] ?? "", deadline)],
    ),
    { concurrency: 2 },
  );
  const crowded = symbols.filter((_, at) => (searches[at]?.passages.length ?? 0) > MAX_DEFINITIONS);
  const names = stories.map(({ symbol }) => soughtOf(symbol).name);
  const chapters = withEachMessageOnce(stories).map(({ symbol, path, commits }) => {
    return { path, symbol: stories.length > 1 ? symbol : undefined, commits };
  });
  const today = [
    ...followed.flat().map((passage) => ({ ...passage, note: "as it is now", needed: false })),
    ...(yield* Effect.forEach(stories, (story) => successorsOf(place, query, story))).flat(),
  ];
  const todayBytes = today.reduce((sum, each) => sum + writtenBytes(query.format ?? "json", each), 0);
  const budget = Math.max(query.budget / 2, query.budget - todayBytes);
  const commits = commitPassages(chapters, names, { ...query, budget });
  const start =
    commits.length === 0
      ? "nothing found: "
      : stories.some(({ isCut }) => isCut) || crowded.length > 0
        ? "partial: "
        : "";
  return {
    headline: `${start}${stories.map(summaryOf).join("; ")}`,
    passages: [...commits, ...today],
    total: commits.length + today.length,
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
    layout: { quoted: 1, located: commits.length + today.length, inSequence: true },
  } satisfies Selection;
});
