import { expect, test } from "vitest";
import { type LogRow, logRows } from "../../../src/domain/logs/log-rows.ts";
import { nameOf } from "./support.ts";

function rowsOf(lines: string[]) {
  const rows: LogRow[] = [];
  const reader = logRows((row) => rows.push(row));
  lines.forEach((line, at) => reader.step(line, at + 1));
  const patterns = reader.finish(0);
  return rows.map((row) => ({ ...row, pattern: patterns[row.pattern!] }));
}

test.each([
  ["2027-01-04 09:40:15,250 ERROR pool spent size=5", "2027-01-04 09:40:15.250", "error", { size: "5" }],
  ['{"level":50,"time":1799055615250,"msg":"pool spent","size":5}', "2027-01-04 09:40:15.250", "error", { size: 5 }],
  ['{"due":"2020-01-01 00:00:00","ts":"2027-01-04T09:40:15+02:00"}', "2027-01-04 09:40:15.000", undefined, {}],
  ['ts=2027-01-04T09:40:15Z level=warn msg="pool spent" size=5', "2027-01-04 09:40:15.000", "warn", { size: "5" }],
  ['::1 - - [04/Jan/2027:09:40:15 -0700] "GET /a HTTP/1.1" 502 9', "2027-01-04 09:40:15.000", "error", { path: "/a" }],
  ["2027/01/04 09:40:15 [error] 7#7: upstream timed out", "2027-01-04 09:40:15.000", "error", {}],
  ["Jan  4 09:40:15 web sshd[7]: closed", "1972-01-04 09:40:15.000", undefined, {}],
  ["W0104 09:40:15.250000 7 main.go:3] slow", "1972-01-04 09:40:15.250", "warn", {}],
  ["1/4/2027 9:40:15 PM INFO up", "2027-01-04 21:40:15.000", "info", {}],
  ["24.01.2027 09:40:15 INFO up", "2027-01-24 09:40:15.000", "info", {}],
  ["\x1b[32m[09:40:15] info:\x1b[0m up", "1970-01-01 09:40:15.000", "info", {}],
])("%s has its time, level and fields", (line, time, level, fields) => {
  expect(rowsOf([line])).toMatchObject([{ line: 1, time, level, fields }]);
});

test("a word with many values is a blank from the first row on, and a rare other word is not lost in it", () => {
  const logins = Array.from({ length: 40 }, (_, at) => `09:40:15 user ${nameOf(at)} login accepted in ${at} ms`);
  const patterns = rowsOf([...logins, "09:40:16 user bob login refused in 3 ms"]).map(({ pattern }) => pattern);
  expect([...new Set(patterns)]).toEqual(["user <*> login accepted in <*> ms", "user bob login refused in <*> ms"]);
});
