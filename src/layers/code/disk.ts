import {
  closeSync,
  existsSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readSync,
  realpathSync,
  type Stats,
} from "node:fs";
import { dirname, relative, sep } from "node:path";
import { mendLineEnds } from "../../domain/text/line-ends.ts";
import type { ListedFile } from "../../services/codebase.ts";
import { decodeText, isBinary } from "../node/decode.ts";

/** From the top of the disk down to the folder itself. */
export const ancestorsOf = (folder: string): ReadonlyArray<string> =>
  dirname(folder) === folder ? [folder] : [...ancestorsOf(dirname(folder)), folder];

/** How the paths under `folder` start, from `top`: with forward slashes, and ending in one unless empty. */
export const prefixOf = (top: string, folder: string) => {
  const path = relative(top, folder).replaceAll(sep, "/");
  return path && `${path}/`;
};

/** Neither follows a link nor waits on a pipe that has taken a file's place since it was listed. */
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** The value of a file operation, or nothing if the system refuses it: files come and go while they are searched. */
export const attempt = <A>(operation: () => A) => {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Error && "code" in error) return undefined;
    throw error;
  }
};

/** Whether a file exists, and no name on its path is a link. */
export const isUnlinked = (absolute: string) => attempt(() => realpathSync.native(absolute)) === absolute;

/** Pages that no file reaches cost no memory. */
let buffer = Buffer.allocUnsafeSlow(1 << 21);

/** A file's text; null if it is binary; nothing if it cannot be read or has more than `maxBytes`. */
export const readTextFile = (absolute: string, maxBytes: number) =>
  attempt(() => {
    const descriptor = openSync(absolute, FLAGS);
    try {
      const stats = fstatSync(descriptor);
      if (!stats.isFile() || stats.size > maxBytes) return undefined;
      if (buffer.length < stats.size) buffer = Buffer.allocUnsafeSlow(stats.size * 2);
      const bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, stats.size, 0));
      return isBinary(bytes) ? null : mendLineEnds(decodeText(bytes));
    } finally {
      closeSync(descriptor);
    }
  });

export const MAX_SETTINGS_BYTES = 1_000_000;

/** The text of a small file of settings, or "". It follows links, since dotfiles are often kept as links. */
export const readSettings = (file: string) =>
  (existsSync(file) && attempt(() => readTextFile(realpathSync(file), MAX_SETTINGS_BYTES))) || "";

const [FINE_TICK_MS, COARSE_TICK_MS] = [20, 2000];

/** Tools restore a file's modification time, but none can set its change time. */
const stampOf = ({ ctimeMs, mtimeMs, size, ino }: Stats) => {
  const tick = mtimeMs % 1000 === 0 && ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  if (Math.abs(Date.now() - ctimeMs) < tick) return NaN;
  return ((ctimeMs % 1e11) * 3 + (mtimeMs % 1e11)) * 1000 + size * 7 + (ino % 1e9);
};

export const statOf = (absolute: string) => attempt(() => lstatSync(absolute, { throwIfNoEntry: false }));

/** A name that is not UTF-8 is listed with U+FFFD in it, and cannot be opened by that. */
export const isMisspelt = (path: string) => path.includes("\uFFFD");

/** A regular file as it is now: `known` itself if that has not changed. */
export const listFile = (absolute: string, path: string, known?: ListedFile): ListedFile | undefined => {
  const stats = statOf(absolute);
  // Kept, so that it is counted as skipped.
  if (!stats && isMisspelt(path)) return known ?? { path, size: 1, stamp: 0 };
  if (!stats?.isFile()) return undefined;
  const stamp = stampOf(stats);
  return known?.stamp === stamp ? known : { path, size: stats.size, stamp };
};

/** Files by their path from one folder. */
export type ListedFiles = ReadonlyMap<string, ListedFile>;

/** Some files of a folder as they are now: `known` itself if none differs. */
export const listFiles = (
  { absolute, prefix }: { readonly absolute: string; readonly prefix: string },
  names: ReadonlyArray<string>,
  known: ListedFiles,
): ListedFiles => {
  const files = new Map<string, ListedFile>();
  for (const name of names) {
    const file = listFile(absolute + sep + name, prefix + name, known.get(name));
    if (file) files.set(name, file);
  }
  const isSame = files.size === known.size && files.entries().every(([name, file]) => file === known.get(name));
  return isSame ? known : files;
};
