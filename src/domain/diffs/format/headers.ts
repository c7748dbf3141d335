import { nameOfGitHeader, unquote } from "./paths.ts";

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
export const UNREAD_HEADER = "not read: ";

/** The file that this line starts, if it starts one. */
export const openingHeader = (line: string): FileHeader | undefined => {
  const [, form, names = ""] = /^diff --(git|cc|combined) (.+)/.exec(line) ?? [];
  if (form === undefined) return undefined;
  return { path: form === "git" ? nameOfGitHeader(names) : unquote(names), status: "modified" };
};

const UNMERGED = "* Unmerged path ";

/** A file that has one line and no hunk: from `diff -r`, or a conflict in git's index. */
export const loneHeader = (line: string): FileHeader | undefined => {
  if (line.startsWith(UNMERGED)) return { path: line.slice(UNMERGED.length), status: "modified", unread: "unmerged" };
  if (line.startsWith("Binary files ") && line.endsWith(" differ")) {
    const path = line.slice(line.lastIndexOf(" and ") + " and ".length, -" differ".length).replace(/^b\//, "");
    return { path, status: "modified", unread: "binary" };
  }
  const [, folder, name] = /^Only in ([^:]+): (.+)/.exec(line) ?? [];
  return name === undefined ? undefined : { path: `${folder}/${name}`, status: "modified", unread: "on one side only" };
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
    start: Math.max(1, Number(start)),
    oldCount: Number(oldCount),
    newCount: Number(newCount),
    numbered: true,
    heading: heading.trim(),
  };
};
