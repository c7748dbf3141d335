import type { Analysis } from "./failure-analysis.ts";
import { DEFINITE } from "./failure-ranking.ts";

/** A line of source code that a failure names. */
export interface Reference {
  /** Where the file may be, the most exact guess first. */
  readonly paths: ReadonlyArray<string>;
  readonly line: number;
}

/** `a.ts:3`, `a.ts(3,1)`, `A.java:[3,1]`, `File "a.py", line 3` `A.cs:line 3` and Babel's `a.js: Message (3:1)`. */
const PLACE =
  /(?<![^\s("'[<=])((?:file:\/\/\/?)?(?:[A-Za-z]:)?[^\s:"'()<>[\]=]+\.[A-Za-z]\w{0,5})(?::\[?|\(|", line |:line |: [^(]{1,80}\((?=\d+:\d+\)))(\d{1,7})/;
/** The class of a JVM frame gives the folders that the frame leaves out. */
const JVM_FRAME = /\bat (?:\S+\/)?((?:[a-z_]\w*\.)+)[A-Z][\w$.<>]*\((\w+\.(java|kt|scala)):/;
const MAX_SUFFIXES = 8;

const pathsOf = (text: string, named: string) => {
  const [, folders, file, extension] = JVM_FRAME.exec(text) ?? [];
  if (folders) {
    const language = extension === "kt" ? "kotlin" : extension;
    return ["test", "main"].map((set) => `src/${set}/${language}/${folders.replaceAll(".", "/")}${file}`);
  }
  // A log from another machine has another prefix. A name alone would too often be another file's.
  const path = named.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, "").replaceAll("\\", "/");
  const parts = path.split("/");
  const suffixes = parts.slice(1, -1).map((_, at) => parts.slice(at + 1).join("/"));
  return [path, ...suffixes.slice(-MAX_SUFFIXES)].filter((each) => !each.startsWith("//"));
};

/** The places that the best failures name, best first. */
export const referencesOf = ({ lines, blocks, outcome }: Analysis, most: number): ReadonlyArray<Reference> => {
  if (outcome === "passed") return [];
  const failures = blocks.filter(({ kind, repeat }) => repeat === 0 && (DEFINITE.has(kind) || kind === "error"));
  const least = (failures[0]?.weight ?? 0) / 3;
  return failures
    .slice(0, most)
    .filter(({ weight }) => weight >= least)
    .flatMap(({ kind, from, title, cause, frame }) => {
      const textAt = (at = -1) => lines[at]?.text.trim() ?? "";
      const linted = title === undefined ? "" : `${textAt(title)}:${textAt(from)}`;
      const candidates =
        kind === "diagnostic" ? [linted, textAt(from), textAt(frame)] : [frame, cause, from].map(textAt);
      const text = candidates.find((each) => PLACE.test(each)) ?? "";
      const [, path, line] = PLACE.exec(text) ?? [];
      return path === undefined ? [] : [{ paths: pathsOf(text, path), line: Number(line) }];
    });
};
