/**
 * Four characters of each word that makes a line worth a closer look, in either case; `0` stands for any digit.
 * Looking for these costs a few machine instructions a character, where the grammar costs a hundred.
 */
const CUES = [
  "rror|err!|fail|fata|pani|xcep|sser|aceb|n fa|rash|bort|kill|dump|t ok|exit|warn|t fo|nnot|ld n|nabl|such|enie|efus",
  "d ou|ndef|xpec|issi|nval|lleg|nrec|xcee|no o|rrup|rong|dout|:0: |00: | 0) |00) |[-] | [e]|__ t| _ t|0:in|]run|t jo|   $|[0k$|0m$ |.***|in @",
  'l":0|  x |itic|seve|hres|no t|!!! |esel|n st|= pa|d in|tize|a ra|fter|(sig',
  "sks:|y ra|ngra|ox >| don|g di|d su|% te",
].flatMap((row) => row.split("|"));
/** Marks of a failed test. */
const MARKS = new Set(Array.from("✕✗✘✖×●❌", (mark) => mark.charCodeAt(0)));

const ASCII = 128;
const ZERO = "0".charCodeAt(0);
const SPACE = " ".charCodeAt(0);
const SLOT_BITS = 18;

/** Each ASCII character in lower case, and each digit as `0`. */
const folded = Uint8Array.from({ length: ASCII }, (_, code) =>
  String.fromCharCode(code).toLowerCase().replace(/\d/, "0").charCodeAt(0),
);

/** The last four characters, one in each byte. */
const shifted = (gram: number, code: number) => (gram << 8) | (folded[code] ?? 0);
const gramOf = (text: string) => Array.from(text).reduce((gram, each) => shifted(gram, each.charCodeAt(0)), 0);
const slotOf = (gram: number) => Math.imul(gram, 0x9e3779b1) >>> (32 - SLOT_BITS);

const LINE_START = gramOf("    ");
const slots = new Uint8Array(2 ** SLOT_BITS);
for (const cue of CUES) slots[slotOf(gramOf(cue))] = 1;

/** Whether a line may show trouble or start a step. It errs only towards yes. */
export const hasCue = (text: string) => {
  let gram = LINE_START;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < ASCII) gram = shifted(gram, code);
    else if (MARKS.has(code)) return true;
    if (slots[slotOf(gram)] === 1) return true;
  }
  return false;
};

const isLetter = (code: number) => code >= 97 && code <= 122;

const [LETTER, DIGIT] = [1, 2];
const classes = Uint8Array.from(folded, (fold) => (isLetter(fold) ? LETTER : fold === ZERO ? DIGIT : 0));

/**
 * A hash of a line, from `start` on, in which all words that hold a digit are alike. As a rule `0` is not: "0 failed" is
 * not "3 failed".
 */
export const shapeOf = (text: string, zeroDiffers = true, start = 0) => {
  const zero = zeroDiffers ? ZERO : 1;
  let shape = 0;
  let word = 0;
  let seen = 0;
  for (let at = start, { length } = text; at < length; at++) {
    const code = text.charCodeAt(at);
    const own = code < ASCII ? (classes[code] ?? 0) : LETTER;
    if (own === 0) {
      shape = (Math.imul(shape ^ (seen >= DIGIT && word !== zero ? 1 : word), 16_777_619) + code) | 0;
      word = seen = 0;
    } else {
      word = (Math.imul(word, 31) + code) | 0;
      seen |= own;
    }
  }
  shape = Math.imul(shape ^ (seen >= DIGIT && word !== zero ? 1 : word), 16_777_619);
  // Within 30 bits a number is stored without a box.
  return (shape ^ (shape >>> 15)) & 0x3fffffff;
};

/** A finer hash than the shape: of all of a line but the values of its numbers. */
export const wordingOf = (text: string) => {
  let [hash, wasDigit] = [0, false];
  for (let at = 0, { length } = text; at < length; at++) {
    const code = text.charCodeAt(at);
    const isDigit = (code - ZERO) >>> 0 < 10;
    if (!isDigit || !wasDigit) hash = Math.imul(hash ^ (isDigit ? ZERO : code), 16_777_619);
    wasDigit = isDigit;
  }
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
};

/**
 * A coarser hash than the shape: a line's first word, its punctuation, its cues and its zeros. The grammar turns on
 * these, so lines that differ only in the names that they hold have one outline, and one kind.
 */
export const outlineOf = (text: string) => {
  let outline = 0;
  let gram = LINE_START;
  // The first word has several letters, unlike the T and Z of a timestamp. Past it, this is -1.
  let firstLetters = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const fold = code < ASCII ? (folded[code] ?? 0) : 0;
    gram = (gram << 8) | fold;
    if (isLetter(fold)) {
      if (firstLetters >= 0) firstLetters++;
      else if (slots[slotOf(gram)] !== 1) continue;
    } else {
      firstLetters = firstLetters === 0 || firstLetters === 1 ? 0 : -1;
      if (fold === ZERO && (code !== ZERO || text.charCodeAt(at - 1) !== SPACE)) continue;
    }
    outline = (Math.imul(outline, 31) + code) | 0;
  }
  return outline & 0x3fffffff;
};
