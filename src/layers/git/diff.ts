// The diff that a range stands for, over every root and submodule that it concerns.
import { subtle } from "node:crypto";
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { Array as Arr, Effect, Result, Stream } from "effect";
import type { GitRange } from "../../domain/diffs/git-range.ts";
import { newFileDiff, unreadFileDiff } from "../../domain/diffs/headers.ts";
import { pathWithin } from "../../domain/input/paths.ts";
import { Fs, InputError, type Place, type Source } from "../../services/fs.ts";
import type { GitDiff } from "../../services/git.ts";
import { ignoresPath, withPatterns } from "../code/ignore-rules.ts";
import { decodeText, isBinary } from "../node/decode.ts";
import { namesOf, openRepository, type Run } from "./repository.ts";
import { INDEX, type Sides, sidesOf, WORKING_TREE } from "./sides.ts";

const MAX_FILE_MB = 2;
const MAX_FILES = 2000;
const MAX_TOTAL_MB = 32;
const LINK_MODE = "120000";

const diffOf = Effect.fnUntraced(function* (absolute: string, path: string) {
  const stats = yield* Effect.try(() => lstatSync(absolute));
  if (stats.isSymbolicLink()) return newFileDiff(path, yield* Effect.try(() => readlinkSync(absolute)), LINK_MODE);
  if (stats.isDirectory()) return unreadFileDiff(path, "a repository of its own");
  if (stats.size > MAX_FILE_MB * 2 ** 20) return unreadFileDiff(path, `over ${MAX_FILE_MB} MB`);
  const source = yield* Fs.use((fs) => fs.open(absolute));
  const bytes = yield* source.bytes;
  if (isBinary(bytes)) return unreadFileDiff(path, "binary");
  return newFileDiff(path, decodeText(bytes), stats.mode & 0o100 ? "100755" : "100644");
});

/** The files under `root` that git neither tracks nor ignores, as a diff. Every one is named, read or not. */
const untrackedDiff = Effect.fnUntraced(function* (
  root: string,
  run: Run,
  pathspecs: ReadonlyArray<string>,
  prefix: string,
) {
  const paths = yield* namesOf(run(["ls-files", "-z", "--others", "--exclude-standard", "--", ...pathspecs]));
  // Shallow paths first: past the limits lie, as a rule, the depths of a folder that should have been ignored.
  const byDepth = [...Map.groupBy(paths, (path) => path.split("/").length)].sort(([a], [b]) => a - b);
  const parts: Array<string> = [];
  let size = 0;
  for (const name of byDepth.flatMap(([, group]) => group)) {
    const path = prefix + name;
    const part =
      parts.length < MAX_FILES && size < MAX_TOTAL_MB * 2 ** 20
        ? yield* Effect.orElseSucceed(diffOf(join(root, name), path), () => unreadFileDiff(path, "unreadable"))
        : unreadFileDiff(path, "past the limit on untracked files");
    size += part.length;
    parts.push(part);
  }
  return Buffer.from(parts.join(""));
});

const CHUNK_BYTES = 64 * 1024;
const SHORT_ID_CHARS = 8;
const MAX_COMMITS = 1000;
const SEARCH_SECONDS = 2;

