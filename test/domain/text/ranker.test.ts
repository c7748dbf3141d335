import { expect, it } from "vitest";
import { matchSelector } from "../../../src/domain/logs/log-search.ts";
import { matcherOf } from "../../../src/domain/text/matcher.ts";
import { type Ranker, streamingRanker } from "../../../src/domain/text/ranker.ts";
import { windowSelector } from "../../../src/domain/text/windows.ts";

const select = (
  selector: typeof windowSelector | typeof matchSelector,
  task: string,
  middle: string,
  terms: Array<string> = [],
) => {
  const fold = selector("notes", { task, terms, budget: 3000, limit: 20, thorough: false });
  for (let line = 1; line <= 800; line++) fold.step(line === 400 ? middle : `{"msg": "delivery ${line} done"}`, line);
  return fold.finish(20_000);
};

it.each([
  ["Gebühr", "Die Gebühr: 14".normalize("NFD")],
  ["Gebühr".normalize("NFD"), "Die Gebühr: 14"],
  ["환불", "환불 기한".normalize("NFD")],
  ["退款", String.raw`{"msg": "\u9000\u6b3e\u5931\u8d25"}`],
  ["Gebühr", String.raw`{"msg": "Geb\u00FChr"}`],
  ["certificate", "The certiﬁcate ran out"],
  ["SKU42", "ＳＫＵ４２"],
])("finds %s in %s, and quotes it as it was written", (task, middle) => {
  for (const selector of [windowSelector, matchSelector]) {
    expect(select(selector, task, middle).passages[0]?.text).toContain(middle);
    expect(select(selector, "", middle, [task]).passages[0]?.text).toContain(middle);
  }
});

it("places a match in the text as it was written", () => {
  const text = `${"é ﬁ ".normalize("NFD").repeat(50)}${String.raw`\u9000\u6b3e `.repeat(50)}refund é refund`;
  const offsets = matcherOf({ task: "refund", terms: [] })
    .hits(text)
    .map(({ offset }) => offset);
  expect(offsets).toEqual([text.indexOf("refund"), text.lastIndexOf("refund")]);
});

it("ranks the rare word of a question above its common one", () => {
  expect(select(windowSelector, "Which delivery was refused?", "refused at the door").passages[0]?.text).toContain(
    "door",
  );
});

it.each(["What are the main points?", "Résume ce document"])("answers %s with a sample of the whole", (task) => {
  const { passages, notes } = select(windowSelector, task, "a point");
  expect(notes).toEqual([]);
  expect(passages[0]?.start).toBe(1);
});

it("keeps the rarest items of a long stream, wherever they stand", () => {
  const ranker: Ranker<number> = streamingRanker({ weights: [1, 1], keep: 5, score: (key) => ranker.rarity(key) });
  const rare = [3, 15_000, 29_999];
  for (let at = 0; at < 30_000; at++) ranker.add([Number(rare.includes(at))], Number(rare.includes(at)));
  expect(ranker.best().map(({ order }) => order)).toEqual([...rare, 0, 1]);
});
