import { readFileSync } from "node:fs";
import { join } from "node:path";
import { logSelector } from "../../../src/domain/logs/log-selector.ts";
import { finished } from "../../../src/domain/work/work.ts";
import type { Query } from "../../../src/domain/reply/selection.ts";
import { lineSplitter } from "../../../src/domain/text/lines.ts";

/** Recordings of real runners on a small project, named RUNNER-HOW_IT_ENDED.log. Only their folders were changed. */
export const recordings = join(import.meta.dirname, "fixtures");
export const recording = (name: string) => readFileSync(join(recordings, `${name}.log`), "utf8");

export const BUDGET = 2600;

type Options = Partial<Query> & { exitCode?: number; path?: string };

export function read(log: string, { exitCode, path = "ci.log", ...query }: Options = {}) {
  const selector = logSelector(path, { task: "", terms: [], limit: 30, budget: BUDGET, ...query }, exitCode);
  const lines = lineSplitter((line, number) => selector.step(line, number));
  lines.push(log);
  lines.end();
  const findings = finished(selector.finish(log.length));
  const selection = findings.selection([]);
  const shown = selection.passages.filter(({ score }) => score > 0);
  const text = shown.map((passage) => passage.text).join("\n");
  return { ...selection, references: findings.references, outcome: selection.facts?.outcome, shown, text };
}

export const repeat = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");

/** A different word for each number, since lines that differ only in digits count as alike. */
export const nameOf = (at: number) => String(at).replace(/\d/g, (digit) => "bcdfghjklm"[Number(digit)]!);

export const passing = (count: number) => repeat(count, (at) => `  ✓ handles case ${nameOf(at)} (2 ms)`);
