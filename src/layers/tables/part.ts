// What every kind of file is opened as: a stream of rows for each sheet, array of records or database table.
import { closeSync, openSync, readSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { DecimalMark } from "../../domain/tables/cells.ts";
import type { Dialect } from "../../domain/tables/delimited.ts";
import type { Remark, Row } from "../../domain/tables/row.ts";

/** The columns of records, which name themselves. They are known once the rows have been read. */
export interface Fields {
  labels(): ReadonlyArray<string>;
  readonly nested?: ReadonlySet<number>;
  /** For a database, whose empty text is not NULL. */
  readonly declaredText?: ReadonlySet<number>;
}

export interface CsvFile {
  readonly absolute: string;
  readonly size: number;
  readonly dialect: Dialect;
  readonly remarks: ReadonlyArray<Remark>;
}

export interface Content {
  readonly sheet?: string | undefined;
  readonly hidden?: boolean;
  /** Absent for a grid, whose header is yet to be found. */
  readonly fields?: Fields;
  readonly mark?: DecimalMark | undefined;
  /** The files that DuckDB may read by itself. `copy` writes one again as plain UTF-8. */
  readonly csv?: CsvFile & { copy(): Promise<CsvFile> };
  readonly parquet?: string;
  /** A database's table, which is read only if it is wanted. `most` limits its rows. */
  readonly isStored?: boolean;
  read(onRow: (row: Row) => void, most?: number): Promise<ReadonlyArray<Remark>>;
}

export interface Part extends Content {
  readonly path: string | undefined;
  /** The file's name without its extensions. */
  readonly stem: string;
}

/** Of what is held in memory whole: a workbook, an archive's files, a JSON file. */
export const MAX_WHOLE_BYTES = 400_000_000;
export const MAX_PARTS = 1000;

export const bytesAt = (absolute: string, position: number, length: number) => {
  const [fd, bytes] = [openSync(absolute, "r"), Buffer.allocUnsafe(length)];
  try {
    return bytes.subarray(0, readSync(fd, bytes, 0, length, position));
  } finally {
    closeSync(fd);
  }
};

/** DuckDB and SQLite read only files, so other content is put in the private folder. */
export const saved = async (content: Uint8Array | AsyncIterable<string>, folder: string) => {
  const absolute = join(folder, crypto.randomUUID());
  await writeFile(absolute, content, { mode: 0o600 });
  return absolute;
};

/** DuckDB would take these signs in a file's name for a pattern. */
export const looksLikePattern = (absolute: string) => /[*?[]/.test(absolute);
