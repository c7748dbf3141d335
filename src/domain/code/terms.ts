import { normalized, partsOf, stem, TOKEN, UNSPACED } from "../text/words.ts";

/** A word as a 32-bit hash, so that indexing makes no strings. */
export type Term = number;

const SEED = 0x811c9dc5 | 0;
const mix = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);

export const termOf = (word: string): Term => {
  let hash = SEED;
  for (let at = 0; at < word.length; at++) hash = mix(hash, word.charCodeAt(at));
  return hash;
};

/** A text's terms in order: the stem of each part of a token and, if it has several, their joined form. */
export interface Scan {
  readonly terms: Int32Array;
  /** Where each line starts in the text, and one more entry for its end. */
  readonly lineOffsets: Int32Array;
  /** The same as indexes into `terms`. */
  readonly lineTerms: Int32Array;
}

const OTHER = 0;
const FOREIGN = 1;
const UNDERSCORE = 2;
const LOWER = 3;
const UPPER = 4;
const DIGIT = 5;
const NEWLINE = 10;
const LETTER_S = 115;
const TO_LOWER_CASE = 32;
const classes = new Uint8Array(65_536)
  .fill(FOREIGN, 128)
  .fill(LOWER, 97, 123)
  .fill(UPPER, 65, 91)
  .fill(DIGIT, 48, 58)
  .fill(UNDERSCORE, 95, 96);

const STEM_CACHE_BITS = 17;
/** Pairs of a part's term and its stem's. A slot is simply overwritten, so the cache never grows. */
const stems = new Int32Array(2 << STEM_CACHE_BITS);

const stemmed = (part: Term, text: string, from: number, to: number) => {
  const slot = (part >>> (32 - STEM_CACHE_BITS)) << 1;
  if (stems[slot] !== part) {
    stems[slot] = part;
    stems[slot + 1] = termOf(stem(text.slice(from, to).toLowerCase()));
  }
  return stems[slot + 1] ?? part;
};

const SCRIPT_RUN = new RegExp(`(${UNSPACED.source})`, "u");

/** A text's tokens. Chinese or Thai prose and the names written straight into it are tokens of their own. */
export const tokensOf = (text: string) =>
  (text.match(TOKEN) ?? []).flatMap((token) => token.split(SCRIPT_RUN).filter(Boolean));

/** A word of a script without spaces may be one character long, and may start at any. */
const charactersAndPairs = (run: string) =>
  Array.from(normalized(run)).flatMap((one, at, all) => (at > 0 ? [all[at - 1] + one, one] : [one]));

/** The terms of any token. `scanText` computes the same for ASCII without making strings. */
const termsOfToken = (token: string): ReadonlyArray<Term> => {
  if (/^\d\w*$/.test(token)) return token.length > 1 ? [termOf(token.toLowerCase().replaceAll("_", ""))] : [];
  if (UNSPACED.test(token)) return charactersAndPairs(token).map(termOf);
  const parts = partsOf(token);
  const words = parts.filter((part) => !/^\w$/.test(part)).map(stem);
  return (parts.length > 1 ? [...words, parts.join("")] : words).map(termOf);
};

const classOf = (code: number) => classes[code] ?? OTHER;

const startsWord = (source: Uint16Array, at: number) =>
  classOf(source[at + 1] ?? 0) === LOWER && (source[at + 1] !== LETTER_S || classOf(source[at + 2] ?? 0) === LOWER);

const ONE_WORD = /^\p{Lu}?\p{Ll}+$/u;

/** For a run that is not all ASCII. Most are one word, which is its own stem. Returns how many terms it added. */
const addForeign = (run: string, found: Int32Array, at: number) => {
  const isPlain = ONE_WORD.test(run) && normalized(run) === run;
  const added = isPlain ? [termOf(run.toLowerCase())] : termsOf(run).slice(0, 2 * run.length);
  found.set(added, at);
  return added.length;
};

/** The arrays grow in few steps, since the system's allocator keeps the memory of each that is outgrown. */
const SMALL_SCAN = 1 << 17;
const LARGE_SCAN = 1 << 21;

let codes = new Uint16Array(0);
let terms = new Int32Array(0);
let lineOffsets = new Int32Array(0);
let lineTerms = new Int32Array(0);

