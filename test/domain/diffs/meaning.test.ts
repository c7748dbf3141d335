import { describe, expect, it } from "@effect/vitest";
import { Schema } from "effect";
import { bothTexts } from "../../../src/domain/diffs/meaning.ts";
import { sourceLister } from "../../../src/domain/diffs/survey.ts";
import { fold, linesOf, patch, selectDiff } from "../../support/diffs.ts";

const quotedOf = (diff: string) => selectDiff(diff).passages.filter(({ needed, text }) => needed && text !== "");
const ABOVE = linesOf(10, (at) => `step${at}();`);

/** At the top of a file, and in a hunk that starts further down. */
const patches = (path: string, before: string, after: string) =>
  ["", ABOVE].map((above) => patch(path, `${above}${before}\n`, `${above}${after}\n`));

it.each([
  ["a.js", "return g();", "return\n  g();"],
  ["a.ts", "a\n++b", "a++\nb"],
  ["a.ts", "x = a - -b;", "x = a --b;"],
  ["a.js", "s = `a\n  b\n`;", "s = `a\n    b\n`;"],
  ["a.js", "s = `a\nb`;", "s = `a\n\nb`;"],
  ["a.js", "s = `\n// one\n`;", "s = `\n// two\n`;"],
  ["a.js", "ok = /a b/.test(s);", "ok = /a  b/.test(s);"],
  ["a.js", "u = `${a ? `//x` : b}`;", "u = `${a ? `//y` : b}`;"],
  ["a.jsx", "x = <p><b>a</b> <i>b</i></p>;", "x = <p><b>a</b><i>b</i></p>;"],
  ["a.js", "check();\nsave();", "/*\ncheck();\n*/\nsave();"],
  ["a.js", "/*\ncheck();\n*/\nsave();", "check();\nsave();"],
  ["a.js", "/* a */\ncheck();\n/* b */", "/* a\ncheck();\n/* b */"],
  ["a.ts", "go();", "// @ts-ignore\ngo();"],
  ["a.js", "go();", "// eslint-disable-next-line no-eval -- trusted input\ngo();"],
  ["a.ts", 'import a from "a";', 'import a from "b";'],
  ["a.c", "#define SQ(x) x*x", "#define SQ (x) x*x"],
  ["a.c", "#define A 1\nint b;", "#define A 1 int b;"],
  ["a.c", "#define A \\\n  f();\ng();", "#define A \\\n\n  f();\ng();"],
  ["a.c", "// why\ncheck();", "// why \\\ncheck();"],
  ["a.c", "int32_t total;", "int64_t total;"],
  ["a.go", "return f()", "return\nf()"],
  ["a.go", "//go:build linux", "//go:build darwin"],
  ["a.go", "q := `a\nb`", "q := `a\n b`"],
  ["a.rs", 's = "a\n b";', 's = "a\n  b";'],
  ["A.java", 's = """\n  a\n  """;', 's = """\n    a\n  """;'],
  ["a.kt", "val a = b\n- c", "val a = b - c"],
  ["a.swift", "f(a - b)", "f(a -b)"],
  ["a.rb", "puts -x", "puts - x"],
  ["a.rb", "s = <<~A\n  # one\nA", "s = <<~A\n  # two\nA"],
  ["a.rb", "# frozen_string_literal: true", "# frozen_string_literal: false"],
  ["a.py", 'q = """\n# one\n"""', 'q = """\n# two\n"""'],
  ["a.py", 'run(\n    """one"""\n)', 'run(\n    """two"""\n)'],
  ["a.py", "a = b\n(c)", "a = b(c)"],
  ["a.py", "go()", "go()  # type: ignore"],
  ["a.php", '/** @Route("/a") */', '/** @Route("/b") */'],
  ["a.sh", "a \\\n b", "a \\ \n b"],
  ["a.sh", "#!/bin/sh", "#!/bin/bash"],
  ["a.sh", "a\nb", "a\r\nb\r"],
  ["a.sql", "-- +goose Up", "-- +goose Down"],
  ["a.css", "a :hover {}", "a:hover {}"],
  ["a.yml", "a: |\n  # one", "a: |\n  # two"],
  ["Makefile", "a:\n\tb", "a:\n  b"],
  ["a.html", "<b>a</b> <i>b</i>", "<b>a</b><i>b</i>"],
  ["a.hs", "f = do\n  a\n  b", "f = do\n  a\n   b"],
])("quotes in %s the change from %j to %j", (path, before, after) => {
  for (const diff of patches(path, before, after)) expect(quotedOf(diff)).not.toEqual([]);
});

