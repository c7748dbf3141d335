import { type Dirent, lstatSync, readdirSync, type Stats } from "node:fs";
import { join, relative, sep } from "node:path";
import { PathFilter } from "effect";

import type { Config } from "../../domain/config/config.ts";
import { isSecretFile } from "../../domain/secrets/files.ts";
import {
  ignores,
  NO_RULES,
  patternsAbove,
  readPatterns,
  type Rules,
  rulesAbove,
  slashed,
  withPatterns,
} from "./ignore-rules.ts";
import type { Pace } from "./pace.ts";
import { attempt } from "./read-file.ts";
import { folderWatchers } from "./watchers.ts";

/** One state of a file: a change makes a new object. */
export interface ListedFile {
  /** From the root, with forward slashes. */
  readonly path: string;
  readonly size: number;
  /** NaN, which equals nothing, while the file is so new that it could change again within the same clock tick. */
  readonly stamp: number;
}

export interface Listing {
  readonly files: ReadonlyArray<ListedFile>;
  readonly unreadableFolders: number;
  /** A limit ended the walk. */
  readonly isCut: boolean;
}

interface Folder {
  readonly absolute: string;
  /** From the root, ending in a slash unless empty. */
  readonly prefix: string;
  /** From the top of the repository, as the ignore rules see it. */
  readonly fromTop: string;
  readonly outerRules: Rules;
  /** The folder's identity and the text of its .gitignore. */
  version?: string;
  rules: Rules;
  files: Map<string, ListedFile>;
  folders: Map<string, Folder>;
  isUnreadable?: boolean;
}

const VERSION_CONTROL = new Set([".git", ".hg", ".svn", ".jj"]);
/** A Python environment and a build cache say what they are, whatever their name. */
const MARKERS = new Set(["pyvenv.cfg", "CACHEDIR.TAG"]);
/** Writes through a memory map or a hard link raise no event, so the watchers are not trusted for ever. */
const SWEEP_EVERY_MS = 5 * 60_000;
const [FINE_TICK_MS, COARSE_TICK_MS] = [20, 2000];

const stampOf = ({ ctimeMs, mtimeMs, size, ino }: Stats) => {
  const tick = mtimeMs % 1000 === 0 && ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  if (Math.abs(Date.now() - ctimeMs) < tick) return NaN;
  return ((ctimeMs % 1e11) * 3 + (mtimeMs % 1e11)) * 1000 + size * 7 + (ino % 1e9);
};

/** A source package may ignore its whole top level, as Debian's do. No repository is there to say what is tracked. */
const HIDE_ALL = /^\/\*$/m;
const hidesAll = (patterns: string, found: ReadonlyArray<Dirent>) => {
  if (!HIDE_ALL.test(patterns)) return false;
  const rules = withPatterns(NO_RULES, patterns);
  return found.every(
    (entry) =>
      entry.name !== ".git" && (entry.name.startsWith(".") || ignores(rules, "", entry.name, entry.isDirectory())),
  );
};

const statOf = (absolute: string) => attempt(() => lstatSync(absolute, { throwIfNoEntry: false }));

