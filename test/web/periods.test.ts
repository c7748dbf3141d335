import { expect, test } from "vitest";
import { localDay, startOfDay } from "../../src/domain/usage/calendar.ts";
import { hoursOf, spansOf, total } from "../../src/web/periods.ts";

const now = new Date(2027, 2, 3, 15);
const period = (changes: object) => ({
  since: null,
  first_day: null,
  last_day: null,
  codex_complete_from: null,
  ...changes,
});

test("a day without records keeps its place", () => {
  const rows = [{ day: "2027-02-25" }, { day: "2027-03-03" }];
  const spans = spansOf(rows, period({ since: new Date(2027, 1, 25).toISOString() }), now);
  expect(spans.map((span) => span.rows.length)).toEqual([1, 0, 0, 0, 0, 0, 1]);
  expect(spans[0]!.label).toBe("Feb 25");
});

test("years of days fit the chart, and none is lost", () => {
  const rows = Array.from({ length: 1000 }, (_, back) => ({ day: localDay(startOfDay(now.getTime(), -back)) }));
  const spans = spansOf(rows, period({ first_day: rows.at(-1)!.day }), now);
  expect(spans.length).toBeLessThanOrEqual(45);
  expect(spans.flatMap((span) => span.rows)).toHaveLength(1000);
});

test("no records is zero, and records without the counter are unknown", () => {
  expect([[], [null], [2, null, 3]].map(total)).toEqual([0, null, 5]);
});

test("today has every hour", () => {
  const hours = hoursOf([{ hour: "2027-03-03T09:00" }]);
  expect(hours).toHaveLength(24);
  expect(hours.filter((hour) => hour.rows.length > 0)).toMatchObject([{ label: "09:00" }]);
});

test("the spans of a long history say their year", () => {
  const period = { since: null, first_day: "2025-01-01", last_day: "2027-01-02", codex_complete_from: null };
  const labels = spansOf([], period, new Date(2027, 0, 2)).map(({ label }) => label);
  expect([labels[0], labels.at(-1)]).toEqual(["Dec 16 to Jan 1, 2025", "Dec 17 to Jan 2, 2027"]);
});
