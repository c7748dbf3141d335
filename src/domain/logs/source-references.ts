// The places in the source that a log's failures point to.
import type { Analysis } from "./failure-analysis.ts";
import { failedTestsOf } from "./failed-tests.ts";
import { DEFINITE, type RankedBlock } from "./failure-ranking.ts";
import { bodyOf, FRAMES } from "./line-grammar.ts";
import type { Report } from "./source-tests.ts";

/** A line of source code that a failure names. */
export interface Reference {
  /** Where the file may be, the longest part of the log's path first. */
  readonly paths: ReadonlyArray<string>;
  /** How its path ends, if the command ran in a folder of the project, such as one of its packages. */
  readonly ending: string | undefined;
  readonly line: number;
  /** The log's line that names it. */
  readonly frame: string;
}

/** One cause of failure. A sanitizer gives it several stacks. Each stack has its innermost frame first. */
export interface Trace {
  readonly message: string;
  /** A compiler or a linter reported it, so no code was run. */
  readonly isStatic: boolean;
  /** The lines of source that the log itself marks as failing. */
  readonly marked: string;
  readonly stacks: ReadonlyArray<ReadonlyArray<Reference>>;
}

/** `a.ts:3`, `a.ts(3,1)`, `A.java:[3,1]`, `File "a.py", line 3` `A.cs:line 3` and Babel's `a.js: Message (3:1)`. */
const PLACE =
  /(?<![^\s("'[<=])((?:file:\/\/\/?)?(?:[A-Za-z]:)?[^\s:"'()<>[\]=]+\.[A-Za-z]\w{0,5})(?::\[?|\(|", line |:line |: [^(]{1,80}\((?=\d+:\d+\)))(\d{1,7})/;
/** A small runner in C names the line of a failed check, and no stack. */
const LEADING_PLACE = /^[\w./-]{1,200}\.[a-z]{1,3}:\d/;
/** The class of a JVM frame gives the folders that the frame leaves out. */
const JVM_FRAME = /\bat (?:\S+\/)?((?:[a-z_]\w*\.)+)[A-Z][\w$.<>]*\((\w+\.(java|kt|scala)):/;
/** TAP lists a stack without the word "at", below the place where the test is declared. */
const TAP = { frame: /^(?:[\w$.<> ]+ \(\S+:\d+:\d+\)|file:\S+:\d+:\d+)$/, declared: /^location: / };
const MAX_SUFFIXES = 9;
const MAX_FRAMES = 12;
const MAX_STACKS = 3;
/** So many failed tests are looked into, and so much is read of what the log says of each. */
const REPORTS = { most: 40, chars: 1500 };

const placesOf = (text: string, named: string): Pick<Reference, "paths" | "ending"> => {
  const [, folders, file, extension] = JVM_FRAME.exec(text) ?? [];
  if (folders) {
    const language = extension === "kt" ? "kotlin" : extension;
    const ending = `${folders.replaceAll(".", "/")}${file}`;
    return { paths: ["test", "main"].map((set) => `src/${set}/${language}/${ending}`), ending };
  }
  // A log from another machine has another prefix.
  const path = named.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, "").replaceAll("\\", "/");
  const parts = path.split("/");
  const suffixes = parts.slice(1).map((_, at) => parts.slice(at + 1).join("/"));
  return {
    paths: [path, ...suffixes.slice(-MAX_SUFFIXES)].filter((each) => !each.startsWith("//")),
    ending: /^(?:\/|[A-Za-z]:)/.test(path) ? undefined : path.replace(/^(?:\.\.?\/)+/, ""),
  };
};

const referenceIn = (frame: string): ReadonlyArray<Reference> => {
  const [, path, line] = PLACE.exec(frame) ?? [];
  return path === undefined ? [] : [{ ...placesOf(frame, path), line: Number(line), frame: bodyOf(frame) }];
};

const traceOf = ({ lines }: Analysis, { kind, from, to, title, cause = from, frame }: RankedBlock): Trace => {
  const textAt = (at = -1) => lines[at]?.text.trim() ?? "";
  const linted = title === undefined ? "" : `${textAt(title)}:${textAt(from)}`;
  const candidates = kind === "diagnostic" ? [linted, textAt(from), textAt(frame)] : [frame, cause, from].map(textAt);
  const bodies = lines.slice(from, to + 1).map(({ text }) => bodyOf(text));
  const nearest =
    candidates.find((each) => PLACE.test(each)) ??
    (kind === "test" ? bodies.find((each) => LEADING_PLACE.test(each)) : "") ??
    "";
  const stacks: Array<Array<string>> = [[]];
  for (const line of lines.slice(from, to + 1)) {
    if (bodyOf(line.text).startsWith("#0 ") && stacks.at(-1)?.length) stacks.push([]);
    if (line.kind === "frame" || TAP.frame.test(bodyOf(line.text))) stacks.at(-1)?.push(line.text.trim());
  }
  // Python prints the innermost frame last.
  if (/\.py\b/.test(nearest)) stacks[0]?.reverse();
  stacks[0]?.unshift(nearest);
  const thrown = stacks[0]?.filter((frame) => !TAP.declared.test(bodyOf(frame))) ?? [];
  if (thrown.some((frame) => PLACE.test(frame))) stacks[0] = thrown;
  return {
    message: bodyOf(textAt(cause)),
    isStatic: kind === "diagnostic",
    marked: bodies.filter((body) => body.startsWith("> ")).join("\n"),
    stacks: stacks.slice(0, MAX_STACKS).map((stack) => [...new Set(stack)].slice(0, MAX_FRAMES).flatMap(referenceIn)),
  };
};

/** Where the best failures happened, best first. */
export const tracesOf = (analysis: Analysis, most: number): ReadonlyArray<Trace> => {
  if (analysis.outcome === "passed") return [];
  const failures = analysis.blocks.filter(
    ({ kind, repeat }) => repeat === 0 && (DEFINITE.has(kind) || kind === "error"),
  );
  const least = (failures[0]?.weight ?? 0) / 5;
  return failures
    .slice(0, most)
    .filter(({ weight }) => weight >= least)
    .map((block) => traceOf(analysis, block))
    .filter(({ stacks }) => stacks.flat().length > 0);
};

const reportOf = (analysis: Analysis, block: RankedBlock, name: string): Report<Reference> => {
  const own = analysis.lines.slice(block.from + 1, block.to + 1).filter(({ kind }) => !FRAMES.has(kind));
  const { said = [], other = [] } = Object.groupBy(own, ({ kind }) =>
    kind === "error" || kind === "assertion" ? "said" : "other",
  );
  const textOf = (lines: typeof own) => lines.map(({ text }) => bodyOf(text)).join("\n");
  const { message, stacks } = traceOf(analysis, block);
  return {
    name,
    message: `${message}\n${textOf(said)}`.slice(0, REPORTS.chars),
    details: textOf(other).slice(0, REPORTS.chars),
    stack: stacks.flat(),
  };
};

/** What the log says of each failed test, or of an even sample of them. Where no test failed, of each crash. */
export const reportsOf = (analysis: Analysis): ReadonlyArray<Report<Reference>> => {
  const tests = failedTestsOf(analysis);
  const stride = Math.ceil(tests.length / REPORTS.most);
  if (tests.length > 0)
    return tests.flatMap(({ name, blocks: [block] }, at) => (at % stride === 0 ? reportOf(analysis, block, name) : []));
  return analysis.blocks
    .filter(({ kind, repeat }) => repeat === 0 && kind !== "diagnostic" && (DEFINITE.has(kind) || kind === "error"))
    .slice(0, REPORTS.most)
    .map((block) => reportOf(analysis, block, ""));
};
