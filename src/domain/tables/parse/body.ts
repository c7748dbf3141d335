import { isBlank, oddity, type Row, type RowSink, TableError } from "../row.ts";

const MAX_COLUMNS = 20_000;
const MAX_FOOTER_ROWS = 20;
const TOTAL = /^ *(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totale|totaal|итого|合计|合計|总计) *(?:: *)?$/i;
/** What follows a table that was copied from a chat or a database's shell. */
const TRAILER = /^(?:```|\(\d+ rows?(?: affected)?\))\s*$/;

const PROSE = /\p{L} \p{L}|: |^[#*]/u;

/** A full row with other words in it is data, such as that of a firm named Total. */
const hasOnlyFigures = ({ cells }: Row) =>
  cells.some(isBlank) || cells.filter((cell) => /^ *\p{L}{4}/u.test(cell)).length <= 1;

const firstFilled = (cells: ReadonlyArray<string>) => {
  let at = 0;
  while (at < cells.length && isBlank(cells[at])) at++;
  return at;
};

const filledWidth = (cells: ReadonlyArray<string>) => cells.findLastIndex((cell) => !isBlank(cell)) + 1;

/** Passes on the rows below a header, but for blank ones, repeats of the header, and totals and notes at the end. */
export const tableBody = (header: Row | undefined, sink: RowSink) => {
  const named = filledWidth(header?.cells ?? []);
  const repeats = oddity((lines) => `${lines}: a repeat of the header, not counted.`);
  const overfull = oddity((lines) => `${lines}: more cells than the header has, so values may be in the wrong column.`);
  const short = oddity((lines) => `${lines}: fewer cells than the header has; the rest count as empty.`);
  const subtotals = oddity((lines) => `${lines}: labelled as a total but counted, so sums may count values twice.`);
  const footers = oddity((lines) => `${lines}: a total or a note below the data, not counted.`);
  /** Rows that are a footer if no data follows them. */
  let held: Array<{ row: Row; isTotal: boolean }> = [];
  let width = named;
  let afterBlank = false;

  const emit = (row: Row) => {
    if (row.cells.length > named) {
      const used = filledWidth(row.cells);
      if (used > MAX_COLUMNS) throw new TableError(`Line ${row.start} has ${used} cells; the limit is ${MAX_COLUMNS}.`);
      if (header && used > header.cells.length) overfull.at(row.start);
      width = Math.max(width, used);
    } else if (row.cells.length < named) short.at(row.start);
    sink.row(row);
  };

  const release = () => {
    for (const { row, isTotal } of held) {
      if (isTotal) subtotals.at(row.start);
      emit(row);
    }
    held = [];
  };

  const isNote = ({ cells, text }: Row) => {
    if (cells.length === 1 && TRAILER.test(text)) return true;
    const [isShort, isBelowGap] = [cells.length === 1, afterBlank || held.length > 0];
    // In two columns a row may well lack its second value, so one sign is not enough.
    const isSetApart = width > 2 ? isShort || isBelowGap : width === 2 && isShort && isBelowGap;
    return isSetApart && filledWidth(cells) === 1 && PROSE.test(text);
  };

  const step = (row: Row) => {
    const label = row.cells[firstFilled(row.cells)];
    if (label === undefined) return void (afterBlank = true);
    if (row.text === header?.text && named > 1) return repeats.at(row.start);
    const saysTotal = width > 1 && TOTAL.test(label);
    const isTotal = saysTotal && hasOnlyFigures(row);
    if (saysTotal && !isTotal) subtotals.at(row.start);
    const mayBeFooter = isTotal || isNote(row);
    if (held.length >= (mayBeFooter ? MAX_FOOTER_ROWS : 1)) release();
    if (mayBeFooter) held.push({ row, isTotal });
    else emit(row);
    afterBlank = false;
  };

  const finish = () => {
    // Where earlier totals were counted, "Total" may be a category like any other.
    if (subtotals.notes().length > 0 && held.every(({ isTotal }) => isTotal)) release();
    for (const { row } of held) {
      footers.at(row.start);
      sink.aside?.(row);
    }
    return { width, notes: [overfull, subtotals, footers, short, repeats].flatMap(({ notes }) => notes()) };
  };

  if (named > MAX_COLUMNS) throw new TableError(`The header has ${named} columns; the limit is ${MAX_COLUMNS}.`);
  return { step, finish };
};
