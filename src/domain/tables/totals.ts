// Tells totals and subtotals from data. Arithmetic decides, and a row's looks say how much a match is worth: 30 below
// 10 and 20 is usually chance, but not if the row has no label.
import { type DecimalMark, isPlaceholder, type Quantity, readNumber } from "./cells.ts";
import { isBlank, type Row } from "./row.ts";

/** `likely` is left out and `possible` is counted. The reply names both as doubts. */
export type Verdict = "total" | "likely" | "possible" | "data";

const TOTAL_WORD = /(?<!\p{L})(?:(?:sub-?)?totals?|sum|summe|gesamt|totale|totaal|итого)(?!\p{L})|合计|合計|总计/iu;
/** A total adds up the rows since one of this many earlier totals, or since the start. */
const MAX_STARTS = 200;
/** With this much evidence, in decimal digits, a match is no accident. */
const SURE_DIGITS = 5;
/** Printed figures are rounded, and their total may be of the exact ones. */
const ROUNDING_SHARE = 0.005;

/** The running sums of the data rows before some place. */
interface Sums {
  readonly rows: number;
  readonly values: ReadonlyArray<number>;
}

const digitsIn = ({ exact }: Quantity) => exact.replace(/\D/g, "").replace(/^0+|0+$/g, "").length;

/** Equal at the precision that the cell has. */
const equals = ({ value, scale }: Quantity, sum: number) =>
  value !== 0 && Math.abs(value - sum) <= (scale > 0 ? 0.5 * 10 ** -scale : 0) + Math.abs(sum) * 1e-11;

const saysTotal = ({ cells }: Row) => cells.some((cell) => cell.length < 60 && TOTAL_WORD.test(cell));

export interface Measure {
  readonly index: number;
  readonly mark: DecimalMark;
}

