import { closeSync, existsSync, openSync, renameSync, writeSync } from "node:fs";
import { join } from "node:path";
import { benchFolder } from "../support/measure.ts";
import { cases, folder, scorer } from "./corpus.ts";

export const logFolder = benchFolder("logs");
export const NEEDLE = "RangeError: ledger is closed";

const WORDS = "cart order invoice refund tax user session queue cache report price stock batch token".split(" ");
const word = (n: number) => WORDS[n % WORDS.length];

/** Passing tests, with a line of trouble in every twenty. */
const testLine = (n: number) =>
  n % 20 === 0
    ? `2025-03-01T10:00:00.${n % 1000}Z WARN retry ${n % 5} of ${word(n)} ${n} failed, trying again\n`
    : `tests/${word(n >> 8)}/test_${word(n >> 4)}.py::test_${word(n)}_${word(n >> 2)}[${n}] PASSED [ ${n % 100}%]\n`;

const nameOf = (n: number) => String(n).replace(/\d/g, (digit) => "bcdfghjklm"[Number(digit)]!);

/** No two are alike, even with their numbers masked. */
const failureLine = (n: number) =>
  [
    `FAILED tests/test_${nameOf(n >> 5)}.py::test_${nameOf(n)} - KeyError: '${word(n)}'\n`,
    `src/${nameOf(n)}.ts(${n % 300},5): error TS2304: Cannot find name '${word(n)}'.\n`,
    `2025-03-01 10:00:00 ERROR request ${nameOf(n)} failed: could not reach ${word(n)} after retry\n`,
  ][n % 3]!;

const megabyteOf = (line: (n: number) => string) => {
  let n = 0;
  return () => {
    let text = "";
    while (text.length < 1e6) text += line(n++);
    return text;
  };
};

export const pieces = {
  tests: () => megabyteOf(testLine),
  failures: () => megabyteOf(failureLine),
  varied: () =>
    megabyteOf((n) => {
      const words = Array.from({ length: 8 + (n % 20) }, (_, at) => nameOf((n * 31 + at * 7919) % 1_000_003));
      return `${new Date(1.8e12 + n * 10).toISOString()} ${n % 3 ? "INFO" : "ERROR"} ${words.join(" ")}\n`;
    }),
  oneLine: () => megabyteOf((n) => `{"id":${n},"name":"${word(n)}"},`),
  /** Real CI logs, end to end: colours, progress bars and thousands of different errors. */
  real() {
    let n = 0;
    return () => scorer.readLog(cases[n++ % cases.length]!, folder);
  },
};

/** A log of about `megabytes`, with one failure half-way. It is made once. */
export function largeLog(kind: keyof typeof pieces, megabytes: number) {
  const path = join(logFolder, `${kind}-${megabytes}.log`);
  if (existsSync(path)) return path;
  const [fd, next] = [openSync(`${path}.part`, "w"), pieces[kind]()];
  for (const half of [0, 1]) {
    for (let bytes = 0; bytes < megabytes * 5e5;) bytes += writeSync(fd, next());
    if (half === 0)
      writeSync(fd, kind === "oneLine" ? ` ${NEEDLE} ` : `${NEEDLE}\n    at close (src/ledger.js:7:11)\n`);
  }
  closeSync(fd);
  renameSync(`${path}.part`, path);
  return path;
}
