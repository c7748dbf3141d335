// What the rows at the two ends of a large CSV file foretell of all the rows between them.
import { isSecretColumn } from "../secrets/names.ts";
import { type DecimalMark, readNumber, shortened } from "./cells.ts";
import { measuresOf, type Outline, tablesIn } from "./layout.ts";
import { doubt, isBlank, note, type Row } from "./row.ts";
import type { Measure } from "./totals.ts";

const MIN_DATA_ROWS = 20;
/** With no label to tell it, a total is still this many times larger than the rows beside it. */
const STANDS_OUT = 20;
const NEIGHBOURS = 200;
/** So many rows at an end may be totals of several levels. */
const LEVELS = 4;

export const numberIn = (row: Row | undefined, { index, mark }: Measure) =>
  readNumber(row?.cells[index]?.trim() ?? "", mark)?.value;

const sizeIn = (row: Row, measure: Measure) => Math.abs(numberIn(row, measure) ?? 0);

/** The size past which a figure stands out from these rows. */
export const ceilingOf = (rows: ReadonlyArray<Row>, measure: Measure) =>
  STANDS_OUT * rows.reduce((most, row) => Math.max(most, sizeIn(row, measure)), 1);

/** Takes the totals off both ends of `rows`. The rows that they add up are missing, so only their size tells them. */
const withoutOuterTotals = (rows: ReadonlyArray<Row>, measures: ReadonlyArray<Measure>) => {
  const firstStandingOut = (suspects: ReadonlyArray<Row>, others: ReadonlyArray<Row>) =>
    suspects.findIndex((row) => measures.some((measure) => sizeIn(row, measure) > ceilingOf(others, measure)));
  const top = firstStandingOut(rows.slice(0, 1), rows.slice(LEVELS, NEIGHBOURS));
  const bottom = firstStandingOut(rows.slice(-LEVELS), rows.slice(-NEIGHBOURS, -LEVELS));
  return { top: rows.slice(0, top + 1), data: rows.slice(top + 1, bottom === -1 ? undefined : bottom - LEVELS) };
};

/** Sorts the rows into data and the rest. Undefined unless they are of one table, with only totals among its data. */
export const endsOf = (all: ReadonlyArray<Row>, mark: DecimalMark) => {
  const [kept, outlines] = [[] as Array<Row>, [] as Array<Outline>];
  const grid = tablesIn(mark, () => ({ row: (row) => void kept.push(row), end: (each) => void outlines.push(each) }));
  all.forEach((row) => grid.push(row));
  grid.end();
  const [outline, another] = outlines;
  if (!outline || another || kept.length < MIN_DATA_ROWS) return undefined;

  const { labels, header, onHeading, onRows } = outline;
  const measures = measuresOf(kept, mark);
  const { top, data } = withoutOuterTotals(kept, measures);
  const body = all.slice(all.findIndex((row) => row === kept[0])).filter(({ cells }) => !cells.every(isBlank));
  const [isKept, end] = [new Set(kept), body.findLastIndex((row) => row === data.at(-1)) + 1];
  const inner = body.slice(0, end).filter((row) => !isKept.has(row) && row.text !== header?.text);
  const outer = [...top, ...body.slice(end)];
  const hasNumber = (row: Row) => measures.some((measure) => numberIn(row, measure) !== undefined);
  const totals = [...inner, ...outer.filter(hasNumber)];

  const width = data.reduce((most, { cells }) => Math.max(most, cells.length), labels.length);
  const indexes = Array.from({ length: width }, (_, index) => index);
  const blanks = indexes.map((index) => data.filter(({ cells }) => isBlank(cells[index])).length);
  const summed = measures.findLast((measure) => numberIn(totals[0], measure) !== undefined);
  const signs = [...blanks.entries()]
    .filter(([index, count]) => summed && count < data.length / 5 && totals.every(({ cells }) => isBlank(cells[index])))
    .sort(([, a], [, b]) => a - b)
    .slice(0, 2)
    .map(([index]) => index);
  if (inner.length > 0 && (signs.length === 0 || !inner.every(hasNumber))) return undefined;

  // The sums of the whole file will settle what its ends leave open about totals.
  const doubts = onRows
    .filter(({ isDoubt, text }) => isDoubt && !(totals.length > 0 && text.includes("total")))
    .map(({ text }) => doubt(text.replace("Line 0", "A line near the end")));
  const aside = outer[0] ?? inner[0];
  const quote = labels.some(isSecretColumn) ? "." : `, such as: ${shortened(aside?.text ?? "")}`;
  return {
    labels,
    header,
    indexes,
    measures,
    /** How many rows of data lack each column. */
    blanks,
    /** Every row below the header that is not empty. */
    body,
    sample: data.filter(({ cells }) => signs.length === 0 || !signs.every((index) => isBlank(cells[index]))),
    /** The totals and notes before the first row of data and after the last. */
    outer,
    hasSubtotals: inner.length > 0,
    total: totals[0],
    /** The column whose totals are checked. */
    summed,
    /** The cells that data fills and a total does not, by which a subtotal is known. */
    signs,
    remarks: [...onHeading, ...doubts, ...(aside ? [note(`Totals and notes are not counted${quote}`)] : [])],
  };
};

export type Ends = NonNullable<ReturnType<typeof endsOf>>;
