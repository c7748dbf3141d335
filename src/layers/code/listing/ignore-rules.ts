import { type Dirent, existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { IgnoreFile, PathFilter, RegExp as Patterns } from "effect";
import { ancestorsOf } from "../ancestors.ts";
import { gitExcludes } from "./git-excludes.ts";
import { readTextFile } from "../read-file.ts";

const MAX_IGNORE_BYTES = 1_000_000;

/** Left out even where no .gitignore says so, unless one takes them back with `!`. */
const USUALLY_IGNORED = "node_modules/\n__pycache__/\n.venv/\n.tox/\n.gradle/\n.next/\n.nuxt/\n.terraform/\n.yarn/";

/** Patterns in .gitignore syntax, over paths from one top folder. */
export interface Rules {
  readonly filter: PathFilter.PathFilter;
  /** A name that a pattern matches also matches one of these, which are many times faster to try. */
  readonly hints: ReadonlyArray<string>;
  readonly anyHint: RegExp;
}

export const NO_RULES: Rules = { filter: PathFilter.empty, hints: [], anyHint: /(?!)/ };

/** The longest fixed piece of the name that a pattern matches. */
const hintOf = (pattern: string) => {
  if (/\\[\s/]|\[[^\]]*[[/\\]|\[[!^]?\]/.test(pattern)) return "";
  const name = pattern.trimEnd().replace(/\/$/, "").split("/").at(-1) ?? "";
  const pieces = `/${name}/`.split(/[*?]|\\.|\[.*\]/);
  return Patterns.escape(pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest)));
};

/** Adds the patterns of a file in `folder`, which override the earlier ones. */
export const withPatterns = (rules: Rules, text: string, folder = ""): Rules => {
  if (text === "") return rules;
  const excluding = text.split("\n").filter((line) => !/^(?:[#!]|\s*$)/.test(line));
  const hints = [...rules.hints, ...excluding.map(hintOf)];
  const filter = PathFilter.concat(rules.filter, IgnoreFile.gitignore(text, { scope: folder || undefined }));
  return { filter, hints, anyHint: hints.length > 0 ? new RegExp(hints.join("|")) : NO_RULES.anyHint };
};

/** Looks at the path's last name only: the caller has not entered an ignored folder. */
export const ignores = ({ filter, anyHint }: Rules, folder: string, name: string, directory: boolean) =>
  anyHint.test(`/${name}/`) && PathFilter.excludes(filter, `${folder}/${name}`, { directory });

export const readPatterns = (file: string) => (existsSync(file) && readTextFile(file, MAX_IGNORE_BYTES)) || "";

/** The patterns that hold for a whole repository, before its .gitignore files. */
const repositoryPatterns = (top: string) => `${USUALLY_IGNORED}\n${gitExcludes(top)}`;

export const slashed = (path: string) => path.replaceAll(sep, "/");

/** The ignore files above a folder: from its git repository's top, or from the root if it has none. */
export const patternsAbove = (root: string, folder: string) => {
  const ancestors = ancestorsOf(folder);
  const top = ancestors.findLast((ancestor) => existsSync(join(ancestor, ".git"))) ?? root;
  const between = ancestors.slice(ancestors.indexOf(top), -1);
  const files = between.map((ancestor) => ({
    folder: slashed(relative(top, ancestor)),
    text: readPatterns(join(ancestor, ".gitignore")),
  }));
  return { top, files: [{ folder: "", text: repositoryPatterns(top) }, ...files] };
};

/** A folder that is asked for by name is searched even if it is ignored. */
export const rulesAbove = ({ top, files }: ReturnType<typeof patternsAbove>, folder: string) => {
  const rules = files.reduce((outer, file) => withPatterns(outer, file.text, file.folder), NO_RULES);
  const path = slashed(relative(top, folder));
  return PathFilter.excludes(rules.filter, path, { directory: true })
    ? withPatterns(NO_RULES, USUALLY_IGNORED, path)
    : rules;
};

const BLANKET = /^\/\*$/m;

/** A source package may ignore its whole top level, as Debian's do, with no repository to say what is tracked. */
export const withoutBlanket = (patterns: string, entries: ReadonlyArray<Dirent>) => {
  if (!BLANKET.test(patterns) || entries.some(({ name }) => name === ".git")) return patterns;
  const rules = withPatterns(NO_RULES, patterns);
  const leavesNothing = entries.every(
    (entry) => entry.name.startsWith(".") || ignores(rules, "", entry.name, entry.isDirectory()),
  );
  return leavesNothing ? patterns.replace(BLANKET, "") : patterns;
};
