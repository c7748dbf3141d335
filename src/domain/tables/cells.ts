// How one cell is read, whatever file it comes from. Dates are in dates.ts.

/** What programs and spreadsheets write where a number or a date is missing or could not be computed. */
const PLACEHOLDER = /^(?:n\/?a|nan|nat|null|nil|none|\\n|[-+]?inf(?:inity)?|[-–—.?]{1,3}|#[\p{L}\d/]{2,9}[!?]?)$/iu;

export const isPlaceholder = (cell: string) => PLACEHOLDER.test(cell);

/** A text cell without the differences that nobody sees: composed accents, plain spaces, no padding. */
export const plainText = (cell: string) => {
  const text = (/^[ -~]*$/.test(cell) ? cell : cell.normalize("NFC").replace(/[\0\u00a0\u202f]/g, " ")).trim();
  // Exports write `="007"` so that a spreadsheet keeps the zeros.
  return text.startsWith('="') ? text.replace(/^="([^"]*)"$/, "$1") : text;
};

/** Equal for texts that differ only in letter case or width. */
export const folded = (cell: string) => plainText(cell).normalize("NFKC").toLowerCase();

export const isBoolean = (cell: string) => /^(?:true|false)$/i.test(cell);

const MAX_SHOWN_CHARS = 80;

/** Too little of a token to give it away. */
const STUB_CHARS = 12;

/** A value that is short enough to list. It is cut between words, since half a secret would escape the mask. */
export const shortened = (value: string, chars = MAX_SHOWN_CHARS) => {
  if (value.length <= chars) return value;
  return `${value.slice(0, Math.max(STUB_CHARS, value.lastIndexOf(" ", chars))).toWellFormed()}…`;
};

/** Stands for a formula that no spreadsheet has computed yet, as in a file that a script wrote. */
export const UNCOMPUTED = "#FORMULA";

/** Stands for a database's empty text, which is not NULL. */
export const EMPTY_TEXT = "\x1e";

export type DecimalMark = "." | ",";

/** A number as a cell has it: `$1,200` has the unit `$`. */
export interface Quantity {
  /** Every digit, as SQL reads a number. */
  readonly exact: string;
  readonly value: number;
  /** The digits after the decimal mark. */
  readonly scale: number;
  readonly unit: string | undefined;
}

const MAX_NUMBER_CHARS = 64;
const MAX_EXPONENT = 300;

/** Thousands in threes, or India's lakhs in twos, then decimals and an exponent. */
const grammar = (mark: string, group: string) =>
  new RegExp(
    `^(\\d*|[1-9]\\d{0,2}(?:(?:[${group}' ]\\d{3})+|(?:[${group}]\\d{2})+[${group}]\\d{3}))(?:[${mark}](\\d*))?(?:e([+-]?\\d+))?$`,
    "i",
  );
const GRAMMARS = { ".": grammar(".", ","), ",": grammar(",", ".") };

const CURRENCY = "(?:[A-Z]{1,2})?\\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL";
const IS_CURRENCY = new RegExp(`^(?:${CURRENCY})$`, "u");
/** The mark of a footnote, as in `70*`. */
export const FOOTNOTE = /[*†‡]{1,3}$/;
/** Sign, currency, sign, digits, a trailing minus, a unit. */
const DRESSED = new RegExp(
  `^([+-]?) ?(${CURRENCY})? ?([+-]?)([\\d.,](?:[\\d.,' ]*\\d)?\\.?(?:[eE][+-]?\\d+)?)(-?) ?([\\p{L}\\p{Sc}%°][\\p{L}/]{0,5})?$`,
  "u",
);

export const isCurrency = (unit: string) => IS_CURRENCY.test(unit);

/** `007` and `+4915112345678` name something; they do not count it. */
export const isCode = (cell: string) => /^(?:0\d+|\+\d{10,}|\d{31,})$/.test(cell);

/** An accountant's format has brackets for a minus, a dash beside the currency for zero, and padding. */
const withoutAccounting = (text: string) =>
  /[(-]| {2}/.test(text)
    ? text
        .replace(/ {2,}/g, " ")
        .replace(/^(\p{Sc}? ?)\((.+)\)( ?[\p{Sc}%]?)$/u, "-$1$2$3")
        .replace(/(?<=^\p{Sc} ?)-$|^-(?= ?\p{Sc}$)/u, "0")
    : text;

/** A trimmed cell as a number, written as programs, spreadsheets or accountants write one. */
export const readNumber = (cell: string, mark: DecimalMark): Quantity | undefined => {
  if (/^-?\d{1,38}$/.test(cell)) return { exact: cell, value: Number(cell), scale: 0, unit: undefined };
  if (mark === "." && /^-?\d{1,20}\.\d{1,20}$/.test(cell))
    return { exact: cell, value: Number(cell), scale: cell.length - cell.indexOf(".") - 1, unit: undefined };
  if (cell.length > MAX_NUMBER_CHARS) return undefined;
  const text = /^[ -~]*$/.test(cell) ? cell : cell.normalize("NFKC").replaceAll("−", "-").replaceAll("’", "'");
  const [, before, currency = "", after, digits, trailing, suffix = ""] =
    DRESSED.exec(withoutAccounting(text.replace(FOOTNOTE, ""))) ?? [];
  const [, whole = "", fraction = "", exponent = 0] = GRAMMARS[mark].exec(digits ?? "") ?? [];
  const sign = `${before}${after}${trailing}`;
  if (whole + fraction === "" || sign.length > 1 || Math.abs(Number(exponent)) > MAX_EXPONENT) return undefined;
  const exact = `${sign}${whole.replace(/\D/g, "") || 0}${fraction && `.${fraction}`}${(exponent && `e${exponent}`) || ""}`;
  const scale = Math.max(0, fraction.length - Number(exponent));
  return { exact, value: Number(exact), scale, unit: currency + suffix || undefined };
};
