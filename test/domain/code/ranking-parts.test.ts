import { expect, it } from "vitest";
import { digest } from "../../../src/domain/code/digest/digest.ts";
import { documentOf } from "../../../src/domain/code/outline/document.ts";
import { roleOf } from "../../../src/domain/code/file-roles.ts";

import { questionOf } from "../../../src/domain/code/question/question.ts";
import { seeded } from "../../support/seeded.ts";

const ask = (task: string) => questionOf({ task, terms: [] });

it.each([
  ["src/cart.ts", "source"],
  ["src/latest.ts", "source"],
  ["lib/contest/entry.rb", "source"],
  ["pkg/cart_test.go", "test"],
  ["src/test/java/CartTest.java", "test"],
  ["Shop.Tests/Cart.cs", "test"],
  ["docs/guide.md", "docs"],
  ["examples/basic.py", "example"],
  ["third_party/zlib/inflate.c", "vendored"],
  ["api/shop.pb.go", "generated"],
  ["package-lock.json", "generated"],
  ["CMakeLists.txt", "config"],
])("%s is %s", (path, role) => expect(roleOf(path)).toBe(role));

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

const PIECES = [
  "class A",
  "def f(",
  "function g() {",
  "}",
  "end",
  "# ",
  "/*",
  " * ",
  "int h(void)",
  "{",
  "x = 1",
  "\n",
  "\n",
  "\r\n",
  "  ",
  "\t",
  "é",
  "```",
  "===",
];

it("quotes any text at its stated lines, and leaves out no line that has a word", () => {
  const random = seeded(3);
  for (let run = 0; run < 400; run++) {
    const text = random.list(400, () => random.pick(PIECES)).join("");
    const lines = text.split(/\r?\n/);
    const query = { task: random.pick(["", "class g"]), terms: [], limit: 1000, budget: 2600 };
    const { passages } = digest([documentOf(random.pick(["a.kt", "a.md", undefined]), text)], query);
    for (const { start, end, text: quote } of passages) expect(quote).toBe(lines.slice(start! - 1, end).join("\n"));
    const isCovered = (line: number) => passages.some(({ start, end }) => start! <= line && line <= end!);
    expect(lines.filter((line, at) => /class|def|int|x =/.test(line) && !isCovered(at + 1))).toEqual([]);
  }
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

it.each([
  "a",
  "a ",
  "a.",
  "a(",
  "A",
  "<",
  "(",
  " ",
  "/",
  "a/",
  "static ",
  "a::",
  "\n",
  "a(\n",
  "// a\n",
  "é",
  "def a\n",
  "a_",
  "\t",
  "requirements",
])("takes no runaway time on %j repeated", (piece) => {
  const text = `${piece.repeat(200_000 / piece.length)}x`;
  const { passages } = digest([documentOf("a.c", text)], { task: text, terms: [text], limit: 40, budget: 2600 });
  expect(passages.length).toBeLessThanOrEqual(40);
  expect(roleOf(text.slice(0, 4000))).toBeTypeOf("string");
});
