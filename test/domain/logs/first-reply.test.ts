import { expect, test } from "vitest";
import { reportsOf } from "../../../src/domain/logs/source-references.ts";
import { nameOf, read, repeat } from "./support.ts";

const ROOMY = { budget: 7500 };
const raised = (name: string, call: string, error: string, place: string) =>
  `____ ${name} ____\n\n    def ${name}():\n${repeat(20, (at) => `        prepare_${nameOf(at)}()`)}>       ${call}\nE       ${error}\n\n${place}: ${error.split(":")[0]}\n`;

test("hundreds of failures with one cause are a count and a few names", () => {
  const report = (at: number) =>
    `✖ reads ${nameOf(at)} (1.5ms)\n  TypeError: no charset\n      at text (src/mime.js:3:5)\n`;
  const names = repeat(300, (at) => `✖ reads ${nameOf(at)} (1.5ms)`);
  const { headline, text, shown } = read(
    `${names}ℹ pass 9\nℹ fail 300\n\n✖ failing tests:\n\n${repeat(300, report)}`,
    ROOMY,
  );
  expect(headline).toContain("300 of 309 tests, 1 cause");
  expect(text.match(/✖ reads/g)?.length).toBeLessThanOrEqual(6);
  expect(shown.map(({ note }) => note)).not.toContain("further failures");
});

test("errors from one line, or about one value, have one cause, and assertions keep their own", () => {
  const log = [
    raised("test_a", "sort(1)", "LocaleError: in max: no 'en_US.UTF-8'", "shop/order.py:9"),
    raised("test_b", "sort(2)", "LocaleError: none", "shop/order.py:9"),
    raised("test_c", "setlocale('en_US.UTF-8')", "ValueError: unsupported", "tests/test_x.py:5"),
    raised("test_d", "assert rounded(1) == 2", "AssertionError: 1 != 2", "tests/test_x.py:8"),
    "==== 4 failed in 0.1s ====\n",
  ];
  expect(read(log.join("")).headline).toContain("4 of 4 tests, 2 causes");
});

