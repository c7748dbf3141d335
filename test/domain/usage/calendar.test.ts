import { expect, it } from "@effect/vitest";
import { Schema } from "effect";
import { DAY_MS } from "../../../src/domain/time.ts";
import { days, parseSince } from "../../../src/domain/usage/calendar.ts";

const now = new Date(2027, 2, 15, 14, 30).getTime();

it.each([
  ["all", 0],
  ["Today", new Date(2027, 2, 15).getTime()],
  ["yesterday", new Date(2027, 2, 14).getTime()],
  ["30m", now - 30 * 60_000],
  ["24h", now - DAY_MS],
  ["7 days ago", now - 7 * DAY_MS],
  ["2027-01-31", new Date(2027, 0, 31).getTime()],
  ["2027-1-2 8:15", new Date(2027, 0, 2, 8, 15).getTime()],
  ["2027.01.31", new Date(2027, 0, 31).getTime()],
  ["2027-01-31 08:15:00 +0200", Date.UTC(2027, 0, 31, 6, 15)],
  ["20270131", new Date(2027, 0, 31).getTime()],
  ["2027-01-31 08:15", new Date(2027, 0, 31, 8, 15).getTime()],
  ["2027-01-31T08:15:00+02:00", Date.UTC(2027, 0, 31, 6, 15)],
])("reads --since %s", (text, start) => expect(parseSince(text, now)).toBe(start));

it.each(["", "7", "-3d", "2027-02-30", "2027-13-01", "01/02/2027", "2027-01-31T25:00", "2 months", "3M"])(
  "refuses --since %j",
  (text) => expect(parseSince(text, now)).toBeUndefined(),
);

it.prop(
  "reads any text as a time that a date can hold, or not at all",
  [Schema.Literals(["", "2027-", "2027-01-31T", "99999", "0000-01-01 "]), Schema.String],
  ([front, text]) => {
    expect(new Date(parseSince(front + text, now) ?? 0).getTime()).toBeGreaterThanOrEqual(0);
  },
  { arbitrary: { runs: 300, seed: 6 } },
);

it("labels a day by the user's clock", () => {
  expect(days(new Date(2027, 2, 15, 23, 59).getTime())).toEqual({
    label: "2027-03-15",
    start: new Date(2027, 2, 15).getTime(),
    end: new Date(2027, 2, 16).getTime(),
  });
});
