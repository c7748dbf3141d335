// One DuckDB in memory, which can reach no file but the given ones, and whose settings are locked.
import { randomUUID } from "node:crypto";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { DuckDBType } from "@duckdb/node-api";
import { isSecretColumn, MASK, NAME_HINT } from "../../domain/secrets/names.ts";
import { TableError } from "../../domain/tables/row.ts";
import { literal } from "../../domain/tables/sql-text.ts";

/** DuckDB keeps to the first by writing to disk. What cannot be written out, such as a median, may take the second. */
export const [USUAL_MEMORY_MB, MAX_MEMORY_MB] = [240, 2000];
const MAX_THREADS = 4;
const MAX_COMPARED_CELLS = 4_000_000;
const MAX_STRUCT_DEPTH = 4;

/** Reads a batch of one column's cells. It returns text that SQL casts to the column's type. */
export type CellReader = (cells: ReadonlyArray<string>) => ReadonlyArray<string | undefined>;

/** Passes over an error, unless it is the interruption of a load that is no longer wanted. */
export const unlessInterrupted = (error: unknown) => {
  if (String(error).includes("INTERRUPT")) throw error;
  return undefined;
};

const loadDuckDb = () =>
  import("@duckdb/node-api").catch((cause: unknown) => {
    throw new TableError(
      `DuckDB did not load on ${process.platform}-${process.arch}. Install localagentbridge again, with its optional dependencies. ${String(cause)}`,
    );
  });

export interface Field {
  readonly path: ReadonlyArray<string>;
  readonly type: string;
}

const fieldsIn = (path: ReadonlyArray<string>, type: DuckDBType): ReadonlyArray<Field> =>
  "entryTypes" in type && path.length < MAX_STRUCT_DEPTH
    ? type.entryTypes.flatMap((inner, at) => fieldsIn([...path, type.entryNames[at] ?? ""], inner))
    : [{ path, type: String(type) }];

export const openDatabase = async (folder: string, paths: ReadonlyArray<string>) => {
  const { DuckDBInstance, DuckDBScalarFunction, INTEGER, VARCHAR } = await loadDuckDb();
  const instance = await DuckDBInstance.create(":memory:", {
    // Threads would spin while they wait for others to read a file.
    async_threads: "0",
    read_ahead_depth: "0",
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    allow_persistent_secrets: "false",
    enable_external_file_cache: "false",
    memory_limit: `${USUAL_MEMORY_MB}MB`,
    max_temp_directory_size: "20GB",
    temp_directory: join(folder, randomUUID()),
    threads: String(Math.min(MAX_THREADS, availableParallelism())),
  });
  const connection = await instance.connect();
  const readers: Array<CellReader> = [];
  connection.registerScalarFunction(
    DuckDBScalarFunction.create({
      name: "lab_read",
      parameterTypes: [INTEGER, VARCHAR],
      returnType: VARCHAR,
      volatile: true,
      mainFunction(info, input, output) {
        const vector = input.getColumnVector(1);
        const cells = Array.from({ length: input.rowCount }, (_, at) => String(vector.getItem(at) ?? ""));
        try {
          const values = readers[Number(input.getColumnVector(0).getItem(0))]?.(cells) ?? [];
          cells.forEach((_, at) => output.setItem(at, values[at] ?? null));
          output.flush();
        } catch (error) {
          info.setError(String(error));
        }
      },
    }),
  );
  await connection.run(`CREATE SCHEMA lab;
    CREATE TABLE lab.staged (place VARCHAR, cells VARCHAR);
    SET TimeZone = 'UTC';
    SET allowed_paths = [${paths.map(literal).join(", ")}];
    SET allowed_directories = [${literal(folder)}];
    SET allowed_configs = ['memory_limit'];
    SET enable_external_access = false;
    SET lock_configuration = true`);
  const appender = await connection.createAppender("staged", "lab");
  let lastId = 0;

  /** Tries again with more memory if the usual is too little. */
  const withMemory = async <A>(work: () => Promise<A>) => {
    try {
      return await work();
    } catch (error) {
      if (!String(error).includes("Out of Memory")) throw error;
      await connection.run(`SET memory_limit = '${MAX_MEMORY_MB}MB'`);
      return await work();
    }
  };

  const rows = async (sql: string) => (await withMemory(() => connection.runAndReadAll(sql))).getRowsJS();
  const value = async <A>(sql: string) => (await rows(sql))[0]?.[0] as A;
  /** SQL that passes `cell` through `reader`. */
  const through = (reader: CellReader, cell: string) => `lab_read(${readers.push(reader) - 1}, ${cell})`;

  return {
    connection,
    /** Adds to `lab.staged`, which has the rows that our own parsers have read. */
    appender,
    withMemory,
    rows,
    value,
    through,
    /** A name in a schema that no query may name. */
    newName: () => `t${++lastId}`,
    /** SQL for the text `cell`, masked in the rows where `key` is a secret's name. */
    maskedBeside(key: string, cell: string) {
      const mask = through((names) => names.map((name) => (isSecretColumn(name) ? MASK : undefined)), key);
      return `coalesce(CASE WHEN regexp_matches(${key}, ${literal(NAME_HINT)}, 'i') THEN ${mask} END, ${cell})`;
    },
    /** The columns of a SELECT, with a struct's fields in its place. */
    async fieldsOf(select: string) {
      const result = await connection.run(`${select} LIMIT 0`);
      return result.columnTypes().flatMap((type, at) => fieldsIn([result.columnName(at)], type));
    },
    /** Counts, when it is first asked, the rows that repeat an earlier one. */
    duplicatesIn(from: string, cells: number) {
      let count: number | undefined;
      const by = (key: string) =>
        value<number>(`SELECT (count(*) - count(DISTINCT ${key}))::INTEGER FROM (FROM ${from}) lab_row`);
      // Hashes are quicker, but rows that differ in a few digits can share one.
      return async () =>
        cells > MAX_COMPARED_CELLS ? undefined : (count ??= (await by("hash(lab_row)")) && (await by("lab_row")));
    },
    close() {
      appender.closeSync();
      connection.closeSync();
      instance.closeSync();
    },
  };
};

export type Database = Awaited<ReturnType<typeof openDatabase>>;