/** Judges the rows of one table in order. `typed` are its columns of numbers or dates. */
export const totalFinder = (measures: ReadonlyArray<Measure>, typed: ReadonlyArray<number>, width: number) => {
  const sums = measures.map(() => 0);
  const starts: Array<Sums> = [{ rows: 0, values: [...sums] }];
  /** The columns that every data row so far has filled. */
  let full = Array.from({ length: width }, (_, index) => index);
  let [rows, hasNegative, followsTotal] = [0, false, false];
  let previous: Row | undefined;

  const numbersOf = ({ cells }: Row) => measures.map(({ index, mark }) => readNumber(cells[index]?.trim() ?? "", mark));
  const isMeasure = (index: number) => measures.some((measure) => measure.index === index);

  const looksOf = (row: Row) => {
    const cell = (index: number) => row.cells[index]?.trim() ?? "";
    const hasGap = full.some((index) => isBlank(cell(index)) && (!isMeasure(index) || index === 0));
    const hasWordAsFigure = typed.some((index) => /^\P{N}+$/u.test(cell(index)) && !isPlaceholder(cell(index)));
    const extendsLabel = previous?.cells.some(
      (above, index) =>
        above.length > 2 &&
        cell(index) !== above &&
        cell(index).split(above).join("").length > 3 &&
        cell(index).includes(above),
    );
    return { isSparse: hasGap || hasWordAsFigure, isLabelled: saysTotal(row), extendsLabel };
  };

  /** The run of rows that the numbers add up best. */
  const bestMatch = (
    numbers: ReadonlyArray<Quantity | undefined>,
    fits: (number: Quantity, sum: number, count: number) => boolean,
    among = starts,
  ) => {
    let best = { columns: 0, digits: 0, rows: 0 };
    for (const start of among) {
      let [columns, digits] = [0, 0];
      for (const [at, number] of numbers.entries()) {
        if (!number || !fits(number, (sums[at] ?? 0) - (start.values[at] ?? 0), rows - start.rows)) continue;
        [columns, digits] = [columns + 1, digits + digitsIn(number)];
      }
      if (columns > best.columns) best = { columns, digits, rows: rows - start.rows };
    }
    return best;
  };

  const verdictOn = (row: Row, numbers: ReadonlyArray<Quantity | undefined>, isLast: boolean): Verdict => {
    if (row.sumsRows) return "total";
    const given = numbers.filter((number) => number !== undefined).length;
    if (rows === 0 || given === 0) return "data";
    const match = bestMatch(
      numbers,
      equals,
      followsTotal || isLast ? starts : [...starts.slice(0, 1), ...starts.slice(-1)],
    );
    if (match.columns === 0 && !followsTotal && !isLast && !saysTotal(row)) return "data";

    const { isSparse, isLabelled, extendsLabel } = looksOf(row);
    const hasTotals = starts.length > 1;
    if (match.columns > 0 && isLabelled && (match.rows > 1 || isSparse || extendsLabel || hasTotals)) return "total";
    if (match.columns > 0 && isSparse && (match.rows > 1 || hasTotals || extendsLabel))
      return isLast || hasTotals || extendsLabel || match.digits + match.rows > 3 ? "total" : "possible";
    if (match.rows > 1 && match.columns * 2 >= given) {
      // Where amounts have both signs, the running sum stays small and meets one of them sooner or later.
      const evidence = match.digits + Math.min(match.rows - 2, 3) + Number(extendsLabel || hasTotals) * 2;
      if (evidence >= SURE_DIGITS && (!hasNegative || isLast || extendsLabel)) return "total";
      if (isLast) return match.rows > 2 && match.columns * 2 > given ? "likely" : "possible";
      if (evidence >= SURE_DIGITS - 1 && !hasNegative) return "possible";
    }

    const isNear = (number: Quantity, sum: number) => Math.abs(number.value - sum) < Math.abs(sum) * ROUNDING_SHARE;
    if (isLabelled && bestMatch(numbers, isNear).rows > 1) return "total";
    const isMean = bestMatch(numbers, (number, sum, count) => count > 1 && equals(number, sum / count)).columns > 0;
    if (isMean && (isSparse || (followsTotal && isLast))) return "total";
    if (isSparse && (isLabelled || followsTotal)) return "likely";
    const hasOnlyLabel = row.cells.filter((cell) => /\p{L}{3}/u.test(cell)).length === 1;
    return isLabelled && hasOnlyLabel && isLast ? "possible" : "data";
  };

  return (row: Row, isLast: boolean) => {
    const numbers = numbersOf(row);
    const verdict = verdictOn(row, numbers, isLast);
    followsTotal = verdict === "total" || verdict === "likely";
    if (followsTotal) {
      if (starts.at(-1)?.rows !== rows) starts.push({ rows, values: [...sums] });
      if (starts.length > MAX_STARTS) starts.splice(1, 1);
      return verdict;
    }
    for (const [at, number] of numbers.entries()) {
      sums[at] = (sums[at] ?? 0) + (number?.value ?? 0);
      hasNegative ||= (number?.value ?? 0) < 0;
    }
    if (full.some((index) => isBlank(row.cells[index]))) full = full.filter((index) => !isBlank(row.cells[index]));
    [rows, previous] = [rows + 1, row];
    return verdict;
  };
};

/** The rows that each add up the rows below them, as in a pivot table, if such groups make up the whole table. */
export const leadingTotals = (rows: ReadonlyArray<Row>, measures: ReadonlyArray<Measure>): ReadonlyArray<Row> => {
  for (const { index, mark } of measures) {
    const numbers = rows.map(({ cells }) => readNumber(cells[index]?.trim() ?? "", mark));
    const heads: Array<Row> = [];
    let [at, evidence] = [0, 0];
    for (let head = numbers[0]; head && at < rows.length; head = numbers[at]) {
      let [end, sum] = [at + 1, 0];
      while (end < rows.length && !equals(head, sum)) sum += numbers[end++]?.value ?? 0;
      if (!equals(head, sum)) break;
      heads.push(...rows.slice(at, at + 1));
      if (end - at > 2)
        evidence += digitsIn(head) + Math.min(end - at - 3, 3) + (rows.slice(at, at + 1).some(saysTotal) ? 4 : 0);
      at = end;
    }
    if (at === rows.length && evidence >= SURE_DIGITS - 1) return heads;
  }
  return [];
};
