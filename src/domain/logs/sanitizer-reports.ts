// The parts of a sanitizer's report, which may list hundreds of stacks before it sums them up.
import { Array as Arr } from "effect";
import { bodyOf, isSanitizerReport, isSanitizerSummary, type Line } from "./line-grammar.ts";

type Lines = ReadonlyArray<Line>;

/** A build tool says within so many lines which of its targets the report has failed. */
const ECHO_LINES = 4;
const LEAK = /^(?:Direct|Indirect) leak of /;
const FRAME = /^#\d+ \S+ in (\S+)/;
/** So many frames at a stack's outer end tell what the program was doing. */
const OUTER_FRAMES = 3;

/** The line that sums up the report that starts at `from`, and the build tool's error under it. */
export const endOfReport = (lines: Lines, from: number): ReadonlyArray<number> => {
  const end = lines.findIndex((line, at) => at > from && (isSanitizerSummary(line.text) || isSanitizerReport(line)));
  if (!isSanitizerSummary(lines[end]?.text ?? "")) return [];
  const echo = lines.slice(end, end + ECHO_LINES + 1).findIndex(({ kind }) => kind === "echo");
  return echo === -1 ? [end] : [end, end + echo];
};

/** The lines of each leak that has the allocating function and the outer frames of an earlier one. */
export const repeatedLeaks = (lines: Lines) => {
  const seen = new Set<string>();
  return lines.flatMap(({ text }, from) => {
    if (!LEAK.test(bodyOf(text))) return [];
    const names: Array<string> = [];
    for (let name; (name = FRAME.exec(bodyOf(lines[from + names.length + 1]?.text ?? ""))?.[1]);) names.push(name);
    const key = [names[1], ...names.slice(-OUTER_FRAMES)].join();
    if (seen.has(key))
      return Arr.range(from, from + names.length + (lines[from + names.length + 1]?.kind === "blank" ? 1 : 0));
    seen.add(key);
    return [];
  });
};
