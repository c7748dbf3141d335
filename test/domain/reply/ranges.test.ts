import { Result } from "effect";
import { expect, it } from "vitest";
import { describeLocation } from "../../../src/domain/reply/passage.ts";
import { parseRanges } from "../../../src/domain/reply/ranges.ts";
import { seeded, soupOf } from "../../support/seeded.ts";

const PIECES = ["a", "C:\\", "/", ".pdf", " ", ":", "-", "p.", "0", "7", "12", "é", "9".repeat(400)];

it("reads any place as a reply writes it", () => {
  const random = seeded(1);
  for (let round = 0; round < 1000; round++) {
    const [path, start] = [`x${soupOf(random, 5, PIECES)}x`, 1 + random.int(99)];
    const place = random.chance(0.5) ? { path, page: start } : { path, start, end: start + random.int(3) };
    expect(parseRanges([describeLocation(place)], "other")).toEqual(Result.succeed([place]));
  }
});

it("refuses any other text by name, or finds lines in it that can exist", () => {
  const random = seeded(2);
  for (let round = 0; round < 3000; round++) {
    const text = soupOf(random, 5, PIECES);
    const result = parseRanges([text], "a.ts");
    if (Result.isFailure(result)) expect(result.failure).toMatch(/^The range ".{0,200}" /);
    for (const { start = 1, end = start, page = 1 } of Result.getOrElse(result, () => []))
      expect(start >= 1 && end >= start && Number.isSafeInteger(start) && Number.isSafeInteger(page), text).toBe(true);
  }
});
