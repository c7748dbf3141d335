import { expect, it } from "vitest";
import { scanOf } from "../../support/tables.ts";

const lines = (length: number, line: (at: number) => string) =>
  Array.from({ length }, (_, at) => `${line(at)}\n`).join("");

it("finds the one row that joins two common words, long after each filled its share", () => {
  const text = `first,last\n${lines(3000, (at) => (at % 2 ? "John,Lee" : "Ann,Smith"))}John,Smith\n`;
  expect(scanOf(text, "Where does John Smith live?").ranked[0]?.row.start).toBe(3002);
});

it.each(["ORD-7-12", "item77", "a.b@example.com"])("prefers %s whole to rows with its parts", (id) => {
  const text = `id,n\n${lines(500, () => "12 7 ORD 77 item example com b a,1")}${id},1\n`;
  expect(scanOf(text, `Find ${id}`).ranked[0]?.row.start).toBe(502);
  expect(scanOf(text, "", { terms: [id] }).ranked[0]?.row.start).toBe(502);
});

it("samples the whole table when nothing is asked", () => {
  const starts = scanOf(`n\n${lines(1000, String)}`, "summarize this table").ranked.map(({ row }) => row.start);
  expect(starts[0]).toBe(2);
  expect(starts[1]).toBeGreaterThan(900);
});

it("shows a log's errors, each event once with its count", () => {
  const log = lines(900, (at) =>
    JSON.stringify(
      at % 300 === 299 ? { at, level: "error", msg: `disk ${at} is full` } : { at, level: "info", msg: "served" },
    ),
  );
  const [first, second] = scanOf(log, "What went wrong?", { syntax: "json_lines" }).ranked;
  expect(first).toMatchObject({ row: { start: 300 }, count: 3 });
  expect(second?.score).toBe(0);
});

it("finds a word that JSON spells with escapes", () => {
  const log = `${lines(50, () => '{"city":"Oslo"}')}{"city":"Z\\u00fcrich"}`;
  expect(scanOf(log, "Zürich", { syntax: "json_lines" }).ranked[0]?.row.start).toBe(51);
});
