// A table of text in DuckDB, as typed and masked columns. Only those that a query names are loaded, and they are kept.
import { isSecretColumn, MASK } from "../../domain/secrets/names.ts";
import { type Sample, sampledColumns } from "../../domain/tables/column-cells.ts";
import type { Format } from "../../domain/tables/column-format.ts";
import { settingColumns } from "../../domain/tables/heading.ts";
import type { Remark, Row } from "../../domain/tables/row.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import { type Database, unlessInterrupted } from "./database.ts";
import type { Fields } from "./part.ts";
import { type TableColumn, typedColumn } from "./typed-column.ts";

type Columns = ReadonlyArray<TableColumn>;

export interface Table {
  readonly columns: Columns;
  readonly header: Row | undefined;
  readonly remarks: ReadonlyArray<Remark>;
  /** It is cheap to load all its columns. */
  readonly isSmall: boolean;
  /** Returns a SELECT that has at least these columns. One that is `onlyListed` may be an enum, which groups faster. */
  load(wanted: Columns, onlyListed?: ReadonlySet<string>): Promise<string>;
  /** Loads the columns that a next query is likely to want. */
  loadAhead?(): Promise<unknown>;
  /** How many rows repeat an earlier one. Undefined if there are too many rows to compare. */
  duplicates(): Promise<number | undefined>;
}

/** One reading of a table's rows. */
export interface Scan {
  /** The wanted columns, and any that `confirm` needs. */
  readonly columns: Columns;
  /** What follows `FROM`. */
  readonly from: string;
  /** The columns that come with their type, and not as text. */
  readonly parsed?: Columns;
  /** Looks at the loaded columns, `c0`, `c1` and so on. False if the rows must be read again. */
  confirm?(table: string): Promise<boolean>;
  /** Throws unless another reading may succeed. */
  recover?(error: unknown): void;
}

/** Rows of text in DuckDB, with a sample of them. */
export interface RawTable extends Sample, Pick<Table, "header" | "remarks" | "duplicates"> {
  readonly fields?: Fields | undefined;
  cell(index: number): string;
  scan(wanted: Columns, all: Columns): Scan;
}

interface Loaded {
  readonly table: string;
  /** The SQL for each column's value. */
  readonly values: ReadonlyMap<TableColumn, string>;
}

const MAX_READINGS = 12;
const [SMALL_CELLS, SMALL_COLUMNS] = [200_000, 200];
const [MAX_CELLS_AHEAD, MAX_COLUMNS_AHEAD] = [100_000_000, 30];
/** The struct of objects that are keyed by id would have no end. */
const MAX_STRUCTURE_CHARS = 20_000;

/** Gives a column of JSON the structs and lists that all its values fit in. */
const structured = async (database: Database, table: string, column: { index: number; format: Format }) => {
  const stored = `c${column.index}`;
  const found = await database.value<string>(`SELECT json_group_structure(${stored})::VARCHAR FROM ${table}`);
  const structure = found.replace(/"NULL"(?!:)/g, '"VARCHAR"').replace(/"UBIGINT"(?!:)/g, '"BIGINT"');
  const value = `json_transform(${stored}, ${literal(structure)})`;
  if (structure.length > MAX_STRUCTURE_CHARS) return stored;
  // A struct cannot have keys that differ only in letter case. Such a column stays JSON.
  const sql = await database.value<string>(`SELECT typeof(${value}) FROM ${table} LIMIT 1`).catch(unlessInterrupted);
  if (sql) column.format = { type: "nested", sql };
  return sql ? value : stored;
};

const withSettingsMasked = (database: Database, raw: RawTable): RawTable => {
  const { key = 0, value } = settingColumns(raw.labels, raw.sample) ?? {};
  if (value === undefined) return raw;
  const cell = database.maskedBeside(raw.cell(key), raw.cell(value));
  const masked = (row: Row) =>
    isSecretColumn(row.cells[key] ?? "")
      ? { ...row, cells: row.cells.map((each, at) => (at === value ? MASK : each)) }
      : row;
  return { ...raw, sample: raw.sample.map(masked), cell: (index) => (index === value ? cell : raw.cell(index)) };
};

