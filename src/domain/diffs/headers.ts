// The lines of a diff that name a file or start a hunk: how they are read, and how we write them for an untracked file.

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

const octalBytes = (run: string) =>
  Buffer.from(
    run
      .split("\\")
      .slice(1)
      .map((digits) => Number.parseInt(digits, 8)),
  ).toString();

/** Git writes an unusual name as a C string, its bytes in octal. */
const unquote = (name: string) =>
  name.length > 1 && name.startsWith('"') && name.endsWith('"')
    ? name
        .slice(1, -1)
        .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, run: string | undefined, escaped: string) =>
          run === undefined ? (ESCAPES[escaped] ?? escaped) : octalBytes(run),
        )
    : name;

const quote = (name: string) =>
  `"${name.replace(/["\\\p{Cc}]/gu, (character) => [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join(""))}"`;

/** `a/` and `b/`, or the letters of `diff.mnemonicPrefix`. */
const PREFIX = /^[abciow12]\//;

/** The two sides' names without git's prefixes. Equal names had none: they are from `--no-prefix`. */
const withoutPrefixes = (from: string | undefined, to: string | undefined) =>
  from === to ? { from, to } : { from: from?.replace(PREFIX, ""), to: to?.replace(PREFIX, "") };

/** What follows a tab is a time or a revision. GNU diff dates a missing file at the epoch. */
const sideOf = (header: string) => {
  const [name = "", date = ""] = header.slice("--- ".length).split("\t");
  const missing = name === "/dev/null" || /^(?:1970-01-01|1969-12-31) \d\d:\d\d:00|^\(nonexistent\)/.test(date);
  return missing ? undefined : unquote(name.trimEnd());
};

/** The names in a `---` and a `+++` line; absent for the side on which there is no file. */
export const namesOfSides = (minus: string, plus: string) => withoutPrefixes(sideOf(minus), sideOf(plus));

/** The new name in `diff --git A B`. Names may hold spaces, but they differ only where later headers repeat them. */
const nameOfGitHeader = (names: string) => {
  const middle = names.length >> 1;
  const split = names[middle] === " " ? middle : Math.max(names.lastIndexOf(" b/"), names.lastIndexOf(' "b/'));
  return withoutPrefixes(unquote(names.slice(0, split)), unquote(names.slice(split + 1))).to;
};

/** What a diff says of one file, apart from its lines. */
export interface FileHeader {
  /** Absent for a bare hunk. */
  path: string | undefined;
  /** The earlier name of a renamed or copied file. */
  from?: string;
  status: "modified" | "added" | "deleted" | "renamed" | "copied";
  oldMode?: string;
  mode?: string;
  /** Why the diff holds none of the file's lines, such as "binary". */
  unread?: string;
}

/** Our own header, for an untracked file whose content is left out. */
const UNREAD_HEADER = "not read: ";

/** The file that this line starts, if it starts one. */
export const openingHeader = (line: string): FileHeader | undefined => {
  const [, form, names = ""] = /^diff --(git|cc|combined) (.+)/.exec(line) ?? [];
  if (form === undefined) return undefined;
  return { path: form === "git" ? nameOfGitHeader(names) : unquote(names), status: "modified" };
};

/** Lines that stand for a whole file, from `diff -r`, Mercurial, Subversion or git. The groups make up its path. */
const LONE_LINES: ReadonlyArray<readonly [RegExp, string]> = [
  [/^\* Unmerged path (.+)/, "unmerged"],
  [/^Binary files (.+) and \/dev\/null differ$|^Binary files .+ and (?:b\/)?(.+) differ$/, "binary"],
  [/^Binary file (.+) has changed$/, "binary"],
  [/^(?:Files|Symbolic links) .+ and (.+) differ$/, "differs, with no lines given"],
  [/^File .+ is a [a-z ]+ while file (.+) is a [a-z ]+$/, "another kind of file"],
  [/^Only in (.+?)\/?: (.+)/, "on one side only"],
  [/^Property changes on: (.+)/, "properties changed"],
];
const SUBMODULE = /^Submodule (.+) ([\da-f]+\.{2,3}[\da-f]+(?: \([a-z ]+\))?|contains \w+ content):?$/;
const MAX_LONE_CHARS = 2000;

