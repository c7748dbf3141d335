// The few sums that the questions' answers are worked out with, apart from the product's own.
import Papa from "papaparse";

export type Rows = Array<Record<string, string>>;

/** What a result's first row must hold. Null where no plan can answer, so that any figure is wrong. */
export type Question = [task: string, expected: string | number | null];

export const rowsOf = (csv: string): Rows => Papa.parse<Rows[0]>(csv, { header: true, skipEmptyLines: true }).data;

export const where = (rows: Rows, column: string, test: string | ((cell: string) => boolean)) =>
  rows.filter((row) => (typeof test === "string" ? row[column] === test : test(row[column]!)));

export const inPeriod = (rows: Rows, column: string, start: string) =>
  where(rows, column, (date) => date.startsWith(start));

const numbers = (rows: Rows, column: string) => where(rows, column, Boolean).map((row) => Number(row[column]));

export const sum = (rows: Rows, column: string) => numbers(rows, column).reduce((total, one) => total + one, 0);
export const mean = (rows: Rows, column: string) => sum(rows, column) / numbers(rows, column).length;
export const max = (rows: Rows, column: string) => Math.max(...numbers(rows, column));
export const distinct = (rows: Rows, column: string) => new Set(rows.map((row) => row[column])).size;
export const count = (rows: Rows) => rows.length;

/** The value of `column`, or its first `chars` characters, whose rows have the largest figure. */
export const best = (rows: Rows, column: string, figure: (group: Rows) => number, chars = Infinity) =>
  [...Map.groupBy(rows, (row) => row[column]!.slice(0, chars))].sort(([, a], [, b]) => figure(b) - figure(a))[0]![0];
