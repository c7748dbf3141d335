import { sep } from "node:path";
import { indexFile } from "../../domain/code/fields.ts";
import { roleOf } from "../../domain/code/file-roles.ts";
import { MAX_FILES, postingsBuilder } from "../../domain/code/postings.ts";
import type { ListedFile } from "./listed-file.ts";
import { readTextFile } from "./read-file.ts";
import type { Built, Row } from "./segment.ts";

/** Where the files lie, and the size of the largest to read. */
export interface Origin {
  readonly root: string;
  readonly maxBytes: number;
}

/** Reads files one by one and hands on a segment whenever one is full. */
export const segmentBuilder = ({ root, maxBytes }: Origin, onBuilt: (built: Built) => void) => {
  const postings = postingsBuilder();
  let rows: Array<Row> = [];

  const flush = () => {
    if (rows.length > 0) onBuilt({ rows, ...postings.finish() });
    rows = [];
  };

  /** A file that cannot be read gets no row, so the next change to the folder tries it again. */
  const add = ({ path, stamp }: ListedFile) => {
    const text = readTextFile(root + sep + path, maxBytes);
    if (text === undefined) return;
    const length =
      text === null ? null : indexFile(path, text, (field, terms) => postings.add(rows.length, field, terms));
    rows.push([path, stamp, roleOf(path), length ?? null]);
    if (rows.length === MAX_FILES || postings.isFull()) flush();
  };

  return { add, flush };
};
