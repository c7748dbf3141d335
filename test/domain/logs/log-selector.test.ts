import { describe, expect, test } from "vitest";
import { failedTestsOf, messageOf } from "../../../src/domain/logs/failed-tests.ts";
import { GAP, numbersOf } from "../../../src/domain/reply/passage.ts";
import { nameOf, passing, read, recording, repeat } from "./support.ts";

describe("fourteen tests fail for one cause, and one for another", () => {
  const UNDEFINED = "Cannot read properties of undefined";
  test.each([
    ["pytest", "KeyError: 'EUR'", "shop/rates.py:5", "assert 307 == 308", "15 failed, 1 passed"],
    ["pytest-quiet", "KeyError: 'EUR'", "shop/rates.py:5", "assert 307 == 308", "15 failed, 1 passed"],
    ["unittest", "KeyError: 'EUR'", 'rates.py", line 5', "307 != 308", "FAILED (failures=1, errors=14)"],
    ["junit", "KeyError: 'EUR'", "tests/test_shop.py:8", "assert 307 == 308", 'failures="15"'],
    ["jest", UNDEFINED, "src/rates.js:4:26", '+   "total": 307', "15 failed, 2 passed"],
    ["vitest", UNDEFINED, "src/rates.js:4:26", '+   "total": 307', "15 failed | 1 passed"],
    ["node", UNDEFINED, "src/rates.js:4:26", "+   total: 307", "fail 15"],
    ["tap", UNDEFINED, "src/rates.js:4:26", "+   total: 307", "fail 15"],
    ["mocha", UNDEFINED, "src/rates.js:4:26", "+   total: 307", "15 failing"],
    ["go", "no rate for EUR", "shop_test.go:13", "total = 307, want 308", "FAIL\tshop"],
    ["cargo", "no rate for EUR", "src/lib.rs:5", "left: 307", "1 passed; 14 failed"],
    ["maven", "no rate for EUR", "RatesTest.java:3", "expected:<308> but was:<307>", "BUILD FAILURE"],
    ["tsc", "Property 'amount' does not exist", "src/cart.ts(2,25)", "Cannot find name 'total'", "TS2304"],
    ["eslint", "'missing' is not defined", "src/cart.js", "'total' is assigned a value", "15 errors, 14 warnings"],
  ])(
    "%s: the first cause leads, counted, with its place; the other and the summary follow",
    (runner, cause, place, other, summary) => {
      const { shown, text } = read(recording(`${runner}-failed`));
      expect(shown[0]).toMatchObject({ count: 14, text: expect.stringContaining(cause) });
      expect(shown[0]?.text).toContain(place);
      expect(text).toContain(other);
      expect(text).toContain(summary);
    },
  );

  test.each(["go-verbose", "go-json"])("%s, which names a test after its messages, has both", (runner) => {
    const { text } = read(recording(`${runner}-failed`));
    expect(text).toContain("shop_test.go:13: no rate for EUR");
    expect(text).toContain("    shop_test.go:24: total = 307, want 308\n--- FAIL: TestTotal");
  });
});

test.each([
  ["gcc", "error: ‘total’ undeclared", "cart.c", 17],
  ["cargo-build", "cannot find value `total`", "src/lib.rs", 3],
  ["maven-compile", "cannot find symbol", "src/main/java/shop/Cart.java", 3],
  ["dotnet", "error CS0103", "shop/Cart.cs", 3],
  ["tsc-pretty", "error TS2339", "src/cart.ts", 2],
  ["eslint", "no-undef", "src/cart.js", 1],
  ["go-panic", "index out of range", "shop/cart.go", 4],
  ["python", "JSONDecodeError: Expecting property name", "shop/main.py", 5],
  ["pytest", "KeyError", "shop/rates.py", 5],
  ["maven", "IllegalStateException", "src/test/java/shop/RatesTest.java", 3],
  ["node-crash", "Cannot read properties of null", "shop/main.js", 2],
  ["jest-syntax", "Unexpected token", "test/cart.test.js", 2],
])("%s: the first evidence has the error, which points into the user's code", (runner, message, path, line) => {
  const { shown, references } = read(recording(`${runner}-failed`));
  expect(shown[0]?.text).toContain(message);
  expect(references[0]).toEqual({ paths: expect.arrayContaining([path]), line });
});

