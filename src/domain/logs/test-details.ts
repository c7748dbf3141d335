// The lines that say, of each failed test, where it failed, on what input and with which values.
import { Array as Arr } from "effect";
import { besideChanges } from "./assertion-diffs.ts";
import { type FailedTest, isDeclared } from "./failed-tests.ts";
import type { Analysis } from "./failure-analysis.ts";
import { bodyOf, FRAMES } from "./line-grammar.ts";

/** So many lines are kept of a failing statement, and of the values under a message. */
const LINES = { statement: 3, values: 14 };
/** Node's runner gives the two values on a line each, unless they are too deep. */
const COMPARED = /^(?:actual|expected): (?!undefined|\[Object\])/;
const FILE_NAME = /^\S+\.[a-z]{2,3}$/;

/** Of a test, first its place, its failing statement and its message, and then the values that it compared. */
export const detailsOf = ({ lines }: Analysis, { blocks: [block] }: FailedTest) => {
  const { from, to, cause, frame } = block;
  const textAt = (at: number) => bodyOf(lines[at]?.text ?? "").trim();
  const own = Arr.range(from, to);
  const marked = own.find((at) => textAt(at).startsWith("> "));
  const below = (start: number | undefined) => (start === undefined ? [] : own.filter((at) => at >= start));
  const statement = Arr.takeWhile(below(marked), (at) => textAt(at) !== "" && at !== cause).slice(0, LINES.statement);
  const declared = isDeclared(lines, block) ? [from - 1] : [];
  const compared = own.filter((at) => COMPARED.test(textAt(at)));
  const said = Arr.takeWhile(below(cause), (at) => at === cause || !FRAMES.has(lines[at]?.kind ?? "blank"));
  const needless = new Set(besideChanges(lines, block));
  const telling = said.filter((at) => !/^E?$/.test(textAt(at)) && !needless.has(at));
  return {
    place: [
      from,
      ...(declared.length > 0 ? declared : frame === undefined ? [] : [frame]),
      ...statement,
      ...said.slice(0, 1),
    ],
    values: compared.length > 0 ? compared : telling.slice(0, LINES.values),
  };
};

/** A file of tests that could not be loaded is listed as one test. Its error is far from that entry, and names the file. */
export const loadErrorsOf = ({ lines, blocks }: Analysis, tests: ReadonlyArray<FailedTest>) =>
  tests.flatMap(({ name }) => {
    if (!FILE_NAME.test(name)) return [];
    const error = blocks.find(
      ({ kind, from, to }) =>
        (kind === "error" || kind === "crash") && lines.slice(from, to + 1).some(({ text }) => text.includes(name)),
    );
    return error?.cause ?? [];
  });
