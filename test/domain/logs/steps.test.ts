import { expect, test } from "vitest";
import { nameOf, passing, read, repeat } from "./support.ts";

const step = (script: string, output: string) =>
  `##[group]Run ${script.split("\n")[0]}\n${script}\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n${output}`;
const STEP_FAILED = "##[error]Process completed with exit code 1.\n";
const FAILURE = "  ● refunds › needs a card\n\n    TypeError: no card\n\n      at pay (src/pay.js:3:1)\n\n";

test("of the script that GitHub prints above a step, only its start and what may have failed it are shown", () => {
  const checks = repeat(60, (at) => `check ${nameOf(at)}`);
  const script = `set -e\n${checks}complain "Add a changelog entry for $PR"\n${checks}test -z "$said" || exit 1`;
  const { shown, text } = read(step(script, "##[error]Add a changelog entry for 12\n"));
  expect(shown[0]?.text).toBe("##[error]Add a changelog entry for 12");
  expect(text.split("\n").slice(1).toSorted()).toEqual([
    "##[group]Run set -e",
    'complain "Add a changelog entry for $PR"',
    'test -z "$said" || exit 1',
  ]);
});

test("what a script would print is not taken for what it printed", () => {
  const log = step("cat <<END\nTests: 1 failed, 3 passed\nEND", "Cleaning up orphan processes\n");
  expect(read(log).outcome).toBe("passed");
});

test("a program's own group that starts with `Run` is output", () => {
  const { outcome, text } = read(`##[group]Run the tests\n${FAILURE}Tests: 1 failed, 3 passed\n##[endgroup]\n`);
  expect([outcome, text.includes("no card")]).toEqual(["failed", true]);
});

test("the command that failed is shown, however far above its failure", () => {
  const { text } = read(step("make check", `$ jest --ci\n${passing(3000)}${FAILURE}${STEP_FAILED}`));
  expect(text).toContain("##[group]Run make check");
  expect(text).toContain("$ jest --ci");
});

test("where a test failed, the reply ends without the errors of other steps, and they come next", () => {
  const probes = repeat(20, (at) => `probe.c:${at}:1: error: '${nameOf(at)}' undeclared`);
  const log = step("./configure", `checking\n${probes}`) + step("npm test", passing(50) + FAILURE + STEP_FAILED);
  const { text, passages, shown } = read(log);
  expect(text).toContain("TypeError: no card");
  expect(text).not.toMatch(/probe|✓/);
  expect(passages[shown.length]?.text).toContain("error: 'b' undeclared");
});

test("a Travis command of several lines ends its step", () => {
  const log = '$ lint\n\nREADME.md has two titles\nThe command "lint\n" exited with 1.\n$ upload\nError: no file\n';
  expect(read(log).shown[0]?.text).toContain("two titles");
});

test("npm's banner does not swallow the first error under it", () => {
  const errors = repeat(20, (at) => `  lib/${nameOf(at)}.js:1:1: Unexpected token`);
  expect(read(`> shop@1.0.0 lint\n> standard\n\n${errors}`).shown[0]?.count).toBe(20);
});

test("a long Python traceback is shown from its innermost frame", () => {
  const frames = repeat(
    80,
    (at) => `  File "/app/shop/${nameOf(at)}.py", line 3, in step\n    return ${nameOf(at)}(order)`,
  );
  const { text } = read(`Traceback (most recent call last):\n${frames}KeyError: 'EUR'\n`, { exitCode: 1 });
  expect(text).toContain(`return ${nameOf(70)}(order)`);
  expect(text).not.toContain(`return ${nameOf(2)}(order)`);
});

test("a program's word that one of its children exited ends no step", () => {
  expect(read('Worker "mail" exited with 1.\nTests:       3 passed, 3 total\n').outcome).toBe("passed");
});
