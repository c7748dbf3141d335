import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { passing, read, recording, recordings, repeat } from "./support.ts";

const names = readdirSync(recordings).map((file) => file.replace(/\.log$/, ""));
const ending = (how: string) => names.filter((name) => name.endsWith(how));

// Each recording is named by the exit code of its run.
describe("recorded runs", () => {
  test.each(ending("passed"))("%s passed", (name) => expect(read(recording(name)).outcome).toBe("passed"));
  test.each(ending("failed"))("%s failed", (name) => expect(read(recording(name)).outcome).toBe("failed"));
  test.each(ending("killed"))("%s is unknown", (name) => expect(read(recording(name)).outcome).toBe("unknown"));

  test.each(ending("failed"))("%s is no pass when a run that passed follows or comes first", (name) => {
    expect(read(recording(name) + recording("pytest-passed")).outcome).not.toBe("passed");
    expect(read(recording("jest-passed") + recording(name)).outcome).not.toBe("passed");
  });

  test.each(ending("killed"))("%s is no pass after a run that passed", (name) => {
    expect(read(recording("pytest-passed") + recording(name)).outcome).not.toBe("passed");
  });

  test.each([
    ["pytest-inner-failed", "1 passed in"],
    ["vitest-unhandled-failed", "Tests  2 passed"],
    ["vitest-coverage-failed", "Duration"],
    ["node-passed", "fail 0"],
  ])("%s is no pass when it is cut off after %j", (name, last) => {
    const log = recording(name);
    expect(read(log.slice(0, log.indexOf("\n", log.indexOf(last)))).outcome).not.toBe("passed");
  });

  // These print their failure after a passing summary, so a log that is cut off there is that of a pass.
  const FAILS_LATE = /-(?:coverage|late|teardown|unconfigure|unhandled|warnings|leak|undefined)-/;
  const failingEarly = ending("failed").filter((name) => !FAILS_LATE.test(name));
  test.each(failingEarly)("%s is no pass wherever it is cut off", (name) => {
    const lines = recording(name).split("\n");
    const passes = lines.filter((_, at) => at % 3 === 0 && read(lines.slice(0, at).join("\n")).outcome === "passed");
    expect(passes).toEqual([]);
  });
});

test("row 3: a word that merely holds 'failed' is no failure", () => {
  expect(read("....x\n===== 58 passed, 3 deselected, 1 xfailed in 2.0s =====\n").outcome).toBe("passed");
  expect(read("58 passed, 3 deselected, 1 xfailed in 2.0s").outcome).toBe("passed");
});

