import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { textsOf } from "../../../src/domain/logs/line-cleaning.ts";
import { classify, kindsOf } from "../../../src/domain/logs/line-grammar.ts";
import { hasCue, shapeOf } from "../../../src/domain/logs/line-hashes.ts";
import { recording, recordings } from "./support.ts";

const MUST_BE_NOTICED = kindsOf("test", "diagnostic", "crash", "error", "summaryFailed", "stepFailed", "echo");

test("every line of a recorded run that shows a failure has a cue, so that the skim cannot pass it by", () => {
  const lines = readdirSync(recordings).flatMap((file) => recording(file.replace(".log", "")).split("\n"));
  const missed = lines.filter(
    (raw) => !hasCue(raw) && textsOf(raw).some((text) => MUST_BE_NOTICED.has(classify(text))),
  );
  expect([...new Set(missed)]).toEqual([]);
});

test("lines have one shape if they differ only in numbers and ids, but none is not some", () => {
  expect(shapeOf("job 4f3a failed after 12 s")).toBe(shapeOf("job c9 failed after 7 s"));
  expect(shapeOf("0 failed")).not.toBe(shapeOf("3 failed"));
  expect(shapeOf("cart failed")).not.toBe(shapeOf("order failed"));
});
