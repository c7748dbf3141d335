import { stripVTControlCharacters } from "node:util";
import {
  extendedHeader,
  type FileHeader,
  type HunkHeader,
  hunkHeader,
  loneHeader,
  namesOfSides,
  openingHeader,
} from "./headers.ts";

export interface DiffLine {
  readonly kind: "context" | "added" | "removed";
  /** As the diff has it, with its sign. */
  readonly text: string;
  /** Without the sign. */
  readonly code: string;
  /** Its line in the new file; for a removed line, the line that now stands in its place. */
  readonly at: number;
  /** Counts the lines of all hunks, so that neighbours can be told. */
  readonly order: number;
  /** How many new lines just above it were folded as comments or erased types. */
  readonly foldedAbove?: number;
}

export interface FileVisitor {
  hunk(header: HunkHeader): void;
  line(line: DiffLine): void;
  end(): void;
}

interface OpenHunk {
  readonly header: HunkHeader;
  at: number;
  oldLeft: number;
  newLeft: number;
}

const kindOf = (signs: string) => {
  if (!/^[-+ ]*$/.test(signs)) return undefined;
  return signs.includes("-") ? "removed" : signs.includes("+") ? "added" : "context";
};

const isOwed = (hunk: OpenHunk | undefined) => hunk !== undefined && (hunk.oldLeft > 0 || hunk.newLeft > 0);

/** A coloured diff has a code at one end of each line at least; a code elsewhere is the file's own. */
export const uncoloured = (line: string) =>
  line.startsWith("\x1b[") || line.endsWith("\x1b[m") ? stripVTControlCharacters(line) : line;

/**
 * Reads unified and combined diffs a line at a time, passing over mail headers and commit messages.
 * A hunk's counts only settle doubtful lines, since hand-edited diffs get them wrong.
 */
export const diffParser = (visit: (file: FileHeader) => FileVisitor, onCommit?: (subject: string) => void) => {
  /** A file whose header is still being read. */
  let announced: FileHeader | undefined;
  let file: FileVisitor | undefined;
  let hunk: OpenHunk | undefined;
  /** A `---` line, which starts a file only if `+++` follows. */
  let held: string | undefined;
  let last: DiffLine | undefined;
  /** The header came from `diff --git`, so `---` and `+++` add nothing to it. */
  let fromGit = false;
  let awaitsSubject = false;
  /** The file that Subversion named last. */
  let indexed: string | undefined;
  let order = 0;
  let previousNumber = 0;

  const closeFile = () => {
    (announced ? visit(announced) : file)?.end();
    announced = file = hunk = undefined;
  };

  const openHunk = (header: HunkHeader) => {
    if (announced || !file) file = visit(announced ?? { path: undefined, status: "modified" });
    announced = undefined;
    hunk = { header, at: header.start, oldLeft: header.oldCount, newLeft: header.newCount };
    file.hunk(header);
  };

  const readSides = (minus: string, plus: string) => {
    if (announced && fromGit) return;
    closeFile();
    const { from, to } = namesOfSides(minus, plus);
    announced = { path: to ?? from, status: to === undefined ? "deleted" : from === undefined ? "added" : "modified" };
    if (from !== undefined && to !== undefined && from !== to) announced.from = from;
    fromGit = false;
  };

  const readHunkLine = (open: OpenHunk, text: string) => {
    if (text.startsWith("\\")) return true;
    // Editors strip the space of an empty context line; `-- ` starts a mail's signature.
    if (open.header.numbered && !isOwed(open) && (text === "" || text === "-- " || text === "--")) return false;
    const kind = kindOf(text.slice(0, open.header.parents));
    if (kind === undefined) return false;
    last = { kind, text, code: text.slice(open.header.parents), at: open.at, order: order++ };
    file?.line(last);
    if (kind === "removed" ? text.startsWith("-") : !text.startsWith("+")) open.oldLeft--;
    if (kind !== "removed") {
      open.at++;
      open.newLeft--;
    }
    return true;
  };

  /** The subjects of commits, in mails, in `git log` and under a submodule, and Subversion's word on a binary file. */
  const readBetweenFiles = (line: string) => {
    const [, subject] = (awaitsSubject ? /^ {4}(.+)/ : /^Subject: (?:\[[^\]]*\] )?(.+)/).exec(line) ?? [];
    if (subject !== undefined) onCommit?.(subject);
    awaitsSubject = subject === undefined && (awaitsSubject || /^commit [\da-f]{7}/.test(line));
    if (announced?.unread?.startsWith("submodule") && /^ {2}[<>] /.test(line))
      onCommit?.(`${announced.path} ${line.trim()}`);
    if (line.startsWith("Index: ")) indexed = line.slice("Index: ".length);
    if (!line.startsWith("Cannot display: ")) return;
    closeFile();
    [announced, fromGit] = [{ path: indexed, status: "modified", unread: "binary" }, false];
  };

  const read = (text: string) => {
    if (hunk && readHunkLine(hunk, text)) return;
    // A terminal or an editor may have padded a header.
    const line = text.trimEnd();
    const header = hunkHeader(line);
    if (header) return openHunk(header);
    const extended = announced && fromGit && extendedHeader(line);
    if (announced && extended) return void Object.assign(announced, extended);
    const opening = openingHeader(line);
    const next = opening ?? loneHeader(line);
    if (next) {
      closeFile();
      announced = next;
      fromGit = opening !== undefined;
    } else if (hunk && (isOwed(hunk) || !hunk.header.numbered) && !/^(?:diff |Index: |={8}|```)/.test(line)) {
      // A context line that lost its space in a paste must not hide the changes below it.
      readHunkLine(hunk, " ".repeat(hunk.header.parents) + text);
    } else {
      hunk = undefined;
      readBetweenFiles(line);
    }
  };

  const step = (raw: string, number: number) => {
    // The rest of a line that came in pieces.
    if (number === previousNumber) {
      if (last) file?.line({ ...last, text: `…${raw}`, code: raw, order: order++ });
      return;
    }
    previousNumber = number;
    last = undefined;
    const [minus, line] = [held, uncoloured(raw)];
    held = undefined;
    if (minus !== undefined && line.startsWith("+++ ")) return readSides(minus, line);
    if (minus !== undefined) read(minus);
    if (line.startsWith("--- ") && !(fromGit && isOwed(hunk))) held = line;
    else read(line);
  };

  const end = () => {
    if (held !== undefined) read(held);
    closeFile();
  };

  return { step, end, inBinaryPatch: () => announced?.unread === "binary" };
};
