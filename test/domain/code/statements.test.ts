import { expect, it } from "vitest";
import { referencesIn } from "../../../src/domain/code/calls.ts";
import { commitsIn, isCosmetic } from "../../../src/domain/code/commits.ts";
import { documentOf } from "../../../src/domain/code/document.ts";
import { condense, quoteOf, shortLine, wholeDefinition } from "../../../src/domain/code/quotes.ts";
import { withoutProse } from "../../../src/domain/code/statements.ts";
import { usesIn } from "../../../src/domain/code/symbols.ts";
import { seeded } from "../../support/seeded.ts";

const usedLines = (path: string, text: string) =>
  usesIn(documentOf(path, text), "go_on", 250).sites.flatMap(({ lines }) => lines);

it.each([
  ["a.js", 'get("http://a", go_on) // go_on\n/* go_on\ngo_on */ x\nsplit(/[/*]/), go_on()\n`${go_on()}`\n', [1, 4, 5]],
  [
    "a.py",
    'def f():\n    """go_on\n    go_on"""\n    x = "#" + go_on()  # go_on\n    y = """\n    {go_on()}"""\n',
    [4, 6],
  ],
  ["a.rs", "fn f<'a>(a: &'a str) { // go_on\n    g('\"', go_on); // go_on\n}\n", [2]],
  ["a.sh", "echo ${#a} $# go_on\n# go_on\n", [1]],
  ["a.c", "#define A go_on()\nint go_on_too, ago_on;\r\nint b = go_on();\r\n", [1, 3]],
  ["a.ex", 'defmodule A do\n  @doc """\n  go_on\n  """\n  def f, do: go_on()\nend\n', [5]],
  [
    "a.js",
    'import {\n  go_on,\n} from "b";\nimport { go_on as next } from "c";\nnext();\nimport "d"; go_on();\n',
    [5, 6],
  ],
])("tells uses from comments and imports in %s", (path, text, lines) => expect(usedLines(path, text)).toEqual(lines));

it.each([
  ["a.py", "-x = f(a, 'b')\n+x = f(\n+    a,\n+    \"b\",  # why\n+)", true],
  ["a.py", " if a:\n     b()\n-    c()\n+c()", false],
  ["a.py", "-x = (a)\n+x = (a,)", false],
  ["a.js", '-f("a,)")\n+f("a)")', false],
  ["a.js", '-f("a b")\n+f("a  b")', false],
  ["a.js", '-f("// a")\n+f("// b")', false],
  ["a.c", "-f('a');\n+f(\"a\");", false],
  ["a.c", "-a = b - -c;\n+a = b --c;", false],
  ["a.go", "-x := f(a,b)\n+x := f(a,\n+\tb) // why", true],
])("knows whether a change to %s is cosmetic: %j", (path, patch, expected) => {
  const [commit] = commitsIn(`\0a\0b\0c\0d\0\0\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n${patch}\n`);
  expect(isCosmetic(commit!)).toBe(expected);
});

it("leaves no part of a token where it cuts a line", () => {
  const token = "Zq9".repeat(14);
  for (let pad = 0; pad < 400; pad += 7) {
    const cut = shortLine(
      `${"a, ".repeat(90)}"${token}", ${" ".repeat(pad / 4)}go_on(), ${" ".repeat(pad)}"${token}", ${"b, ".repeat(90)}`,
      300,
      "go_on",
    );
    expect(cut.replaceAll(token, "")).toMatch(/^[^Zq9]*go_on[^Zq9]*$/);
  }
});

const PIECES = [
  "def f(",
  "function g() {",
  "go_on",
  "}",
  ")",
  "(",
  "[",
  '"',
  "'",
  '"""',
  "`",
  "/*",
  "*/",
  "//",
  " # ",
  "\\",
  "/",
  "else:",
  "\n",
  "\n",
  "\r\n",
  "  ",
  "\t",
  "é",
  "😀",
];
const PATHS = ["a.py", "a.ts", "a.rs", "a.ex", "a.go", "a.php"];

it("keeps the offsets of any text, and quotes each line under its own number", () => {
  const random = seeded(5);
  for (let run = 0; run < 300; run++) {
    const [path, text] = [random.pick(PATHS), random.list(150, () => random.pick(PIECES)).join("")];
    expect(withoutProse({ path, text }).replace(/[^\n]/g, "x")).toBe(text.replace(/[^\n]/g, "x"));
    const document = documentOf(path, text);
    const quoted = [
      ...document.outline.map((each) => condense(document, wholeDefinition(each), 100, ({ start }) => start % 3)),
      ...usesIn(document, "go_on", 250).sites.map(({ guarded }) => guarded),
    ];
    const source = text.split(/\r?\n/);
    for (const { text: quote, lines } of quoted.map((each) => quoteOf(document, each))) {
      expect(quote).toBe(lines.map((line) => (line ? source[line - 1] : "…")).join("\n"));
    }
  }
});

it.each([
  '"',
  '\\"',
  '"""\n',
  "(/",
  "(/[",
  "/*",
  "`",
  "go_on ",
  "go_on(\n",
  " go_on\n",
  "a.",
  " self.abcd = {\n",
  " ",
  "import go_on as a\n",
])("takes no runaway time on %j repeated", (piece) => {
  for (const path of ["a.py", "a.js"]) {
    const document = documentOf(path, `def f():\n ${piece.repeat(100_000 / piece.length)}`);
    const definition = document.outline[0]!;
    referencesIn({ document, definition });
    expect(condense(document, wholeDefinition(definition), 2000, () => 1).length).toBeLessThan(2000);
    expect(usesIn(document, "go_on", 250).sites.length).toBeLessThanOrEqual(250);
  }
});
