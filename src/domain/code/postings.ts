import { isMinified, isSourcePath, type Role } from "./file-roles.ts";
import { lastName, lineCount } from "./outline.ts";
import { sketch } from "./sketch.ts";
import { scanText, type Term, termsOf, trigramsOf } from "./terms.ts";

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

export interface IndexedFile {
  /** From the root, with forward slashes. */
  readonly path: string;
  readonly role: Role;
  /** How many terms its text has. */
  readonly length: number;
}

/** The files that a search ranks, by number. A number is unused when its file has changed or is out of scope. */
export interface Corpus<File extends IndexedFile = IndexedFile> {
  readonly files: ReadonlyArray<File | undefined>;
  readonly count: number;
  readonly meanLength: number;
  visit(term: Term, visitor: Visitor): void;
}

export const corpusOf = <File extends IndexedFile>(
  parts: ReadonlyArray<{ readonly postings: Postings; readonly files: ReadonlyArray<File | undefined> }>,
): Corpus<File> => {
  const files = parts.flatMap((part) => part.files);
  const live = files.filter((file) => file !== undefined);
  return {
    files,
    count: live.length,
    meanLength: live.reduce((sum, { length }) => sum + length, 1) / (live.length || 1),
    visit(term, visitor) {
      let base = 0;
      for (const part of parts) {
        visitPostings(part.postings, term, (file, field, count) => {
          if (part.files[file]) visitor(base + file, field, count);
        });
        base += part.files.length;
      }
    },
  };
};

/** Files that take their folder's name, as `router/index.ts` does. */
const NAMELESS = /^(?:index|__init__|mod|init|\+page|page|route)$/;

/** A file's name without its extension, and the folders above that. */
export const namesOf = (path: string) => {
  const folders = path.split("/");
  const file = (folders.pop() ?? "").replace(/(?<=.)\.[^.]*$/, "");
  const name = (NAMELESS.test(file) && folders.pop()) || file;
  return { name, folders };
};

/** A file with more is a generated table. Its later names are still found as words of its text. */
const MAX_DEFINITIONS = 1500;
const ONE_WORD = /^_*(?:[A-Za-z][a-z]*|[A-Z]+)$/;

/** A name of one word has no joined form to tell `Router` from `RouterGroup`, so it is indexed with a mark as well. */
const marked = (name: string) => `0${name}`;

/** The term that a file has in its `defined` field if it defines this very name. */
export const definitionTerms = (name: string) => termsOf(ONE_WORD.test(name) ? marked(name) : name).slice(-1);

const STRING = /"[^"\n]{0,300}"|'[^'\n]{0,300}'|`[^`\n]{0,300}`/g;

/** A file also defines its messages. Their words are often common ones, so they are indexed in threes. */
const messagesIn = (text: string) =>
  (text.match(STRING) ?? []).filter((each) => each.length > 12 && each.includes(" ")).join("");

/** Hands the terms of each field of a file to `add`. Returns how many its text has, or nothing if it is minified. */
export const indexFile = (path: string, text: string, add: (field: Field, terms: Int32Array) => void) => {
  const { terms, lineOffsets } = scanText(text);
  const lines = { text, lineOffsets };
  if (isMinified(path, text.length, lineCount(lines))) return undefined;
  add(Field.body, terms);
  const defined = sketch(path, lines, MAX_DEFINITIONS).map(({ name: full }) =>
    ONE_WORD.test(lastName(full)) ? `${full} ${marked(lastName(full))}` : full,
  );
  const { name, folders } = namesOf(path);
  add(Field.defined, scanText(defined.join(" ")).terms);
  if (isSourcePath(path)) add(Field.defined, trigramsOf(scanText(messagesIn(text)).terms));
  add(Field.name, scanText(name).terms);
  add(Field.folder, scanText(folders.join(" ")).terms);
  return terms.length;
};