/** A file that has one line and no hunk. */
export const loneHeader = (line: string): FileHeader | undefined => {
  if (line.length > MAX_LONE_CHARS) return undefined;
  const [, submodule, change] = SUBMODULE.exec(line) ?? [];
  if (submodule !== undefined) return { path: submodule, status: "modified", unread: `submodule ${change}` };
  for (const [pattern, unread] of LONE_LINES) {
    const parts = pattern.exec(line)?.slice(1);
    if (parts) return { path: unquote(parts.filter(Boolean).join("/")), status: "modified", unread };
  }
  return undefined;
};

const EXTENDED: Record<string, (value: string) => Partial<FileHeader>> = {
  "new file mode ": (mode) => ({ status: "added", mode }),
  "deleted file mode ": () => ({ status: "deleted" }),
  "old mode ": (oldMode) => ({ oldMode }),
  "new mode ": (mode) => ({ mode }),
  "rename from ": (name) => ({ status: "renamed", from: unquote(name) }),
  "rename to ": (name) => ({ path: unquote(name) }),
  "copy from ": (name) => ({ status: "copied", from: unquote(name) }),
  "copy to ": (name) => ({ path: unquote(name) }),
  "Binary files ": () => ({ unread: "binary" }),
  "GIT binary patch": () => ({ unread: "binary" }),
  [UNREAD_HEADER]: (unread) => ({ unread }),
};
const EXTENDED_ENTRIES = Object.entries(EXTENDED);

/** What a line between `diff --git` and the first hunk adds to the header. */
export const extendedHeader = (line: string) => {
  const [start, read] = EXTENDED_ENTRIES.find(([start]) => line.startsWith(start)) ?? [];
  return read?.(line.slice(start?.length));
};

export interface HunkHeader {
  /** How many sides the hunk compares with the new one: more than one in a merge. */
  readonly parents: number;
  readonly start: number;
  /** Zero where the header gives no counts. */
  readonly oldCount: number;
  readonly newCount: number;
  readonly numbered: boolean;
  /** The nearest line above that git took for a function's first. */
  readonly heading: string;
}

const HUNK = /^@(@{1,16}) -\d{1,9}(?:,(\d{1,9}))? (?:-[\d,]+ )*\+(\d{1,9})(?:,(\d{1,9}))? @+(.*)/;

export const hunkHeader = (line: string): HunkHeader | undefined => {
  if (!line.startsWith("@@")) return undefined;
  const [, marks, oldCount = "1", start, newCount = "1", heading = ""] = HUNK.exec(line) ?? [];
  if (marks === undefined) {
    // People and models write hunks that start with `@@` or `@@ ... @@` alone.
    if (!/^@@(?: |$)/.test(line)) return undefined;
    return { parents: 1, start: 1, oldCount: 0, newCount: 0, numbered: false, heading: "" };
  }
  return {
    parents: marks.length,
    // A hunk with no new lines gives the line before it.
    start: Math.max(1, Number(start) + Number(newCount === "0")),
    oldCount: Number(oldCount),
    newCount: Number(newCount),
    numbered: true,
    heading: heading.trim(),
  };
};

const namesLine = (path: string) => `diff --git ${quote(`a/${path}`)} ${quote(`b/${path}`)}\n`;
const gitHeader = (path: string, mode: string) => `${namesLine(path)}new file mode ${mode}\n`;

/** The diff that git would print had the file been added. */
export const newFileDiff = (path: string, content: string, mode = "100644") => {
  if (content === "") return gitHeader(path, mode);
  const lines = content.replace(/\n$/, "").split("\n");
  const sides = `--- /dev/null\n+++ ${quote(`b/${path}`)}\n`;
  return `${gitHeader(path, mode)}${sides}@@ -0,0 +1,${lines.length} @@\n+${lines.join("\n+")}\n`;
};

export const unreadFileDiff = (path: string, why: string, isNew = true) =>
  `${isNew ? gitHeader(path, "100644") : namesLine(path)}${UNREAD_HEADER}${why}\n`;
