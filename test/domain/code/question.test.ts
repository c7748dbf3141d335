import { expect, it } from "vitest";
import { questionOf } from "../../../src/domain/code/question.ts";
import { seeded } from "../../support/seeded.ts";

const ask = (task: string) => questionOf({ task, terms: [] });

it("raises tests for a task that asks for them, and not for one about testing code", () => {
  expect(ask("tests for the cart's total").priors.test).toBeGreaterThan(0);
  expect(ask("how the test runner finds files").priors.test).toBeLessThan(0);
  expect(ask("documentation generation for man pages").priors.docs).toBeLessThan(0);
});

it.each([
  ["Cart::total", ["Cart.total"]],
  ["where is `parseRange()` defined?", ["parseRange"]],
  ["how ranges are parsed", []],
])("reads the symbol in %j", (task, symbols) => expect(ask(task).symbols).toEqual(symbols));

it("puts the innermost frame of a trace first", () => {
  const python = 'Traceback:\n  File "a.py", line 1, in f\n  File "b.py", line 2, in g';
  const node = "Error: no\n    at g (/app/b.js:2:9)\n    at f (/app/a.js:1:3)";
  expect([python, node].map((trace) => ask(trace).paths[0]!.line)).toEqual([2, 2]);
});

const TASK_PIECES = [
  "who calls ",
  "where is ",
  "tests for ",
  "Cart",
  "::",
  ".",
  "total()",
  "`",
  "/",
  "\\",
  "a.py",
  ":12",
  '", line 3',
  "\n",
  " ",
  "中文",
  "\ud83d",
  "$",
  "1e9",
];

it("gives every word of any task a weight above zero", () => {
  const random = seeded(5);
  for (let run = 0; run < 2000; run++) {
    const [task, term] = [20, 3].map((most) => random.list(most, () => random.pick(TASK_PIECES)).join(""));
    const { concepts } = questionOf({ task: task!, terms: [term!] });
    expect(
      concepts.filter(({ weight }) => !(weight > 0 && weight < 10)),
      task,
    ).toEqual([]);
  }
});
