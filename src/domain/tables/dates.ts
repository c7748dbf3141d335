import { DAY_MS } from "../time.ts";

/** How a column writes `01/02/2024`; `serial` is a spreadsheet's count of days, and `digits` is `20240131`. */
export type DateOrder = "day_first" | "month_first" | "serial" | "digits";

const MAX_DATE_CHARS = 48;
const MONTHS = "january february march april may june july august september october november december".split(" ");
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);
/** Two-digit years below this are in the 2000s. */
const CENTURY_PIVOT = 50;

const TIME =
  /(?:T|,? )(\d{1,2}):([0-5]\d)(?::([0-5]\d)([.,]\d{1,9})?)? ?([AP]M)? ?(Z|UTC|GMT|[+-]\d{2}(?::?\d{2})?)?$/i;
const YEAR_FIRST = /^(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?$/;
/** With points and a short year, only `02.01.24` is a date: `2.1.24` is as likely a version. */
const YEAR_LAST = /^(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|(?<!\.)\d{2}|(?<=^\d\d\.\d\d\.)\d{2})$/;
const DAY_THEN_NAME = /^(?:[a-z]{3,9}, )?(\d{1,2})(?:st|nd|rd|th|\.)?[ -]([a-z]{3,9})\.?,?[ -](\d{4}|\d{2})$/i;
const NAME_THEN_DAY = /^(?:[a-z]{3,9}, )?([a-z]{3,9})\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})$/i;

const monthNumber = (name = "") => MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;

const yearMonthDay = (text: string, order: DateOrder) => {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return [parts[1], parts[2], parts[3]];
  if ((parts = YEAR_LAST.exec(text))) {
    // No country puts the month first and uses points.
    return order === "day_first" || parts[2] === "." ? [parts[4], parts[3], parts[1]] : [parts[4], parts[1], parts[3]];
  }
  if ((parts = DAY_THEN_NAME.exec(text))) return [parts[3], monthNumber(parts[2]), parts[1]];
  if ((parts = NAME_THEN_DAY.exec(text))) return [parts[3], monthNumber(parts[1]), parts[2]];
  return undefined;
};

const padded = (number: number | string, width = 2) => String(number).padStart(width, "0");

const readDay = (text: string, order: DateOrder) => {
  const [written = 0, month = 0, day = 0] = yearMonthDay(text, order)?.map(Number) ?? [];
  const year = written >= 100 ? written : written + (written < CENTURY_PIVOT ? 2000 : 1900);
  const exists = month >= 1 && month <= 12 && day >= 1 && Date.UTC(year, month - 1, day) < Date.UTC(year, month, 1);
  return exists ? `${padded(year, 4)}-${padded(month)}-${padded(day)}` : undefined;
};

const withTime = (day: string, [, hour, minute, second = "00", fraction = "", half]: RegExpExecArray) => {
  const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === "PM" ? 12 : 0) : Number(hour);
  const time = `T${padded(hours)}:${minute}:${second}${fraction.replace(",", ".")}`;
  return hours > 23 ? undefined : `${day}${time === "T00:00:00" ? "" : time}`;
};

export const serialDate = (days: number) =>
  new Date(SERIAL_EPOCH + Math.round((days * DAY_MS) / 1000) * 1000)
    .toISOString()
    .slice(0, 19)
    .replace(/T00:00:00$/, "");

/** A trimmed cell as an ISO 8601 date or time. A time stays as it is written, without its offset. */
export const readDate = (cell: string, order: DateOrder) => {
  if (cell.length > MAX_DATE_CHARS) return undefined;
  if (order === "serial") return /^\d{5}(?:\.\d+)?$/.test(cell) ? serialDate(Number(cell)) : undefined;
  if (order === "digits") return /^\d{8}$/.test(cell) ? readDay(cell.replace(/(..)(..)$/, "-$1-$2"), order) : undefined;
  const time = TIME.exec(cell);
  const day = readDay(time ? cell.slice(0, time.index) : cell, order);
  return day !== undefined && time ? withTime(day, time) : day;
};

/** The offset from UTC that ends a time, as digits. */
export const offsetOf = (cell: string) =>
  TIME.exec(cell)?.[6]
    ?.replace(/^[a-z]+$/i, "+00")
    .replace(":", "")
    .padEnd(5, "0");

/** The year of a date that writes it with two digits. */
export const shortYearOf = (cell: string) => {
  const [year] = yearMonthDay(cell.replace(TIME, ""), "day_first") ?? [];
  return typeof year === "string" && year.length === 2 ? Number(year) : undefined;
};

/** `45:30` and `2:30:00` as hours. */
export const readClock = (cell: string) => {
  const [, sign, hours, minutes, seconds = 0] = /^(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/.exec(cell) ?? [];
  return hours ? (sign ? -1 : 1) * (Number(hours) + Number(minutes) / 60 + Number(seconds) / 3600) : undefined;
};

/** A date, or the start of one: `2024`, `2024-03`, `March 2024`. */
export const readPeriod = (text: string) => {
  if (/^\d{4}(?:-(?:0[1-9]|1[0-2]))?$/.test(text)) return text;
  const [, name, year] = /^([a-z]{3,9}) (\d{4})$/i.exec(text) ?? [];
  if (name && monthNumber(name) > 0) return `${year}-${padded(monthNumber(name))}`;
  const [dayFirst, monthFirst] = [readDate(text, "day_first"), readDate(text, "month_first")];
  if (dayFirst && monthFirst && dayFirst !== monthFirst) return undefined;
  const date = dayFirst ?? monthFirst;
  return date?.length === 10 && text.includes(":") ? `${date}T00:00:00` : date;
};
