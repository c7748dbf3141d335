import { subtle } from "node:crypto";
import { join, relative } from "node:path";
import { Effect, Stream } from "effect";
import type { GitRange } from "../../domain/diffs/range.ts";
import { Fs, InputError, type Source } from "../../services/fs.ts";
import type { GitDiff } from "../../services/git.ts";
import { decodeText } from "../node/decode.ts";
import { openRepository, type Run } from "./repository.ts";
import { INDEX, type Sides, sidesOf, WORKING_TREE } from "./sides.ts";
import { untrackedDiff } from "./untracked.ts";

const CHUNK_BYTES = 64 * 1024;
const SHORT_ID_CHARS = 8;

/** A changed submodule is told by its commit: to look inside it, git would run there, under that one's settings. */
const PATCH = ["-p", "-M", "--relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];

/** Plumbing commands, unlike `git diff`, neither rewrite the index nor take the user's choice of format. */
const patchOf = Effect.fnUntraced(function* (
  root: string,
  run: Run,
  { from, to }: Sides,
  pathspecs: ReadonlyArray<string>,
) {
  if (to === INDEX) return [yield* run(["diff-index", "--cached", ...PATCH, from, "--", ...pathspecs])];
  if (to !== WORKING_TREE) return [yield* run(["diff-tree", "-r", ...PATCH, from, to, "--", ...pathspecs])];
  return yield* Effect.all(
    [run(["diff-index", ...PATCH, from, "--", ...pathspecs]), untrackedDiff(root, run, pathspecs)],
    {
      concurrency: 2,
    },
  );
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

const describe = ({ from, to }: Sides) => `${short(from)} to ${short(to)}`;

export const gitDiff = Effect.fnUntraced(function* (
  range: GitRange,
  within: ReadonlyArray<string>,
): Effect.fn.Return<GitDiff, InputError, Fs> {
  const fs = yield* Fs;
  const { root, run } = yield* Effect.firstSuccessOf((yield* fs.roots).map(openRepository));
  const pathspecs = within.length > 0 ? within.map((path) => `:(literal)${relative(root, path) || "."}`) : ["."];
  const options = yield* sidesOf(run, range);
  for (const sides of options) {
    const parts = yield* patchOf(root, run, sides, pathspecs);
    if (parts.every(({ length }) => length === 0)) continue;
    const revision = sides.to === INDEX ? "" : sides.to;
    const stored = (path: string) =>
      Effect.flatMap(run(["cat-file", "blob", `${revision}:./${path}`]), (bytes) => sourceOf([bytes]));
    return {
      source: yield* sourceOf(parts),
      compared: describe(sides),
      open: sides.to === WORKING_TREE ? (path) => fs.open(join(root, path)) : stored,
    };
  }
  const compared = options.slice(0, 1).map(describe).join("");
  return yield* new InputError({
    message: `Nothing to review: no file ${within.length > 0 ? "in file_paths" : `under ${root}`} changed from ${compared}. For the last commit, pass git_range "HEAD^!".`,
  });
});
