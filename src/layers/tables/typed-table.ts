// Turns columns of text into typed and masked ones. Only the columns that a query names are loaded, and they are kept.
import { isSecretColumn, MASK } from "../../domain/secrets/names.ts";
import { holdsNoSecret, maskedTexts, shortcutFor } from "../../domain/tables/cell-shortcuts.ts";
import { type DecimalMark, EMPTY_TEXT, isPlaceholder } from "../../domain/tables/cells.ts";
import {
  type Format,
  formatOf,
  type Hints,
  provenMark,
  readCell,
  type Seen,
  type Typed,
} from "../../domain/tables/column-format.ts";
import { columnNames, settingColumns } from "../../domain/tables/heading.ts";
import { maskedNested } from "../../domain/tables/records.ts";
import type { Doubted } from "../../domain/tables/result.ts";
import { doubt, type Remark, type Row } from "../../domain/tables/row.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import { type CellReader, type Database, unlessInterrupted } from "./database.ts";
import type { Fields } from "./table-files.ts";

export interface TableColumn extends Doubted {
  /** Its place in a row of the file. */
  readonly index: number;
}

type Columns = ReadonlyArray<TableColumn>;

export interface Table {
  readonly columns: Columns;
  readonly header: Row | undefined;
  readonly remarks: ReadonlyArray<Remark>;
  /** It is cheap to load all its columns. */
  readonly isSmall: boolean;
  /** Returns a SELECT that has at least these columns. */
  load(wanted: Columns): Promise<string>;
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
export interface RawTable extends Pick<Table, "header" | "remarks" | "duplicates"> {
  readonly labels: ReadonlyArray<string>;
  readonly sample: ReadonlyArray<Row>;
  readonly width: number;
  /** An estimate will do. */
  readonly rows: number;
  readonly mark: DecimalMark | undefined;
  readonly fields?: Fields | undefined;
  cell(index: number): string;
  scan(wanted: Columns, all: Columns): Scan;
}

/** Past this many different cells, a column keeps only those that have a new pattern of digits. */
const MAX_SEEN = 20_000;
/** A column's format is reviewed after this many unusual cells, and again whenever they have doubled. */
const FIRST_REVIEW = 4096;
const MAX_READINGS = 12;
const [SMALL_CELLS, SMALL_COLUMNS] = [200_000, 200];
const [MAX_CELLS_AHEAD, MAX_COLUMNS_AHEAD] = [100_000_000, 30];
const [FEW_MEMBERS, MAX_MEMBERS, MAX_MEMBER_CHARS, MIN_REPEATS] = [6, 1000, 200, 5];
/** The struct of objects that are keyed by id would have no end. */
const MAX_STRUCTURE_CHARS = 20_000;

const counted = (rows: ReadonlyArray<Row>, index: number) => {
  const seen = new Map<string, Seen>();
  for (const { cells, start } of rows) {
    const cell = cells[index]?.trim() ?? "";
    const known = seen.get(cell);
    if (known) known.count++;
    else if (cell !== "" && cell !== EMPTY_TEXT) seen.set(cell, { cell, count: 1, line: start });
  }
  return seen;
};

/** As a pivot table is saved: a first column that names each group once, in the group's first row. */
const looksGrouped = (rows: ReadonlyArray<Row>, seen: ReadonlyMap<string, Seen>) =>
  seen.size > 1 &&
  seen.size <= rows.length * 0.7 &&
  !!rows[0]?.cells[0]?.trim() &&
  [...seen.values()].every(({ cell, count }) => count === 1 && !isPlaceholder(cell));

const typedColumn = (
  raw: RawTable,
  name: string,
  index: number,
  sampled: Map<string, Seen>,
  hints: Hints & { doubts: ReadonlyArray<Remark> },
) => {
  const isSampled = raw.rows > raw.sample.length;
  const typed = (seen: Map<string, Seen>) => {
    const { format, remarks }: Typed =
      raw.fields?.nested?.has(index) && !isSecretColumn(name)
        ? { format: { type: "nested", sql: "JSON" }, remarks: [] }
        : formatOf(name, [...seen.values()], hints);
    return { format, seen, remarks: [...hints.doubts, ...remarks] };
  };
  const hasCopies = raw.sample.some(({ copies }) => copies?.includes(index));
  const column = { name, index, invalid: 0, hasCopies, ...typed(sampled) };
  /** Every cell has been seen, so the format is final. */
  let isSettled = !isSampled || column.format.type === "secret";
  /** The sample seems to have all the column's values. As an enum, it takes a sixteenth of the memory. */
  let isEnum =
    sampled.size <= Math.min(MAX_MEMBERS, raw.sample.length / MIN_REPEATS) &&
    sampled.keys().every(({ length }) => length <= MAX_MEMBER_CHARS) &&
    [...sampled.values()].filter(({ count }) => count === 1).length * 50 <= sampled.size;

  /** One load of the column. The cells that no shortcut reads are counted, since they may change its format. */
  const pass = (database: Database, restart: () => never) => {
    const { format, seen } = column;
    const [odd, patterns] = [new Map<string, Seen>(), new Map<string, Seen>()];
    const values = new Map<string, string | undefined>();
    let [calls, invalid, nextReview] = [0, 0, FIRST_REVIEW];
    const isListed = isSampled && format.type === "text" && !format.isUndecided && (isEnum || format.isCategory);
    const listed = isListed ? maskedTexts([...seen.keys()].map((cell) => readCell(format, cell))) : [];
    const members = new Set(listed.filter((value) => value !== undefined));

    const count = (cell: string) => {
      const pattern = odd.size < MAX_SEEN || odd.has(cell) ? undefined : cell.replace(/\B\d|[1-9]/g, "9").slice(0, 40);
      const known = pattern === undefined ? odd.get(cell) : patterns.get(pattern);
      if (known) return void known.count++;
      if (patterns.size >= MAX_SEEN) return;
      const first = { cell, count: 1, line: sampled.get(cell)?.line };
      odd.set(cell, first);
      if (pattern !== undefined) patterns.set(pattern, first);
    };

    /** Whether the format changed. Each cell of the sample stands for its share of the table. */
    const review = () => {
      if (isSettled || (odd.size === 0 && seen === sampled)) return false;
      const weight = Math.max(1, Math.round((raw.rows - calls) / raw.sample.length));
      const usual = [...sampled].map(([cell, each]) => [cell, { ...each, count: each.count * weight }] as const);
      // A cell that changed the format in an earlier pass may now be read by a shortcut.
      const earlier = [...seen].filter(([cell]) => readCell(format, cell) !== undefined);
      Object.assign(column, typed(new Map([...earlier, ...usual, ...odd])));
      return JSON.stringify(column.format) !== JSON.stringify(format);
    };

    const valueOf = (cell: string) => {
      if (hints.isDeclaredText && format.type === "text") return cell === EMPTY_TEXT ? "" : cell || undefined;
      if (values.has(cell)) return values.get(cell);
      const value = cell === EMPTY_TEXT ? undefined : readCell(format, cell);
      if (values.size < FIRST_REVIEW) values.set(cell, value);
      return value;
    };

    const read: CellReader = (cells) => {
      const read = format.sql === "VARCHAR" ? maskedTexts(cells.map(valueOf)) : cells.map(valueOf);
      for (const [at, written] of cells.entries()) {
        const cell = written.trim();
        if (cell === "" || cell === EMPTY_TEXT) continue;
        if (read[at] === undefined) invalid++;
        if (!isSettled) count(cell);
      }
      if ((calls += cells.length) >= nextReview) {
        nextReview = calls * 2;
        if (review()) restart();
      }
      if (asEnum && read.some((value) => value !== undefined && !members.has(value))) {
        isEnum = false;
        restart();
      }
      return read;
    };

    const cell = raw.cell(index);
    const [list, asEnum] = [[...members].map(literal).join(", "), isEnum && members.size > 0];
    const slowly = (reader: CellReader, type: string) =>
      `CASE WHEN ${cell} <> '' THEN TRY_CAST(${database.through(reader, cell)} AS ${type}) END`;
    const valueSql = () => {
      if (format.type === "nested")
        return `CASE WHEN left(${cell}, 1) IN ('[', '{') AND json_valid(${cell}) AND NOT contains(${cell}, '\\u')
          AND ${holdsNoSecret(cell)} THEN ${cell}::JSON ELSE ${slowly(maskedNested, "JSON")} END`;
      const type = `ENUM(${list})`;
      // A few comparisons are quicker than the cast.
      if (asEnum && members.size <= FEW_MEMBERS)
        return `CASE ${[...members]
          .map(literal)
          .map((each) => `WHEN ${cell} = ${each} THEN ${each}::${type}`)
          .join(" ")} ELSE ${slowly(read, type)} END`;
      if (asEnum) return `coalesce(TRY_CAST(${cell} AS ${type}), ${slowly(read, type)})`;
      const shortcut = list
        ? { when: `${cell} IN (${list})`, value: cell }
        : isSampled && shortcutFor(cell, format, [...seen.keys()]);
      const slow = slowly(read, format.sql);
      return shortcut ? `CASE WHEN ${shortcut.when} THEN ${shortcut.value} ELSE ${slow} END` : slow;
    };
    return {
      sql: `${valueSql()} AS c${index}`,
      review,
      settle: () => void ([column.invalid, isSettled] = [invalid, true]),
    };
  };

  const isCompact = () => /^(?:number|date|time|boolean)$/.test(column.format.type) || isEnum;
  return Object.assign(column, { pass, isCompact });
};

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

const typedColumns = (raw: RawTable) => {
  const names = columnNames(raw.labels, raw.width);
  const seen = names.map((_, index) => counted(raw.sample, index));
  const [proven, rival] = new Set(seen.flatMap((cells) => provenMark([...cells.values()].slice(0, 500)) ?? []));
  const isProven = (proven !== undefined && !rival) || raw.fields !== undefined;
  const mark = (rival || raw.fields ? undefined : proven) ?? raw.mark ?? ".";
  const labelAt = (index: number) => raw.labels[index]?.trim().toLowerCase() || index;
  const alike = Map.groupBy(names, (_, index) => labelAt(index));
  return seen.flatMap((cells, index) => {
    // A margin beside a sheet's table is not a column.
    if (cells.size === 0 && labelAt(index) === index && raw.rows <= raw.sample.length) return [];
    const [name = "", twins = []] = [names[index], alike.get(labelAt(index))];
    const doubts = [
      twins[0] === name && twins[1] && `${twins.length} columns are named ${name}; the next is ${twins[1]}.`,
      index === 0 &&
        !raw.fields &&
        looksGrouped(raw.sample, cells) &&
        `${name} is empty below each of its values, which may mean "as above". Those rows count as empty.`,
    ].flatMap((text) => (text ? doubt(text) : []));
    const isDeclaredText = raw.fields?.declaredText?.has(index);
    return typedColumn(raw, name, index, cells, { mark, isProven, isDeclaredText, doubts });
  });
};

export const typedTable = (database: Database, given: RawTable): Table => {
  const raw = withSettingsMasked(database, given);
  const columns = typedColumns(raw);
  const isSmall = raw.rows * columns.length <= SMALL_CELLS && columns.length <= SMALL_COLUMNS;
  let kept: { readonly table: string; readonly columns: Columns; readonly select: string } | undefined;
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
    const passes = own.flatMap((column) => (parsed.includes(column) ? [] : column.pass(database, restart)));
    const stored = [...parsed.map(({ index }) => `c${index}`), ...passes.map(({ sql }) => sql)];
    try {
      await database.rows(`CREATE OR REPLACE TABLE ${table} AS SELECT ${stored.join(", ") || "1"} FROM ${scan.from}`);
    } catch (error) {
      unlessInterrupted(error);
      if (!isRestarted && !scan.recover) throw error;
      return void (isRestarted || scan.recover?.(error));
    }
    if (passes.map(({ review }) => review()).includes(true)) return undefined;
    const values = [];
    for (const column of own) {
      // A product of two narrow decimals would overflow.
      const widened = `c${column.index}::${column.format.sql.replace("DECIMAL(18", "DECIMAL(38")}`;
      const value = column.format.type === "nested" ? await structured(database, table, column) : widened;
      values.push(`${value} AS ${identifier(column.name)}`);
    }
    if ((await scan.confirm?.(table)) === false) return undefined;
    for (const { settle } of passes) settle();
    return { table, columns: own, select: `SELECT ${values.join(", ") || "*"} FROM ${table}` };
  };

  const [one, other] = [`lab.${database.newName()}`, `lab.${database.newName()}`];
  /** What is kept stays until the new load is whole, since a load may be stopped. */
  const load: Table["load"] = async (wanted) => {
    if (kept && wanted.every((column) => kept?.columns.includes(column))) return kept.select;
    const [next, last] = kept?.table === one ? [other, one] : [one, other];
    for (let readings = 0; readings < MAX_READINGS; readings++) {
      const loaded = await read(next, isSmall ? columns : wanted);
      if (!loaded) continue;
      kept = loaded;
      await database.rows(`DROP TABLE IF EXISTS ${last}`);
      return loaded.select;
    }
    throw new Error("Its columns' types change all through the file.");
  };

  let hasFailedAhead = false;
  const loadAhead = async () => {
    const likely = columns.filter((column) => column.isCompact() || kept?.columns.includes(column));
    if (!kept || hasFailedAhead || likely.length > Math.min(MAX_COLUMNS_AHEAD, MAX_CELLS_AHEAD / raw.rows)) return;
    hasFailedAhead = !(await load(likely).catch(unlessInterrupted));
  };

  return { ...raw, columns, isSmall, load, loadAhead };
};
