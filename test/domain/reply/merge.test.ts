import { expect, it } from "vitest";
import { mergeSelections } from "../../../src/domain/reply/merge.ts";

const selection = (path: string, facts: object) => ({
  passages: [{ path, text: "x", score: 1 }],
  total: 1,
  inputBytes: 1,
  facts,
});
const merged = (...selections) => mergeSelections(selections, { task: "", terms: [], limit: 10, budget: 2600 });

it("names the file of a result that only one of two tables has", () => {
  const { facts } = merged(selection("a.csv", { table: 1, query: 2 }), selection("b.csv", { table: 4 }));
  expect(facts).toEqual({
    table_by_file: [
      { path: "a.csv", table: 1 },
      { path: "b.csv", table: 4 },
    ],
    query_by_file: [{ path: "a.csv", query: 2 }],
  });
});

it("gives the worst outcome of several logs, and the facts of unlike inputs as they are", () => {
  const { facts } = merged(
    selection("a.log", { outcome: "passed" }),
    selection("b.log", { outcome: "failed" }),
    selection("c.csv", { table: 1 }),
  );
  expect(facts).toEqual({ outcome: "failed", table: 1 });
});