const selectOf = ({ table, values }: Loaded, onlyListed?: ReadonlySet<string>) => {
  const items = [...values].map(([{ name, format }, value]) => {
    // A product of two narrow decimals would overflow, and some functions of text take no enum.
    const cast = `::${format.sql.replace("DECIMAL(18", "DECIMAL(38")}`;
    return `${value}${format.type === "nested" || onlyListed?.has(name.toLowerCase()) ? "" : cast} AS ${identifier(name)}`;
  });
  return `SELECT ${items.join(", ") || "*"} FROM ${table}`;
};

export const typedTable = (database: Database, given: RawTable): Table => {
  const raw = withSettingsMasked(database, given);
  const columns = sampledColumns(raw, !raw.fields).map((column) => typedColumn(column, raw, raw.fields));
  const isSmall = raw.rows * columns.length <= SMALL_CELLS && columns.length <= SMALL_COLUMNS;
  let kept: Loaded | undefined;
  const among = (some: Columns) => columns.filter((column) => some.includes(column));

  /** Reads the rows into `table`. Undefined if they showed that they must be read in another way. */
  const read = async (table: string, wanted: Columns) => {
    const { parsed = [], ...scan } = raw.scan(wanted, columns);
    let isRestarted = false;
    const restart = () => {
      isRestarted = true;
      throw new Error("A column's format changed.");
    };
    const own = among(scan.columns);
    const passes = own.flatMap((column) =>
      parsed.includes(column) ? [] : column.pass(database, raw.cell(column.index), restart),
    );
    const stored = [...parsed.map(({ index }) => `c${index}`), ...passes.map(({ sql }) => sql)];
    try {
      await database.rows(`CREATE OR REPLACE TABLE ${table} AS SELECT ${stored.join(", ") || "1"} FROM ${scan.from}`);
    } catch (error) {
      unlessInterrupted(error);
      if (!isRestarted && !scan.recover) throw error;
      if (!isRestarted) scan.recover?.(error);
      return undefined;
    }
    if (passes.map(({ review }) => review()).includes(true)) return undefined;
    const values = new Map<TableColumn, string>();
    for (const column of own)
      values.set(
        column,
        column.format.type === "nested" ? await structured(database, table, column) : `c${column.index}`,
      );
    if ((await scan.confirm?.(table)) === false) return undefined;
    for (const { settle } of passes) settle();
    return { table, values };
  };

  const [one, other] = [`lab.${database.newName()}`, `lab.${database.newName()}`];
  /** What is kept stays until the new load is whole, since a load may be stopped. */
  const load: Table["load"] = async (wanted, onlyListed) => {
    if (kept && wanted.every((column) => kept?.values.has(column))) return selectOf(kept, onlyListed);
    const [next, last] = kept?.table === one ? [other, one] : [one, other];
    for (let readings = 0; readings < MAX_READINGS; readings++) {
      const loaded = await read(next, isSmall ? columns : wanted);
      if (!loaded) continue;
      kept = loaded;
      await database.rows(`DROP TABLE IF EXISTS ${last}`);
      return selectOf(loaded, onlyListed);
    }
    throw new Error("Its columns' types change all through the file.");
  };

  let hasFailedAhead = false;
  const loadAhead = async () => {
    const likely = columns.filter((column) => column.isCompact() || kept?.values.has(column));
    if (!kept || hasFailedAhead || likely.length > Math.min(MAX_COLUMNS_AHEAD, MAX_CELLS_AHEAD / raw.rows)) return;
    hasFailedAhead = !(await load(likely).catch(unlessInterrupted));
  };

  return { ...raw, columns, isSmall, load, loadAhead };
};