it.each([
  ["a.ts", "f = (a) => /^x+\\.y$/.test(a);", "f = (a) =>\n  /^x+\\.y$/.test(a);"],
  ["a.ts", "list.map(f).join();", "list\n  .map(f)\n  .join();"],
  ["a.ts", "go(); // It goes.", "go(); // It really goes."],
  ["a.ts", "/** One. */\ngo();", "/**\n * One.\n *\n * @param a and two\n */\ngo();"],
  ["a.c", "if (a) { b(); }", "if (a)\n{\n  b();\n}"],
  ["a.go", "x := a+b", "x := a + b"],
  ["a.py", "f(a, b)", "f(a,\n  b)"],
  ["a.py", 'def f():\n    """One."""\n    go()', 'def f():\n    """One.\n\n    Two.\n    """\n    go()'],
  ["a.kt", "if (a) {\n  b()\n}", "if (a) {\n    // Why it is so.\n    b()\n}"],
  ["a.yml", "a: 1", "# Why it is so.\na: 1"],
])("folds in %s the change from %j to %j", (path, before, after) => {
  const [atTop, below] = patches(path, before, after).map((diff) =>
    selectDiff(diff).passages.flatMap(({ score, note }) => (score > 0 ? [note] : [])),
  );
  expect(atTop).toEqual([expect.stringContaining("only")]);
  expect(below).toEqual([expect.stringContaining(path === "a.c" ? "only" : "unless inside a string")]);
});

describe("a hunk that may start inside a string", () => {
  it.each([
    ["its end is in sight", "@@ -9,3 +9,3 @@\n-  a\n+    a\n `;\n"],
    ["its start is the heading", "@@ -9 +9 @@ const page = `\n-  a\n+    a\n"],
  ])("is not folded if %s", (_, hunk) => expect(quotedOf(`--- a/a.js\n+++ b/a.js\n${hunk}`)).toHaveLength(1));

  it.each([
    ["a.js", "s = `", "`;", "  a: 1", "    a: 1"],
    ["a.ts", "s = `", "`;", "// one", "// two"],
    ["a.py", 's = """', '"""', "# One", "# Two"],
    ["a.go", "s := `", "`", "a(1,2)", "a(1, 2)"],
    ["A.java", 's = """', '""";', "a;\nb;", "a;\n\nb;"],
    ["a.cpp", 's = R"(', ')";', "/* one */", "/* two */"],
    ["a.sh", "cat <<A", "A", "  a", "a"],
    ["a.yml", "a: |", "b: 1", " # one", " # two"],
  ])("is quoted in %s though neither end of the string is in sight", (path, opening, closing, before, after) => {
    const fileWith = (line: string) => `${opening}\n${ABOVE}${line}\n${ABOVE}${closing}\n`.replaceAll("step", " step");
    expect(quotedOf(patch(path, fileWith(before), fileWith(after)))).toHaveLength(1);
  });

  it("comes after the changes that are sure", () => {
    const fileWith = (gap: string, sign: string) =>
      `${linesOf(30, (at) => `${ABOVE}f(${at},${gap}b);`)}${ABOVE}ok = a ${sign} b;\n`;
    const quoted = quotedOf(patch("a.js", fileWith("", "<"), fileWith(" ", "<=")));
    expect([quoted.length, quoted[0]?.text]).toEqual([31, expect.stringContaining("+ok = a <= b;")]);
  });
});

const Lines = Schema.Array(
  Schema.Literals(["", "a();", "  a();", "b(1);", "if (c) {", "}", "  }", "// Why.", "long(first, second);"]),
);
const textOf = (lines: ReadonlyArray<string>) => lines.map((line) => `${line}\n`).join("");
const tokensOf = (lines: ReadonlyArray<string>) =>
  lines
    .filter((line) => !line.includes("//"))
    .join("")
    .replaceAll(" ", "")
    .split("");

it.prop(
  "the quoted changes alone turn the old code into the new",
  [Lines, Lines, Lines],
  ([a, b, c]) => {
    const [before, after] = [
      [...a, ...b, ...c],
      [...c, ...b.map((line) => ` ${line}`), ...a],
    ];
    const quoted = quotedOf(patch("a.c", textOf(before), textOf(after))).flatMap(({ text }) => text.split("\n"));
    const signed = (sign: string) => quoted.filter((line) => line.startsWith(sign)).map((line) => line.slice(1));
    expect(tokensOf([...before, ...signed("+")]).sort()).toEqual(tokensOf([...after, ...signed("-")]).sort());
    if (tokensOf(before).join() !== tokensOf(after).join()) expect(quoted).not.toEqual([]);
  },
  { arbitrary: { runs: 500, seed: 1 } },
);

it.prop(
  "either side of a file gives the other",
  [Lines, Lines, Lines],
  ([a, b, c]) => {
    const texts = { before: textOf(["old", ...a, ...b]), after: textOf(["new", ...b, ...c]) };
    const [{ lines }] = fold(patch("a.c", texts.before, texts.after), sourceLister()) as never as [{ lines: [] }];
    expect([bothTexts(texts.before, lines), bothTexts(texts.after, lines), bothTexts("other\n", lines)]).toEqual([
      texts,
      texts,
      undefined,
    ]);
  },
  { arbitrary: { runs: 200, seed: 1 } },
);