/** Typed arrays are read much faster than a string. Pages that a scan never touches cost no memory. */
const load = (text: string) => {
  if (codes.length < text.length + 3) {
    const size = text.length + 3 <= SMALL_SCAN ? SMALL_SCAN : Math.max(LARGE_SCAN, text.length + 3);
    codes = new Uint16Array(size);
    terms = new Int32Array(size * 2);
    lineOffsets = new Int32Array(size);
    lineTerms = new Int32Array(size);
  }
  Buffer.from(codes.buffer).write(text, "utf16le");
  codes.fill(0, text.length, text.length + 3);
};

/** The hottest loop of indexing: one pass, no strings, no allocation. Returns how many lines and terms it found. */
const scanCodes = (text: string, source: Uint16Array, found: Int32Array, offsets: Int32Array, firsts: Int32Array) => {
  const length = text.length;
  let count = 0;
  let lines = 1;
  let code = source[0] ?? 0;
  for (let at = 0; at < length;) {
    let kind = classOf(code);
    if (kind === OTHER) {
      at++;
      if (code === NEWLINE) {
        offsets[lines] = at;
        firsts[lines++] = count;
      }
      code = source[at] ?? 0;
      continue;
    }
    const start = at;
    const first = count;
    const isNumber = kind === DIGIT;
    let joined = SEED;
    let parts = 0;
    while (kind >= UNDERSCORE) {
      const from = at;
      let part = SEED;
      let run = kind;
      if (run === UNDERSCORE) {
        kind = classOf((code = source[++at] ?? 0));
        continue;
      }
      do {
        part = mix(part, code | TO_LOWER_CASE);
        joined = mix(joined, code | TO_LOWER_CASE);
        kind = classOf((code = source[++at] ?? 0));
        if (run !== UPPER) continue;
        // A capital takes the small letters after it, and "URLs" its plural; "HTTPServer" breaks before its "S".
        if (kind === LOWER) run = LOWER;
        else if (kind === UPPER && startsWord(source, at)) break;
      } while (kind === run);
      parts++;
      if (isNumber || at - from < 2) continue;
      found[count++] = at - from === 2 || run === DIGIT ? part : stemmed(part, text, from, at);
    }
    if (kind === FOREIGN) {
      while (classOf(code) !== OTHER) code = source[++at] ?? 0;
      count = first + addForeign(text.slice(start, at), found, first);
    } else if (isNumber ? at - start > 1 : parts > 1) {
      found[count++] = joined;
    }
  }
  return { count, lines };
};

/** The result is valid until the next scan: `copyOfScan` makes it last. */
export const scanText = (text: string): Scan => {
  load(text);
  const { count, lines: starts } = scanCodes(text, codes, terms, lineOffsets, lineTerms);
  const lines = lineOffsets[starts - 1] === text.length ? starts - 1 : starts;
  lineOffsets[lines] = text.length;
  lineTerms[lines] = count;
  return {
    terms: terms.subarray(0, count),
    lineOffsets: lineOffsets.subarray(0, lines + 1),
    lineTerms: lineTerms.subarray(0, lines + 1),
  };
};

export const copyOfScan = (scan: Scan): Scan => ({
  terms: scan.terms.slice(),
  lineOffsets: scan.lineOffsets.slice(),
  lineTerms: scan.lineTerms.slice(),
});

/** The terms that stand for a name as a whole, whichever case it was written in. */
export const wholeTermsOf = (name: string) => {
  const last = tokensOf(name).at(-1) ?? "";
  return [...new Set([...termsOfToken(last).slice(-1), termOf(last.toLowerCase().replaceAll("_", ""))])];
};

/** The terms of a name or a path. */
export const termsOf = (text: string): ReadonlyArray<Term> => tokensOf(text).flatMap(termsOfToken);

/** A term for the three terms that end at `at`. */
export const trigramAt = (terms: ArrayLike<Term>, at: number) =>
  (Math.imul(terms[at - 2] ?? 0, 31) + Math.imul(terms[at - 1] ?? 0, 1009) + (terms[at] ?? 0)) >> 2;

export const trigramsOf = (terms: ArrayLike<Term>) =>
  new Int32Array(Math.max(0, terms.length - 2)).map((_, at) => trigramAt(terms, at + 2));
