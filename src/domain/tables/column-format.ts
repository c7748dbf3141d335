// Chooses a column's type from its cells. Whether `1.234` is a thousand, or `01/02` is in February, may be settled by
// any one cell, so each is read both ways.
import { isSecretColumn, MASK } from "../secrets/names.ts";
import {
  type DecimalMark,
  folded,
  FOOTNOTE,
  isBoolean,
  isCode,
  isCurrency,
  isPlaceholder,
  plainText,
  readNumber,
  shortened,
  UNCOMPUTED,
} from "./cells.ts";
import { type DateOrder, offsetOf, readClock, readDate, shortYearOf } from "./dates.ts";
import { MONEY, QUANTITY } from "./question-words.ts";
import { doubt, note, type Remark } from "./row.ts";

/** A column's type, with what it takes to read its cells. `sql` is the type that DuckDB gives it. */
export type Format = { readonly sql: string; readonly unit?: string | undefined } & (
  | { readonly type: "number"; readonly mark: DecimalMark | ":"; readonly scale: number }
  | { readonly type: "date"; readonly order: DateOrder }
  /** `spellings` pairs each other way to write a category with its commonest way. */
  | {
      readonly type: "text";
      readonly spellings?: Readonly<Record<string, string>>;
      readonly isCategory?: boolean;
      readonly isUndecided?: boolean;
    }
  | { readonly type: "boolean" | "empty" | "time" | "secret" | "nested" }
);

/** One of a column's different cells, trimmed, with how often it occurs and where it first does. */
export interface Seen {
  readonly cell: string;
  count: number;
  readonly line?: number | undefined;
}

export interface Typed {
  readonly format: Format;
  readonly remarks: ReadonlyArray<Remark>;
}

interface Hints {
  /** How to read `1.234` when no cell of its column settles it. */
  readonly mark: DecimalMark;
  /** Other columns, or the kind of file, prove that mark. */
  readonly isProven: boolean;
  /** A database declares the column as text, so it holds no numbers and its spellings are meant. */
  readonly isDeclaredText?: boolean | undefined;
}

/** A column with more different values holds names or ids, which differ in letter case by right. */
export const MAX_CATEGORIES = 100;
/** A shorter value may be a code, such as `mW` beside `MW`. */
const MIN_RESPELLED_CHARS = 3;
/** A number with more decimals is a double that a program wrote out in full. */
const [MAX_SCALE, ANY_SCALE] = [9, 40];
const DATE_NAME = /(?:^|[^a-z])(?:date|datum|fecha)(?:$|[^a-z])/i;
const ID_NAME = /(?:^|[^a-z])(?:version|ver|release|id|code|section|chapter|no)(?:$|[^a-z])/i;
const DURATION_NAME = /duration|hours|elapsed|spent/i;
/** The years 1954 to 2064. */
const SERIAL_DAYS = { min: 20_000, max: 60_000 };
/** A two-digit year from this one on is as likely to be past as to come. */
const DOUBTFUL_YEAR = 30;
const TEXT: Format = { type: "text", sql: "VARCHAR" };

type Cells = ReadonlyArray<Seen>;

const countOf = (cells: Cells) => cells.reduce((sum, { count }) => sum + count, 0);
const cite = ({ cell, line }: Seen) => `${JSON.stringify(shortened(cell))}${line ? ` at line ${line}` : ""}`;

/** A tenth of the cells may be something else, and one in any case. Placeholders such as `n/a` do not count. */
const prevails = (valid: Cells, cells: Cells) => {
  const others = countOf(cells.filter(({ cell }) => !isPlaceholder(cell))) - countOf(valid);
  return countOf(valid) > others && others <= Math.max(1, countOf(cells) / 10);
};

const misses = (name: string, valid: Cells, cells: Cells, kind: string) => {
  const read = new Set(valid);
  const missed = cells.filter((seen) => !read.has(seen));
  const words = missed.filter(({ cell }) => !isPlaceholder(cell));
  const shown = [...new Set([...words, ...missed])]
    .slice(0, 3)
    .map((seen) => (seen.count > 1 ? `${cite({ ...seen, line: 0 })} ${seen.count} times` : cite(seen)));
  const text = `${name}: ${countOf(missed)} not read as ${kind} and left empty: ${shown.join(", ")}${missed.length > 3 ? ", …" : "."}`;
  return missed.length > 0 ? [(words.length > 0 ? doubt : note)(text)] : [];
};

/** The decimal mark that a column's own cells prove. */
export const provenMark = (cells: Cells): DecimalMark | undefined => {
  const marked = cells.filter(({ cell }) => /\d[.,]\d/.test(cell));
  const readable = (mark: DecimalMark) => countOf(marked.filter(({ cell }) => readNumber(cell, mark)));
  const lead = readable(".") - readable(",");
  return lead === 0 ? undefined : lead > 0 ? "." : ",";
};

