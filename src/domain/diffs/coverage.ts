import { jsonBytes, type Passage } from "../reply/passage.ts";
import type { Coverage, Facts } from "../reply/selection.ts";
import { plural } from "../text/plural.ts";

const MAX_BYTES = 330;
const INLINE = "the diff";

interface ChangedFile {
  readonly path: string | undefined;
  /** How many passages quote it: none for a file that was folded unread. */
  readonly passages: number;
}

const unseenParts = (files: ReadonlyArray<ChangedFile>, seen: ReadonlyArray<Passage>) => {
  const shown = Map.groupBy(
    seen.filter(({ text }) => text !== ""),
    ({ path }) => path,
  );
  return files.flatMap(({ path, passages }) => {
    const places = new Set(shown.get(path)?.map(({ start, end, text }) => `${start}-${end}:${text}`));
    const left = passages - places.size;
    if (left <= 0 && passages > 0) return [];
    return [left === passages ? (path ?? INLINE) : `${path ?? INLINE} (${left} of ${passages} hunks)`];
  });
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

/** Names the files, riskiest first, that have hunks which neither the reply nor the model covered. */
export const coverageOf = (files: ReadonlyArray<ChangedFile>, budget: number): Coverage => {
  const longest = files
    .slice(0, MAX_BYTES)
    .map(({ path, passages }) => `${path ?? INLINE} (${passages} of ${passages} hunks)`);
  const bytes = Math.min(MAX_BYTES, Math.max(50, budget >> 3), jsonBytes({ not_reviewed: longest }));
  return { bytes, describe: (seen) => listed(unseenParts(files, seen), bytes) };
};
