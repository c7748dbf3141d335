import { type Dirent, readdirSync, realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { PathFilter } from "effect";
import type { Config } from "../../../domain/config/config.ts";
import { isSecretFile } from "../../../domain/secrets/files.ts";
import {
  ignores,
  NO_RULES,
  patternsAbove,
  readPatterns,
  type Rules,
  rulesAbove,
  slashed,
  withoutBlanket,
  withPatterns,
} from "./ignore-rules.ts";
import { isMisspelt, type ListedFile, listFile, statOf } from "./listed-file.ts";
import type { Pace } from "../pace.ts";
import { attempt } from "../read-file.ts";
import { folderWatchers } from "./watchers.ts";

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

/** The files under `scope` that git would keep, less links, secrets and `[search].exclude`; kept up to date cheaply. */
export const fileTree = (root: string, scope: string, limits: Pick<Config["search"], "exclude" | "max_entries">) => {
  const watchers = folderWatchers<Folder>();
  const excluded = withPatterns(NO_RULES, limits.exclude.join("\n"));
  const scopePath = slashed(relative(root, scope));
  const scopePrefix = scopePath && `${scopePath}/`;
  let top: Folder | undefined;
  let tracked = new Map<string, ListedFile>();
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
    const patterns = folder.prefix === "" ? withoutBlanket(own, found) : own;
    const version = `${statOf(folder.absolute)?.ino} ${patterns}`;
    if (version === folder.version) return false;
    folder.folders.forEach(drop);
    folder.folders.clear();
    folder.version = version;
    folder.rules = withPatterns(folder.outerRules, patterns, folder.fromTop);
    return true;
  };

  /** Lists each name anew, and notes whether any differs. */
  const relisted = (
    before: Map<string, ListedFile>,
    absolute: string,
    prefix: string,
    names: ReadonlyArray<string>,
  ) => {
    const files = new Map<string, ListedFile>();
    for (const name of names) {
      const file = listFile(absolute + sep + name, prefix + name, before.get(name));
      if (file) files.set(name, file);
      isChanged ||= file !== before.get(name);
    }
    isChanged ||= files.size !== before.size;
    return files;
  };

  const listFiles = (folder: Folder, found: ReadonlyArray<Dirent>, isRenewed: boolean) => {
    const isKept = (name: string) => (!isRenewed && folder.files.has(name)) || isWanted(folder, name, false);
    const names = found.filter((entry) => entry.isFile() && isKept(entry.name)).map(({ name }) => name);
    folder.files = relisted(folder.files, folder.absolute, folder.prefix, names);
  };

  const listTracked = (paths: ReadonlyArray<string>) => {
    const isKept = (path: string) =>
      tracked.has(path) ||
      !(
        PathFilter.excludes(excluded.filter, scopePrefix + path) ||
        isSecretFile(`${scope}/${path}`) ||
        attempt(() => realpathSync.native(join(scope, path))) !== join(scope, path)
      );
    tracked = relisted(
      tracked,
      scope,
      scopePrefix,
      paths.filter((path) => !path.split("/").includes("..") && isKept(path)),
    );
  };

  const visit = async (folder: Folder, isDeep: boolean, pace: Pace) => {
    if (entries >= limits.max_entries || pace.isLate()) return;
    await pace.breathe(() => `Listed ${entries} files and folders`);
    const isFolder = statOf(folder.absolute)?.isDirectory() ?? false;
    if (isFolder) watchers.observe(folder);
    const all = isFolder ? attempt(() => readdirSync(folder.absolute, { withFileTypes: true })) : [];
    const isMarked = folder !== top && all?.some(({ name }) => MARKERS.has(name));
    const found = isMarked || !all ? [] : all.slice(0, limits.max_entries - entries);
    folder.isUnreadable = all === undefined || (!isFolder && isMisspelt(folder.prefix));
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
    return (top = newFolder(scope, scopePrefix, slashed(relative(above.top, scope)), rulesAbove(above, scope)));
  };

  /** The same object for as long as nothing changes. */
  const refresh = async (pace: Pace, trackedButIgnored: ReadonlyArray<string> = []) => {
    if (PathFilter.excludes(excluded.filter, scopePath, { directory: true })) return listing;
    const start = currentTop();
    const changed = await watchers.takeChanged();
    const isSweep = !changed || Date.now() - sweptAt > SWEEP_EVERY_MS;
    const previousSweep = isSweep ? Date.now() : sweptAt;
    // A walk that is cut short or interrupted leaves the next one to look at everything.
    [sweptAt, entries] = [0, 0];
    if (isSweep) await visit(start, true, pace);
    else for (const folder of changed) if (watchers.has(folder)) await visit(folder, false, pace);
    listTracked(trackedButIgnored);
    const isCut = entries >= limits.max_entries || pace.isLate();
    if (!isCut) sweptAt = previousSweep;
    if (isChanged || isCut !== listing.isCut) {
      const folders = [...foldersFrom(start)];
      const walked = folders.flatMap((folder) => [...folder.files.values()]);
      const files = [
        ...walked.filter(({ path }) => tracked.size === 0 || !tracked.has(path.slice(scopePrefix.length))),
        ...tracked.values(),
      ];
      listing = { files, unreadableFolders: folders.filter(({ isUnreadable }) => isUnreadable).length, isCut };
      isChanged = false;
    }
    return listing;
  };

  return { refresh, close: watchers.close };
};
