import { type DateOrder, readDate, serialDate } from "../cells/dates.ts";
import { printable, Totals } from "../cells/decimal.ts";
import { isCurrency } from "../cells/numbers.ts";
import type { DecimalMark } from "../row.ts";
import { isSecretColumn } from "../secret-columns.ts";
import type { Example, NumberReading, Tally } from "./tally.ts";
import { folded, isBoolean, plainText, UNCOMPUTED } from "../cells/values.ts";

/** A column's type, with what it takes to read its cells. */
export type Format =
  | { readonly type: "number"; readonly mark: DecimalMark; readonly unit: string | undefined }
  | { readonly type: "date"; readonly order: DateOrder }
  /** `spellings` gives the commonest way to write a category for each of its other ways. */
  | { readonly type: "text" | "boolean" | "empty"; readonly spellings?: ReadonlyMap<string, string> };

type Figure = number | string;

interface Typed {
  readonly format: Format;
  /** The cells that have the type. */
  readonly valid: number;
  readonly figures?: { readonly min: Figure; readonly max: Figure; readonly sum?: Figure; readonly mean?: number };
  readonly notes: ReadonlyArray<string>;
}

export interface Column extends Typed {
  readonly name: string;
  readonly index: number;
  readonly empty: number;
  /** Cells that are neither empty nor of the column's type. */
  readonly invalid: number;
  /** No two rows have the same cell. False also where the cells are too many and too disordered to tell. */
  readonly unique: boolean;
  /** Every value of a text or boolean column with its count, commonest first; absent if there are too many. */
  readonly values: ReadonlyArray<readonly [value: string, count: number]> | undefined;
}

const DATE_NAME = /(?:^|[^a-z])(?:date|datum|fecha)(?:$|[^a-z])/i;
/** The years 1954 to 2064. */
const SERIAL_DAYS = { min: 20_000, max: 60_000 };

const cite = ({ cell, line }: Example) => `${JSON.stringify(cell)} at line ${line}`;

/** A tenth of the cells may be something else, and one in any case; placeholders such as `n/a` do not count. */
const prevails = (valid: number, { filled, placeholders }: Tally) => {
  const others = filled - placeholders - valid;
  return valid > others && others <= Math.max(1, filled / 10);
};

const missNotes = (name: string, missed: number, kind: string, first: Example | undefined) =>
  missed === 0 ? [] : [`${name}: ${missed} not read as ${kind}${first ? `, such as ${cite(first)}` : ""}.`];

/** Amounts in different units cannot be added. A bare number beside one currency is taken to be in it. */
const commonestUnit = ({ bare, byUnit }: NumberReading) => {
  const [unit, totals] = [...byUnit].sort(([, a], [, b]) => b.count - a.count)[0] ?? [];
  if (unit === undefined || !totals) return { unit: undefined, totals: bare };
  if (isCurrency(unit)) return { unit, totals: new Totals().merge(bare).merge(totals) };
  return totals.count > bare.count ? { unit, totals } : { unit: undefined, totals: bare };
};

/** The decimal mark that a column's own cells prove. */
export const provenMark = ({ numbers }: Tally): DecimalMark | undefined => {
  if (!numbers || numbers.point.count === numbers.comma.count) return undefined;
  return numbers.point.count > numbers.comma.count ? "." : ",";
};

export interface MarkHint {
  readonly mark: DecimalMark;
  /** By the table's other columns. */
  readonly proven: boolean;
}

const markNotes = (name: string, tally: Tally, { mark, proven }: MarkHint) => {
  const { ambiguous } = tally;
  if (!ambiguous || proven || provenMark(tally) || (mark === "." && !ambiguous.cell.includes(","))) return [];
  return [`${name}: ${cite(ambiguous)} can be read two ways; "${mark}" was taken as the decimal mark.`];
};

const numbersAsDates = (least: number, most: number) => {
  if (least >= SERIAL_DAYS.min && most <= SERIAL_DAYS.max) {
    const figures = { min: serialDate(least), max: serialDate(most) };
    return { order: "serial", figures, written: "a spreadsheet's dates" } as const;
  }
  const [min, max] = [least, most].map((number) => readDate(String(number), "digits"));
  return min && max ? ({ order: "digits", figures: { min, max }, written: "YYYYMMDD" } as const) : undefined;
};

