import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { isBinaryPath } from "../../domain/code/file-roles.ts";
import type { Config } from "../../domain/config/config.ts";
import { isSecretFile } from "../../domain/secrets/files.ts";
import { plural } from "../../domain/text/plural.ts";
import type { ListedFile } from "../../services/codebase.ts";
import {
  attempt,
  isMisspelt,
  isUnlinked,
  type ListedFiles,
  listFile,
  listFiles,
  MAX_SETTINGS_BYTES,
  prefixOf,
  statOf,
} from "./disk.ts";
import {
  gitignoreIn,
  ignoreFilesAbove,
  ignores,
  ignoresPath,
  basePatterns,
  type Rules,
  rulesAbove,
  withoutBlanket,
  withPatterns,
} from "./ignore-rules.ts";
import type { Pace } from "./pace.ts";
import { type Checkout, checkoutAt, indexStamp, isCopyIn, trackedButIgnored } from "./checkouts.ts";
import { folderWatchers } from "./watchers.ts";

/** Where a folder lies, and the rules that it inherits. */
interface Site {
  readonly absolute: string;
  /** From the root, ending in a slash unless empty. */
  readonly prefix: string;
  /** The same from the top of the repository, as the ignore files see it. */
  readonly fromTop: string;
  readonly outerRules: Rules;
  readonly outerCheckout: Checkout | undefined;
  /** `[search].exclude`, over paths from the root. */
  readonly excluded: Rules;
}

/** What was last seen of a folder. */
export interface Folder extends Site {
  /** The folder's identity and the text of its .gitignore. */
  version?: string;
  /** The checkout whose top it is, for a folder below the scope. */
  checkout?: Checkout | undefined;
  rules: Rules;
  files: ListedFiles;
  readonly folders: Map<string, Folder>;
  isUnreadable?: boolean;
  hasUnreadRules?: boolean;
}

const VERSION_CONTROL = new Set([".git", ".hg", ".svn", ".jj"]);
const NO_FILES: ListedFiles = new Map();

export const folderAt = (site: Site): Folder => ({
  ...site,
  rules: site.outerRules,
  files: NO_FILES,
  folders: new Map(),
});

export const subfolder = (
  { absolute, prefix, fromTop, rules, excluded, checkout, outerCheckout }: Folder,
  name: string,
) =>
  folderAt({
    absolute: join(absolute, name),
    prefix: `${prefix}${name}/`,
    fromTop: `${fromTop}${name}/`,
    outerRules: rules,
    outerCheckout: checkout ?? outerCheckout,
    excluded,
  });

/** A folder and all below it, each before its subfolders. */
export const foldersFrom = (folder: Folder, found: Array<Folder> = []) => {
  found.push(folder);
  for (const child of folder.folders.values()) foldersFrom(child, found);
  return found;
};

export const isWanted = (folder: Folder, name: string, isFolder: boolean) =>
  !VERSION_CONTROL.has(name) &&
  !ignores(folder.rules, folder.fromTop, name, isFolder) &&
  !ignores(folder.excluded, folder.prefix, name, isFolder) &&
  !isSecretFile(`${folder.absolute}/${name}${isFolder ? "/_" : ""}`);

/** For a path under the folder that git gave, and that no walk has checked step by step. */
export const isWantedTracked = ({ absolute, prefix, excluded }: Folder, path: string) =>
  !path.split("/").includes("..") &&
  !ignoresPath(excluded, prefix + path, false) &&
  !isSecretFile(`${absolute}/${path}`) &&
  isUnlinked(join(absolute, path));

