import { LRUCache } from "lru-cache";
import type { Config } from "../../domain/config/config.ts";
import type { Caller } from "../threads/serve.ts";
import { fileTree } from "./file-tree.ts";
import { folderIndex } from "./folder-index.ts";
import { type Pace, paceOf } from "./pace.ts";

/** A folder to search, and the settings that bear on it. Both paths are absolute, with their links resolved. */
export interface Target extends Pick<Config, "cache_dir" | "search"> {
  readonly root: string;
  readonly scope: string;
}

export interface Workspace {
  readonly tree: ReturnType<typeof fileTree>;
  readonly index: ReturnType<typeof folderIndex>;
}

const MAX_WORKSPACES = 6;

const workspaces = new LRUCache<string, Workspace & { turn: Promise<unknown> }>({
  max: MAX_WORKSPACES,
  dispose: ({ tree, index, turn }) => void turn.then(tree.close).then(index.close),
});

/** Runs `use` on what is known of a folder, one caller at a time. */
export const withWorkspace = <A>(
  target: Target,
  caller: Caller,
  use: (workspace: Workspace, pace: Pace) => Promise<A>,
) => {
  const { root, scope, search } = target;
  const key = `${root}\0${scope}`;
  const workspace = workspaces.get(key) ?? {
    tree: fileTree(root, scope, search),
    index: folderIndex(root, scope, target),
    turn: Promise.resolve(),
  };
  workspaces.set(key, workspace);
  const result = workspace.turn.then(() => use(workspace, paceOf(caller, search.max_seconds)));
  workspace.turn = Promise.allSettled([result]);
  return result;
};
