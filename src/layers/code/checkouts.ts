import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ancestorsOf, listFile, readSettings, statOf } from "./disk.ts";

/** A working tree of git: a clone, a linked worktree or a submodule. All its paths are absolute. */
export interface Checkout {
  readonly top: string;
  /** Holds its HEAD and its index. */
  readonly gitFolder: string;
  /** Holds the config and `info/exclude`, which the worktrees of one repository share. */
  readonly sharedFolder: string;
}

const isLinked = (gitFolder: string) => /[/\\]worktrees[/\\][^/\\]+$/.test(gitFolder);

/** The checkout whose top a folder is. It is read from the disk, so git need not be installed. */
export const checkoutAt = (top: string): Checkout | undefined => {
  const entry = join(top, ".git");
  if (!existsSync(entry)) return undefined;
  const pointer = statOf(entry)?.isFile() ? /^gitdir: *(.+)/.exec(readSettings(entry))?.[1] : undefined;
  const gitFolder = resolve(top, pointer?.trim() ?? ".git");
  return { top, gitFolder, sharedFolder: isLinked(gitFolder) ? dirname(dirname(gitFolder)) : gitFolder };
};

export const checkoutAround = (folder: string) =>
  ancestorsOf(folder).toReversed().values().map(checkoutAt).find(Boolean);

export const configOf = ({ sharedFolder }: Checkout) => readSettings(join(sharedFolder, "config"));

const originOf = (checkout: Checkout) => /^\[remote "origin"\][^[]*?^\s*url *= *(.+)/m.exec(configOf(checkout))?.[1];

/** Whether a checkout inside another is a linked worktree, or a second clone of the same project. */
export const isCopyIn = (outer: Checkout, inner: Checkout) => {
  // The worktrees of a bare repository are all the code there is.
  if (isLinked(inner.gitFolder)) return isLinked(outer.gitFolder) || !/^\s*bare *= *true/m.test(configOf(outer));
  const origin = originOf(inner)?.trim();
  return origin !== undefined && (origin === originOf(outer)?.trim() || resolve(origin) === outer.top);
};

/** Changes whenever the checkout's list of tracked files may have. */
export const indexStamp = ({ gitFolder }: Checkout) => listFile(join(gitFolder, "index"), "index")?.stamp ?? 0;

/** Git keeps a tracked file even if a rule ignores it. These are named from `folder`. Without git there are none. */
export const trackedButIgnored = async (folder: string) => (await import("./tracked-files.ts")).askGit(folder);