/** `1.10` beside `1.9` is a version. A program writes amounts with all their zeros or with none. */
const idAmong = (name: string, cells: Cells) => {
  if (MONEY.test(name) || QUANTITY.test(name) || !cells.every(({ cell }) => /^\d+(?:\.\d+)?$/.test(cell)))
    return undefined;
  const padded = cells.filter(({ cell }) => /\.\d+0$/.test(cell));
  const written = new Set(cells.map(({ cell }) => cell));
  return padded.find(({ cell }) => ID_NAME.test(name) || written.has(cell.slice(0, -1)));
};

const numberType = (scale: number, largest: number) => {
  const digits = Math.ceil(Math.log10(largest + 1)) + scale;
  if (scale > MAX_SCALE || digits > 30) return "DOUBLE";
  if (scale === 0) return digits > 18 ? "HUGEINT" : "BIGINT";
  return `DECIMAL(${digits > 18 ? 38 : 18},${scale})`;
};

const asNumberedDates = (name: string, cells: Cells): Typed | undefined => {
  const isSerial = ({ cell }: Seen) => Number(cell) >= SERIAL_DAYS.min && Number(cell) <= SERIAL_DAYS.max;
  const order = cells.every(isSerial)
    ? "serial"
    : cells.every(({ cell }) => readDate(cell, "digits"))
      ? "digits"
      : undefined;
  const sql = cells.some(({ cell }) => cell.includes(".")) ? "TIMESTAMP" : "DATE";
  const written = order === "serial" ? "a spreadsheet's dates" : "YYYYMMDD";
  return (
    order && { format: { type: "date", order, sql }, remarks: [note(`${name}: its numbers were read as ${written}.`)] }
  );
};

const asNumbers = (name: string, cells: Cells, hints: Hints): Typed | undefined => {
  if (hints.isDeclaredText || cells.some(({ cell }) => isCode(cell))) return undefined;
  const proven = provenMark(cells);
  const mark = proven ?? hints.mark;
  const read = cells.flatMap((seen) => {
    const number = readNumber(seen.cell, mark);
    return number ? [{ seen, ...number }] : [];
  });
  const seenOf = (numbers: typeof read) => numbers.map(({ seen }) => seen);
  const asText = (why: string) => ({ format: TEXT, remarks: [doubt(why)] });
  if (!prevails(seenOf(read), cells)) {
    const word =
      countOf(seenOf(read)) * 2 > countOf(cells) &&
      cells.find(({ cell }) => !readNumber(cell, mark) && !isPlaceholder(cell));
    return word ? asText(`${name} is text, since too many cells are not numbers, such as ${cite(word)}.`) : undefined;
  }
  const units = [...new Set(read.flatMap(({ unit }) => unit ?? []))];
  const [unit] = units;
  const hasBare = read.some((number) => number.unit === undefined && number.value !== 0);
  // A bare number beside one currency is taken to be in it.
  if (units.length > 1 || (unit !== undefined && hasBare && !isCurrency(unit)))
    return asText(
      `${name} mixes units (${[...units.slice(0, 8), ...(hasBare ? ["none"] : [])].join(", ")}), so it is text.`,
    );
  const id = idAmong(name, cells);
  if (id)
    return {
      format: TEXT,
      remarks: [(ID_NAME.test(name) ? note : doubt)(`${name} is text, since ${cite(id)} would change as a number.`)],
    };
  const dates = DATE_NAME.test(name) && unit === undefined ? asNumberedDates(name, seenOf(read)) : undefined;
  const missed = misses(name, seenOf(read), cells, dates ? "a date" : "a number");
  if (dates) return { ...dates, remarks: [...dates.remarks, ...missed] };

  const scale = read.reduce((most, number) => Math.max(most, number.scale), 0);
  const largest = read.reduce((most, { value }) => Math.max(most, Math.abs(value)), 0);
  const isOpen = ({ seen: { cell }, value }: (typeof read)[number]) =>
    (mark === "," || cell.includes(",")) && (readNumber(cell, mark === "." ? "," : ".")?.value ?? value) !== value;
  const open = proven || hints.isProven ? undefined : read.find(isOpen);
  const marked = read.find(({ seen }) => FOOTNOTE.test(seen.cell));
  return {
    format: {
      type: "number",
      mark,
      unit,
      scale: scale > MAX_SCALE ? ANY_SCALE : scale,
      sql: numberType(scale, largest),
    },
    remarks: [
      ...(open ? [doubt(`${name}: ${cite(open.seen)} can be read two ways, and was read as ${open.value}.`)] : []),
      ...(marked ? [note(`${name}: ${cite(marked.seen)} was read as ${marked.value}, without its footnote.`)] : []),
      ...missed,
    ],
  };
};

