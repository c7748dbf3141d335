import { expect, it } from "vitest";
import { documentOf } from "../../../src/domain/code/document.ts";
import { enclosing } from "../../../src/domain/code/outline.ts";
import { parsing } from "../../../src/layers/code/documents.ts";

const outline = async (path: string, text: string) =>
  (await parsing.parsed(documentOf(path, text))).outline.map(({ symbol, start, end }) => `${symbol} ${start}-${end}`);

const CLASS = ["Cart 1-5", "Cart.total 2-4"];

it.each([
  ["a.ts", "export class Cart {\n  total(): number {\n    return 1;\n  }\n}\n", CLASS],
  ["a.tsx", "/** Shows it. */\nconst View = () => (\n  <p>hi</p>\n);\n", ["View 1-4"]],
  ["a.js", "res.send = function (body) {\n  const x = 1;\n};\n", ["res.send 1-3"]],
  [
    "a.py",
    'class Cart:\n    @property\n    def total(self):\n        return """\nx"""\n',
    ["Cart 1-5", "Cart.total 2-5"],
  ],
  ["a.go", "package a\n\nfunc (c *Cart) Total() string {\n\treturn `\nx`\n}\n", ["Cart.Total 3-6"]],
  ["a.rs", "impl<T> Sum for Cart<T> {\n    fn total(&self) {\n        1;\n    }\n}\n", CLASS],
  ["a.java", "class Cart {\n  int total() {\n    return 1;\n  }\n}\n", CLASS],
  ["a.cs", "class Cart {\n  int total() {\n    return 1;\n  }\n}\n", CLASS],
  ["a.rb", "class Cart\n  def total\n    1\n  end\nend\n", CLASS],
  ["a.php", "<?php class Cart {\n  function total() {\n    return 1;\n  }\n}\n", CLASS],
  ["a.c", "static struct cart *\nfind(int id)\n{\n  struct stat s;\n}\n", ["find 1-5"]],
  ["a.h", "static __always_inline __alloc_size(1) void *get(size_t size)\n{\n  return 0;\n}\n", ["get 1-4"]],
  ["a.cpp", "int Cart::total() const {\n  return 1;\n}\n", ["Cart::total 1-3"]],
  ["a.sh", "deploy() {\n  echo hi\n}\n", ["deploy 1-3"]],
  ["bin/deploy", "#!/bin/sh\n\ndeploy() {\n  echo hi\n}\n", ["deploy 3-5"]],
  ["a.kt", "data class Cart(val id: Int) {\n  suspend fun total(): Int {\n    return 1\n  }\n}\n", CLASS],
  ["a.swift", "struct Cart {\n  func total() -> Int {\n    return 1\n  }\n}\n", CLASS],
  ["a.ex", "defmodule Cart do\n  def total(cart) do\n    1\n  end\nend\n", CLASS],
  ["a.lua", "function Cart.total(self)\n  return 1\nend\n", ["Cart.total 1-3"]],
  ["a.md", "# Install\n```sh\n# no heading\n```\nUse\n---\ntext\n", ["Install 1-4", "Use 5-7"]],
])("outlines %s", async (path, text, expected) => {
  expect(await outline(path, text)).toEqual(expected);
  expect(await outline(path, text.replaceAll("\n", "\r\n"))).toEqual(expected);
});

it("still outlines a file with a half-written edit", async () => {
  const text = "function broken() {\n  if (a &&\n}\n\nfunction whole() {\n  return 1;\n}\n";
  expect(await outline("a.js", text)).toEqual(["broken 1-3", "whole 5-7"]);
});

it("outlines nesting and names of any size", async () => {
  expect(await outline("a.java", `${"class A {\n".repeat(20_000)}${"}\n".repeat(20_000)}`)).toHaveLength(32);
  expect(await outline("a.go", `package a\nfunc (${"a".repeat(200_000)} T) f() {}\n`)).toEqual(["T.f 2-2"]);
  expect(await outline("a.c", `int ${"*".repeat(50_000)}f() {}\nint g() {}\n`)).toContain("g 2-2");
});

it("parses the region around a passage alone, with the file's line numbers", async () => {
  const others = Array.from({ length: 20 }, (_, at) => `function other${at}() {\n  return ${at};\n}\n`).join("");
  const document = documentOf("a.php", `<?php\n${others}function wanted()\n{ return\n1; }\n${others}`);
  const { outline: parsed } = await parsing.parsed(document, [{ start: 62, end: 64 }]);
  expect(enclosing(parsed, 63)).toMatchObject({ symbol: "wanted", start: 62, end: 64 });
  expect(parsed).toHaveLength(41);
});
