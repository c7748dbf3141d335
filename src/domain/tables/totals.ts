// Tells totals and subtotals from data. Arithmetic decides, and a row's looks say how much a match is worth: 30 below
// 10 and 20 is usually chance, but not if the row has no label.
import { type DecimalMark, isPlaceholder, type Quantity, readNumber } from "./cells.ts";
import { kindOf } from "./heading.ts";
import { isBlank, type Row } from "./row.ts";

/** `likely` is left out and `possible` is counted. The reply names both as doubts. */
export type Verdict = "total" | "likely" | "possible" | "data";

export interface Measure {
  readonly index: number;
  readonly mark: DecimalMark;
}

/** What the first rows of a table say of its columns. */
export interface Columns {
  readonly measures: ReadonlyArray<Measure>;
  /** The columns of numbers or dates. */
  readonly typed: ReadonlyArray<number>;
  /** The columns of labels or dates that most rows fill. */
  readonly filled: ReadonlyArray<number>;
}

const TOTAL_WORD = /(?<!\p{L})(?:(?:sub-?)?totals?|sum|summe|gesamt|totale|totaal|итого)(?!\p{L})|合计|合計|总计/iu;
/** A total adds up the rows since one of this many earlier totals, or since the start. */
const MAX_STARTS = 200;
/** With this much evidence, in decimal digits, a match is no accident. */
const SURE_DIGITS = 5;
/** Printed figures are rounded, and their total may be of the exact ones. */
const ROUNDING_SHARE = 0.005;

type Numbers = ReadonlyArray<Quantity | undefined>;

/** The data rows before some place: how many there are, and for each measure their sum and how many have it. */
interface Sums {
  rows: number;
  readonly values: Array<number>;
  readonly counts: Array<number>;
}

const digitsIn = ({ exact }: Quantity) => exact.replace(/\D/g, "").replace(/^0+|0+$/g, "").length;

/** Equal at the precision that the cell has. */
const equals = ({ value, scale }: Quantity, sum: number) =>
  value !== 0 && Math.abs(value - sum) <= (scale > 0 ? 0.5 * 10 ** -scale : 0) + Math.abs(sum) * 1e-11;

const isNear = ({ value }: Quantity, sum: number) => Math.abs(value - sum) < Math.abs(sum) * ROUNDING_SHARE;
const isMean = (number: Quantity, sum: number, count: number) => count > 1 && equals(number, sum / count);

const saysTotal = ({ cells }: Row) => cells.some((cell) => cell.length < 60 && TOTAL_WORD.test(cell));
const hasDate = ({ cells }: Row) => cells.some((cell) => kindOf(cell) === "date");

const numbersOf = ({ cells }: Row, measures: ReadonlyArray<Measure>): Numbers =>
  measures.map(({ index, mark }) => readNumber(cells[index]?.trim() ?? "", mark));

/** `North Total` below `North`. */
const extendsLabel = (row: Row, previous: Row | undefined) =>
  previous?.cells.some((above, index) => {
    const cell = row.cells[index] ?? "";
    return above.length > 1 && cell.length > above.length + 2 && cell.includes(above) && kindOf(above) === "label";
  }) ?? false;

