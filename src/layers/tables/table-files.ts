// Opens a file of any supported kind as parts, each of which is a stream of rows: a sheet, an array, a database's table.
import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { Effect, Stream } from "effect";
import { unzipSync } from "fflate";
import { logRows } from "../../domain/logs/log-rows.ts";
import { dateOrderFinder } from "../../domain/logs/log-time.ts";
import { extensionFor } from "../../domain/logs/log-sorts.ts";
import { OfficeProblem } from "../../domain/office/xml.ts";
import { isSecretFile, kindOf, kindOfContent } from "../../domain/secrets/files.ts";
import { type DecimalMark, EMPTY_TEXT } from "../../domain/tables/cells.ts";
import { delimitedRows, type Dialect, dialectOf } from "../../domain/tables/delimited.ts";
import { arraysIn, isRecord, isTooDeep, parseJson, recordCells } from "../../domain/tables/records.ts";
import {
  doubt,
  MAX_ROW_CHARS,
  oddity,
  type Remark,
  type Row,
  rowOf,
  rowTooLong,
  TableError,
} from "../../domain/tables/row.ts";
import { identifier } from "../../domain/tables/sql-text.ts";
import { extensionOf, formatOf } from "../../domain/text/formats.ts";
import { lineSplitter } from "../../domain/text/lines.ts";
import type { Source } from "../../services/fs.ts";
import { archiveProblem, filesOf } from "../documents/archive.ts";
import { gunzipped } from "../documents/gzip.ts";
import { fileSource } from "../node/file-source.ts";

/** A file that the read policy has let through, or text that came with the call. */
export type TableFile = { readonly path: string | undefined; readonly version: string } & (
  | { readonly absolute: string }
  | { readonly content: Uint8Array }
);

/** The columns of records, which name themselves. They are known once the rows have been read. */
export interface Fields {
  labels(): ReadonlyArray<string>;
  readonly nested?: ReadonlySet<number>;
  /** For a database, whose empty text is not NULL. */
  readonly declaredText?: ReadonlySet<number>;
}

export interface Part {
  readonly path: string | undefined;
  /** The file's name without its extensions. */
  readonly stem: string;
  readonly sheet?: string | undefined;
  readonly hidden?: boolean;
  /** Absent for a grid, whose header is yet to be found. */
  readonly fields?: Fields;
  readonly mark?: DecimalMark | undefined;
  /** A file that DuckDB may read by itself. Without a dialect it is Parquet. */
  readonly file?: {
    readonly absolute: string;
    readonly size: number;
    readonly dialect?: Dialect;
    /** Writes it again as plain UTF-8. */
    copy?(): Promise<{ absolute: string; size: number; remarks: ReadonlyArray<Remark> }>;
  };
  /** A database's table, which is read only if it is wanted. `most` limits its rows. */
  readonly isStored?: boolean;
  read(onRow: (row: Row) => void, most?: number): Promise<ReadonlyArray<Remark>>;
}

const HEAD_CHARS = 131_072;
/** Of what is held in memory whole: a workbook, an archive's files, a JSON file. */
const MAX_WHOLE_BYTES = 400_000_000;
const MAX_PARTS = 1000;
const TABLE_ENTRY =
  /^(?!__MACOSX|.*\/\.|\.).*\.(?:csv|tsv|tab|txt|json|jsonl|ndjson|parquet|xlsx|xlsm|ods|sqlite3?|db)$/i;

export const bytesAt = (absolute: string, position: number, length: number) => {
  const [fd, bytes] = [openSync(absolute, "r"), Buffer.allocUnsafe(length)];
  try {
    return bytes.subarray(0, readSync(fd, bytes, 0, length, position));
  } finally {
    closeSync(fd);
  }
};

const chunksOf = (source: Source) => Stream.toAsyncIterable(source.text);

const textOf = async (source: Source, most: number) => {
  let text = "";
  for await (const chunk of chunksOf(source)) if ((text += chunk).length > most) break;
  return text;
};

const encodingDoubts = (source: Source) => [source.doubt?.()].flatMap((text) => (text ? [doubt(text)] : []));

const eachLine = async (source: Source, onLine: (text: string, line: number) => void) => {
  let [text, line] = ["", 0];
  const flush = () => void (text.trim() !== "" && onLine(text, line));
  const lines = lineSplitter((piece, number) => {
    if (number !== line) flush();
    [text, line] = [number === line ? text + piece : piece, number];
    if (text.length > MAX_ROW_CHARS) throw rowTooLong(line);
  });
  for await (const chunk of chunksOf(source)) lines.push(chunk);
  lines.end();
  flush();
};

type Content = Omit<Part, "path" | "stem">;

const delimited = (source: Source, absolute: string, head: string, folder: string): Content => {
  const dialect = dialectOf(head);
  const copy = async () => {
    const path = join(folder, randomUUID());
    await writeFile(path, chunksOf(source), { mode: 0o600 });
    return { absolute: path, size: statSync(path).size, remarks: encodingDoubts(source) };
  };
  return {
    mark: dialect.delimiter === ";" ? "," : undefined,
    file: { absolute, size: source.size, dialect, copy },
    async read(onRow) {
      const rows = delimitedRows(dialect, onRow);
      for await (const chunk of chunksOf(source)) rows.push(chunk);
      return [...rows.end().map(doubt), ...encodingDoubts(source)];
    },
  };
};

