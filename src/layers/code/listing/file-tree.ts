import { readdirSync } from "node:fs";
import type { Config } from "../../../domain/config/config.ts";
import type { Pace } from "../pace.ts";
import { prefixOf } from "../paths.ts";
import { attempt } from "../read-file.ts";
import { type Folder, folderAt, foldersFrom, isWanted, isWantedTracked, renewRules, subfolder } from "./folder.ts";
import { ignoreFilesAbove, rulesAbove } from "./ignore-files.ts";
import { ignoresPath, withPatterns } from "./ignore-rules.ts";
import { isMisspelt, type ListedFile, type ListedFiles, listFiles, statOf } from "./listed-file.ts";
import { folderWatchers } from "./watchers.ts";

export interface Listing {
  readonly files: ReadonlyArray<ListedFile>;
  readonly unreadableFolders: number;
  /** A .gitignore was too large to apply. */
  readonly hasUnreadRules: boolean;
  /** A limit ended the walk. */
  readonly isCut: boolean;
}

const NOTHING: Listing = { files: [], unreadableFolders: 0, hasUnreadRules: false, isCut: false };

/** A Python environment and a build cache say what they are, whatever their name. */
const MARKERS = new Set(["pyvenv.cfg", "CACHEDIR.TAG"]);
/** Writes through a memory map or a hard link raise no event, so the watchers are not trusted for ever. */
const SWEEP_EVERY_MS = 5 * 60_000;

const listingOf = (top: Folder, tracked: ListedFiles, isCut: boolean): Listing => {
  const folders = foldersFrom(top);
  const walked = folders.flatMap(({ files }) => [...files.values()]);
  const untracked =
    tracked.size > 0 ? walked.filter(({ path }) => !tracked.has(path.slice(top.prefix.length))) : walked;
  return {
    files: [...untracked, ...tracked.values()],
    unreadableFolders: folders.filter(({ isUnreadable }) => isUnreadable).length,
    hasUnreadRules: folders.some(({ hasUnreadRules }) => hasUnreadRules),
    isCut,
  };
};

/** The files under `scope` that git would keep, less links, secrets and `[search].exclude`; kept up to date cheaply. */
export const fileTree = (root: string, scope: string, limits: Pick<Config["search"], "exclude" | "max_entries">) => {
  const watchers = folderWatchers<Folder>();
  const excluded = withPatterns([], limits.exclude.join("\n"));
  const prefix = prefixOf(root, scope);
  let start: { readonly top: Folder; readonly surroundings: string; readonly hasUnreadRules: boolean } | undefined;
  let tracked: ListedFiles = new Map();
  /** Nothing once a change has been seen. */
  let listing: Listing | undefined;
  let sweptAt = 0;
  /** How many files and folders this walk has met. */
  let met = 0;

  const drop = (folder: Folder) => {
    listing = undefined;
    for (const each of foldersFrom(folder)) watchers.forget(each);
    folder.folders.clear();
  };

  const noting = (now: ListedFiles, before: ListedFiles) => {
    if (now !== before) listing = undefined;
    return now;
  };

  const entriesOf = (folder: Folder) => {
    const isFolder = statOf(folder.absolute)?.isDirectory() ?? false;
    if (isFolder) watchers.observe(folder);
    const all = isFolder ? attempt(() => readdirSync(folder.absolute, { withFileTypes: true })) : [];
    folder.isUnreadable = all === undefined || (!isFolder && isMisspelt(folder.prefix));
    const isMarked = folder !== start?.top && all?.some(({ name }) => MARKERS.has(name));
    return isMarked || !all ? [] : all.slice(0, limits.max_entries - met);
  };

  const isSpent = (pace: Pace) => met >= limits.max_entries || pace.isLate();

  /** Lists a folder and its new subfolders, or with `isDeep` all of them. */
  const visit = async (folder: Folder, isDeep: boolean, pace: Pace) => {
    if (isSpent(pace)) return;
    await pace.breathe(() => `Listed ${met} files and folders`);
    const entries = entriesOf(folder);
    met += entries.length;
    // New rules undo all that is known below the folder.
    const isRenewed = renewRules(folder, entries);
    if (isRenewed) listing = undefined;

    const isKept = (name: string) => (!isRenewed && folder.files.has(name)) || isWanted(folder, name, false);
    const files = entries.filter((entry) => entry.isFile() && isKept(entry.name)).map(({ name }) => name);
    folder.files = noting(listFiles(folder, files, folder.files), folder.files);

    const names = new Set(entries.filter((entry) => entry.isDirectory()).map(({ name }) => name));
    for (const [name, child] of folder.folders) {
      if ((isRenewed || !names.has(name)) && folder.folders.delete(name)) drop(child);
    }
    for (const name of names) {
      const known = folder.folders.get(name);
      if (known ? !isDeep : !isWanted(folder, name, true)) continue;
      const child = known ?? subfolder(folder, name);
      folder.folders.set(name, child);
      await visit(child, isDeep, pace);
    }
  };

  /** Starts again if the ignore files above the scope, or the scope itself, are not what they were. */
  const currentStart = () => {
    const above = ignoreFilesAbove(root, scope);
    const surroundings = JSON.stringify([above, statOf(scope)?.ino]);
    if (start?.surroundings === surroundings) return start;
    if (start) drop(start.top);
    sweptAt = 0;
    const top = folderAt({ absolute: scope, prefix, fromTop: above.fromTop, outerRules: rulesAbove(above), excluded });
    return (start = { top, surroundings, hasUnreadRules: above.files.some(({ isTooLarge }) => isTooLarge) });
  };

  /** Visits the folders that changed, or all if that is not known. False if a limit ended the walk. */
  const walk = async (top: Folder, pace: Pace) => {
    const changed = await watchers.takeChanged();
    const isSweep = !changed || Date.now() - sweptAt > SWEEP_EVERY_MS;
    const lastSweep = isSweep ? Date.now() : sweptAt;
    // A walk that is cut short or interrupted leaves the next one to look at everything.
    sweptAt = 0;
    met = 0;
    if (isSweep) await visit(top, true, pace);
    else for (const folder of changed) if (watchers.has(folder)) await visit(folder, false, pace);
    if (isSpent(pace)) return false;
    sweptAt = lastSweep;
    return true;
  };

  /** The same object for as long as nothing changes. */
  const refresh = async (pace: Pace, trackedButIgnored: ReadonlyArray<string> = []) => {
    if (ignoresPath(excluded, prefix, true)) return NOTHING;
    const { top, hasUnreadRules } = currentStart();
    const isCut = !(await walk(top, pace));
    const wanted = trackedButIgnored.filter((path) => tracked.has(path) || isWantedTracked(top, path));
    tracked = noting(listFiles(top, wanted, tracked), tracked);
    if (listing?.isCut !== isCut)
      listing = { ...listingOf(top, tracked, isCut), ...(hasUnreadRules && { hasUnreadRules }) };
    return listing;
  };

  return { refresh, close: watchers.close };
};
