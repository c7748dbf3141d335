import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Config } from "../../domain/config/config.ts";
import { plural } from "../../domain/text/plural.ts";
import type { Codebase } from "../../services/codebase.ts";
import type { Caller } from "../threads/serve.ts";
import { prefixOf, statOf } from "./disk.ts";
import { parsing, readDocument, readText } from "./documents.ts";
import { fileTree, oneFile, withinLimits } from "./file-tree.ts";
import { folderIndex } from "./folder-index.ts";
import { type Pace, paceOf } from "./pace.ts";

/** A folder or a file to search, and the settings that bear on it. Both paths are absolute, with their links resolved. */
export interface Target extends Pick<Config, "cache_dir" | "search"> {
  readonly root: string;
  readonly scope: string;
}

interface Workspace {
  readonly tree: ReturnType<typeof fileTree>;
  readonly index: ReturnType<typeof folderIndex>;
}

const MAX_WORKSPACES = 6;

const workspaces = new LRUCache<string, Workspace & { turn: Promise<unknown> }>({
  max: MAX_WORKSPACES,
  dispose: ({ tree, index, turn }) => void turn.then(tree.close).then(index.close),
});

/** Runs `use` on what is known of a folder, one caller at a time. */
const withWorkspace = <A>(target: Target, caller: Caller, use: (workspace: Workspace, pace: Pace) => Promise<A>) => {
  const { root, scope, search } = target;
  const isFile = statOf(scope)?.isFile();
  const key = `${root}\0${scope}\0${isFile}`;
  const workspace = workspaces.get(key) ?? {
    tree: isFile ? oneFile(root, scope) : fileTree(root, scope, search),
    index: folderIndex(root, scope, target),
    turn: Promise.resolve(),
  };
  workspaces.set(key, workspace);
  const result = workspace.turn.then(() => use(workspace, paceOf(caller, search.max_seconds)));
  workspace.turn = Promise.allSettled([result]);
  return result;
};

export const listedPaths = (target: Target, caller: Caller) =>
  withWorkspace(target, caller, async ({ tree }, pace) => {
    const { files, isCut } = await tree.refresh(pace);
    if (isCut) throw new Error(`${target.scope} has too many files to list. Name a smaller folder.`);
    return files.map(({ path }) => join(target.root, path)).sort();
  });

/** Brings a folder's index up to date, and lends it to `use`. */
export const withCodebase = <A>(target: Target, caller: Caller, use: (codebase: Codebase) => Promise<A>) =>
  withWorkspace(target, caller, async ({ tree, index }, pace) => {
    const { root, scope, search: limits } = target;
    const listing = await tree.refresh(pace);
    const { files, notes } = withinLimits(listing, limits);
    const { corpus, missing } = await index.update(files, pace);
    const unread = pace.isLate()
      ? `[search].max_seconds ran out with ${plural(missing, "file")} not yet indexed. Call again to go on, or pass a scope.`
      : `${plural(missing, "file")} could not be read.`;
    return use({
      corpus,
      limits,
      scope: prefixOf(root, scope).slice(0, -1),
      skipped: listing.files.length - corpus.count,
      notes: [...(missing > 0 ? [unread] : []), ...notes],
      text: ({ listed }) => readText(root, listed, limits.max_file_bytes),
      open: ({ listed }) => readDocument(root, listed, limits.max_file_bytes),
      parsed: parsing.parsed,
      breathe: pace.breathe,
    });
  });
