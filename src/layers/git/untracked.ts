import { lstatSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { Effect } from "effect";
import { newFileDiff, unreadFileDiff } from "../../domain/diffs/headers.ts";
import { Fs } from "../../services/fs.ts";
import { decodeText, isBinary } from "../node/decode.ts";
import { namesOf, type Run } from "./repository.ts";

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
export const untrackedDiff = Effect.fnUntraced(function* (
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