const asNumbers = (name: string, tally: Tally, hint: MarkHint): Typed | undefined => {
  const mark = provenMark(tally) ?? hint.mark;
  const reading = mark === "." ? tally.numbers?.point : tally.numbers?.comma;
  if (!reading || !prevails(reading.count, tally)) return undefined;
  const { unit, totals } = commonestUnit(reading);
  const { min, max, count: valid } = totals;
  const unitNotes = valid < reading.count ? [`${name} mixes units (${[...reading.byUnit.keys()].join(", ")}).`] : [];
  if (!min || !max || !prevails(valid, tally)) return { ...asText(name, tally), notes: unitNotes };

  const notes = [...unitNotes, ...missNotes(name, tally.filled - valid, "a number", reading.firstMiss)];
  const dates = DATE_NAME.test(name) && unit === undefined ? numbersAsDates(min.value, max.value) : undefined;
  if (dates) {
    const { order, figures, written } = dates;
    const note = `${name}: its numbers were read as ${written}.`;
    return { format: { type: "date", order }, valid, figures, notes: [note, ...notes] };
  }
  return {
    format: { type: "number", mark, unit },
    valid,
    figures: { min: printable(min), max: printable(max), sum: printable(totals.sum), mean: totals.mean },
    notes: [...markNotes(name, tally, hint), ...notes],
  };
};

const asDates = (name: string, tally: Tally): Typed | undefined => {
  if (!tally.dates) return undefined;
  const { dayFirst, monthFirst } = tally.dates;
  const order = monthFirst.count > dayFirst.count ? "month_first" : "day_first";
  const { count: valid, min, max, firstMiss } = order === "day_first" ? dayFirst : monthFirst;
  if (!prevails(valid, tally)) return undefined;
  if (tally.ambiguous && dayFirst.count === monthFirst.count) {
    const note = `${name}: ${cite(tally.ambiguous)} may have the day or the month first, so the column is text. Save dates as YYYY-MM-DD.`;
    return { ...asText(name, tally), notes: [note] };
  }
  const notes = missNotes(name, tally.filled - valid, "a date", firstMiss);
  return { format: { type: "date", order }, valid, figures: { min, max }, notes };
};

const countValues = ({ values }: Tally, spell: (cell: string) => string) => {
  if (!values) return undefined;
  const counts = new Map<string, number>();
  for (const [cell, { count }] of values) {
    const value = spell(cell);
    if (value !== "") counts.set(value, (counts.get(value) ?? 0) + count);
  }
  return [...counts].sort(([, a], [, b]) => b - a);
};

/** A column with more different values holds names or ids, which differ in letter case by right. */
export const MAX_CATEGORIES = 100;

/** A shorter value may be a code, such as `mW` beside `MW`. */
const MIN_RESPELLED_CHARS = 3;

/** `NORTH` and `North.` are `North`, if that is the commonest. `values` are in that order. */
const spellingsOf = (values: ReadonlyArray<string>) => {
  const words = values.length > MAX_CATEGORIES ? [] : values.filter(({ length }) => length >= MIN_RESPELLED_CHARS);
  const alike = [...Map.groupBy(words, (value) => folded(value).replace(/\.$/, "")).values()];
  return new Map(alike.flatMap(([usual = "", ...others]) => others.map((other) => [other, usual] as const)));
};

/** A cell of a column that holds neither numbers nor dates, as it is counted and compared. */
export const textReader = (format: Format) => (cell: string) => {
  const text = format.type === "boolean" ? folded(cell) : plainText(cell);
  return ("spellings" in format && format.spellings?.get(text)) || text;
};

const asText = (name: string, tally: Tally): Typed => {
  const values = countValues(tally, plainText)?.map(([value]) => value) ?? [];
  const type = tally.filled === 0 ? "empty" : values.length > 0 && values.every(isBoolean) ? "boolean" : "text";
  const numbers = tally.numbers?.[provenMark(tally) === "," ? "comma" : "point"];
  const mixedNotes =
    numbers?.firstMiss && numbers.count * 2 > tally.filled
      ? [`${name} is text, since too many cells are not numbers, such as ${cite(numbers.firstMiss)}.`]
      : [];
  if (type !== "text") return { format: { type }, valid: tally.filled, notes: [] };
  const spellings = spellingsOf(values);
  const formulaNotes = tally.values?.has(UNCOMPUTED)
    ? [`${name} has formulas with no saved value. Open and save the file in a spreadsheet to compute them.`]
    : [];
  const spellingNotes = [...spellings]
    .slice(0, 1)
    .map((pair) => `${name}: ${pair.map((value) => JSON.stringify(value)).join(" is counted as ")}.`);
  return {
    format: { type, spellings },
    valid: tally.filled,
    notes: [...formulaNotes, ...mixedNotes, ...spellingNotes],
  };
};

/** Chooses a column's type from its settled tally. */
export const columnOf = (name: string, index: number, tally: Tally, rows: number, hint: MarkHint): Column => {
  const isSecret = isSecretColumn(name);
  const typed: Typed = isSecret
    ? { format: { type: "text" }, valid: tally.filled, notes: [] }
    : (asNumbers(name, tally, hint) ?? asDates(name, tally) ?? asText(name, tally));
  return {
    ...typed,
    name,
    index,
    empty: rows - tally.filled,
    invalid: tally.filled - typed.valid,
    unique: tally.filled === rows && (tally.rising !== undefined || tally.values?.size === rows),
    values: isSecret || typed.figures ? undefined : countValues(tally, textReader(typed.format)),
  };
};
