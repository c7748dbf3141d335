import { expect, test } from "vitest";
import { bytes, compression, count, duration, percent } from "../../src/web/format.ts";

test("a figure moves to the next unit when it rounds up to it", () => {
  expect([0, 999, 1000, 999_950, 2_345_678].map(bytes)).toEqual(["0 B", "999 B", "1 kB", "1 MB", "2.35 MB"]);
  expect([12, 999.7, 59_990, 125_000].map(duration)).toEqual(["12 ms", "1.0 s", "1 min 0 s", "2 min 5 s"]);
  expect([9999, 12_345, 1_000_000].map(count)).toEqual(["9,999", "12.3K", "1M"]);
});

test("a share never rounds up to the whole", () => {
  expect([0.99999999, 0.99996, 0.57, 0].map(percent)).toEqual(["99.9%", "99.9%", "57%", "0%"]);
});

test("replies that outgrew their input read as a multiple", () => {
  expect([0.632, -0.25, -8.743].map(compression)).toEqual(["63.2%", "1.25× larger", "9.74× larger"]);
});
