/**
 * Four characters of each word that makes a line worth a closer look, in either case; `0` stands for any digit.
 * Looking for these costs a few machine instructions a character, where the grammar costs a hundred.
 */
const CUES = [
  "rror|err!|fail|fata|pani|xcep|sser|aceb|n fa|rash|bort|kill|dump|t ok|exit|warn|t fo|nnot|ld n|nabl|such",
  "enie|efus|d ou|ndef|xpec|issi|nval|xcee|no o|]run|t jo|:0: |00: | 0) |[-] |__ t|rrup",
].flatMap((row) => row.split("|"));
/** Marks of a failed test. */
const MARKS = new Set(Array.from("✕✗✘✖×●", (mark) => mark.charCodeAt(0)));

const BITS = 5;
const GRAM_MASK = (1 << (4 * BITS)) - 1;
const DIGIT = 27;
const PUNCTUATION = " :)_";

/** Letters are 1 to 26, then come digits and `PUNCTUATION`. All else is 0. */
const symbols = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/i.test(character)) return code & 31;
  if (/\d/.test(character)) return DIGIT;
  return PUNCTUATION.includes(character) ? DIGIT + 1 + PUNCTUATION.indexOf(character) : 0;
});

const grams = new Uint8Array(GRAM_MASK + 1);
for (const cue of CUES) {
  grams[Array.from(cue).reduce((gram, character) => (gram << BITS) | (symbols[character.charCodeAt(0)] ?? 0), 0)] = 1;
}

/** Where a line first has a cue, or -1. */
export const cueAt = (text: string) => {
  let gram = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < 128) gram = ((gram << BITS) | (symbols[code] ?? 0)) & GRAM_MASK;
    else if (MARKS.has(code)) return at;
    if (grams[gram] === 1) return at;
  }
  return -1;
};

const ZERO = "0".charCodeAt(0);

/** A hash of a line in which all words that hold a digit are alike. As a rule `0` is not: "0 failed" is not "3 failed". */
export const shapeOf = (text: string, zeroDiffers = true) => {
  let [shape, word, hasDigit] = [0, 0, false];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 32;
    const symbol = code < 128 ? (symbols[code] ?? 0) : 1;
    if (symbol > 0 && symbol <= DIGIT) {
      word = (Math.imul(word, 31) + code) | 0;
      hasDigit ||= symbol === DIGIT;
    } else {
      shape = Math.imul(shape ^ (hasDigit && !(zeroDiffers && word === ZERO) ? 1 : word), 16_777_619) + code;
      word = 0;
      hasDigit = false;
    }
  }
  // Within 30 bits a number is stored without a box.
  return (shape ^ (shape >>> 15)) & 0x3fffffff;
};