test("row 1: a Jest file with a syntax error fails the run, though every test passed", () => {
  const { outcome, text } = read(recording("jest-syntax-failed"));
  expect(outcome).toBe("failed");
  expect(text).toMatch(/SyntaxError: .*cart\.test\.js: Unexpected token/);
  expect(text).toContain("Test Suites: 1 failed, 4 passed");
});

test("row 2: modules that pytest could not import fail the run, and both errors are shown", () => {
  const { outcome, text } = read(recording("pytest-import-failed"));
  expect(outcome).toBe("failed");
  for (const line of ["No module named 'ledger'", "cannot import name 'vat'", "212 passed, 2 errors"])
    expect(text).toContain(line);
});

test("row 4: a compile error is the first evidence, not the warnings above it", () => {
  const { outcome, shown } = read(recording("go-build-failed"));
  expect(outcome).toBe("failed");
  expect(shown[0]?.text).toBe("./cart.go:17:9: undefined: total");
  expect(read(recording("gcc-warnings")).outcome).not.toBe("failed");
});

test("a run that passed leads with its summary, not with the errors that its tests provoked", () => {
  expect(read(recording("jest-passed")).shown[0]?.text).toContain("17 passed, 17 total");
  expect(read(recording("maven-passed")).text).not.toContain("\tat ");
});

test("one rare cause is found among thousands of another, which are counted", () => {
  const failure = (at: number) =>
    `FAIL: test_${nameOf(at)}\n  ${at === 2500 ? "PermissionError: ledger is locked" : `OSError: port ${at} refused`}\n`;
  const { shown, text } = read(repeat(5000, failure));
  expect(shown[0]?.count).toBe(4999);
  expect(text).toContain(`FAIL: test_${nameOf(2500)}\n  PermissionError: ledger is locked`);
});

test("assertions that start alike but compare different things are different causes", () => {
  const failure = (at: number) =>
    `  ● case ${nameOf(at)}\n\n    expect(received).toBe(expected)\n\n    Expected: "${nameOf(at)}"\n    Received: "x"\n`;
  expect(read(repeat(6, failure)).shown.filter(({ count }) => count)).toEqual([]);
});

test("the first step that failed comes before the errors of other steps, whatever its tool says", () => {
  const log = [
    `$ ./install\nError: mirror is slow\n${passing(300)}The command "./install" exited with 0.`,
    '$ ./check\nREADME.md has two titles\nThe command "./check" exited with 1.',
    `$ ./upload\n${passing(300)}Error: nothing to upload\nDone. Your build exited with 1.`,
  ];
  expect(read(log.join("\n")).shown[0]?.text).toContain("README.md has two titles");
});

test("colours, redrawn lines and timestamps are undone, and a failure that was drawn over is kept", () => {
  const log = "2025-03-01T10:00:00.1234567Z 10%\r50%\r\x1b[31mTypeError: no cart\x1b[0m\r100%\r\n10:00:01 goodbye\n";
  expect(read(log).shown).toMatchObject([{ start: 1, end: 2, text: "TypeError: no cart … 100%\ngoodbye" }]);
});

test.each(["#12 3.456 ", "web-1  | ", "shop:test: ", "[10:00:00] ", "build\tRun tests\t2025-03-01T10:00:00.1234567Z "])(
  "a run whose lines start with %j reads the same",
  (prefix) => {
    const { outcome, shown } = read(recording("jest-failed").replace(/^/gm, prefix));
    expect(outcome).toBe("failed");
    expect(shown[0]).toMatchObject({ count: 14, text: expect.stringContaining("src/rates.js:4:26") });
  },
);

test("a failure in the middle of one very long line is quoted, with its cuts marked", () => {
  const { shown } = read(`${"x ".repeat(500_000)}RangeError: ledger is closed ${"y ".repeat(500_000)}`);
  expect(shown[0]).toMatchObject({ start: 1, end: 1, text: expect.stringContaining("…RangeError: ledger is closed") });
});

test("five different failures each have their gist before the first has its whole trace", () => {
  const frames = repeat(40, (at) => `      at ${nameOf(at)} (node_modules/runner/lib/${nameOf(at)}.js:1:1)`);
  const failure = (at: number) =>
    `  ● case ${nameOf(at)}\n\n    expect(received).toBe(expected)\n\n    Expected: "${nameOf(at)}"\n    Received: "x"\n\n      at test/cart.test.js:${at + 1}:5\n${frames}`;
  const { text } = read(repeat(5, failure));
  expect([/● case/g, /Expected: /g, /cart\.test\.js/g].map((pattern) => text.match(pattern)?.length)).toEqual([
    5, 5, 5,
  ]);
});

