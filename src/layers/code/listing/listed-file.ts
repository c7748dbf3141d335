import { lstatSync, type Stats } from "node:fs";
import { sep } from "node:path";
import { attempt } from "../read-file.ts";

/** One state of a file: a change makes a new object. */
export interface ListedFile {
  /** From the root, with forward slashes. */
  readonly path: string;
  readonly size: number;
  /** NaN, which equals nothing, while the file is so new that it could change again within the same clock tick. */
  readonly stamp: number;
}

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