const jsonLines = (source: Source): Content => {
  const { cellsOf, ...fields } = recordCells();
  return {
    fields,
    async read(onRow) {
      const invalid = oddity((lines) => `${lines}: not one JSON object, so not counted.`);
      await eachLine(source, (text, line) => {
        const record = parseJson(text);
        const cells = isRecord(record) && !isTooDeep(text) ? cellsOf(record) : [];
        if (cells.length === 0) invalid.at(line);
        onRow({ cells, start: line, end: line, text });
      });
      return invalid.notes().map(doubt);
    },
  };
};

const LOG_COLUMNS = ["line", "time", "level", "pattern", "message", "fields"];

/** A line's pattern, and the order of day and month, are known only at the end of the log, so it is read twice. */
const log = (source: Source): Content => ({
  fields: { labels: () => LOG_COLUMNS, nested: new Set([5]), declaredText: new Set([2, 3, 4]) },
  async read(onRow) {
    const [first, dates] = [logRows(() => {}), dateOrderFinder()];
    await eachLine(source, (line, number) => (first.step(line, number), dates.step(line, number)));
    const patterns = first.finish(source.size);
    const second = logRows(
      ({ line, time = "", level = "", pattern = -1, message, fields }) =>
        onRow(rowOf([String(line), time, level, patterns[pattern] ?? "", message, JSON.stringify(fields)], line)),
      dates.finish(source.size),
    );
    await eachLine(source, second.step);
    return [];
  },
});

const json = async (source: Source, head: string): Promise<ReadonlyArray<Content>> => {
  const [first = "", second] = head.trim().split("\n", 2);
  const saysLines = extensionOf(source.path ?? "").endsWith("l") || source.path?.includes(".ndjson");
  if (isRecord(parseJson(first)) && (second !== undefined || saysLines)) return [jsonLines(source)];
  const text = source.size > MAX_WHOLE_BYTES ? "" : await textOf(source, MAX_WHOLE_BYTES);
  const root = parseJson(text);
  if (root === undefined && saysLines) return [jsonLines(source)];
  if (root === undefined)
    throw new OfficeProblem(
      `is not valid JSON, or is over the limit of ${MAX_WHOLE_BYTES / 1e6} MB. JSON lines may have any size.`,
    );
  return arraysIn(root)
    .slice(0, MAX_PARTS)
    .map(({ path, records }) => {
      const { cellsOf, ...fields } = recordCells();
      const read = async (onRow: (row: Row) => void) => (
        records.forEach((record, at) => onRow(rowOf(cellsOf(record), at + 1))),
        []
      );
      return { sheet: path.join("_") || undefined, fields, read };
    });
};

/** Views are left out, since one may show a secret under another name. */
const sqlite = async (absolute: string): Promise<ReadonlyArray<Content>> => {
  const { DatabaseSync } = await import("node:sqlite");
  const using = <A>(use: (database: InstanceType<typeof DatabaseSync>) => A) => {
    const database = new DatabaseSync(absolute, { readOnly: true, timeout: 5000 });
    try {
      return use(database);
    } finally {
      database.close();
    }
  };
  const cellOf = (value: unknown) =>
    value instanceof Uint8Array
      ? `[${value.length} bytes]`
      : value === ""
        ? EMPTY_TEXT
        : `${(value as string | number | null) ?? ""}`;
  return using((database) =>
    database
      .prepare(
        "SELECT name FROM sqlite_schema WHERE name IN (SELECT name FROM pragma_table_list WHERE type = 'table') AND name NOT LIKE 'sqlite%'",
      )
      .all()
      .map(({ name }) => {
        const select = `SELECT * FROM ${identifier(String(name))}`;
        const columns = database.prepare(select).columns();
        const labels = columns.map((column) => column.name);
        const declaredText = new Set(
          columns.flatMap(({ type }, at) => (/char|clob|text/i.test(type ?? "") ? [at] : [])),
        );
        const read = async (onRow: (row: Row) => void, most = -1) =>
          using((opened) => {
            const statement = opened.prepare(`${select} LIMIT ${most}`);
            statement.setReadBigInts(true);
            let line = 0;
            for (const record of statement.iterate())
              onRow(
                rowOf(
                  labels.map((label) => cellOf(record[label])),
                  ++line,
                ),
              );
            return [];
          });
        return { sheet: String(name), isStored: true, fields: { labels: () => labels, declaredText }, read };
      }),
  );
};

/** DuckDB and SQLite read only files, so other content is put in the private folder. */
const saved = (bytes: Uint8Array, folder: string) => {
  const absolute = join(folder, randomUUID());
  writeFileSync(absolute, bytes, { mode: 0o600 });
  return absolute;
};