test("an empty log says so", () => {
  expect(read("\n")).toMatchObject({ outcome: "unknown", passages: [], notes: ["The log has no text."] });
});

test("a recursion's frame is quoted twice, not a hundred times", () => {
  const { text } = read(recording("java-overflow-failed"));
  expect(text).toContain("Caused by: java.lang.StackOverflowError");
  expect(text.match(/at M\.f/g)?.length).toBeLessThan(5);
});

test("a failure that was expected does not take the room of one that was not", () => {
  const expected = repeat(
    60,
    (at) => `Bug ${nameOf(at)} fails on wrong input [t/${nameOf(at)}.phpt]  XFAIL REASON: unfixed`,
  );
  expect(read(`FAIL adds [t/adds.phpt]\n${expected}`, { exitCode: 1 }).shown[0]?.text).toContain("FAIL adds");
});

describe("where every line is a different failure", () => {
  const flood = (from: number) => repeat(30_000, (at) => `ERROR request ${nameOf(from + at)} failed: no route`);

  test("another kind of failure among them is still found, and repeats are still counted", () => {
    const crashes = repeat(5, (at) => `panic: ledger ${at} is closed`);
    const { shown, outcome } = read(`${flood(0)}Tests: 1 failed, 8 passed\n${crashes}${flood(30_000)}${passing(300)}`);
    expect(outcome).toBe("failed");
    expect(shown.find(({ text }) => text.includes("panic: ledger"))?.count).toBe(5);
  });

  test("a question finds the one line with its rare word, and the lines around it", () => {
    const log = `${flood(0)}opening the books\nrequest for the ledger\nbalance: 12\n${flood(30_000)}`;
    expect(read(log, { task: "ledger request" }).shown[0]).toMatchObject({
      start: 30_001,
      text: "opening the books\nrequest for the ledger\nbalance: 12",
    });
  });
});

test("what tests wrote to the console is left out beside a test that failed", () => {
  const printed = "  console.error\n    Error: gateway timed out\n\n      at Object.error (test/a.test.js:14:13)\n\n";
  const failure = "  ● refunds › needs a card\n\n    TypeError: no card\n\n      at pay (src/pay.js:3:1)\n\n";
  const { text } = read(`${printed}${failure}${printed}Tests:       1 failed, 2 passed, 3 total\n`);
  expect(text).toContain("TypeError: no card");
  expect(text).not.toContain("gateway");
});

test("the details above a failed test's name are shown from their start, though they open with a warning", () => {
  const details = `Warning: address in use\n${repeat(110, (at) => `${at}- field ${nameOf(at)} of the message that was sent`)}`;
  const { text } = read(`${passing(5)}${details}FAIL receives [t/receive.phpt]\n${passing(400)}`, { exitCode: 1 });
  expect(text).toContain("0- field b of");
});

test("a program's chatter does not fill the reply, and its error is found by a numeric level", () => {
  const event = (level: number, message: string) => (at: number) => `{"level":${level},"msg":"${message} ${at}"}`;
  const served = repeat(2000, event(30, "served"));
  const { text } = read(served + repeat(1, event(50, "pool is spent")) + served, { exitCode: 1 });
  expect(text).toContain("pool is spent");
  expect(text.match(/served/g)?.length).toBeLessThan(6);
});

test.each([
  ["x", ",-", "|"],
  ["×", "╭─", "│"],
])("a linter's findings marked %s lead, and not the words of the source that it quotes", (mark, corner, bar) => {
  const finding = (at: number) =>
    `  ${mark} eslint(no-undefined): Unexpected use\n   ${corner}[src/${nameOf(at)}.ts:2:9]\n 1 ${bar} throw new TypeError("FAILED")\n`;
  const { shown, outcome, references } = read(`${repeat(30, finding)}Found 0 warnings and 30 errors.\n`);
  expect(outcome).toBe("failed");
  expect(shown[0]).toMatchObject({ start: 1, count: 30 });
  expect(references[0]).toEqual({ paths: ["src/b.ts", "b.ts"], line: 2 });
});

