import { randomUUID } from "node:crypto";
import {
  closeSync,
  fstatSync,
  futimesSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, sep } from "node:path";
import { crc32 } from "node:zlib";
import { type Role, roleOf } from "../../domain/code/file-roles.ts";
import { indexFile, MAX_FILES, type Postings, postingsBuilder } from "../../domain/code/postings.ts";
import { attempt, readTextFile } from "./disk.ts";

/** A file's path, stamp, role and number of terms. The last is null if it is binary or minified. */
export type Row = readonly [path: string, stamp: number | null, role: Role, length: number | null];

/** The index of some files. It never changes, so processes share it without a lock. */
export interface Segment extends Postings {
  readonly file: string;
  readonly rows: ReadonlyArray<Row>;
  /** Whether it can still be read. Also tells the cache's cleaner that it is in use. */
  touch(): boolean;
  close(): void;
}

/** A segment's file is a checksum of the rest, the two sizes, the buckets, the entries, and the rows as JSON. */
const HEADER_WORDS = 3;
/** A smaller segment is held in memory. */
const RESIDENT_BYTES = 1 << 20;
const TOUCH_EVERY_MS = 60_000;

export interface Built {
  readonly rows: ReadonlyArray<Row>;
  readonly words: Uint32Array;
  readonly bucketCount: number;
}

/** For when the cache cannot be written. */
export const memorySegment = (file: string, { rows, words, bucketCount }: Built): Segment => ({
  file,
  rows,
  buckets: words.subarray(0, bucketCount),
  entries: (from, to) => words.subarray(bucketCount + from, bucketCount + to),
  touch: () => true,
  close: () => {},
});

/** Whether it could be written. */
export const writeSegment = (file: string, { rows, words, bucketCount }: Built) => {
  const parts = [Uint32Array.of(bucketCount, words.length), words, Buffer.from(JSON.stringify(rows))];
  const checksum = parts.reduce((sum, part) => crc32(part, sum), 0);
  const partial = `${file}.${randomUUID()}.tmp`;
  const isWritten = attempt(() => {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    for (const part of [Uint32Array.of(checksum), ...parts]) writeFileSync(partial, part, { flag: "a", mode: 0o600 });
    renameSync(partial, file);
    return true;
  });
  if (!isWritten) attempt(() => rmSync(partial, { force: true }));
  return isWritten ?? false;
};

let scratch = new Uint32Array(1 << 16);

/** Valid until the next read. */
const readWords = (descriptor: number, from: number, count: number) => {
  if (scratch.length < count) scratch = new Uint32Array(count);
  return scratch.subarray(0, count && readSync(descriptor, scratch, 0, count * 4, from * 4) >> 2);
};

const checksumOf = (descriptor: number) => {
  let [sum, position] = [0, 4];
  for (let read; (read = readSync(descriptor, scratch, 0, scratch.byteLength, position)) > 0; position += read) {
    sum = crc32(new Uint8Array(scratch.buffer, 0, read), sum);
  }
  return sum;
};

const segmentIn = (file: string, descriptor: number): Segment | undefined => {
  const { size } = fstatSync(descriptor);
  const [checksum, bucketCount = 0, wordCount = 0] = readWords(descriptor, 0, HEADER_WORDS);
  if (bucketCount === 0 || checksum !== checksumOf(descriptor)) return undefined;
  const json = Buffer.allocUnsafe(size - (HEADER_WORDS + wordCount) * 4);
  readSync(descriptor, json, 0, json.length, size - json.length);
  const held = readWords(descriptor, HEADER_WORDS, size < RESIDENT_BYTES ? wordCount : bucketCount).slice();
  const resident = memorySegment(file, { rows: JSON.parse(json.toString()), words: held, bucketCount });
  const onDisk = (from: number, to: number) => readWords(descriptor, HEADER_WORDS + bucketCount + from, to - from);
  let touchedAt = 0;
  return {
    ...resident,
    entries: size < RESIDENT_BYTES ? resident.entries : onDisk,
    touch() {
      if (Date.now() - touchedAt > TOUCH_EVERY_MS) {
        touchedAt = Date.now();
        attempt(() => futimesSync(descriptor, new Date(), new Date()));
      }
      return (
        size < RESIDENT_BYTES || (fstatSync(descriptor).size === size && readWords(descriptor, 0, 1)[0] === checksum)
      );
    },
    close: () => closeSync(descriptor),
  };
};

/** Nothing if the file is gone or damaged. It is held open, so deleting it later does no harm. */
export const openSegment = (file: string) => {
  const descriptor = attempt(() => openSync(file, "r"));
  if (descriptor === undefined) return undefined;
  const segment = attempt(() => segmentIn(file, descriptor));
  if (!segment) closeSync(descriptor);
  return segment;
};

export const deleteSegment = (file: string) => void attempt(() => rmSync(file, { force: true }));

/** Where the files lie, the size of the largest to read, and how the paths of the new segments start. */
export interface Origin {
  readonly root: string;
  readonly maxBytes: number;
  readonly prefix: string;
}

/** JSON turns a stamp of NaN into null. */
export type StampedPath = readonly [path: string, stamp: number | null];

/** A new segment. Its content comes along only if it could not be written. */
export interface Made {
  readonly file: string;
  readonly unwritten: Built | undefined;
}

/** Reads files one by one and hands on a segment whenever one is full. */
export const segmentBuilder = ({ root, maxBytes, prefix }: Origin, onMade: (made: Made) => void) => {
  const postings = postingsBuilder();
  let rows: Array<Row> = [];

  const flush = () => {
    if (rows.length === 0) return;
    postings.finish((words, bucketCount) => {
      const file = `${prefix}${randomUUID()}.seg`;
      const isWritten = writeSegment(file, { rows, words, bucketCount });
      onMade({ file, unwritten: isWritten ? undefined : { rows, words: words.slice(), bucketCount } });
    });
    rows = [];
  };

  /** A file that cannot be read gets no row, so the next change to the folder tries it again. */
  const add = ([path, stamp]: StampedPath) => {
    const text = readTextFile(root + sep + path, maxBytes);
    if (text === undefined) return;
    const length =
      text === null ? null : indexFile(path, text, (field, terms) => postings.add(rows.length, field, terms));
    rows.push([path, stamp, roleOf(path), length ?? null]);
    if (rows.length === MAX_FILES || postings.isFull()) flush();
  };

  return { add, flush };
};
