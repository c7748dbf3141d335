import { type Decimal, decimal } from "./decimal.ts";
import type { DecimalMark } from "../row.ts";

/** A number as a cell has it: `$1,200` has the unit `$`. */
export interface Quantity extends Decimal {
  readonly unit?: string;
}

const MAX_NUMBER_CHARS = 64;
const MAX_EXPONENT = 300;
const EXACT_DIGITS = 15;
const [COMMA, MINUS, POINT, ZERO, NINE] = [44, 45, 46, 48, 57];

/** Thousands in threes, or India's lakhs in twos, then decimals and an exponent. */
const grammar = (mark: string, group: string) =>
  new RegExp(
    `^(\\d*|[1-9]\\d{0,2}(?:(?:[${group}' ]\\d{3})+|(?:[${group}]\\d{2})+[${group}]\\d{3}))(?:[${mark}](\\d*))?(?:e([+-]?\\d+))?$`,
    "i",
  );
const GRAMMARS = { ".": grammar(".", ","), ",": grammar(",", ".") };

const CURRENCY = "(?:[A-Z]{1,2})?\\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL";
const IS_CURRENCY = new RegExp(`^(?:${CURRENCY})$`, "u");
/** Sign, currency, sign, digits, a trailing minus, a unit. */
const DRESSED = new RegExp(
  `^([+-]?) ?(${CURRENCY})? ?([+-]?)([\\d.,](?:[\\d.,' ]*\\d)?\\.?(?:[eE][+-]?\\d+)?)(-?) ?([\\p{L}\\p{Sc}%°][\\p{L}/]{0,5})?$`,
  "u",
);

export const isCurrency = (unit: string) => IS_CURRENCY.test(unit);

/** `007` and `+4915112345678` name something; they do not count it. */
export const isCode = (cell: string) => /^(?:0\d+|\+\d{10,})$/.test(cell);

/** Nearly every number in a file is bare digits with at most one mark. Gives null for a cell of any other form. */
const readBare = (cell: string, mark: DecimalMark) => {
  const first = cell.charCodeAt(0) === MINUS ? 1 : 0;
  let units = 0;
  let markAt = -1;
  for (let at = first; at < cell.length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= ZERO && code <= NINE) units = units * 10 + (code - ZERO);
    else if (markAt === -1 && (code === POINT || code === COMMA)) markAt = at;
    else return null;
  }
  const digits = cell.length - first - (markAt === -1 ? 0 : 1);
  if (digits === 0 || digits > MAX_NUMBER_CHARS) return undefined;
  const scale = markAt === -1 ? 0 : cell.length - 1 - markAt;
  if (markAt !== -1 && cell[markAt] !== mark) {
    const isThousands = scale === 3 && digits > 3 && digits <= 6 && cell.charCodeAt(first) !== ZERO;
    return isThousands ? decimal(first ? -units : units, 0) : undefined;
  }
  if (digits <= EXACT_DIGITS) return decimal(first ? -units : units, scale);
  // A double that a program wrote out in full.
  return { units: BigInt(cell.replace(mark, "")), scale, value: Number(mark === "." ? cell : cell.replace(",", ".")) };
};

/** An accountant's format has brackets for a minus, a dash beside the currency for zero, and padding. */
const withoutAccounting = (text: string) =>
  /[(-]| {2}/.test(text)
    ? text
        .replace(/ {2,}/g, " ")
        .replace(/^(\p{Sc}? ?)\((.+)\)( ?[\p{Sc}%]?)$/u, "-$1$2$3")
        .replace(/(?<=^\p{Sc} ?)-$|^-(?= ?\p{Sc}$)/u, "0")
    : text;

const readDressed = (cell: string, mark: DecimalMark): Quantity | undefined => {
  const text = /^[ -~]*$/.test(cell) ? cell : cell.normalize("NFKC").replaceAll("−", "-").replaceAll("’", "'");
  const [, before, currency, after, digits, trailing, suffix] = DRESSED.exec(withoutAccounting(text)) ?? [];
  const [, whole = "", fraction = "", exponent = "0"] = GRAMMARS[mark].exec(digits ?? "") ?? [];
  const sign = `${before}${after}${trailing}`;
  if (whole + fraction === "" || sign.length > 1 || Math.abs(Number(exponent)) > MAX_EXPONENT) return undefined;
  const written = `${sign}${whole.replace(/\D/g, "")}${fraction}`;
  const units = written.length > EXACT_DIGITS ? BigInt(written) : Number(written);
  const number = decimal(units, fraction.length - Number(exponent));
  const unit = `${currency ?? ""}${suffix ?? ""}`;
  return unit === "" ? number : { units: number.units, scale: number.scale, value: number.value, unit };
};

/** A trimmed cell as a number, written as programs, spreadsheets or accountants write one. */
export const readNumber = (cell: string, mark: DecimalMark): Quantity | undefined => {
  const bare = readBare(cell, mark);
  if (bare !== null) return bare;
  return cell.length > MAX_NUMBER_CHARS ? undefined : readDressed(cell, mark);
};
