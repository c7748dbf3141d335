import { type Dialect, delimitedRows } from "./delimited.ts";
import type { Row } from "../row.ts";

/** In order of trust: a steady count of tabs or semicolons is rarely chance, while commas also mark decimals. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 200;

/** Excel's way to name the delimiter. */
const SEPARATOR_LINE = /^"?sep=(.)"?\r?$/im;

/** The first rows of a table, blank ones included. The last may be cut short. */
export const sampleRows = (head: string, dialect: Dialect) => {
  const rows: Array<Row> = [];
  const parser = delimitedRows(dialect, (row) => rows.push(row));
  const step = 4096;
  for (let at = 0; at < head.length && rows.length < SAMPLE_ROWS; at += step) parser.push(head.slice(at, at + step));
  if (rows.length < SAMPLE_ROWS) parser.end();
  return rows.slice(0, SAMPLE_ROWS);
};

/** The share of the rows that have the commonest width; zero if the text has one column with this delimiter in it. */
const steadiness = (sample: ReadonlyArray<Row>) => {
  const rows = sample.filter(({ text }) => text.trim() !== "");
  const titleRows = rows.findIndex(({ cells }) => cells.length > 1);
  const widths = Map.groupBy(rows, ({ cells }) => cells.length);
  widths.delete(1);
  const commonest = [...widths.values()].reduce((most, next) => (next.length > most.length ? next : most), []);
  // Neither `amount` over `1,5` and `2,5`, nor `name` over `Smith, Ann` and `Lee`, is a title over a table.
  const isTable =
    commonest.length > Math.max(1, (rows.length - titleRows) / 2) &&
    !commonest.every(({ text }) => /^-?[\d.]+,\d+$/.test(text));
  return titleRows === 0 || isTable ? commonest.length / rows.length : 0;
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
  return { delimiter: best && best.score > 0 ? best.delimiter : "\u001f", newline };
};
