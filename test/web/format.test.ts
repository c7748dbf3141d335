import { expect, test } from "vitest";
import { bytes, count, duration, rounded } from "../../src/web/format.ts";

test("a figure moves to the next unit when it rounds up to it", () => {
  expect([0, 999, 1000, 999_950, 2_345_678].map(bytes)).toEqual(["0 B", "999 B", "1 kB", "1 MB", "2.35 MB"]);
  expect([12, 999.7, 59_990, 125_000].map(duration)).toEqual(["12 ms", "1.0 s", "1 min 0 s", "2 min 5 s"]);
  expect([9999, 12_345, 1_000_000].map(rounded)).toEqual(["9,999", "12.3K", "1M"]);
});

test("a count is exact", () => expect(count(1_234_567)).toBe("1,234,567"));
