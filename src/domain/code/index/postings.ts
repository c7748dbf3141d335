import type { Term } from "./terms.ts";

/** Where in a file a term stands. */
export const Field = { body: 0, defined: 1, name: 2, folder: 3 } as const;
export type Field = (typeof Field)[keyof typeof Field];

/**
 * Which files hold which terms, as a hash table of 32-bit entries. The top bits of a term pick the bucket; an entry
 * holds 14 more of its bits, the field (2), the file (11) and the count (5). About one lookup in 2,000 meets another
 * term's entries, which can only put a file on the shortlist, where its text is checked.
 */
export interface Postings {
  /** Where each bucket starts among the entries, and one more for the end. */
  readonly buckets: Uint32Array;
  entries(from: number, to: number): Uint32Array;
}

export const MAX_FILES = 1 << 11;
const FULL_ENTRIES = 1 << 20;
const BUCKET_BITS = 14;
const ENTRIES_PER_BUCKET = 64;
const CHECK_MASK = (1 << 14) - 1;

const scrambled = (term: Term) => {
  const spread = Math.imul(term ^ (term >>> 15), 0x9e3779b1);
  return spread ^ (spread >>> 18);
};

/** Exact up to 16, then in steps of a factor 1.4. */
const packCount = (count: number) => (count <= 16 ? count : Math.min(31, Math.round(8 + 2 * Math.log2(count))));
const COUNTS = Float32Array.from({ length: 32 }, (_, code) => (code <= 16 ? code : 2 ** ((code - 8) / 2)));

const grown = (array: Uint32Array<ArrayBuffer>, size: number) => {
  if (size <= array.length) return array;
  const larger = new Uint32Array(Math.max(size, array.length * 2));
  larger.set(array);
  return larger;
};

/** Collects the terms of some files. It can be used again after `finish`. */
export const postingsBuilder = () => {
  // Both have room for a file of 2 MB from the start: pages that are never touched cost no memory, and growing does.
  // Pairs of a scrambled term and the rest of its entry.
  let pairs = new Uint32Array(FULL_ENTRIES * 4);
  // Pairs of a scrambled term and its count in one field. Every count is zero between uses.
  let table = new Uint32Array(FULL_ENTRIES * 2);
  let size = 0;

  const add = (file: number, field: Field, terms: Int32Array) => {
    // Most terms repeat, so a table of this size is never more than two thirds full and seldom a tenth.
    const bits = 32 - Math.clz32(terms.length * 1.5 + 1);
    const [slots, found] = [(table = grown(table, 2 << bits)), (pairs = grown(pairs, (size + terms.length) * 2))];
    const mask = (2 << bits) - 1;
    let end = size * 2;
    for (let at = 0; at < terms.length; at++) {
      const key = scrambled(terms[at] ?? 0) >>> 0;
      let slot = (key << 1) & mask;
      while (slots[slot + 1] !== 0 && slots[slot] !== key) slot = (slot + 2) & mask;
      const count = slots[slot + 1] ?? 0;
      slots[slot + 1] = count + 1;
      if (count > 0) continue;
      slots[slot] = key;
      found[end++] = key;
      found[end++] = slot + 1;
    }
    for (let at = size * 2 + 1; at < end; at += 2) {
      const slot = found[at] ?? 0;
      found[at] = (field << 16) | (file << 5) | packCount(slots[slot] ?? 0);
      slots[slot] = 0;
    }
    size = end / 2;
  };

  /** Lends `use` one array: the buckets, then the entries. Its memory is then used again. */
  const finish = <A>(use: (words: Uint32Array, bucketCount: number) => A) => {
    const bits = Math.max(1, Math.min(BUCKET_BITS, 32 - Math.clz32(size / ENTRIES_PER_BUCKET)));
    const [shift, bucketCount, found] = [32 - bits, (1 << bits) + 1, pairs];
    const words = (table = grown(table, bucketCount + size)).subarray(0, bucketCount + size).fill(0);
    for (let at = 0; at < size * 2; at += 2) {
      const bucket = (found[at] ?? 0) >>> shift;
      words[bucket] = (words[bucket] ?? 0) + 1;
    }
    for (let at = 1; at < bucketCount; at++) words[at] = (words[at] ?? 0) + (words[at - 1] ?? 0);
    for (let at = size * 2 - 2; at >= 0; at -= 2) {
      const key = found[at] ?? 0;
      const place = (words[key >>> shift] ?? 0) - 1;
      words[key >>> shift] = place;
      words[bucketCount + place] = ((key & CHECK_MASK) << 18) | (found[at + 1] ?? 0);
    }
    const result = use(words, bucketCount);
    words.fill(0);
    size = 0;
    return result;
  };

  return { add, finish, isFull: () => size >= FULL_ENTRIES };
};

export type Visitor = (file: number, field: number, count: number) => void;

export const visitPostings = ({ buckets, entries }: Postings, term: Term, visit: Visitor) => {
  const key = scrambled(term);
  const bucket = key >>> (Math.clz32(buckets.length - 1) + 1);
  const found = entries(buckets[bucket] ?? 0, buckets[bucket + 1] ?? 0);
  for (let at = 0; at < found.length; at++) {
    const entry = found[at] ?? 0;
    if (entry >>> 18 !== (key & CHECK_MASK)) continue;
    visit((entry >>> 5) & (MAX_FILES - 1), (entry >>> 16) & 3, COUNTS[entry & 31] ?? 0);
  }
};
