import { expect, it } from "vitest";
import { digest } from "../../../src/domain/code/digest.ts";
import { documentOf } from "../../../src/domain/code/document.ts";
import { seeded } from "../../support/seeded.ts";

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
])("takes no runaway time on %j repeated", (piece) => {
  const text = `${piece.repeat(200_000 / piece.length)}x`;
  const { passages } = digest([documentOf("a.c", text)], { task: text, terms: [text], limit: 40, budget: 2600 });
  expect(passages.length).toBeLessThanOrEqual(40);
});
