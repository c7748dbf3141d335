// What the sheets of XLSX and ODS files have in common.
import { OfficeProblem } from "../office/xml.ts";
import { readNumber } from "./cells.ts";
import { note, type Remark, type Row, rowOf, rowRemarks } from "./row.ts";

export interface Sheet {
  readonly name: string;
  readonly hidden: boolean;
  read(onRow: (row: Row) => void): ReadonlyArray<Remark>;
}

/** Cells of one column that are merged. Rows and columns count from 1. */
export interface Merge {
  readonly column: number;
  readonly top: number;
  readonly bottom: number;
}

export const [MAX_SHEET_ROWS, MAX_SHEET_COLUMNS] = [1_048_576, 16_384];
/** A long text that many cells share is small in the file and vast as a table. */
const MAX_TEXT_CHARS = 400_000_000;
/** A spreadsheet shows this many, and stores 19.99 as 19.989999999999998. */
const SIGNIFICANT_DIGITS = 15;
const HIDDEN = note("hidden in the sheet, but counted.");

export const plainNumber = (stored: string | number) =>
  typeof stored === "string" && (stored.length <= SIGNIFICANT_DIGITS || /^-?\d+$/.test(stored))
    ? stored
    : String(Number(Number(stored).toPrecision(SIGNIFICANT_DIGITS)));

const lettersOf = (column: number): string =>
  column === 0 ? "" : lettersOf(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));

/** True of `SUM(C2:C9)` and of `C5+C9` in column C, and of the `SUBTOTAL` in the totals row of an Excel table. */
export const sumsOwnColumn = (formula: string | undefined, column: number, row: number) => {
  if (!formula) return false;
  if (/^SUBTOTAL\(\d+,\w*\[[^@#]*\]\)$/i.test(formula)) return true;
  const bare = formula.replace(/^(?:of:)?=|[$[\]. ]/g, "");
  const cell = `${lettersOf(column)}\\d+`;
  const isSum = new RegExp(
    `^(?:(?:SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|SUBTOTAL)\\((?:\\d+[,;])?${cell}(?:[:,;]${cell})+\\)|${cell}(?:\\+${cell})+)$`,
    "i",
  );
  return (
    isSum.test(bare) &&
    !bare
      .match(/\d+/g)
      ?.slice(bare.startsWith("SUBTOTAL") ? 1 : 0)
      .includes(String(row))
  );
};

/** Gathers cells into rows. A merged cell's text goes into each of its rows. */
export const gridWriter = (onRow: (row: Row) => void, known: ReadonlyArray<Merge> = []) => {
  const merges = Map.groupBy(known, ({ top }) => top);
  const remarks = rowRemarks();
  let open: Array<Merge & { readonly text: string }> = [];
  let cells: Array<string> = [];
  let [sumsRows, last, width, chars] = [false, 0, 0, 0];

  /** A number is copied only if it can be a key, such as a year, left of all the cells that are not merged. */
  const fillMerged = (row: number) => {
    open = open.filter(({ bottom }) => bottom >= row);
    const copies: Array<number> = [];
    const firstOwn = cells.findIndex(Boolean);
    for (const { column, text } of open) {
      const isNumber = readNumber(text, ".") !== undefined;
      if (cells[column - 1] || (isNumber && column > firstOwn)) continue;
      if (isNumber) copies.push(column - 1);
      cells[column - 1] = text;
    }
    return copies;
  };

  return {
    cell(column: number, text: string, isSum: boolean) {
      if (text === "") return;
      if (column > MAX_SHEET_COLUMNS) throw new OfficeProblem("has a cell outside of any sheet's grid.");
      cells[column - 1] = text;
      sumsRows ||= isSum;
    },
    merge: (merge: Merge) => void merges.set(merge.top, [...(merges.get(merge.top) ?? []), merge]),
    endRow(row: number, isHidden: boolean) {
      if (cells.length === 0) return;
      if (row > MAX_SHEET_ROWS) throw new OfficeProblem("has a cell outside of any sheet's grid.");
      const copies = open.length > 0 ? fillMerged(row) : undefined;
      for (const merge of merges.get(row) ?? []) open.push({ ...merge, text: cells[merge.column - 1] ?? "" });
      // A sheet leaves out its empty cells and rows.
      width = Math.max(width, cells.length);
      const full = Array.from({ length: width }, (_, at) => cells[at] ?? "");
      chars += full.reduce((sum, { length }) => sum + length + 1, 0);
      if (chars > MAX_TEXT_CHARS)
        throw new OfficeProblem(`has more text than the limit of ${MAX_TEXT_CHARS / 1e6} MB.`);
      if (row > last + 1) onRow(rowOf([], row - 1));
      if (isHidden) remarks.add(row, HIDDEN);
      onRow(Object.assign(rowOf(full, row), { sumsRows, copies }));
      [cells, sumsRows, last] = [[], false, row];
    },
    remarks: remarks.all,
  };
};