/** Git would look inside a submodule under that one's own settings, so we open each ourselves. */
const PATCH = ["-p", "-M", "--relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];

/** A folder of a repository, and what of it is wanted. */
interface Scope {
  readonly root: string;
  /** Absolute paths. */
  readonly within: ReadonlyArray<string>;
  /** Put before each path in the diff. */
  readonly prefix: string;
}

interface Changes extends Scope {
  readonly run: Run;
  readonly sides: Sides;
  readonly parts: ReadonlyArray<Buffer>;
}

const pathspecsOf = ({ root, within }: Scope) => within.map((path) => `:(literal)${relative(root, path) || "."}`);
const holds = (folder: string, path: string) => pathWithin(folder, path) !== undefined;
const isEmpty = (parts: ReadonlyArray<Buffer>) => parts.every(({ length }) => length === 0);

/** Git puts a prefix before every name but those of a rename. */
const withRenamesUnder = (prefix: string) => (patch: Buffer) => {
  if (prefix === "") return patch;
  const bytes = Buffer.from(prefix).toString("latin1");
  return Buffer.from(
    patch.toString("latin1").replace(/^rename (?:from|to) "?/gm, (start) => start + bytes),
    "latin1",
  );
};

/** The edits inside each submodule that is checked out. A change of its commit is in the outer diff. */
const submoduleDiffs = Effect.fnUntraced(function* (
  scope: Scope,
  run: Run,
): Effect.fn.Return<ReadonlyArray<Buffer>, InputError, Fs> {
  const entries = yield* namesOf(run(["ls-files", "-z", "--stage"]));
  const links = entries.filter((entry) => entry.startsWith("160000 "));
  const parts: Array<Buffer> = [];
  for (const path of new Set(links.map((entry) => entry.slice(entry.indexOf("\t") + 1)))) {
    const root = join(scope.root, path);
    if (root === scope.root || !existsSync(join(root, ".git")) || realpathSync.native(root) !== root) continue;
    const isWhole = scope.within.some((each) => holds(each, root));
    const within = isWhole ? [root] : scope.within.filter((each) => holds(root, each));
    if (within.length === 0) continue;
    const inner = yield* Effect.result(
      changesIn({ root, within, prefix: `${scope.prefix}${path}/` }, { kind: "working" }),
    );
    if (Result.isSuccess(inner)) parts.push(...inner.success.parts);
    else parts.push(Buffer.from(unreadFileDiff(scope.prefix + path, "a submodule that git cannot read", false)));
  }
  return parts;
});

/** Plumbing commands, unlike `git diff`, neither rewrite the index nor take the user's choice of format. */
const patchOf = (scope: Scope, run: Run, { from, to }: Sides) => {
  const { root, prefix } = scope;
  const pathspecs = pathspecsOf(scope);
  const tracked = (command: string, ...args: ReadonlyArray<string>) =>
    run([command, ...PATCH, `--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`, ...args, "--", ...pathspecs]).pipe(
      Effect.map(withRenamesUnder(prefix)),
    );
  if (to === INDEX) return Effect.all([tracked("diff-index", "--cached", from)]);
  if (to !== WORKING_TREE) return Effect.all([tracked("diff-tree", "-r", from, to)]);
  return Effect.all(
    [tracked("diff-index", from), untrackedDiff(root, run, pathspecs, prefix), submoduleDiffs(scope, run)],
    { concurrency: 3 },
  ).pipe(Effect.map(([changed, added, inner]) => [changed, added, ...inner]));
};

const changesIn = Effect.fnUntraced(function* (
  scope: Scope,
  range: GitRange,
): Effect.fn.Return<Changes, InputError, Fs> {
  const { run } = yield* openRepository(scope.root);
  const options = yield* sidesOf(run, range);
  for (const sides of options) {
    const parts = yield* patchOf(scope, run, sides);
    if (!isEmpty(parts)) return { ...scope, run, sides, parts };
  }
  return { ...scope, run, sides: options[0], parts: [] };
});

/** Each file in a diff has its own encoding, so a chunk ends at a line, and where one can, before a file. */
function* decodedChunks(parts: ReadonlyArray<Buffer>) {
  for (const part of parts) {
    for (let from = 0, to = 0; from < part.length; from = to) {
      const window = part.subarray(from, part.indexOf("\n", from + CHUNK_BYTES) + 1 || part.length);
      to = from + (window.indexOf("\ndiff --git ") + 1 || window.length);
      yield decodeText(part.subarray(from, to));
    }
  }
}

const sourceOf = Effect.fnUntraced(function* (parts: ReadonlyArray<Buffer>): Effect.fn.Return<Source> {
  const hashes = yield* Effect.promise(() => Promise.all(parts.map((part) => subtle.digest("SHA-256", part))));
  return {
    path: undefined,
    absolute: undefined,
    size: parts.reduce((sum, { length }) => sum + length, 0),
    version: hashes.map((hash) => Buffer.from(hash).toString("base64url")).join(""),
    modifiedAt: 0,
    text: Stream.suspend(() => Stream.fromIteratorSucceed(decodedChunks(parts), 1)),
    bytes: Effect.sync(() => Buffer.concat(parts)),
  };
});

const short = (side: string) => (side === INDEX || side === WORKING_TREE ? side : side.slice(0, SHORT_ID_CHARS));

const describe = ({ sides: { from, to } }: Changes) => `${short(from)} to ${short(to)}`;

const subjectsOf = (changes: Changes) => {
  const { from, to } = changes.sides;
  const revisions = [to === WORKING_TREE ? "HEAD" : to, `^${from}`];
  const options = ["--no-merges", `--max-count=${MAX_COMMITS}`, "--format=%x00%s%x00"];
  return namesOf(changes.run(["rev-list", ...options, ...revisions, "--", ...pathspecsOf(changes)])).pipe(
    Effect.map((fields) => fields.filter((_, at) => at % 2 === 1).toReversed()),
    Effect.orElseSucceed(() => []),
  );
};

/** Files of a commit or of the index, through one git process. It answers each name with a line, and then the content. */
const storedTexts = Effect.fnUntraced(function* (
  { run, sides }: Changes,
  paths: ReadonlyArray<string>,
  maxBytes: number,
) {
  const names = paths.map((path) => `${sides.to === INDEX ? ":0" : sides.to}:./${path}\n`);
  const output = yield* run(["cat-file", "--batch"], { input: names.join("") });
  let offset = 0;
  return paths.map(() => {
    const start = output.indexOf("\n", offset) + 1;
    const [, type, size] = /^[\da-f]+ (\w+) (\d+)\n/.exec(output.toString("latin1", offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    return type === "blob" && Number(size) <= maxBytes ? decodeText(output.subarray(start, offset - 1)) : undefined;
  });
});

const filesNaming = ({ run, sides: { to } }: Changes, names: ReadonlyArray<string>) => {
  const side = to === WORKING_TREE ? [] : [to === INDEX ? "--cached" : to];
  const options = ["-lzIFw", "--no-color", "--no-full-name", "--no-recurse-submodules"];
  return namesOf(
    run(["grep", ...options, ...names.flatMap((name) => ["-e", name]), ...side, "--"], { seconds: SEARCH_SECONDS }),
  ).pipe(
    Effect.map((paths) => paths.map((path) => (path.startsWith(`${to}:`) ? path.slice(to.length + 1) : path))),
    Effect.orElseSucceed(() => []),
  );
};

/** A root that is no repository may hold some, as a folder of checkouts does. */
const repositoryRootOf = ({ root, absolute }: Place) => {
  const steps = relative(root, absolute).split(sep);
  const folders = Arr.makeBy(steps.length + 1, (count) => join(root, ...steps.slice(0, count)));
  return folders.find((folder) => existsSync(join(folder, ".git"))) ?? root;
};

/** A root inside another is reviewed with that one, unless it is a checkout of its own. */
const withoutRepeats = (roots: ReadonlyArray<string>) =>
  roots.filter(
    (root) => existsSync(join(root, ".git")) || !roots.some((outer) => outer !== root && holds(outer, root)),
  );

/** Files that match `exclude` are in the diff if they changed, but no search finds them. */
export const gitDiff = Effect.fnUntraced(function* (
  range: GitRange,
  within: ReadonlyArray<string>,
  exclude: ReadonlyArray<string>,
): Effect.fn.Return<GitDiff, InputError, Fs> {
  const fs = yield* Fs;
  const paths = within.length > 0 ? within : withoutRepeats(yield* fs.roots);
  const places = yield* Effect.forEach(paths, (path) => fs.locate(path));
  const isUncommitted = range.kind === "working" || range.kind === "staged";
  const found: Array<Changes> = [];
  const errors: Array<InputError> = [];
  for (const [root, own] of Map.groupBy(places, repositoryRootOf)) {
    const lead = found.find(({ parts }) => !isEmpty(parts));
    // A revision belongs to one repository, so unless more are named, the first that has it is meant.
    if (found.length > 0 && !isUncommitted && within.length === 0) break;
    const prefix = lead ? `${relative(lead.root, root).replaceAll(sep, "/")}/` : "";
    const result = yield* Effect.result(
      changesIn({ root, within: own.map(({ absolute }) => absolute), prefix }, range),
    );
    if (Result.isSuccess(result)) found.push(result.success);
    else if (within.length === 0 && (!isUncommitted || !existsSync(join(root, ".git")))) errors.push(result.failure);
    else return yield* result.failure;
  }

  const changed = found.filter(({ parts }) => !isEmpty(parts));
  const [lead] = changed;
  if (!lead) {
    if (found.length === 0) return yield* new InputError({ message: errors.map(({ message }) => message).join(" ") });
    const where = within.length > 0 ? "in file_paths" : `under ${found.map(({ root }) => root).join(" or ")}`;
    return yield* new InputError({
      message: `Nothing to review: no file ${where} changed from ${found.map(describe).join(" or ")}. For the last commit, pass git_range "HEAD^!".`,
    });
  }
  const [excluded, { path: folder }] = [withPatterns([], exclude.join("\n")), yield* fs.locate(lead.root)];
  const isSearched = (path: string) => !ignoresPath(excluded, `${folder}/${path}`, false);
  return {
    source: yield* sourceOf(changed.flatMap(({ parts }) => parts)),
    compared: changed.map(describe).join(", and "),
    commits: isUncommitted ? [] : (yield* Effect.forEach(changed, subjectsOf)).flat(),
    root: lead.root,
    filesNaming: (names) => Effect.map(filesNaming(lead, names), Arr.filter(isSearched)),
    stored:
      lead.sides.to === WORKING_TREE
        ? undefined
        : (paths, maxBytes) => Effect.orElseSucceed(storedTexts(lead, paths, maxBytes), () => []),
  };
});
