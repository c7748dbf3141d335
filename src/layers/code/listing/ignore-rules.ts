import { IgnoreFile, type PathFilter } from "effect";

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