/** The files under `scope` that git would keep, less links, secrets and `[search].exclude`; kept up to date cheaply. */
export const fileTree = (root: string, scope: string, limits: Config["search"]) => {
  const watchers = folderWatchers<Folder>();
  const excluded = withPatterns(NO_RULES, limits.exclude.join("\n"));
  const scopePath = slashed(relative(root, scope));
  let top: Folder | undefined;
  let [surroundings, sweptAt, entries, isChanged] = ["", 0, 0, true];
  let listing: Listing = { files: [], unreadableFolders: 0, isCut: false };

  const newFolder = (absolute: string, prefix: string, fromTop: string, rules: Rules): Folder => {
    return { absolute, prefix, fromTop, outerRules: rules, rules, files: new Map(), folders: new Map() };
  };

  const drop = (folder: Folder) => {
    isChanged = true;
    watchers.forget(folder);
    folder.folders.forEach(drop);
    folder.folders = new Map();
  };

  const isWanted = (folder: Folder, name: string, isFolder: boolean) =>
    !VERSION_CONTROL.has(name) &&
    !ignores(folder.rules, folder.fromTop, name, isFolder) &&
    !ignores(excluded, folder.prefix, name, isFolder) &&
    !isSecretFile(`${folder.absolute}/${name}${isFolder ? "/_" : ""}`);

  /** New rules, or another folder under the same name, undo all that is known below it. */
  const renew = (folder: Folder, found: ReadonlyArray<Dirent>) => {
    const own = found.some(({ name }) => name === ".gitignore")
      ? readPatterns(join(folder.absolute, ".gitignore"))
      : "";
    const patterns = folder.prefix === "" && hidesAll(own, found) ? own.replace(HIDE_ALL, "") : own;
    const version = `${statOf(folder.absolute)?.ino} ${patterns}`;
    if (version === folder.version) return false;
    folder.folders.forEach(drop);
    folder.folders.clear();
    folder.version = version;
    folder.rules = withPatterns(folder.outerRules, patterns, folder.fromTop);
    return true;
  };

  const listFiles = (folder: Folder, found: ReadonlyArray<Dirent>, isRenewed: boolean) => {
    const files = new Map<string, ListedFile>();
    for (const entry of found) {
      const known = folder.files.get(entry.name);
      if (!entry.isFile() || !((known && !isRenewed) || isWanted(folder, entry.name, false))) continue;
      const stats = statOf(folder.absolute + sep + entry.name);
      if (!stats?.isFile()) continue;
      const stamp = stampOf(stats);
      isChanged ||= known?.stamp !== stamp;
      files.set(
        entry.name,
        known?.stamp === stamp ? known : { path: folder.prefix + entry.name, size: stats.size, stamp },
      );
    }
    isChanged ||= files.size !== folder.files.size;
    folder.files = files;
  };

  const visit = async (folder: Folder, isDeep: boolean, pace: Pace) => {
    if (entries >= limits.max_entries || pace.isLate()) return;
    await pace.breathe(() => `Listed ${entries} files and folders`);
    const isFolder = statOf(folder.absolute)?.isDirectory() ?? false;
    if (isFolder) watchers.observe(folder);
    const all = isFolder ? attempt(() => readdirSync(folder.absolute, { withFileTypes: true })) : [];
    const isMarked = folder !== top && all?.some(({ name }) => MARKERS.has(name));
    const found = isMarked || !all ? [] : all.slice(0, limits.max_entries - entries);
    folder.isUnreadable = all === undefined;
    entries += found.length;
    listFiles(folder, found, renew(folder, found));

    const names = new Set(found.filter((entry) => entry.isDirectory()).map(({ name }) => name));
    for (const [name, gone] of folder.folders) if (!names.has(name) && folder.folders.delete(name)) drop(gone);
    for (const name of names) {
      const known = folder.folders.get(name);
      if (known ? !isDeep : !isWanted(folder, name, true)) continue;
      const fromTop = folder.fromTop ? `${folder.fromTop}/${name}` : name;
      const child = known ?? newFolder(join(folder.absolute, name), `${folder.prefix}${name}/`, fromTop, folder.rules);
      folder.folders.set(name, child);
      await visit(child, isDeep, pace);
    }
  };

  function* foldersFrom(folder: Folder): Generator<Folder> {
    yield folder;
    for (const child of folder.folders.values()) yield* foldersFrom(child);
  }

  /** Starts again if the ignore files above the scope, or the scope itself, are not what they were. */
  const currentTop = () => {
    const above = patternsAbove(root, scope);
    const now = JSON.stringify([above, statOf(scope)?.ino]);
    if (top && now === surroundings) return top;
    if (top) drop(top);
    [surroundings, sweptAt] = [now, 0];
    return (top = newFolder(
      scope,
      scopePath && `${scopePath}/`,
      slashed(relative(above.top, scope)),
      rulesAbove(above, scope),
    ));
  };

  /** The same object for as long as nothing changes. */
  const refresh = async (pace: Pace) => {
    if (PathFilter.excludes(excluded.filter, scopePath, { directory: true })) return listing;
    const start = currentTop();
    const changed = await watchers.takeChanged();
    const isSweep = !changed || Date.now() - sweptAt > SWEEP_EVERY_MS;
    const previousSweep = isSweep ? Date.now() : sweptAt;
    // A walk that is cut short or interrupted leaves the next one to look at everything.
    [sweptAt, entries] = [0, 0];
    if (isSweep) await visit(start, true, pace);
    else for (const folder of changed) if (watchers.has(folder)) await visit(folder, false, pace);
    const isCut = entries >= limits.max_entries || pace.isLate();
    if (!isCut) sweptAt = previousSweep;
    if (isChanged || isCut !== listing.isCut) {
      const folders = [...foldersFrom(start)];
      const files = folders.flatMap((folder) => [...folder.files.values()]);
      listing = { files, unreadableFolders: folders.filter(({ isUnreadable }) => isUnreadable).length, isCut };
      isChanged = false;
    }
    return listing;
  };

  return { refresh, close: watchers.close };
};