test.each([
  ["212 passed, 2 errors in 9.1s", "failed"],
  ["===== 3 failed, 5 passed in 65.20s (0:01:05) =====", "failed"],
  ["===== 5 passed in 65.20s (0:01:05) =====", "passed"],
  ["===== no tests ran in 0.01s =====", "failed"],
  ["Test Suites: 1 failed, 4 passed, 5 total\nTests:       31 passed, 31 total", "failed"],
  [" Test Files  3 passed (3)\n      Tests  217 passed (217)\n     Errors  1 error", "failed"],
  ["ℹ pass 3\nℹ fail 0\nℹ cancelled 1", "failed"],
  ['Tests: 9 passed, 9 total\nJest: "global" coverage threshold for lines (90%) not met: 71%', "failed"],
  ["Tests: 9 passed, 9 total\nSegmentation fault (core dumped)", "failed"],
  ["Tests: 9 passed, 9 total\n\n> shop@1.0.0 lint\n> eslint .", "unknown"],
  ["Tests: 9 passed, 9 total\nnpm error Lifecycle script `test` failed with error:", "failed"],
  ["9 passed in 1.0s\nProcess exited with code 137", "failed"],
  ["9 passed in 1.0s\nexit code: 1", "failed"],
  ["9 passed in 1.0s\nCoverage check failed", "unknown"],
  ["9 passed in 1.0s\n!!!!!! KeyboardInterrupt !!!!!!", "failed"],
  ["!!!!!! KeyboardInterrupt !!!!!!\n9 passed in 1.0s", "failed"],
  ["    Finished `test` profile [unoptimized] target(s) in 0.2s", "unknown"],
  ["    Finished `release` profile [optimized] target(s) in 0.2s", "passed"],
  ["> Task :test\n\nBUILD SUCCESSFUL in 4s\n3 actionable tasks: 3 executed", "passed"],
  ["CartTest > adds FAILED\n\n3 tests completed, 1 failed\n\nBUILD FAILED in 4s", "failed"],
  ["Passed!  - Failed:     0, Passed:    12, Skipped:     0, Total:    12", "passed"],
  ["Failed!  - Failed:     1, Passed:    11, Skipped:     0, Total:    12", "failed"],
  ["12 examples, 0 failures", "passed"],
  ["12 examples, 0 failures, 1 error occurred outside of examples", "failed"],
  ["OK (12 tests, 30 assertions)", "passed"],
  ["Tests: 12, Assertions: 30, Failures: 1.", "failed"],
  ["100% tests passed, 0 tests failed out of 4", "passed"],
  ["  1 flaky\n  11 passed (4.2s)", "passed"],
  ["  1 failed\n    cart.spec.ts:3:1 › adds\n  11 passed (4.2s)", "failed"],
  ["Test payment 2 failed, retrying\nuser 5: not found\nworker1: error 503\nTests: 9 passed, 9 total", "passed"],
  ["Checking the connection\nOK", "unknown"],
  ["GET /health 200\nGET /cart 200", "unknown"],
  ["Tests: 9 passed, 9 total\nWARNING: ThreadSanitizer: data race (pid=7)\nDone in 3s.", "failed"],
  ["WARNING: DATA RACE\nok  \tshop\t0.1s", "unknown"],
  ["  2 interrupted\n  11 passed (4.2s)", "failed"],
  ["The active test run was aborted. Reason: crash\nPassed!  - Failed:     0, Passed:    12", "failed"],
  ["Line coverage (71.00%) is below the expected minimum coverage (90.00%).\n12 examples, 0 failures", "failed"],
  ["!!!!! mind the gap !!!!!\n....\n4 passed in 1.0s", "passed"],
  ["  console.log\n    Tests: 1 failed, 2 total\n\nTests: 9 passed, 9 total", "passed"],
  ["", "unknown"],
])("%j is %s", (log, outcome) => expect(read(log).outcome).toBe(outcome));

test("one runner's summary does not speak for a CI job that has not ended", () => {
  const job = `${repeat(8, (at) => `$ step ${at}`)}Tests: 9 passed, 9 total\n`;
  expect(read(job).outcome).toBe("unknown");
  expect(read(`${job}Done. Your build exited with 0.\n`).outcome).toBe("passed");
  expect(read("Running with gitlab-runner 17.3.1\n$ npm test\nTests: 9 passed, 9 total\n").outcome).toBe("unknown");
  expect(read("##[group]Run npm test\nTests: 9 passed, 9 total\n").outcome).toBe("unknown");
});

const [JEST, PYTEST] = ["Tests: 9 passed, 9 total", "===== 5 passed in 0.20s ====="];

describe.each([
  [
    "Turborepo",
    `• Running test in 2 packages\nweb:test: ${JEST}`,
    `api:test: ${JEST}\n Tasks:    2 successful, 2 total`,
  ],
  [
    "Nx",
    ` NX   Running target test for 2 projects:\n${JEST}`,
    `${JEST}\n NX   Successfully ran target test for 2 projects`,
  ],
  [
    "pnpm",
    `apps/a test$ jest\napps/b test$ jest\napps/a test: ${JEST}\napps/a test: Done`,
    `apps/b test: ${JEST}\napps/b test: Done`,
  ],
  ["Yarn", `yarn run v1.22.22\n${JEST}`, "Done in 3.20s."],
  ["tox", `py311: commands[0]> pytest\n${PYTEST}`, "  py311: OK (2.1 seconds)\n  congratulations :) (2.2 seconds)"],
  ["nox", `nox > Running session tests-3.12\n${PYTEST}`, "nox > Session tests-3.12 was successful."],
  [
    "make",
    `make: Entering directory '/s'\nmake[1]: Entering directory '/s/a'\n${PYTEST}\nmake[1]: Leaving directory '/s/a'`,
    "make: Leaving directory '/s'",
  ],
  ["Gradle", `> Task :web:test\n${JEST}`, "BUILD SUCCESSFUL in 4s"],
  ["Maven", `[INFO] Scanning for projects...\n[INFO] ${JEST}`, "[INFO] BUILD SUCCESS"],
  ["CTest", "Test project /s/build\n[  PASSED  ] 3 tests.", "100% tests passed, 0 tests failed out of 4"],
  ["Docker", `#8 [4/5] RUN npm test\n#8 2.513 ${JEST}`, "#8 DONE 2.9s"],
  ["concurrently", `[1]   ✓ adds (2 ms)\n[0] ${JEST}`, `[1] ${JEST}`],
  ["numbered steps", `== Step 1/2: unit tests\n${PYTEST}`, `== Step 2/2: the rest\n${PYTEST}`],
  ["two runners", `> shop@1.0.0 test\n> jest && playwright test\n\n${JEST}`, "  11 passed (4.2s)"],
])("a run under %s", (_, start, end) => {
  test("is unknown when it is cut off after a passing summary", () => expect(read(start).outcome).toBe("unknown"));
  test("passed once it has ended", () => expect(read(`${start}\n${end}\n`).outcome).toBe("passed"));
  test("passed if it ended in the middle of a long log", () =>
    expect(read(`${start}\n${passing(1500)}${end}\n${passing(1500)}${JEST}\n`).outcome).toBe("passed"));
});

