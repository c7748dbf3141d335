// What a log reports of its failed tests, and where those are in their files.
import type { Placed } from "../code/calls.ts";
import type { Document, Span } from "../code/document.ts";
import { roleOf } from "../code/file-roles.ts";
import { type Definition, holds, lineCount, type Outline } from "../code/outline.ts";
import { codeLine, IN_STRING } from "../code/statements.ts";
import type { Term } from "../code/terms.ts";

/** What a log says of one failed test, or of a crash outside any. */
export interface Report<Frame> {
  readonly name: string;
  readonly message: string;
  /** All else that the log has under its name, such as its arguments. */
  readonly details: string;
  /** The innermost frame is first. */
  readonly stack: ReadonlyArray<Frame>;
}

/** The lines of each file that have changed since some commit. */
export interface Changes {
  readonly age: "uncommitted" | "lastCommit";
  readonly lines: ReadonlyMap<string, ReadonlyArray<number>>;
}

/** What the code index is given to find the functions at fault. Paths are from the root. */
export interface Failures {
  readonly reports: ReadonlyArray<Report<{ readonly path: string; readonly line: number }>>;
  /** The newest are first. */
  readonly changes: ReadonlyArray<Changes>;
}

/** A line of one of the project's files. */
export interface Spot {
  readonly document: Document;
  readonly line: number;
}

export const functionAt = ({ document, line }: Spot) =>
  document.outline.findLast((definition) => definition.kind === "function" && holds(definition, line));

const TEST_NAME = /^[Tt]est(?:[A-Z_\d]|$)/;

export const isTestFile = ({ path = "" }: Document) => roleOf(path) === "test";

/** The outline ends a definition at a line on the margin, even if that is in a string, as a test's input often is. */
const toItsEnd = (document: Document, test: Definition): Definition => {
  const margin = codeLine(document, test.line).search(/\S/);
  let end = test.end;
  for (let line = end + 1; line <= lineCount(document); line++) {
    const code = codeLine(document, line);
    const indent = code.startsWith(IN_STRING) ? Infinity : code.search(/\S/);
    if (indent === -1) continue;
    if (indent <= margin) return { ...test, end: end > test.end && /^\s*[)}]/.test(code) ? line : end };
    end = line;
  }
  return { ...test, end };
};

const tests = new WeakMap<Document, ReadonlyArray<Definition>>();

/** The tests of a file: functions with a test's name, and the innermost blocks such as `it("…")`. */
export const testsIn = (document: Document) => {
  const isOne = ({ kind, name, end }: Definition, at: number, all: Outline) => {
    const next = all[at + 1];
    if (kind === "section") return !(next?.kind === "section" && next.line <= end);
    return kind === "function" && TEST_NAME.test(name);
  };
  const known = tests.get(document) ?? document.outline.filter(isOne).map((test) => toItsEnd(document, test));
  tests.set(document, known);
  return known;
};

/** Whether a definition of the outline is a test. */
export const isTest = ({ document, definition }: Placed) =>
  testsIn(document).some(({ line }) => line === definition.line);

/** The test that a line is in. In a file of tests, any function may be one. */
export const testAt = (spot: Spot): Definition | undefined =>
  testsIn(spot.document).findLast((test) => holds(test, spot.line)) ??
  (isTestFile(spot.document) ? functionAt(spot) : undefined);

export const isInTest = (spot: Spot) => isTestFile(spot.document) || testAt(spot) !== undefined;

/** Whether a runner's name for a test, with its file, suites and parameters, is this test's. */
export const isNamed = (reported: string, { kind, name }: Definition) =>
  kind === "section" ? reported.includes(name) : reported.split(/[^\p{L}\p{N}_]+/u).includes(name);

export const termsIn = ({ terms, lineTerms }: Document, { start, end }: Span) =>
  terms.subarray(lineTerms[start - 1], lineTerms[end]);

/** For each term, how many of some texts have it. */
export const holdersOf = (texts: Iterable<Iterable<Term>>) => {
  const counts = new Map<Term, number>();
  for (const text of texts) for (const term of new Set(text)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
};