/** Reads the folder's own rules again. True if they are new, or if another folder has taken its name. */
export const renewRules = (folder: Folder, entries: ReadonlyArray<Dirent>) => {
  const own = entries.some(({ name }) => name === ".gitignore") ? gitignoreIn(folder.absolute) : undefined;
  const { text = "", isTooLarge = false } = own ?? {};
  const patterns = folder.prefix === "" ? withoutBlanket(text, entries) : text;
  const base = folder.checkout && basePatterns(folder.checkout);
  const version = `${statOf(folder.absolute)?.ino} ${isTooLarge} ${base} ${patterns}`;
  if (version === folder.version) return false;
  folder.version = version;
  folder.hasUnreadRules = isTooLarge;
  // The rules of one repository do not reach into another that lies inside it.
  const inherited = base === undefined ? folder.outerRules : withPatterns([], base, folder.fromTop);
  folder.rules = withPatterns(inherited, patterns, folder.fromTop);
  return true;
};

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
  /** The folders that are the top of a submodule or of another project's clone. */
  const nested = new Set<Folder>();
  /** What git last named as tracked though ignored in each checkout, and the state of its index then. */
  const fromGit = new Map<Folder, { readonly stamp: number; readonly paths: ReadonlyArray<string> }>();
  let tracked: ListedFiles = new Map();
  /** Nothing once a change has been seen. */
  let listing: Listing | undefined;
  let sweptAt = 0;
  /** How many files and folders this walk has met. */
  let met = 0;

  const drop = (folder: Folder) => {
    listing = undefined;
    for (const each of foldersFrom(folder)) {
      watchers.forget(each);
      nested.delete(each);
    }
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
    const below = folder === start?.top ? [] : (all ?? []);
    folder.checkout = below.some(({ name }) => name === ".git") ? checkoutAt(folder.absolute) : undefined;
    const isCopy = folder.checkout && folder.outerCheckout && isCopyIn(folder.outerCheckout, folder.checkout);
    if (folder.checkout && !isCopy) nested.add(folder);
    else nested.delete(folder);
    return isCopy || below.some(({ name }) => MARKERS.has(name)) || !all ? [] : all.slice(0, limits.max_entries - met);
  };

  const isSpent = (pace: Pace) => met >= limits.max_entries || pace.isLate();

  /** Lists a folder and its new subfolders, or with `isDeep` all of them. */
  const visit = async (folder: Folder, isDeep: boolean, pace: Pace) => {
    if (isSpent(pace)) return;
    await pace.breathe(() => `Listed ${met} files and folders`);
    const entries = entriesOf(folder);
    met += entries.length;
    // New rules undo all that is known below the folder.
    const wasKnown = folder.version !== undefined;
    const isRenewed = renewRules(folder, entries);
    if (isRenewed) listing = undefined;
    if (isRenewed && (wasKnown || folder.rules !== folder.outerRules)) fromGit.clear();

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
    const top = folderAt({
      absolute: scope,
      prefix,
      fromTop: above.fromTop,
      outerRules: rulesAbove(above),
      outerCheckout: above.checkout,
      excluded,
    });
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

  /** Asks git about a checkout again only when its index or a rule has changed. */
  const trackedPaths = async (top: Folder) => {
    const found: Array<ReadonlyArray<string>> = [];
    for (const folder of [top, ...nested]) {
      const checkout = folder.checkout ?? folder.outerCheckout;
      if (!checkout) continue;
      const stamp = indexStamp(checkout);
      if (fromGit.get(folder)?.stamp !== stamp) {
        const paths = await trackedButIgnored(folder.absolute);
        fromGit.set(folder, { stamp, paths: paths.map((path) => prefixOf(scope, folder.absolute) + path) });
      }
      found.push(fromGit.get(folder)?.paths ?? []);
    }
    return found.flat();
  };

  /** The same object for as long as nothing changes. */
  const refresh = async (pace: Pace) => {
    if (ignoresPath(excluded, prefix, true)) return NOTHING;
    const { top, hasUnreadRules } = currentStart();
    const isCut = !(await walk(top, pace));
    const wanted = (await trackedPaths(top)).filter((path) => tracked.has(path) || isWantedTracked(top, path));
    tracked = noting(listFiles(top, wanted, tracked), tracked);
    if (listing?.isCut !== isCut)
      listing = { ...listingOf(top, tracked, isCut), ...(hasUnreadRules && { hasUnreadRules }) };
    return listing;
  };

  return { refresh, close: watchers.close };
};

/** The same for a scope that is a file. */
export const oneFile = (root: string, scope: string): ReturnType<typeof fileTree> => ({
  refresh: async () => ({ ...NOTHING, files: [listFile(scope, prefixOf(root, scope).slice(0, -1)) ?? []].flat() }),
  close: () => {},
});

const known = new WeakMap<Listing, ReturnType<typeof apply>>();

const apply = ({ files: listed, isCut, unreadableFolders, hasUnreadRules }: Listing, limits: Config["search"]) => {
  const text = listed.filter(({ path }) => !isBinaryPath(path));
  const large = text.filter(({ size }) => size > limits.max_file_bytes);
  const small = text.filter(({ size }) => size <= limits.max_file_bytes);
  let bytes = 0;
  const files = small.slice(0, limits.max_files).filter(({ size }) => (bytes += size) <= limits.max_total_bytes);
  const limit = files.length === limits.max_files ? "max_files" : "max_total_bytes";
  const beyond = small.length - files.length;
  const notes = [
    isCut && "[search].max_entries or max_seconds ended the listing early. Pass a scope.",
    beyond > 0 && `[search].${limit} left out ${plural(beyond, "file")}. Pass a scope.`,
    large.length > 0 &&
      `Over [search].max_file_bytes, so not searched: ${large[0]?.path}${large.length > 1 ? ` and ${large.length - 1} more` : ""}.`,
    unreadableFolders > 0 && `${plural(unreadableFolders, "folder")} could not be read.`,
    hasUnreadRules && `A .gitignore of over ${MAX_SETTINGS_BYTES / 1e6} MB was not applied.`,
  ];
  return { files, notes: notes.filter((note) => note !== false) };
};

/** The listed files that a search takes, and a sentence for each limit that cut it. The same for the same listing. */
export const withinLimits = (listing: Listing, limits: Config["search"]) => {
  const result = known.get(listing) ?? apply(listing, limits);
  known.set(listing, result);
  return result;
};
