import { partsOf, stem, TOKEN } from "../text/words.ts";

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

const [OTHER, UNDERSCORE, FOREIGN, LOWER, UPPER, DIGIT] = [0, 1, 2, 3, 4, 5];
const [NEWLINE, LETTER_S, TO_LOWER_CASE] = [10, 115, 32];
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

/** The terms of any token. `scanText` computes the same for ASCII without making strings. */
export const termsOfToken = (token: string): ReadonlyArray<Term> => {
  if (/^\d\w*$/.test(token)) return token.length > 1 ? [termOf(token.toLowerCase().replaceAll("_", ""))] : [];
  const parts = partsOf(token);
  const words = parts.filter((part) => !/^\w$/.test(part)).map(stem);
  return (parts.length > 1 ? [...words, parts.join("")] : words).map(termOf);
};

let codes = new Uint16Array(0);
let terms = new Int32Array(0);
let lineOffsets = new Int32Array(0);
let lineTerms = new Int32Array(0);

/** Typed arrays are read much faster than a string. Pages that a scan never touches cost no memory. */
const load = (text: string) => {
  if (codes.length < text.length + 3) {
    const size = Math.max(text.length + 3, codes.length * 2);
    codes = new Uint16Array(size);
    terms = new Int32Array(size * 2);
    lineOffsets = new Int32Array(size);
    lineTerms = new Int32Array(size);
  }
  Buffer.from(codes.buffer).write(text, "utf16le");
  codes.fill(0, text.length, text.length + 3);
};

/** The result is valid until the next scan: `copyOfScan` makes it last. */
export const scanText = (text: string): Scan => {
  load(text);
  const [source, found, offsets, firsts] = [codes, terms, lineOffsets, lineTerms];
  const classAt = (at: number) => classes[source[at] ?? 0] ?? OTHER;
  let count = 0;
  let lines = 1;
  for (let at = 0; at < text.length;) {
    let kind = classAt(at);
    if (kind === OTHER) {
      if (source[at++] !== NEWLINE) continue;
      offsets[lines] = at;
      firsts[lines++] = count;
      continue;
    }
    const start = at;
    const first = count;
    const isNumber = kind === DIGIT;
    let joined = SEED;
    let parts = 0;
    for (; kind !== OTHER && kind !== FOREIGN; kind = classAt(at)) {
      if (kind === UNDERSCORE) {
        at++;
        continue;
      }
      const from = at++;
      if (kind === UPPER && classAt(at) === LOWER) kind = LOWER;
      while (classAt(at) === kind) at++;
      // The capitals of "URLs" keep their plural; those of "HTTPServer" give up their last.
      if (kind === UPPER && classAt(at) === LOWER) at += source[at] === LETTER_S && classAt(at + 1) !== LOWER ? 1 : -1;
      let part = SEED;
      for (let next = from; next < at; next++) {
        const code = (source[next] ?? 0) | TO_LOWER_CASE;
        part = mix(part, code);
        joined = mix(joined, code);
      }
      parts++;
      if (isNumber || at - from < 2) continue;
      found[count++] = at - from === 2 || kind === DIGIT ? part : stemmed(part, text, from, at);
    }
    if (kind === FOREIGN) {
      while (classAt(at) !== OTHER) at++;
      const slow = (text.slice(start, at).match(TOKEN) ?? []).flatMap(termsOfToken).slice(0, 2 * (at - start));
      found.set(slow, first);
      count = first + slow.length;
    } else if (isNumber ? at - start > 1 : parts > 1) {
      found[count++] = joined;
    }
  }
  if (offsets[lines - 1] === text.length) lines--;
  offsets[lines] = text.length;
  firsts[lines] = count;
  return {
    terms: found.subarray(0, count),
    lineOffsets: offsets.subarray(0, lines + 1),
    lineTerms: firsts.subarray(0, lines + 1),
  };
};

export const copyOfScan = (scan: Scan): Scan => ({
  terms: scan.terms.slice(),
  lineOffsets: scan.lineOffsets.slice(),
  lineTerms: scan.lineTerms.slice(),
});

/** The terms of a name or a path. */
export const termsOf = (text: string): ReadonlyArray<Term> => (text.match(TOKEN) ?? []).flatMap(termsOfToken);