/** Judges the rows of one table in order. */
export const totalFinder = ({ measures, typed, filled }: Columns) => {
  const now: Sums = { rows: 0, values: measures.map(() => 0), counts: measures.map(() => 0) };
  const starts = [structuredClone(now)];
  /** The columns that every data row so far has filled, and the same before the last one, which may be a footer too. */
  let [full, wasFull] = [filled, filled];
  let [hasNegative, followsTotal] = [false, false];
  let [first, previous]: ReadonlyArray<Row | undefined> = [];

  /** How many cells lack what data rows have there. */
  const gapsIn = ({ cells }: Row, among = full) =>
    among.filter((index) => isBlank(cells[index])).length +
    typed.filter((index) => /^\P{N}+$/u.test(cells[index]?.trim() ?? "") && !isPlaceholder(cells[index]?.trim() ?? ""))
      .length;

  /** The run of rows that the numbers fit best. */
  const bestMatch = (numbers: Numbers, fits: typeof isMean, among = starts) => {
    let best = { columns: 0, digits: 0, rows: 0 };
    for (const start of among) {
      let [columns, digits] = [0, 0];
      for (const [at, number] of numbers.entries()) {
        const sum = (now.values[at] ?? 0) - (start.values[at] ?? 0);
        if (number && fits(number, sum, (now.counts[at] ?? 0) - (start.counts[at] ?? 0)))
          [columns, digits] = [columns + 1, digits + digitsIn(number)];
      }
      if (columns > best.columns) best = { columns, digits, rows: now.rows - start.rows };
    }
    return best;
  };

  const verdictOn = (row: Row, numbers: Numbers, isLast: boolean, isSetApart: boolean): Verdict => {
    if (row.sumsRows) return "total";
    const given = numbers.filter((number) => number !== undefined).length;
    if (now.rows === 0) return "data";
    // A row with no figure may still be a footer, which often counts the rows in a column of its own choice.
    if (given === 0 && gapsIn(row) > 0 && now.rows > 2 && row.cells.indexOf(String(now.rows), 1) > 0)
      return isLast || followsTotal ? "total" : "possible";
    if (given === 0) return isLast && gapsIn(row) > 1 && measures.length > 0 ? "possible" : "data";
    const match = bestMatch(
      numbers,
      equals,
      followsTotal || isLast ? starts : [...starts.slice(0, 1), ...starts.slice(-1)],
    );
    const isLabelled = saysTotal(row);
    if (match.columns === 0 && !followsTotal && !isLast && !isSetApart && !isLabelled) return "data";

    const [gaps, isExtended, hasTotals] = [gapsIn(row), extendsLabel(row, previous), starts.length > 1];
    const hasOnlyLabel = row.cells.filter((cell) => /\p{L}{2}/u.test(cell) && kindOf(cell) === "label").length <= 1;
    // A total seldom has a date of its own, so such a row must match in all its numbers.
    if (gaps === 0 && match.columns < given && hasDate(row) && !(isLabelled && hasOnlyLabel)) return "data";
    if (match.columns > 0 && isLabelled && (match.rows > 1 || gaps > 0 || isExtended || (hasTotals && !hasDate(row))))
      return "total";
    if (match.columns > 0 && gaps > 0 && (match.rows > 1 || hasTotals || isExtended || gaps > 1))
      return isLast || hasTotals || isExtended || gaps > 1 || match.digits + match.rows > 3 ? "total" : "possible";
    if (match.rows > 1 && match.columns * 2 >= given) {
      // Where amounts have both signs, the running sum stays small and meets one of them sooner or later.
      const evidence = match.digits + Math.min(match.rows - 2, 3) + Number(isExtended || hasTotals) * 2;
      if (evidence >= SURE_DIGITS && (!hasNegative || isLast || isExtended)) return hasDate(row) ? "likely" : "total";
      if (isLast) return match.rows > 2 && match.columns * 2 > given ? "likely" : "possible";
      if (evidence >= SURE_DIGITS - 1 && !hasNegative) return "possible";
    }

    if (isLabelled && (hasOnlyLabel || gaps > 0) && bestMatch(numbers, isNear).rows > 1) return "total";
    if ((gaps > 0 || (followsTotal && isLast)) && bestMatch(numbers, isMean).columns > 0) return "total";
    if (gaps > 0 && (isLabelled || ((followsTotal || isSetApart) && (isLast || gaps > 1)))) return "likely";
    return isLast && (gapsIn(row, wasFull) > 1 || (hasOnlyLabel && (isLabelled || isSetApart))) ? "possible" : "data";
  };

  /** `isSetApart`: an empty row stands above it. */
  const judge = (row: Row, isLast: boolean, isSetApart: boolean) => {
    const numbers = numbersOf(row, measures);
    const verdict = verdictOn(row, numbers, isLast, isSetApart);
    followsTotal = verdict === "total" || verdict === "likely";
    if (followsTotal) {
      if (starts.at(-1)?.rows !== now.rows) starts.push(structuredClone(now));
      if (starts.length > MAX_STARTS) starts.splice(1, 1);
      return verdict;
    }
    for (const [at, number] of numbers.entries()) {
      now.values[at] = (now.values[at] ?? 0) + (number?.value ?? 0);
      now.counts[at] = (now.counts[at] ?? 0) + Number(number !== undefined);
      hasNegative ||= (number?.value ?? 0) < 0;
    }
    wasFull = full;
    if (full.some((index) => isBlank(row.cells[index]))) full = full.filter((index) => !isBlank(row.cells[index]));
    now.rows++;
    [first, previous] = [first ?? row, row];
    return verdict;
  };

  /** The first row, if it turned out to equal the sum of all the others. */
  const totalOnTop = () => {
    const numbers = first && now.rows > 2 && !hasDate(first) ? numbersOf(first, measures) : [];
    const matches = numbers.filter((number, at) => number && equals(number, (now.values[at] ?? 0) - number.value));
    return matches.length * 2 > numbers.filter(Boolean).length ? first : undefined;
  };

  return { judge, totalOnTop };
};

/** The rows that each add up the rows below them, as in a pivot table, if such groups make up the whole table. */
const headsOfGroups = (rows: ReadonlyArray<Row>, { measures, filled }: Columns) => {
  for (const measure of measures) {
    const numbers = rows.map((row) => numbersOf(row, [measure])[0]);
    const heads: Array<Row> = [];
    let [at, evidence] = [0, 0];
    for (let [row, head] = [rows[0], numbers[0]]; row && head && !hasDate(row); [row, head] = [rows[at], numbers[at]]) {
      let [end, sum] = [at + 1, 0];
      while (end < rows.length && !equals(head, sum)) sum += numbers[end++]?.value ?? 0;
      if (!equals(head, sum)) break;
      heads.push(row);
      const standsOut = saysTotal(row) || filled.some((index) => isBlank(row.cells[index]));
      evidence += (end - at > 2 ? digitsIn(head) + Math.min(end - at - 3, 3) : 0) + (standsOut ? 3 : 0);
      at = end;
    }
    if (at === rows.length && evidence >= SURE_DIGITS - 1) return heads;
  }
  return undefined;
};

/** The totals that stand above their rows, in a table that is held whole. Other totals may stand below. */
export const leadingTotals = (rows: ReadonlyArray<Row>, columns: Columns) => {
  const { judge } = totalFinder(columns);
  const isData = (row: Row, at: number) => at === 0 || /data|possible/.test(judge(row, at === rows.length - 1, false));
  const readings = [rows, rows.filter(isData), rows.slice(0, -1)];
  return (
    readings
      .values()
      .map((each) => headsOfGroups(each, columns))
      .find(Boolean) ?? []
  );
};
