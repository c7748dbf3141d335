// The commits to the constants that a function reads, which change what it does without touching its lines.
import { join } from "node:path";
import { Effect } from "effect";
import { changedCode, type Commit, isCosmetic } from "../../domain/code/commits.ts";
import { pathWithin } from "../../domain/input/paths.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import { commitsOf, versionAt } from "./history-lineage.ts";
import type { Reach } from "./history-reach.ts";

/** Constant by constant, the newest first, down to the commit that gave each its first value. */
export const changesOfConstants = Effect.fnUntraced(function* (
  outer: Reach,
  reader: string,
  constants: ReadonlyArray<Passage>,
) {
  const reach = { ...outer, seesInnerConstants: true };
  const commits: Array<Commit> = [];
  const unread: Array<string> = [];
  for (const { path = "", symbol = "", start } of constants) {
    const fromTop = pathWithin(reach.past.top, join(reach.root, path));
    const version = fromTop && (yield* versionAt(reach, "HEAD", fromTop, symbol, start));
    if (!version) continue;
    const found = yield* commitsOf(reach, version);
    if (found.isCut) unread.push(symbol);
    for (const commit of found.commits.filter((each) => !isCosmetic(each) && changedCode(each).length > 0)) {
      commits.push({ ...commit, path, event: `${symbol}, which ${reader} reads: ${commit.event ?? "changed"}` });
    }
  }
  const isCut = unread.length > 0 && !reach.past.isShallow;
  return { commits, notes: isCut ? [`Older commits to ${unread.join(", ")} were not read.`] : [] };
});
