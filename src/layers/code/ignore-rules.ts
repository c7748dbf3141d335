import type { Dirent } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { IgnoreFile, type PathFilter } from "effect";
import { type Checkout, checkoutAround } from "./checkouts.ts";
import { ancestorsOf, MAX_SETTINGS_BYTES, prefixOf, readSettings, readTextFile, statOf } from "./disk.ts";

interface Pattern {
  readonly line: string;
  /** Text that is in every `/name/` that the pattern matches. Looking for it is many times faster than matching. */
  readonly hint: string;
  /** Compiled when a name first has the hint. A malformed line has none. */
  compiled?: ReadonlyArray<PathFilter.Rule>;
}

/** Patterns in .gitignore syntax, over paths from one top folder. Each file's come first to last, and so do the files. */
export type Rules = ReadonlyArray<{ readonly prefix: string; readonly patterns: ReadonlyArray<Pattern> }>;

/** An escape or a character class that a split at slashes would misread. */
const TANGLED = /\\[\s/]|\[[^[\]/\\]*[[/\\]|\[[!^]?\]/;

/** The longest fixed piece of the name that a pattern matches. */
const hintOf = (line: string) => {
  if (TANGLED.test(line)) return "";
  const name = line.trimEnd().replace(/^!/, "").replace(/\/$/, "").split("/").at(-1) ?? "";
  const pieces = `/${name}/`.split(/[*?]|\\.|\[[^[\]]*\]/);
  return pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
};

/** Adds the patterns of a file, which override the earlier ones. `prefix` is its folder, empty or ending in a slash. */
export const withPatterns = (rules: Rules, text: string, prefix = ""): Rules => {
  const lines = text.split(/\r?\n/).filter((line) => line !== "" && !line.startsWith("#"));
  if (lines.length === 0) return rules;
  return [...rules, { prefix, patterns: lines.map((line) => ({ line, hint: hintOf(line) })) }];
};

const matches = (pattern: Pattern, path: string, isFolder: boolean) =>
  (pattern.compiled ??= IgnoreFile.gitignore(pattern.line).rules).some(
    ({ matcher, directoryOnly }) => (isFolder || !directoryOnly) && matcher.match(path, isFolder),
  );

/** Whether the last pattern that matches a name in a folder excludes it. The folder itself must not be ignored. */
export const ignores = (rules: Rules, folder: string, name: string, isFolder: boolean) => {
  const enclosed = `/${name}/`;
  for (const { prefix, patterns } of rules.toReversed()) {
    const last = patterns.findLast(
      (pattern) =>
        enclosed.includes(pattern.hint) &&
        folder.startsWith(prefix) &&
        matches(pattern, folder.slice(prefix.length) + name, isFolder),
    );
    if (last) return !last.line.startsWith("!");
  }
  return false;
};

/** Whether a path is ignored, or any folder above it. */
export const ignoresPath = (rules: Rules, path: string, isFolder: boolean) => {
  const names = path.split("/").filter((name) => name !== "");
  let folder = "";
  for (const [at, name] of names.entries()) {
    if (ignores(rules, folder, name, isFolder || at < names.length - 1)) return true;
    folder += `${name}/`;
  }
  return false;
};

/** Left out even where no .gitignore says so, unless one takes them back with `!`. */
const USUALLY_IGNORED = "node_modules/\n__pycache__/\n.venv/\n.tox/\n.gradle/\n.next/\n.nuxt/\n.terraform/\n.yarn/";
const EXCLUDES_SETTING = /^[ \t]*excludesfile[ \t]*=[ \t]*(?:"([^"\n]*)"|([^#;\n]*))/gim;
const INCLUDE = /^\[include\]\s+path *= *"?([^"\r\n]+)"?/gim;
const BLANKET = /^\/\*$/m;

const expandHome = (path: string, home: string) => path.replace(/^~(?=[/\\])/, () => home);

/** Git's settings with each `[include]` in its place. Conditional includes are not read. */
const withIncludes = (file: string, home: string) =>
  readSettings(file).replace(INCLUDE, (_, path: string) =>
    readSettings(resolve(dirname(file), expandHome(path, home))),
  );

/** The patterns that apply from a checkout's top: ours, the user's for every repository, then those for this one. */
export const basePatterns = (checkout: Checkout | undefined) => {
  const home = process.env["HOME"] || homedir();
  const folder = join(process.env["XDG_CONFIG_HOME"] || join(home, ".config"), "git");
  const own = (...names: ReadonlyArray<string>) => (checkout ? [join(checkout.sharedFolder, ...names)] : []);
  const settings = [join(folder, "config"), join(home, ".gitconfig"), ...own("config")];
  const text = settings.map((file) => withIncludes(file, home)).join("\n");
  const [, quoted, bare] = [...text.matchAll(EXCLUDES_SETTING)].at(-1) ?? [];
  const global = resolve(checkout?.top ?? home, expandHome(quoted ?? bare?.trim() ?? join(folder, "ignore"), home));
  return [USUALLY_IGNORED, ...[global, ...own("info", "exclude")].map(readSettings)].join("\n");
};

/** A folder's .gitignore. One that is too large, or is a link, has no patterns. */
export const gitignoreIn = (folder: string) => {
  const file = join(folder, ".gitignore");
  const size = statOf(file)?.size ?? 0;
  return { text: (size > 0 && readTextFile(file, MAX_SETTINGS_BYTES)) || "", isTooLarge: size > MAX_SETTINGS_BYTES };
};

/** The ignore files above a folder: from its checkout's top, or from the root if it is in none. */
export const ignoreFilesAbove = (root: string, folder: string) => {
  const ancestors = ancestorsOf(folder);
  const checkout = checkoutAround(folder);
  const top = checkout?.top ?? root;
  const everywhere = { prefix: "", text: basePatterns(checkout), isTooLarge: false };
  const between = ancestors
    .slice(ancestors.indexOf(top), -1)
    .map((ancestor) => ({ prefix: prefixOf(top, ancestor), ...gitignoreIn(ancestor) }));
  return { checkout, fromTop: prefixOf(top, folder), files: [everywhere, ...between] };
};

/** A folder that is asked for by name is searched even if it is ignored. */
export const rulesAbove = ({ fromTop, files }: ReturnType<typeof ignoreFilesAbove>) => {
  const rules = files.reduce((outer: Rules, { text, prefix }) => withPatterns(outer, text, prefix), []);
  return ignoresPath(rules, fromTop, true) ? withPatterns([], USUALLY_IGNORED, fromTop) : rules;
};

/** A source package may ignore its whole top level, as Debian's do, with no repository to say what is tracked. */
export const withoutBlanket = (patterns: string, entries: ReadonlyArray<Dirent>) => {
  if (!BLANKET.test(patterns) || entries.some(({ name }) => name === ".git")) return patterns;
  const rules = withPatterns([], patterns);
  const leavesNothing = entries.every(
    (entry) => entry.name.startsWith(".") || ignores(rules, "", entry.name, entry.isDirectory()),
  );
  return leavesNothing ? patterns.replace(BLANKET, "") : patterns;
};
