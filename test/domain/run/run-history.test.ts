import { expect, test } from "vitest";
import { changesInWords, compareRuns } from "../../../src/domain/run/run-history.ts";
import { read, recording } from "../logs/support.ts";

/** What the last of some runs says of those before it. */
function after(runs: string[], command = "test") {
  let last: ReturnType<typeof compareRuns> | undefined;
  for (const log of runs) last = compareRuns(read(log).analysis, command, last?.record);
  return changesInWords(last!.changes!);
}

const pytest = (failures: Record<string, string>, summary: string, above = "") => {
  const all = Object.entries(failures);
  const reports = all.map(([name, error]) => `_____ ${name} _____\nE   ${error}\n\nt.py:3: KeyError\n`);
  const list = all.map(([name, error]) => `FAILED t.py::${name} - ${error}\n`);
  return `=== FAILURES ===\n${reports.join("")}=== short test summary info ===\n${list.join("")}${above}=== ${summary} in 0.1s ===\n`;
};
const [A, B, C] = [{ test_a: "KeyError: 1" }, { test_b: "KeyError: 'b'" }, { test_c: "KeyError: 'c'" }];
const FIRST = pytest({ ...A, ...B }, "2 failed, 8 passed");
const STOPPED = pytest(A, "1 failed", "!!!! stopping after 1 failures !!!!\n");

test.each([
  ["one is fixed and one breaks", pytest({ ...A, ...C }, "2 failed, 8 passed"), "1 new, 1 fixed, 1 unchanged"],
  ["a value differs", pytest({ test_a: "KeyError: 2", ...B }, "2 failed, 8 passed"), "1 changed, 1 unchanged"],
  ["the run stops at its first failure", STOPPED, "1 not run, 1 unchanged"],
  ["a test is skipped", pytest(A, "1 failed, 8 passed, 1 skipped"), "1 not run, 1 unchanged"],
  ["a test is deleted", pytest(A, "1 failed, 8 passed"), "1 not run, 1 unchanged"],
  ["the runner crashes", "t.py ..\nSegmentation fault (core dumped)\n", "2 not run"],
  ["a file cannot be imported", recording("pytest-import-failed"), "2 new, 2 not run"],
  ["all pass", "=== 10 passed in 0.1s ===\n", "2 fixed"],
])("when %s", (_, second, words) => expect(after([FIRST, second])).toBe(words));

test("a test that was not run is remembered until it is", () => {
  expect(after([FIRST, STOPPED, pytest(A, "1 failed, 9 passed")])).toBe("1 fixed, 1 unchanged");
});

test.each(["pytest", "pytest-quiet", "jest", "vitest", "node", "tap", "mocha", "go", "go-verbose", "cargo", "maven"])(
  "%s: the same failures are unchanged, and fixed once they pass",
  (runner) => {
    const [failed, passed] = [recording(`${runner}-failed`), recording(`${runner}-passed`)];
    expect([after([failed, failed]), after([failed, passed])]).toEqual(["15 unchanged", "15 fixed"]);
  },
);

test("a compile error leaves the tests not run", () => {
  expect(after([recording("go-failed"), recording("go-build-failed")])).toBe("1 new, 15 not run");
});

test("a compiler's error that only moved is unchanged", () => {
  const error = (line: number, name: string) => `a.ts(${line},1): error TS2304: Cannot find name '${name}'.\n`;
  expect(after([error(3, "x") + error(9, "y"), error(7, "y")])).toBe("1 fixed, 1 unchanged");
});