const contentsOf = async (
  source: Source,
  absolute: string,
  folder: string,
  mayNest: boolean,
): Promise<ReadonlyArray<Content | Part>> => {
  const magic = bytesAt(absolute, 0, 16).toString("latin1");
  const extension = extensionOf(source.path ?? "");
  const whole = async () => {
    if (source.size > MAX_WHOLE_BYTES)
      throw new OfficeProblem(`is larger than the limit of ${MAX_WHOLE_BYTES / 1e6} MB. CSV may have any size.`);
    const bytes = await Effect.runPromise(source.bytes);
    return Effect.runPromise(
      Effect.catch(gunzipped(bytes, MAX_WHOLE_BYTES), (problem) => Effect.die(new OfficeProblem(problem))),
    );
  };
  const isPlain = !magic.startsWith("\x1f\x8b");
  // DuckDB would take these signs in a name for a pattern.
  if (magic.startsWith("PAR1") || (extension === "parquet" && !isPlain))
    return [
      {
        file: {
          absolute: isPlain && !/[*?[]/.test(absolute) ? absolute : saved(await whole(), folder),
          size: source.size,
        },
        read: async () => [],
      },
    ];
  if (/^(?:sqlite3?|db)$/.test(extension) && !isPlain) return sqlite(saved(await whole(), folder));
  if (magic === "SQLite format 3\0") return sqlite(absolute);

  if (magic.startsWith("PK\x03\x04") || /^(?:xls[xm]|ods|zip)$/.test(extension)) {
    const bytes = await whole();
    const problem = archiveProblem(bytes, MAX_WHOLE_BYTES);
    if (problem !== undefined) throw new OfficeProblem(problem);
    const names: Array<string> = [];
    unzipSync(bytes, { filter: ({ name }) => (names.push(name), false) });
    const isOds = names.includes("content.xml");
    if (isOds || extension.startsWith("xls") || names.some((name) => /^xl[/\\]/.test(name))) {
      const sheets = isOds
        ? (await import("../../domain/tables/ods.ts")).odsSheets(filesOf(bytes))
        : (await import("../../domain/tables/xlsx.ts")).xlsxSheets(filesOf(bytes));
      return sheets.map(({ name, hidden, read }) => ({
        sheet: name,
        hidden,
        mark: ".",
        read: async (onRow) => read(onRow),
      }));
    }
    const entries = Object.entries(
      unzipSync(bytes, { filter: ({ name }) => mayNest && TABLE_ENTRY.test(name) && !isSecretFile(name) }),
    );
    if (entries.length === 0) throw new OfficeProblem("is an archive with no table in it.");
    const parts: Array<Part> = [];
    for (const [name, content] of entries.slice(0, MAX_PARTS + 1)) {
      const inner = await partsOf({ path: name, version: "", content }, folder, false);
      parts.push(...inner.map((part) => ({ ...part, path: source.path })));
    }
    return parts;
  }

  const head = await textOf(source, HEAD_CHARS);
  const isDelimited = /^(?:csv|tsv|tab)$/.test(extension);
  if (formatOf(source.path) === "log" || (!isDelimited && !extension.includes("json") && extensionFor(head) === "log"))
    return [log(source)];
  if (extension.includes("json") || (!isDelimited && /^\s*(?:\{\s*"|\[\s*\{)/.test(head))) return json(source, head);
  // Masking such a file takes whole lines and their neighbours, which cells do not have.
  const kind = kindOf(source.path ?? "") ?? kindOfContent(head);
  if (
    !isDelimited &&
    (kind !== "text" || !/^(?:text|table)$/.test(formatOf(source.path)) || extensionFor(head) === "diff")
  )
    throw new OfficeProblem("is not a table. Ask about it with task, or name it .csv if it is one.");
  return [delimited(source, absolute, head, folder)];
};

/** Puts a file's name before a problem with it. */
export const naming = async <A>(path: string | undefined, work: () => Promise<A>) => {
  try {
    return await work();
  } catch (error) {
    const label = path ?? "The text";
    if (error instanceof OfficeProblem) throw new TableError(`${label} ${error.message}`);
    throw error instanceof Error && !error.message.startsWith(label)
      ? Object.assign(error, { message: `${label}: ${error.message}` })
      : error;
  }
};

export const partsOf = (file: TableFile, folder: string, mayNest = true): Promise<ReadonlyArray<Part>> =>
  naming(file.path, async () => {
    const absolute = "absolute" in file ? file.absolute : saved(file.content, folder);
    const source = await Effect.runPromise(fileSource(absolute, file.path ?? "The text"));
    // A file may grow meanwhile, but it must still be the one that the read policy checked.
    if ("absolute" in file && parseInt(source.version) !== parseInt(file.version))
      throw new OfficeProblem("was replaced while it was being read. Try again.");
    const stem = basename(file.path ?? "t")
      .replace(/\.gz$/i, "")
      .replace(/(?<=.)\.[^.]*$/, "");
    const contents = await contentsOf(source, absolute, folder, mayNest);
    if (contents.length > MAX_PARTS) throw new OfficeProblem(`has more tables than the limit of ${MAX_PARTS}.`);
    return contents.map((content) => ({ path: file.path, stem, ...content }));
  });
