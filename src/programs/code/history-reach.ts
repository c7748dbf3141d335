// How much of a repository's past one call may read.
import { join } from "node:path";
import { Clock, Effect } from "effect";
import { pathWithin } from "../../domain/input/paths.ts";
import { isSecretFile } from "../../domain/secrets/files.ts";
import { CodeHistory, type Past } from "../../services/code-history.ts";
import type { Place } from "../../services/fs.ts";

/** For all the symbols of one call. */
export const MAX_SECONDS = 20;
export const MAX_COMMITS = 100;

/** A repository, with what this call may read of it and how long it still may. */
export interface Reach {
  readonly past: Past;
  readonly root: string;
  isReadable(path: string): boolean;
  readonly secondsLeft: Effect.Effect<number>;
  /** A constant of a class counts as a definition, though no outline has it. */
  readonly seesInnerConstants?: boolean;
}

export const reachOf = Effect.fnUntraced(function* ({ root }: Place, folder: string, deadline: number) {
  const past = yield* CodeHistory.use((history) => history.of(folder));
  return {
    past,
    root,
    isReadable: (path) => pathWithin(root, join(past.top, path)) !== undefined && !isSecretFile(join(past.top, path)),
    secondsLeft: Effect.map(Clock.currentTimeMillis, (now) => (deadline - now) / 1000),
  } satisfies Reach;
});

export const cutNotes = ({ past }: Reach, { isCut }: { readonly isCut: boolean }) => {
  if (!isCut) return [];
  return [
    past.isShallow
      ? "This is a shallow clone, so older commits are missing. git fetch --unshallow gets them."
      : `Older commits were not read: they lie past ${MAX_COMMITS} commits or ${MAX_SECONDS} s, in a file that may not be read, or outside this clone.`,
  ];
};

/** A path from the repository's top, as a reply gives it. */
export const shownPath = ({ root, past }: Reach, path: string) => pathWithin(root, join(past.top, path)) ?? path;
