import { createTwoFilesPatch } from "diff";
import { diffReviewer } from "../../src/domain/diffs/review.ts";
import { diffSurveyor } from "../../src/domain/diffs/survey.ts";
import type { LineSelector, Query } from "../../src/domain/reply/selection.ts";
import { lineSplitter } from "../../src/domain/text/lines.ts";

export function fold<A>(text: string, selector: LineSelector<A>) {
  const lines = lineSplitter((line, number) => selector.step(line, number));
  lines.push(text);
  lines.end();
  return selector.finish(Buffer.byteLength(text));
}

export function selectDiff(diff: string, query: Partial<Query> = {}) {
  const selector = diffReviewer({ task: "", terms: [], limit: 1000, budget: 2500, ...query });
  return selector.finish(fold(diff, diffSurveyor(selector.take)) ?? 0);
}

/** One file's unified diff. */
export const patch = (path: string, before: string, after: string) =>
  createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, { context: 3 });

export const linesOf = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");