test("listings, progress lines and the steps that passed are left out, whatever stamps the lines", () => {
  const log = `##[group]Run git log\nabc\n##[group]Run pytest\ntests/test_x.py::test_a FAILED [ 50%]\n${repeat(9, (at) => `tests/test_x.py::test_${nameOf(at)} PASSED`)}${raised("test_a", "sort(1)", "KeyError: 1", "shop/order.py:9")}==== 1 failed in 0.1s ====\n##[error]Process completed with exit code 1.`;
  const { text } = read(log.replace(/^/gm, "2026-03-09T14:00:00.013Z "), ROOMY);
  expect(text).toContain("sort(1)\nE       KeyError: 1");
  expect(text).not.toMatch(/git log|prepare_b\(|FAILED/);
});

test("a sanitizer's shadow bytes are left out", () => {
  const log = `==1==ERROR: AddressSanitizer: heap-use-after-free\n    #0 0x1 in use a.c:2\nSUMMARY: AddressSanitizer: heap-use-after-free a.c:2 in use\nShadow bytes around the buggy address:\n=>0x0c04: fa fa[fd]\nShadow byte legend (one shadow byte represents 8 application bytes):\n  Addressable: 00\n==1==ABORTING\n`;
  const { text } = read(log, { ...ROOMY, exitCode: 1 });
  expect(text).toContain("SUMMARY");
  expect(text).not.toMatch(/Shadow|fa fa|Addressable/);
});

test("where a hundred different failures cannot all be named, the first keeps its trace", () => {
  const frames = repeat(20, (at) => `      at ${nameOf(at)} (src/${nameOf(at)}.js:1:1)`);
  const { text, shown } = read(
    repeat(100, (at) => `  ● case ${at}\n\n    Error: no ${nameOf(at)}\n\n${at ? "" : frames}`),
  );
  expect(text).toContain("src/g.js");
  expect(shown.map(({ note }) => note)).toContain("further failures");
});

test("a long report of leaks is one stack of a kind, its summary and the build tool's error", () => {
  const leak = (at: number) =>
    `Direct leak of ${at} byte(s) in 1 object(s) allocated from:\n    #0 0x1 in malloc asan.cpp:6\n    #1 0x2 in node a.c:2\n    #2 0x3 in ${nameOf(at)} a.c:${at}\n    #3 0x4 in parse a.c:9\n    #4 0x5 in check t.c:3\n    #5 0x6 in main t.c:8\n`;
  const { text } = read(
    `==1==ERROR: LeakSanitizer: detected memory leaks\n\n${repeat(300, leak)}SUMMARY: AddressSanitizer: 99 byte(s) leaked in 300 allocation(s).\nmake: *** [Makefile:2: check] Error 1\n${repeat(400, (at) => `gcc -c ${nameOf(at)}.c`)}##[error]Process completed with exit code 2.\n`,
    ROOMY,
  );
  expect(text).toMatch(/SUMMARY: .*\nmake: \*\*\*/);
  expect(text.match(/Direct leak/g)).toHaveLength(1);
  expect(text).not.toContain("gcc -c");
});

test("different assertions may have one cause, so their count is an upper limit", () => {
  const log = [
    raised("test_a", "assert less(1, 2)", "AssertionError: assert False", "tests/test_x.py:5"),
    raised("test_b", "assert least() == []", "AssertionError: assert [1] == []", "tests/test_x.py:8"),
    "==== 2 failed in 0.1s ====\n",
  ];
  expect(read(log.join("")).headline).toContain("2 of 2 tests, at most 2 causes");
});

test.each(["left: The first.", "ValueError: If it is empty."])("the docstring line %j is no message", (said) => {
  const report = (at: number) =>
    `____ test_${nameOf(at)} ____\n\nleft = [${at}], right = 'a'\n\n    def has(left, right):\n        """\n            ${said}\n        """\n${repeat(30, (step) => `        step_${nameOf(step)}()`)}>       return left in right\nE       TypeError: not a string\n\nshop/has.py:9: TypeError\n`;
  const { text } = read(`${repeat(7, report)}==== 7 failed in 0.1s ====\n`, { budget: 900 });
  expect(text).toContain("TypeError: not a string");
  expect(new Set(text.match(/test_\w+/g)).size).toBe(7);
  expect(text).not.toContain(said);
});

test("a long diff is cut to the lines around its changes, though the compared text has a list", () => {
  const same = (from: number) => repeat(40, (at) => `E         ${at === 25 ? "- " : ""}verse ${nameOf(from + at)}`);
  const diff = `AssertionError: poems differ\n${same(0)}E       - roses\nE       + noses\n${same(100)}`;
  const { text } = read(`${raised("test_a", "check()", diff, "tests/test_x.py:9")}==== 1 failed in 0.1s ====\n`, ROOMY);
  expect(text).toMatch(/verse fm\nE +- roses\nE +\+ noses\nE +verse cbb/);
  expect(text.match(/verse/g)).toHaveLength(6);
});

test("TAP's two values are left out where their diff is shown", () => {
  const values = "  expected:\n    size: 9\n  actual:\n    size: 5\n";
  const failure = (error: string) =>
    `not ok 1 - grows\n  ---\n  error: |-\n    Expected values to be equal:\n    + actual - expected\n${error}${values}  ...\n# fail 1\n`;
  expect(read(failure("    + size: 5\n    - size: 9\n"), ROOMY).text.match(/size/g)).toHaveLength(2);
  expect(read(failure(""), ROOMY).text).toContain(values);
});

test("a test whose arguments make its heading longer than a line may be still has its stack", () => {
  const failure = raised("test_a", "sort(1)", "KeyError: 1", "shop/order.py:9");
  const { references } = read(
    `${failure.replace(/.*/, `_ test_a[${"some words ".repeat(70)}] _`)}==== 1 failed in 1s ====`,
  );
  expect(references).toContainEqual({ paths: ["shop/order.py", "order.py"], line: 9 });
});

test.each([
  ["____", "____", "StopIteration"],
  ["____", "____", "Failed: DID NOT RAISE"],
  ["__", "___", "KeyError: 1"],
  ["_", "__", "KeyError: 1"],
])("pytest's report between %s and %s has its stack after %s", (left, right, error) => {
  const failure = raised("test_a", "sort(1)", error, "shop/order.py:9").replace(/.*/, `${left} test_a ${right}`);
  const { analysis } = read(`${failure}FAILED tests/test_x.py::test_a\n==== 1 failed in 1s ====`);
  const [report, ...others] = reportsOf(analysis);
  expect(report?.stack[0]).toMatchObject({ paths: ["shop/order.py", "order.py"], line: 9 });
  expect(others).toEqual([]);
});

test("where the names of the failed tests fill the reply, the first still has the line of its test", () => {
  const failure = (at: number) =>
    `____ test_${nameOf(at)} ____\n${repeat(30, (line) => `given_${nameOf(line)} = ${at}`)}tests/test_x.py:${at + 1}: in test\n    sort()\nshop/${nameOf(at)}.py:9: in sort\nE   KeyError: ${nameOf(at)}`;
  expect(read(`${repeat(25, failure)}==== 25 failed in 1s ====`).text).toContain("tests/test_x.py:1: in test");
});
