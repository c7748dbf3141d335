import { MASK } from "../../secrets/mask.ts";
import { detached } from "../../text/lines.ts";
import { type Column, textReader } from "../profile/column.ts";
import { readDate } from "../cells/dates.ts";
import { compareDecimals, type Decimal, multiply, printable } from "../cells/decimal.ts";
import { isCurrency, readNumber } from "../cells/numbers.ts";
import { type Row, TableError } from "../row.ts";
import { isSecretColumn } from "../secret-columns.ts";
import { folded, shortened } from "../cells/values.ts";

/** A number, or text; a date is ISO text. Absent for a cell that is empty or not of its column's type. */
export type Value = Decimal | string | undefined;

/** What a plan can name: a column, a period of a date column, or the product of two columns. */
export interface Field {
  readonly name: string;
  readonly type: "number" | "date" | "text";
  readonly column: Column;
  read(cells: ReadonlyArray<string>): Value;
}

/** How much of an ISO date each period keeps. */
export const PERIODS: Readonly<Record<string, number>> = { year: 4, month: 7, day: 10 };
const MAX_CELL_CHARS = 250;
const MEMO_SIZE = 4000;
const MAX_NAMED_COLUMNS = 30;

/** Most columns repeat a few values. Gives up on one that does not. */
export const memoized = <A>(read: (cell: string) => A) => {
  const memo = new Map<string, A>();
  return (cell: string) => {
    if (memo.size >= MEMO_SIZE || cell.length > MAX_CELL_CHARS) return read(cell);
    const known = memo.get(cell);
    if (known !== undefined) return known;
    const own = detached(cell);
    const value = read(own);
    memo.set(own, value);
    return value;
  };
};

const cellReader = ({ name, format }: Column): ((cell: string) => Value) => {
  if (isSecretColumn(name)) return (cell) => (cell === "" ? undefined : MASK);
  if (format.type === "date") return memoized((cell) => readDate(cell.trim(), format.order));
  const spell = textReader(format);
  if (format.type !== "number") return memoized((cell) => spell(cell) || undefined);
  const takesBare = format.unit === undefined || isCurrency(format.unit);
  return (cell) => {
    const number = readNumber(cell.trim(), format.mark);
    return (number?.unit === undefined ? takesBare : number.unit === format.unit) ? number : undefined;
  };
};

export const columnField = (column: Column): Field => {
  const { name, index, format } = column;
  const read = cellReader(column);
  const type = format.type === "number" || format.type === "date" ? format.type : "text";
  return { name, type, column, read: (cells) => read(cells[index] ?? "") };
};

const findColumn = (columns: ReadonlyArray<Column>, name = "") => {
  const column = columns.find((one) => one.name === name) ?? columns.find((one) => folded(one.name) === folded(name));
  return column && columnField(column);
};

const periodField = (columns: ReadonlyArray<Column>, name: string): Field | undefined => {
  const [, period = "", inner] = /^(year|month|day)\((.+)\)$/.exec(name) ?? [];
  const date = findColumn(columns, inner);
  if (date?.type !== "date") return undefined;
  const read: Field["read"] = (cells) => {
    const value = date.read(cells);
    return typeof value === "string" ? value.slice(0, PERIODS[period]) : undefined;
  };
  return { ...date, name, read };
};

const productField = (columns: ReadonlyArray<Column>, name: string): Field | undefined => {
  const [left, right, more] = name.split("*").map((part) => findColumn(columns, part.trim()));
  if (left?.type !== "number" || right?.type !== "number" || more) return undefined;
  const read: Field["read"] = (cells) => {
    const [a, b] = [left.read(cells), right.read(cells)];
    return typeof a === "object" && typeof b === "object" ? multiply(a, b) : undefined;
  };
  return { ...left, name, read };
};

export const fieldOf = (columns: ReadonlyArray<Column>, name: string): Field => {
  const field = findColumn(columns, name) ?? periodField(columns, name) ?? productField(columns, name);
  if (field) return field;
  const known = columns.slice(0, MAX_NAMED_COLUMNS).map((column) => shortened(column.name));
  throw new TableError(`The table has no column ${JSON.stringify(shortened(name))}. It has: ${known.join(", ")}.`);
};

/** For two values of one field. */
export const compareValues = (a: NonNullable<Value>, b: NonNullable<Value>) =>
  typeof a === "object" && typeof b === "object" ? compareDecimals(a, b) : a < b ? -1 : a > b ? 1 : 0;

/** What is missing comes last in both directions. */
export const orderOf = (order: "asc" | "desc") => (a: Value, b: Value) => {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  return order === "asc" ? compareValues(a, b) : compareValues(b, a);
};

export type Cell = string | number | null;

export const cellOf = (value: Value): Cell =>
  value === undefined ? null : typeof value === "string" ? shortened(value, MAX_CELL_CHARS) : printable(value);

/** A few real values of a column that has too many to count. */
export const examplesOf = (field: Field, rows: ReadonlyArray<Row>) => [
  ...new Set(rows.flatMap(({ cells }) => cellOf(field.read(cells)) ?? []).map(String)),
];
