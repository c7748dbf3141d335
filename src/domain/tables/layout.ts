// Finds the tables in a file's rows, and in each the rows that are data.
import { type DecimalMark, isPlaceholder, shortened } from "./cells.ts";
import { provenMark } from "./column-format.ts";
import { aisleIn, columnsOf, findHeading, kindOf, MAX_TYPED_COLUMNS } from "./heading.ts";
import { doubt, filledWidth, isBlank, note, type Remark, type Row, rowRemarks, TableError } from "./row.ts";
import { type Columns, leadingTotals, type Measure, totalFinder } from "./totals.ts";

/** What is known of a table once its last row has been read. */
export interface Outline {
  readonly labels: ReadonlyArray<string>;
  readonly header: Row | undefined;
  readonly onHeading: ReadonlyArray<Remark>;
  readonly onRows: ReadonlyArray<Remark>;
}

export interface TableSink {
  row(row: Row): void;
  end(outline: Outline): void;
}

const MAX_COLUMNS = 20_000;
const MAX_TABLES = 100;
/** A table's header and its columns of numbers are told from this many rows. */
const HEAD_ROWS = 1000;
const MAX_MEASURES = 12;
const MAX_HELD_ROWS = 20;
/** Up to this many rows of a name and a value, above a wider table, are details of the export. */
const MAX_DETAIL_ROWS = 12;
/** What follows a table that was copied from a chat or a database's shell. */
const TRAILER = /^(?:```|\(\d+ rows?(?: affected)?\))\s*$/;
const PROSE = /[\p{L}\d] \p{L}|: |^[#*]/u;

const ODD = {
  total: note("a total, not counted."),
  aside: note("a title, a note or the header again, not counted."),
  short: note("fewer cells than the header has; the rest count as empty."),
  likely: doubt("taken for a total and not counted, but it may be data."),
  possible: doubt("counted as data, but it may be a total."),
  lone: doubt("counted as data, but it has one cell and may be a title."),
  beside: doubt("counted, but it seems to belong to another table beside this one."),
  overfull: doubt("more cells than the header has, so values may be in the wrong column."),
};

const filledCells = ({ cells }: Row) => cells.filter((cell) => !isBlank(cell));
const isLoneLabel = (row: Row) => filledCells(row).length === 1 && kindOf(filledCells(row).join()) === "label";
const isEmpty = ({ cells }: Row) => cells.every(isBlank);

/** Two or more names, and no figure but for years. */
const couldBeHeader = (row: Row) => {
  const cells = filledCells(row).map((cell) => cell.trim());
  const names = cells.filter((cell) => kindOf(cell) === "label" && !isPlaceholder(cell)).length;
  const years = cells.filter((cell) => /^(?:19|20)\d\d$/.test(cell)).length;
  return cells.length > 1 && names + (years > 1 ? years : 0) === cells.length;
};

/** Tells whether a row below a gap is the header of another table than that of these rows. */
const otherHeaderTest = (rows: ReadonlyArray<Row>) => {
  const typed = columnsOf(rows, "number", "date");
  const width = Math.max(0, ...rows.map(filledWidth));
  return (row: Row, next: Row | undefined) => {
    if (next === undefined || !couldBeHeader(row)) return false;
    const namesFigures = typed.some((index) => !isBlank(row.cells[index]));
    const isNarrower =
      filledWidth(row) < width &&
      filledWidth(next) === filledWidth(row) &&
      (typed.length > 0 || row.cells.length < width);
    return namesFigures || filledWidth(row) > width || isNarrower || (typed.length === 0 && !couldBeHeader(next));
  };
};

/** How many of a file's first rows can belong to its first table. */
const firstTableLength = (rows: ReadonlyArray<Row>) => {
  let [block, afterGap] = [[] as Array<Row>, false];
  for (const [at, row] of rows.entries()) {
    if (filledCells(row).length < 2) {
      afterGap = true;
      continue;
    }
    if (afterGap && block.length > 1 && couldBeHeader(row) && block.slice(0, 3).some(couldBeHeader)) {
      const widest = Math.max(...block.map((each) => filledCells(each).length));
      const areDetails =
        widest === 2 && block.length <= MAX_DETAIL_ROWS && columnsOf(block.slice(1), "number").length === 0;
      if (!areDetails && otherHeaderTest(block.slice(1))(row, rows[at + 1])) return at;
    }
    if (afterGap && !block.slice(0, 3).some(couldBeHeader)) block = [];
    block.push(row);
    afterGap = false;
  }
  return rows.length;
};

/** 0, 1, 2, 3: its fourth cell is the sum of the others, and is no total. */
const isRowNumber = (rows: ReadonlyArray<Row>, index: number) =>
  index === 0 &&
  rows.length > 3 &&
  rows.slice(0, 4).every(({ cells }, at) => Number(cells[0]) - at === Number(rows[0]?.cells[0]));

export const measuresOf = (rows: ReadonlyArray<Row>, likelyMark: DecimalMark): ReadonlyArray<Measure> =>
  columnsOf(rows, "number")
    .filter((index) => !isRowNumber(rows, index))
    .slice(-MAX_MEASURES)
    .map((index) => {
      const column = rows.map(({ cells }) => ({ cell: cells[index]?.trim() ?? "", count: 1 }));
      return { index, mark: provenMark(column) ?? likelyMark };
    });

const columnsIn = (rows: ReadonlyArray<Row>, width: number, likelyMark: DecimalMark): Columns => {
  const measures = measuresOf(rows, likelyMark);
  const withFigures = rows.filter((row) => !isLoneLabel(row));
  const filled = Array.from({ length: Math.min(width, MAX_TYPED_COLUMNS) }, (_, index) => index)
    .filter((index) => index === 0 || !measures.some((measure) => measure.index === index))
    .filter((index) => withFigures.filter(({ cells }) => !isBlank(cells[index])).length * 5 >= withFigures.length * 2);
  return { measures, filled, typed: columnsOf(rows, "number", "date") };
};

/** Takes the rows of one table, from its first. `step` returns the rows that start the next table, once it sees one. */
const tableReader = (head: ReadonlyArray<Row>, isWhole: boolean, likelyMark: DecimalMark, sink: TableSink) => {
  const own = head.slice(0, firstTableLength(head));
  const { header, labels, dataAt, notes } = findHeading(own.slice(0, 200));
  const sample = own.slice(dataAt).filter((row) => !isEmpty(row));
  const named = labels.findLastIndex((label) => label !== "") + 1;
  const width = Math.max(named, ...sample.slice(0, 20).map(filledWidth));
  const columns = columnsIn(sample, width, likelyMark);
  const [{ judge, totalOnTop }, isOtherHeader] = [totalFinder(columns), otherHeaderTest(sample)];
  const hasFigures = width > 2 && columns.measures.length > 0;
  const lone = sample.filter(isLoneLabel);
  const hasSections =
    hasFigures && lone.length > 1 && lone.length * 2 <= sample.length && sample.slice(0, 2).some(isLoneLabel);
  const groupTotals = new Set(
    isWhole || own.length < head.length
      ? leadingTotals(
          sample.filter((row) => !isLoneLabel(row)),
          columns,
        )
      : [],
  );
  const aisle = aisleIn(labels, sample) ?? 0;

  const remarks = rowRemarks();
  /** A row is judged when the next one shows that it is not the last. */
  let waiting: Row | undefined;
  /** Rows below it that are notes, or the next table's title and header, unless data follows. */
  let held: Array<Row> = [];
  let [skipped, afterGap, hasTitle, isSetApart] = [0, false, false, false];

  const remark = (row: Row, why: keyof typeof ODD) => remarks.add(row.start, ODD[why]);

  const settle = (isLast: boolean) => {
    const row = waiting;
    waiting = undefined;
    if (!row) return;
    const verdict = groupTotals.has(row) ? "total" : judge(row, isLast, isSetApart);
    if (verdict === "total" || verdict === "likely") return remark(row, verdict);
    if (verdict === "possible") remark(row, "possible");
    if (header && row.cells.length > labels.length && filledWidth(row) > labels.length) remark(row, "overfull");
    if (aisle > 0 && row.cells.slice(0, aisle).every(isBlank)) remark(row, "beside");
    if (row.cells.length < named) remark(row, "short");
    sink.row(row);
  };

  const accept = (row: Row) => {
    settle(false);
    [waiting, isSetApart] = [row, afterGap];
  };

  const isRepeat = (row: Row) =>
    named > 1 &&
    row.cells.every(
      (cell, at) => cell === header?.cells[at] || (isBlank(cell) && (at >= named || (aisle > 0 && at >= aisle))),
    ) &&
    filledWidth(row) > 1;

  const isLoneText = (row: Row) => {
    if (!isBlank(row.cells[0]) && !isBlank(row.cells[1])) return false;
    const [cell = "", another] = filledCells(row);
    if (row.cells.length === 1 && TRAILER.test(cell)) return true;
    if (another !== undefined || width < 2 || kindOf(cell) !== "label") return false;
    return afterGap || hasSections || held.length > 0 || (width > 2 && PROSE.test(cell));
  };

  /** Data follows the held rows. A lone text among full rows is a section's title, unless the table is too narrow to tell. */
  const release = () => {
    for (const row of held) {
      const mayBeTitle = hasFigures && isLoneLabel(row);
      if (mayBeTitle && (hasTitle || hasSections)) remark(row, "aside");
      else accept(row);
      if (mayBeTitle && !hasTitle && !hasSections) remark(row, "lone");
    }
    [held, hasTitle] = [[], false];
  };

  const end = () => {
    const last = held.at(-1);
    if (last && filledCells(last).length > 1) release();
    settle(true);
    const top = totalOnTop();
    if (top) remark(top, "possible");
    for (const row of held) remark(row, "aside");
    sink.end({ labels, header, onHeading: notes.map(header ? note : doubt), onRows: remarks.all() });
  };

  const step = (row: Row): ReadonlyArray<Row> | undefined => {
    if (skipped++ < dataAt) return undefined;
    if (isEmpty(row)) return void (afterGap = true);
    const last = held.at(-1);
    if (last && (isRepeat(last) || isOtherHeader(last, row))) {
      held.pop();
      return [last, row];
    }
    if (isRepeat(row) && held.length === 0) remark(row, "aside");
    else if (held.length < MAX_HELD_ROWS && (isLoneText(row) || ((afterGap || last) && couldBeHeader(row)))) {
      hasTitle ||= afterGap;
      held.push(row);
    } else {
      if (last) release();
      accept(row);
    }
    afterGap = false;
    return undefined;
  };

  return { step, end };
};

/** Splits a stream of rows into tables, each of which gets a sink of its own. */
export const tablesIn = (likelyMark: DecimalMark, newSink: () => TableSink) => {
  let head: Array<Row> = [];
  let reader: ReturnType<typeof tableReader> | undefined;
  let tables = 0;

  const begin = (isWhole: boolean) => {
    if (++tables > MAX_TABLES)
      throw new TableError(
        `There are over ${MAX_TABLES} tables below each other, the last at: ${shortened(head[0]?.text ?? "")}`,
      );
    const rows = head;
    [reader, head] = [tableReader(rows, isWhole, likelyMark, newSink()), []];
    rows.forEach(push);
  };

  const push = (row: Row) => {
    if (row.cells.length > MAX_COLUMNS)
      throw new TableError(`Line ${row.start} has ${row.cells.length} cells; the limit is ${MAX_COLUMNS}.`);
    const previous = head.at(-1);
    if (!reader && previous && isEmpty(previous) && isEmpty(row)) return;
    if (!reader) return void (head.push(row) >= HEAD_ROWS && begin(false));
    const next = reader.step(row);
    if (!next) return;
    reader.end();
    [reader, head] = [undefined, [...next]];
  };

  const end = () => {
    while (!reader) begin(true);
    reader.end();
  };

  return { push, end };
};