test("every failed test is named with its message before the first has its trace", () => {
  const frames = repeat(60, (at) => `      at ${nameOf(at)} (src/${nameOf(at)}.js:1:1)`);
  const { text } = read(repeat(25, (at) => `  ● case ${at}\n\n    Error: no ${nameOf(at)}\n\n${frames}`));
  expect([text.match(/● case/g)?.length, text.match(/Error: no/g)?.length]).toEqual([25, 25]);
});

test("failed tests that there is no room to name are still needed, so that the reply says so", () => {
  const { passages } = read(repeat(200, (at) => `FAIL: test_${nameOf(at)}\n  KeyError: ${nameOf(at)} is not set\n`));
  expect(passages.some(({ needed, text }) => needed && text.includes(`test_${nameOf(199)}`))).toBe(true);
});

test.each(["jest-failed", "pytest-passed"])(
  "a sanitizer's report after %s is shown, whatever the exit code",
  (name) => {
    const { text, outcome } = read(recording(name) + recording("sanitizer-leak-failed"), { exitCode: 0 });
    expect([outcome, /LeakSanitizer[^]*SUMMARY: /.test(text)]).toEqual(["failed", true]);
  },
);

test("each quoted line has its own number, across gaps", () => {
  const lines = recording("cargo-failed").split("\n");
  for (const passage of read(lines.join("\n")).shown)
    numbersOf(passage).forEach((number, at) => {
      if (number !== GAP) expect(lines[number! - 1]).toContain(passage.text.split("\n")[at]);
    });
});

test("unittest's message belongs to the test above it, however long the traceback between them", () => {
  const frames = repeat(8, (at) => `  File "shop/${nameOf(at)}.py", line 2, in run\n    run()`);
  const failure = (at: number) =>
    `${"=".repeat(70)}\nERROR: test_${nameOf(at)} (tests.Shop)\n${"-".repeat(70)}\nTraceback (most recent call last):\n${frames}KeyError: ${nameOf(at)}\n`;
  const { analysis } = read(repeat(2, failure));
  expect(failedTestsOf(analysis).map((each) => [each.name, messageOf(analysis.lines, each)])).toEqual(
    [0, 1].map((at) => [`test_${nameOf(at)} (tests.Shop)`, `KeyError: ${nameOf(at)}`]),
  );
});

test("a file of tests that could not be loaded comes with its error, from far above its entry", () => {
  const crash =
    "Error: Cannot find module 'ledger'\n    at Object.<anonymous> (/ci/test/books.test.js:3:20)\n\nNode.js v24.1.0\n";
  const failure = (at: number) =>
    `test at test/cart.test.js:${at + 1}:1\n✖ adds ${nameOf(at)} (1ms)\n  AssertionError: no ${nameOf(at)}\n${repeat(20, (line) => `      at ${nameOf(line)} (/ci/src/${nameOf(at)}.js:1:1)`)}\n`;
  const listed = "test at test/books.test.js:1:1\n✖ test/books.test.js (9ms)\n  'test failed'\n";
  const log = `${passing(50)}${crash}${passing(200)}ℹ pass 250\nℹ fail 10\n\n✖ failing tests:\n\n${repeat(9, failure)}${listed}`;
  expect(read(log).shown.find(({ text }) => text.includes("Cannot find module 'ledger'"))?.needed).toBe(true);
});

test("with room, each failed test has its input and its values, though all have one message", () => {
  const failure = (at: number) =>
    `____ test_${nameOf(at)} ____\n\n${repeat(30, () => "    prepare()")}>   check(\n        parse('input ${at}'))\n\ntests/test_a.py:${at + 1}: \ntests/utils.py:2: in check\nE   AssertionError: no match\nE   Result:\nE   got ${at}\n`;
  const { text } = read(`${repeat(10, failure)}=== 10 failed in 1.0s ===\n`, { budget: 4200 });
  expect([text.match(/input \d/g)?.length, text.match(/got \d/g)?.length]).toEqual([10, 10]);
});

test("tests that share a name are told apart by their places", () => {
  const failure = (at: number) =>
    `test at test/a.test.js:${at + 1}:1\n✖ decodes (1ms)\n  AssertionError: unequal\n      at run (/ci/test/a.test.js:${at + 1}:9)\n`;
  expect(failedTestsOf(read(`ℹ fail 3\n\n${repeat(3, failure)}`).analysis)).toHaveLength(3);
});
