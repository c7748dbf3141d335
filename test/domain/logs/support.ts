import { readFileSync } from "node:fs";
import { join } from "node:path";
import { contentsReader } from "../../../src/domain/logs/baseline.ts";
import { intentOf, matchSelector } from "../../../src/domain/logs/log-search.ts";
import { findingsOf } from "../../../src/domain/logs/log-selector.ts";
import { skimmer } from "../../../src/domain/logs/skim.ts";
import { finished } from "../../../src/domain/work/work.ts";
import type { LineSelector, Query } from "../../../src/domain/reply/selection.ts";
import { lineSplitter } from "../../../src/domain/text/lines.ts";

/** Recordings of real runners on a small project, named RUNNER-HOW_IT_ENDED.log. Only their folders were changed. */
export const recordings = join(import.meta.dirname, "fixtures");
export const recording = (name: string) => readFileSync(join(recordings, `${name}.log`), "utf8");

export const BUDGET = 2600;

type Options = Partial<Query> & { exitCode?: number; path?: string };

export function fold<A>(log: string, selector: LineSelector<A>) {
  const lines = lineSplitter((line, number) => selector.step(line, number));
  lines.push(log);
  lines.end();
  return selector.finish(log.length);
}

export function read(log: string, { exitCode, path = "ci.log", ...options }: Options = {}) {
  const query = { task: "", terms: [], limit: 30, budget: BUDGET, ...options };
  const { failures, search } = intentOf(query);
  const matches = search || !failures ? fold(log, matchSelector(path, search ?? { ...query, task: "" })) : undefined;
  const contents = query.baseline && fold(log, contentsReader(path));
  const scanned = { path, bytes: log.length, skim: fold(log, skimmer()), matches, contents, exitCode };
  const findings = finished(findingsOf(scanned, query));
  const selection = findings.selection([]);
  const shown = selection.passages.filter(({ score }) => score > 0);
  const text = shown.map((passage) => passage.text).join("\n");
  return {
    ...selection,
    analysis: findings.analysis,
    references: findings.traces.flatMap(({ stacks }) => stacks.flat().map(({ paths, line }) => ({ paths, line }))),
    outcome: selection.facts?.outcome,
    shown,
    text,
  };
}

export const repeat = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");

/** A different word for each number, since lines that differ only in digits count as alike. */
export const nameOf = (at: number) => String(at).replace(/\d/g, (digit) => "bcdfghjklm"[Number(digit)]!);

export const passing = (count: number) => repeat(count, (at) => `  ✓ handles case ${nameOf(at)} (2 ms)`);
