// The lines of a failed run that tell its reader nothing. They wait for `expand`.
import { Array as Arr } from "effect";
import { besideChanges } from "./assertion-diffs.ts";
import type { FailedTest } from "./failed-tests.ts";
import type { Analysis } from "./failure-analysis.ts";
import { isSanitizerReport, type Line, withoutTime } from "./line-grammar.ts";
import { endOfReport, repeatedLeaks } from "./sanitizer-reports.ts";

type Lines = ReadonlyArray<Line>;

/** So many lines above the one that pytest marks as failing are kept. */
const LEAD_IN_LINES = 2;
const SHORT_LINES = 15;
const FAILING_LINE = /^> {3}/;
const SHADOW = { starts: /^Shadow bytes around /, goesOn: /^(?: {2}|=>|Shadow byte )/ };

/** pytest lists each function from its start down to the line that failed. A short first one shows what was tested. */
const listings = (lines: Lines) => {
  const texts = lines.map(({ text }) => withoutTime(text));
  const isSource = (at: number) => lines[at]?.kind === "blank" || texts[at]?.startsWith("    ");
  return texts
    .flatMap((text, at) => (FAILING_LINE.test(text) ? at : []))
    .flatMap((failing, index) => {
      const above: Array<number> = [];
      for (let at = failing - 1; isSource(at); at--) above.push(at);
      return index === 0 && above.length <= SHORT_LINES ? [] : above.slice(LEAD_IN_LINES);
    });
};

/** AddressSanitizer ends with a map of the memory, and its legend. */
function* shadowBytes(lines: Lines) {
  let isInside = false;
  for (const [at, text] of lines.map((line) => withoutTime(line.text)).entries()) {
    isInside = SHADOW.starts.test(text) || (isInside && SHADOW.goesOn.test(text));
    if (isInside) yield at;
  }
}

/** What a build went on to do after a sanitizer failed it, where nothing else failed. */
const afterReport = ({ lines, blocks }: Analysis) => {
  const [lead, ...others] = blocks;
  if (!lead || !lines.slice(lead.from, lead.from + 1).some(isSanitizerReport)) return [];
  const [, echo] = endOfReport(lines, lead.from);
  if (echo === undefined || others.some(({ from, kind }) => from > echo && kind !== "warning" && kind !== "trouble"))
    return [];
  return Arr.range(echo, lead.step.to).filter((at) => lines[at]?.kind !== "echo");
};

/** The headings of the steps that passed. */
const passedSteps = ({ lines, steps }: Analysis) =>
  steps.flatMap(({ from, suspect }) => (!suspect && lines[from]?.text.includes("##[group]Run ") ? from : []));

/** A runner names a test as it fails, long before it reports on it. A test that is only counted needs no name at all. */
const repeatedNames = (tests: ReadonlyArray<FailedTest>, counted: ReadonlySet<FailedTest>) =>
  tests.flatMap((test) =>
    test.blocks
      .filter(({ from, listed }) => counted.has(test) || (listed && from < test.blocks[0].from))
      .map(({ from, title = from }) => title),
  );

export const fillerOf = (analysis: Analysis, tests: ReadonlyArray<FailedTest>, counted: ReadonlySet<FailedTest>) =>
  new Set([
    ...listings(analysis.lines),
    ...tests.flatMap(({ blocks: [block] }) => besideChanges(analysis.lines, block)),
    ...shadowBytes(analysis.lines),
    ...repeatedLeaks(analysis.lines),
    ...afterReport(analysis),
    ...passedSteps(analysis),
    ...repeatedNames(tests, counted),
  ]);
