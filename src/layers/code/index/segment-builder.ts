import { randomUUID } from "node:crypto";
import { sep } from "node:path";
import { indexFile } from "../../../domain/code/index/fields.ts";
import { roleOf } from "../../../domain/code/file-roles.ts";
import { MAX_FILES, postingsBuilder } from "../../../domain/code/index/postings.ts";
import { readTextFile } from "../read-file.ts";
import { type Built, type Row, writeSegment } from "./segment.ts";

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