const asDates = (name: string, cells: Cells, { isDeclaredText }: Hints): Typed | undefined => {
  const dated = cells.filter(({ cell }) => /\d[-/.年 ]/.test(cell) && (!isDeclaredText || /^\d{4}-/.test(cell)));
  const readable = (order: DateOrder) => dated.filter(({ cell }) => readDate(cell, order));
  const [dayFirst, monthFirst] = [readable("day_first"), readable("month_first")];
  const [order, valid] =
    countOf(monthFirst) > countOf(dayFirst)
      ? (["month_first", monthFirst] as const)
      : (["day_first", dayFirst] as const);
  if (!prevails(valid, cells)) return undefined;
  const open =
    countOf(dayFirst) === countOf(monthFirst) &&
    valid.find(({ cell }) => readDate(cell, "day_first") !== readDate(cell, "month_first"));
  if (open) {
    const why = `${name}: ${cite(open)} may have the day or the month first, so the column is text. Read it with strptime.`;
    return { format: { ...TEXT, isUndecided: true }, remarks: [doubt(why)] };
  }
  const early = valid.find(({ cell }) => (shortYearOf(cell) ?? 0) >= DOUBTFUL_YEAR);
  const offsets = new Set(valid.flatMap(({ cell }) => offsetOf(cell) ?? []));
  return {
    format: { type: "date", order, sql: valid.some(({ cell }) => cell.includes(":")) ? "TIMESTAMP" : "DATE" },
    remarks: [
      ...(early
        ? [doubt(`${name}: years have two digits, and ${cite(early)} was read as ${readDate(early.cell, order)}.`)]
        : []),
      ...(offsets.size > 1 ? [doubt(`${name}: times are as written, though their offsets from UTC differ.`)] : []),
      ...misses(name, valid, cells, "a date"),
    ],
  };
};

const asClocks = (name: string, cells: Cells, { isDeclaredText }: Hints): Typed | undefined => {
  const valid = cells.filter(({ cell }) => readClock(cell) !== undefined);
  if (isDeclaredText || !prevails(valid, cells)) return undefined;
  const missed = misses(name, valid, cells, "a time");
  const isTimeOfDay = ({ cell }: Seen) => /^(?:[01]?\d|2[0-3]):/.test(cell);
  if (valid.every(isTimeOfDay) && !DURATION_NAME.test(name))
    return { format: { type: "time", sql: "TIME" }, remarks: missed };
  const short = /hours/i.test(name) ? undefined : valid.find(({ cell }) => cell.split(":").length === 2);
  return {
    format: { type: "number", mark: ":", unit: "hours", scale: 0, sql: "DOUBLE" },
    remarks: [
      ...(short ? [doubt(`${name}: ${cite(short)} was read as hours and minutes, not minutes and seconds.`)] : []),
      ...missed,
    ],
  };
};

const asText = (name: string, cells: Cells, { isDeclaredText }: Hints): Typed => {
  if (cells.every(({ cell }) => isBoolean(cell))) return { format: { type: "boolean", sql: "BOOLEAN" }, remarks: [] };
  if (isDeclaredText || cells.length > MAX_CATEGORIES) return { format: TEXT, remarks: [] };
  const values = new Set(cells.toSorted((a, b) => b.count - a.count).map(({ cell }) => plainText(cell)));
  const words = [...values].filter(({ length }) => length >= MIN_RESPELLED_CHARS);
  const alike = [...Map.groupBy(words, (value) => folded(value).replace(/\.$/, "")).values()];
  const pairs = alike.flatMap(([usual = "", ...others]) => others.map((other) => [other, usual] as const));
  return {
    format: { ...TEXT, isCategory: true, spellings: Object.fromEntries(pairs) },
    remarks: pairs
      .slice(0, 1)
      .map((pair) => note(`${name}: ${pair.map((value) => JSON.stringify(value)).join(" is counted as ")}.`)),
  };
};

export const formatOf = (name: string, cells: Cells, hints: Hints): Typed => {
  if (isSecretColumn(name)) return { format: { type: "secret", sql: "VARCHAR" }, remarks: [] };
  if (cells.length === 0)
    return { format: { type: "empty", sql: "VARCHAR" }, remarks: [doubt(`${name} has no values.`)] };
  if (cells.some(({ cell }) => cell === UNCOMPUTED)) {
    const why = `${name} has formulas with no saved value. Open and save the file in a spreadsheet to compute them.`;
    return { format: TEXT, remarks: [doubt(why)] };
  }
  return (
    asNumbers(name, cells, hints) ??
    asDates(name, cells, hints) ??
    asClocks(name, cells, hints) ??
    asText(name, cells, hints)
  );
};

/** A cell as text that SQL casts to the column's type. Undefined if it is empty or not of that type. */
export const readCell = (format: Format, raw: string): string | undefined => {
  const cell = raw.trim();
  if (cell === "") return undefined;
  switch (format.type) {
    case "number":
      return format.mark === ":" ? readClock(cell)?.toString() : readNumber(cell, format.mark)?.exact;
    case "date":
      return readDate(cell, format.order);
    case "time":
      return readClock(cell) === undefined ? undefined : cell;
    case "secret":
      return MASK;
    case "text": {
      const text = plainText(cell);
      return format.spellings && Object.hasOwn(format.spellings, text) ? format.spellings[text] : text;
    }
    default:
      return cell;
  }
};
