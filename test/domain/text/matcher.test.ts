import { expect, it } from "vitest";
import { matcherOf } from "../../../src/domain/text/matcher.ts";
import { seeded } from "../../support/seeded.ts";

const WORDS = "retry retries RetryPolicy max_retries cart Carts décor 日本語 本語 𝒳 😀 42 x42 a.b , - _".split(" ");

it("finds the same in a short text as it does late in a long one", () => {
  const { pick, list } = seeded(2);
  const sentence = (most: number) => list(most, () => pick(WORDS) + pick([" ", " ", "", "\n"])).join("");
  for (let round = 0; round < 300; round++) {
    const query = { task: sentence(4), terms: list(1, () => pick(WORDS)) };
    const [text, late] = [sentence(30), matcherOf(query)];
    late.hits(" ".repeat(10_000));
    const found = matcherOf(query).hits(text);
    expect(found, JSON.stringify([query, text])).toEqual(late.hits(text));
    if (found.length > 0) expect(late.mayHit(text)).toBe(true);
  }
});

it("searches for the task's words however many terms there are", () => {
  const terms = Array.from({ length: 200 }, (_, at) => `memo-${at}`);
  expect(matcherOf({ task: "Which port?", terms }).hits("the port")).toHaveLength(1);
});
