import type { Dirent } from "node:fs";
import { join } from "node:path";
import { isSecretFile } from "../../../domain/secrets/files.ts";
import { isUnlinked } from "../read-file.ts";
import { gitignoreIn, withoutBlanket } from "./ignore-files.ts";
import { ignores, ignoresPath, type Rules, withPatterns } from "./ignore-rules.ts";
import { type ListedFiles, statOf } from "./listed-file.ts";

/** Where a folder lies, and the rules that it inherits. */
interface Site {
  readonly absolute: string;
  /** From the root, ending in a slash unless empty. */
  readonly prefix: string;
  /** The same from the top of the repository, as the ignore files see it. */
  readonly fromTop: string;
  readonly outerRules: Rules;
  /** `[search].exclude`, over paths from the root. */
  readonly excluded: Rules;
}

/** What was last seen of a folder. */
export interface Folder extends Site {
  /** The folder's identity and the text of its .gitignore. */
  version?: string;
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

export const subfolder = ({ absolute, prefix, fromTop, rules, excluded }: Folder, name: string) =>
  folderAt({
    absolute: join(absolute, name),
    prefix: `${prefix}${name}/`,
    fromTop: `${fromTop}${name}/`,
    outerRules: rules,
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
  const version = `${statOf(folder.absolute)?.ino} ${isTooLarge} ${patterns}`;
  if (version === folder.version) return false;
  folder.version = version;
  folder.hasUnreadRules = isTooLarge;
  folder.rules = withPatterns(folder.outerRules, patterns, folder.fromTop);
  return true;
};
