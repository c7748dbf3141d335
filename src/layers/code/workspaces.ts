import type { Config } from "../../domain/config/config.ts";
import { fileTree } from "./file-tree.ts";
import { folderIndex } from "./folder-index.ts";
import { type Caller, type Pace, paceOf } from "./pace.ts";

/** A folder to search, and the settings that bear on it. Both paths are absolute, with their links resolved. */
export interface Target extends Pick<Config, "cache_dir" | "search"> {
  readonly root: string;
  readonly scope: string;
  /** The files under the scope that git tracks although they are ignored. */
  readonly tracked: ReadonlyArray<string>;
}

export interface Workspace {
  readonly tree: ReturnType<typeof fileTree>;
  readonly index: ReturnType<typeof folderIndex>;
}

const MAX_WORKSPACES = 6;

/** The least recently used comes first. */
const workspaces = new Map<string, Workspace & { turn: Promise<unknown> }>();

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
  workspaces.delete(key);
  workspaces.set(key, workspace);
  for (const [oldKey, { tree, index, turn }] of workspaces) {
    if (workspaces.size <= MAX_WORKSPACES) break;
    workspaces.delete(oldKey);
    void turn.then(tree.close).then(index.close);
  }
  const result = workspace.turn.then(() => use(workspace, paceOf(caller, search.max_seconds)));
  workspace.turn = Promise.allSettled([result]);
  return result;
};
