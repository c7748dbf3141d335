/** What programs and spreadsheets write where a number or a date is missing or could not be computed. */
const PLACEHOLDER = /^(?:n\/?a|nan|nat|null|nil|none|\\n|[-+]?inf(?:inity)?|[-–—.?]{1,3}|#[\p{L}\d/]{2,9}[!?]?)$/iu;

export const isPlaceholder = (cell: string) => PLACEHOLDER.test(cell);

/** A text cell without the differences that nobody sees: composed accents, plain spaces, no padding. */
export const plainText = (cell: string) =>
  /^[ -~]*$/.test(cell)
    ? cell.trim()
    : cell
        .normalize("NFC")
        .replace(/[\0\u00a0\u202f]/g, " ")
        .trim();

/** Equal for texts that differ only in letter case or width. */
export const folded = (cell: string) => plainText(cell).normalize("NFKC").toLowerCase();

export const isBoolean = (cell: string) => /^(?:true|false)$/i.test(cell);

const MAX_SHOWN_CHARS = 80;

/** A value that is short enough to list. */
export const shortened = (value: string) =>
  value.length > MAX_SHOWN_CHARS ? `${value.slice(0, MAX_SHOWN_CHARS).toWellFormed()}…` : value;
