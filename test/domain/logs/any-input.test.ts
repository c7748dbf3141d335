import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { contentsReader } from "../../../src/domain/logs/baseline.ts";
import { cleanLine } from "../../../src/domain/logs/line-cleaning.ts";
import { FURTHER } from "../../../src/domain/logs/failure-pages.ts";
import { entryBytes, type Passage } from "../../../src/domain/reply/passage.ts";
import { compareRuns } from "../../../src/domain/run/run-history.ts";
import { BUDGET, fold, nameOf, read, recording, recordings, repeat } from "./support.ts";

const pool = readdirSync(recordings).flatMap((file) => recording(file.replace(".log", "")).split("\n"));
const ODD = ["\r", "\x1b[", "\x1b]0;", "😀", "\0", '"', "\\", "><testcase ", "\t"];
let seed = 7;
const below = (bound: number) => (seed = (seed * 48_271) % 2_147_483_647) % bound;
const piece = () => {
  const from = below(pool.length);
  const text = pool.slice(from, from + below(60)).join("\n");
  const cut = below(text.length + 1);
  return text.slice(0, cut) + ODD[below(ODD.length)]!.repeat(below(3)) + text.slice(cut);
};

const isAtItsPlace = (lines: string[], { start = 0, end = 0, text }: Passage) => {
  const source = lines
    .slice(start - 1, end)
    .map(cleanLine)
    .join("\n");
  return text.split(/\n| ?… ?/).every((part) => source.includes(part));
};

test("any input gives a first page within the budget, and quotes that stand where they say", () => {
  for (let round = 0; round < 150; round++) {
    const log = repeat(below(40), piece);
    const { passages, shown } = read(log);
    const page = shown.filter(({ note }) => note !== FURTHER);
    expect(page.reduce((sum, each) => sum + entryBytes(each), 0)).toBeLessThanOrEqual(BUDGET);
    const lines = log.split(/\r?\n/);
    expect(passages.filter((each) => !isAtItsPlace(lines, each))).toEqual([]);
  }
});

test("any log has no difference from itself, as a baseline or as the last run", () => {
  for (let round = 0; round < 40; round++) {
    const log = repeat(below(12), piece);
    const { headline, analysis } = read(log, { baseline: fold(log, contentsReader("good.log")) });
    expect(headline).toContain("0 other differences");
    const { changes } = compareRuns(analysis, "test", compareRuns(analysis, "test").record);
    expect(Object.entries(changes ?? {}).filter(([word, each]) => word !== "unchanged" && each.length > 0)).toEqual([]);
  }
});

test("any input of long runs of one pattern is read within the test's time", () => {
  for (const unit of [
    "a",
    " ",
    "a.",
    "a:1",
    "1, ",
    "1 a, ",
    "_ ",
    "\x1b]",
    "\r",
    "a/",
    "'",
    "Error",
    "a::",
    "at (",
    "\t",
    "><test",
    "Expected ",
    " FAILED (",
    '" exited',
    "##[group]Run ",
  ]) {
    const lines = [200, 1900, 200_000].map((size) =>
      repeat(size > 2000 ? 2 : 40, (at) => `${unit.repeat(size / unit.length)} error ${nameOf(at)}`),
    );
    expect(read(lines.join(""), { terms: ["error"] }).text).toContain("error");
  }
});