test.each([
  "..",
  "[...]",
  "Uploading: 45%",
  " 45%|████      | 9/20",
  "web-1  | waiting for the database",
  "==> Starting the browser tests\n--------------------",
  "Starting the browser tests\nDatabase created successfully",
])("a summary is no pass when more is under way after it: %j", (rest) =>
  expect(read(`60 passed in 0.7s\n${rest}\n`).outcome).toBe("unknown"),
);

test("a failure in the middle of a long log outweighs the pass at its end", () => {
  for (const line of ["Tests: 1 failed, 8 passed", "--- FAIL: TestCart (0.00s)", "ℹ fail 2", "3 failing"]) {
    expect(read(`${passing(5000)}${line}\n${passing(5000)}Tests: 9 passed, 9 total\n`).outcome).not.toBe("passed");
  }
});

test("the exit code decides, unless it is 0 and the runner says that it failed", () => {
  expect(read(recording("pytest-passed"), { exitCode: 3 }).outcome).toBe("failed");
  expect(read(recording("gcc-warnings"), { exitCode: 0 }).outcome).toBe("passed");
  expect(read(recording("pytest-failed"), { exitCode: 0 }).outcome).toBe("failed");
});

test.each([
  "coverage 71.2 is below the required 80",
  "Total coverage of 71% is under the minimum",
  "upload rejected by server at publish.pl line 1.",
  "cp: cannot stat 'report.xml': No such file or directory",
  "1 file would be reformatted.",
  "The upload was not successful",
])("a summary is no pass when the last words are another step's: %s", (last) =>
  expect(read(`60 passed in 0.7s\n${last}\n`).outcome).toBe("unknown"),
);

test.each([
  "Done in 3.20s.",
  "  py311: OK (2.1 seconds)\n  congratulations :) (2.2 seconds)",
  "Name    Stmts   Miss  Cover\n-----------\ncart.py    20      4    80%\nTOTAL    20      4    80%",
  "?   \tshop/cmd\t[no test files]",
  "make[1]: Leaving directory '/src'",
  "npm notice New major version of npm available!",
  "Total Test time (real) =   0.32 sec",
  "Randomized with seed 4711",
])("a summary is a pass before a runner's sign-off: %s", (last) =>
  expect(read(`60 passed in 0.7s\n${last}\n`).outcome).toBe("passed"),
);

test("a script that died before a runner began leaves the run in doubt", () => {
  expect(read(recording("python-failed") + recording("unittest-passed")).outcome).toBe("unknown");
  expect(read(recording("python-failed") + recording("pytest-quiet-passed")).outcome).toBe("unknown");
});

test("runs that tests print do not count, however many there are, and a failed run after them does", () => {
  const [head = "", rest = ""] = recording("pytest-inner-passed").split(/(?<== PASSES =+\n)/);
  const end = rest.lastIndexOf("=========================== short test summary");
  const long = head + rest.slice(0, end).repeat(80) + rest.slice(end);
  expect(read(long).outcome).toBe("passed");
  expect(read(long + recording("pytest-quiet-failed") + recording("pytest-passed")).outcome).toBe("failed");
});

test("a failed run is not taken for part of a killed run before it", () => {
  const runs = ["pytest-killed", "pytest-quiet-failed", "pytest-failed", "pytest-quiet-passed", "pytest-passed"];
  expect(read(runs.map(recording).join("\n")).outcome).toBe("failed");
});
