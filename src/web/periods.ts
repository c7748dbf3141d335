import type { Period } from "../domain/usage/stats.ts";
import { day } from "./format.ts";

const FEWEST_BARS = 7;
const MOST_BARS = 45;
/** A longer period could be mistaken for one that began a year later. */
const MOST_DAYS_WITHOUT_YEAR = 180;

const dateOf = (isoDay: string) => new Date(`${isoDay}T00:00`);

const daysAfter = (date: Date, days: number) => new Date(date.getFullYear(), date.getMonth(), date.getDate() + days);

/** Rounded, since a day on which the clocks change has 23 or 25 hours. */
const daysBetween = (from: Date, to: Date) => Math.round((to.getTime() - from.getTime()) / 86_400_000);

/** One column of a chart. */
export interface Span<Row> {
  readonly label: string;
  readonly rows: ReadonlyArray<Row>;
}

/** The 24 hours of one day. A row's `hour` is YYYY-MM-DDTHH:00. */
export const hoursOf = <Row extends { readonly hour: string }>(rows: ReadonlyArray<Row>) =>
  Array.from({ length: 24 }, (_, hour): Span<Row> => {
    const label = `${`${hour}`.padStart(2, "0")}:00`;
    return { label, rows: rows.filter((row) => row.hour.endsWith(label)) };
  });

/** Spreads a report's days over evenly spaced spans that end today, empty ones included. Oldest first. */
export function spansOf<Row extends { readonly day: string }>(rows: ReadonlyArray<Row>, period: Period, now: Date) {
  const today = daysAfter(now, 0);
  const first = period.since
    ? daysAfter(new Date(period.since), 0)
    : period.first_day
      ? dateOf(period.first_day)
      : today;
  const days = Math.max(FEWEST_BARS, daysBetween(first, today) + 1);
  const width = Math.ceil(days / MOST_BARS);
  const spanOf = (row: Row) => Math.max(0, Math.floor(daysBetween(dateOf(row.day), today) / width));
  const bySpan = Map.groupBy(rows, spanOf);
  return Array.from({ length: Math.ceil(days / width) }, (_, back): Span<Row> => {
    const last = daysAfter(today, -back * width);
    const year = days > MOST_DAYS_WITHOUT_YEAR ? `, ${last.getFullYear()}` : "";
    const label = width === 1 ? day(last) : `${day(daysAfter(last, 1 - width))} to ${day(last)}${year}`;
    return { label, rows: bySpan.get(back) ?? [] };
  }).toReversed();
}

/** Null when there were rows and none reported the counter. */
export function total(values: ReadonlyArray<number | null>) {
  const known = values.filter((value) => value !== null);
  return values.length > 0 && known.length === 0 ? null : known.reduce((sum, value) => sum + value, 0);
}
