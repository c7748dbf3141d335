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
