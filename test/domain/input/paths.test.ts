import { posix, win32 } from "node:path";
import { expect, it } from "vitest";
import { isDisk, pathWithin } from "../../../src/domain/input/paths.ts";

it.each([
  ["c:\\PROJECT\\src\\a.ts", "src/a.ts"],
  ["C:/Project/..hidden", "..hidden"],
  ["C:\\Project2\\a.ts", undefined],
  ["C:\\Project\\..\\a.ts", undefined],
  ["D:\\Project\\a.ts", undefined],
  ["\\\\host\\share\\Project\\a.ts", undefined],
])("on Windows, %s within C:\\Project is %s", (target, expected) =>
  expect(pathWithin("C:\\Project", target, win32)).toBe(expected),
);

it("heeds case elsewhere, and knows the top of a disk", () => {
  expect(pathWithin("/project", "/Project/a", posix)).toBeUndefined();
  expect([isDisk("C:\\", win32), isDisk("/", posix), isDisk("/srv", posix)]).toEqual([true, true, false]);
});
