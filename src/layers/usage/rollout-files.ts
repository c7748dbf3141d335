import { readdirSync, statSync } from "node:fs";
import { sep } from "node:path";
import { Effect } from "effect";
import type { Rollout } from "../../services/rollouts.ts";

const FOLDERS = ["sessions", "archived_sessions"];
/** Codex nests by year, month and day. The bound also ends a loop of links. */
const MAX_DEPTH = 5;
const ROLLOUT = /\.jsonl(?:\.zst)?$/;
const THREAD = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/;

export const isGone = (error: unknown) => (error as NodeJS.ErrnoException).code === "ENOENT";

/** Undefined for what is gone or is no plain file: opening a FIFO would wait for ever. */
export function describe(home: string, name: string): Rollout | undefined {
  const stats = statSync(home + sep + name, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  const { size, mtimeMs } = stats;
  const thread = THREAD.exec(name)?.[0] ?? name.slice(name.lastIndexOf("/") + 1);
  return { name, thread, size, modifiedAt: mtimeMs, stamp: `${size} ${mtimeMs}` };
}

/** Oldest first within each folder of Codex's. Synchronous calls are several times faster; it yields between folders. */
export const listRollouts = Effect.fnUntraced(function* (home: string) {
  const rollouts: Array<Rollout> = [];
  const problems: Array<string> = [];
  const folders = [...FOLDERS];

  function attempt(action: () => void) {
    try {
      action();
    } catch (error) {
      const isFile = (error as NodeJS.ErrnoException).code === "ENOTDIR";
      if (!isGone(error) && !isFile) problems.push(`Cannot look for rollouts: ${(error as Error).message}`);
    }
  }

  function visit(name: string) {
    const rollout = ROLLOUT.test(name) ? describe(home, name) : undefined;
    if (rollout) rollouts.push(rollout);
    else if (name.split("/").length <= MAX_DEPTH) folders.push(name);
  }

  for (const folder of folders) {
    attempt(() => {
      for (const entry of readdirSync(home + sep + folder)) attempt(() => visit(`${folder}/${entry}`));
    });
    yield* Effect.yieldNow;
  }
  return { rollouts, problems };
});
