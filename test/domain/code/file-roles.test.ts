import { expect, it } from "vitest";
import { roleOf } from "../../../src/domain/code/file-roles.ts";

it.each([
  ["src/cart.ts", "source"],
  ["src/latest.ts", "source"],
  ["lib/contest/entry.rb", "source"],
  ["pkg/cart_test.go", "test"],
  ["src/test/java/CartTest.java", "test"],
  ["Shop.Tests/Cart.cs", "test"],
  ["docs/guide.md", "docs"],
  ["examples/basic.py", "example"],
  ["lib/src/jmh/java/Reading.java", "example"],
  ["third_party/zlib/inflate.c", "vendored"],
  ["api/shop.pb.go", "generated"],
  ["package-lock.json", "generated"],
  ["CMakeLists.txt", "config"],
])("%s is %s", (path, role) => expect(roleOf(path)).toBe(role));

it.each(["a", "a/", "a.", "a_", "requirements"])("takes no runaway time on a path of %j repeated", (piece) =>
  expect(roleOf(`${piece.repeat(60_000 / piece.length)} x.txt`)).toBe("docs"),
);
