import { type Dialect, delimitedRows } from "./delimited.ts";
import type { Row } from "./row.ts";

/** In order of trust: a steady count of tabs or semicolons is rarely chance, while commas also mark decimals. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 200;

/** Excel's way to name the delimiter. */
export const SEPARATOR_LINE = /^"?sep=(.)"?\r?$/im;

/** The first rows of a table, blank ones included. The last may be cut short. */
export const sampleRows = (head: string, dialect: Dialect) => {
  const rows: Array<Row> = [];
  const parser = delimitedRows(dialect, (row) => rows.push(row));
  const step = 4096;
  for (let at = 0; at < head.length && rows.length < SAMPLE_ROWS; at += step) parser.push(head.slice(at, at + step));
  if (rows.length < SAMPLE_ROWS) parser.end();
  return rows.slice(0, SAMPLE_ROWS);
};

/** The share of the rows that have the commonest width, if one that holds a name has it too. */
const steadiness = (sample: ReadonlyArray<Row>) => {
  const rows = sample.filter(({ text }) => text.trim() !== "");
  const widths = Map.groupBy(rows, ({ cells }) => cells.length);
  widths.delete(1);
  const commonest = [...widths.values()].reduce((most, next) => (next.length > most.length ? next : most), []);
  const opening = rows.slice(0, Math.max(1, rows.length >> 1));
  // `amount` over `1,5` and `2,5` is one column.
  const splitsOnlyNumbers =
    opening[0]?.cells.length === 1 && commonest.every(({ text }) => /^-?[\d.]+,\d+$/.test(text));
  const startsEarly = opening.some(({ cells }) => cells.length > 1);
  return splitsOnlyNumbers || !startsEarly ? 0 : commonest.length / rows.length;
};

/** The delimiter is the one that gives the steadiest width, whatever the file's extension says. */
export const dialectOf = (head: string): Dialect => {
  const newline = head.split(/\r(?![\r\n])/).length > head.split("\n").length ? "\r" : "\n";
  const named = SEPARATOR_LINE.exec(head.slice(0, 10))?.[1];
  if (named !== undefined) return { delimiter: named, newline };
  const [best] = DELIMITERS.map((delimiter) => ({
    delimiter,
    score: steadiness(sampleRows(head, { delimiter, newline })),
  })).sort((a, b) => b.score - a.score);
  // A single column is split at a character that text does not have.
  return { delimiter: best && best.score >= 0.2 ? best.delimiter : "\u001f", newline };
};
