// Turns columns of text into typed and masked ones. Only the columns that a query names are loaded, and they are kept.
import { maskSecrets } from "../../domain/secrets/mask.ts";
import { isSecretColumn, MASK, NAME_HINT } from "../../domain/secrets/names.ts";
import { holdsNoSecret, mayHoldSecret, plainCategories, shortcutFor } from "../../domain/tables/cell-shortcuts.ts";
import { type DecimalMark, isPlaceholder } from "../../domain/tables/cells.ts";
import {
  type Format,
  formatOf,
  type Hints,
  provenMark,
  readCell,
  type Seen,
} from "../../domain/tables/column-format.ts";
import { columnNames, kindOf } from "../../domain/tables/heading.ts";
import { maskedJson, parseJson } from "../../domain/tables/records.ts";
import type { Doubted } from "../../domain/tables/result.ts";
import { doubt, type Remark, type Row } from "../../domain/tables/row.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import type { CellReader, Database } from "./database.ts";
import { EMPTY_TEXT, type Fields } from "./table-files.ts";

export interface TableColumn extends Doubted {
  /** Its place in a row of the file. */
  readonly index: number;
  /** Known once it is loaded. */
  readonly invalid: number;
}

export interface Table {
  readonly columns: ReadonlyArray<TableColumn>;
  readonly header: Row | undefined;
  readonly remarks: ReadonlyArray<Remark>;
  /** It is cheap to load all its columns. */
  readonly isSmall: boolean;
  /** Returns a SELECT that has at least these columns. */
  load(wanted: ReadonlyArray<TableColumn>): Promise<string>;
}

/** Rows of text in DuckDB, with a sample of them. */
export interface RawTable {
  readonly labels: ReadonlyArray<string>;
  readonly header: Row | undefined;
  readonly remarks: ReadonlyArray<Remark>;
  readonly sample: ReadonlyArray<Row>;
  readonly width: number;
  /** An estimate will do. */
  readonly rows: number;
  readonly mark: DecimalMark | undefined;
  readonly fields?: Fields | undefined;
  cell(index: number): string;
  /** What follows `FROM`. */
  from(wanted: ReadonlyArray<TableColumn>): string;
}

/** Past this many different cells, a column keeps only those that have a new pattern of digits. */
const MAX_SEEN = 20_000;
/** A column's format is reviewed after this many unusual cells, and again whenever they have doubled. */
const FIRST_REVIEW = 4096;
const MAX_RESTARTS = 8;
const [SMALL_CELLS, SMALL_COLUMNS] = [200_000, 200];
/** The struct of objects that are keyed by id would have no end. */
const MAX_STRUCTURE_CHARS = 20_000;

export const maskedTexts = (texts: ReadonlyArray<string | undefined>) => {
  const suspects = [...new Set(texts)].filter((text) => text !== undefined && mayHoldSecret(text));
  const masked = new Map(maskSecrets(suspects).map((text, at) => [suspects[at], text]));
  return texts.map((text) => masked.get(text) ?? text);
};

export const maskedNested: CellReader = (cells) =>
  cells.map((cell) =>
    cell === "" ? undefined : parseJson(cell) === undefined ? JSON.stringify(maskSecrets(cell)) : maskedJson(cell),
  );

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
const looksGrouped = (rows: ReadonlyArray<Row>, index: number, seen: ReadonlyMap<string, Seen>) =>
  index === 0 &&
  seen.size > 1 &&
  seen.size <= rows.length * 0.7 &&
  !!rows[0]?.cells[0]?.trim() &&
  [...seen.values()].every(({ cell, count }) => count === 1 && !isPlaceholder(cell));

const typedColumn = (
  name: string,
  index: number,
  seen: Map<string, Seen>,
  hints: Hints,
  raw: RawTable,
  given: ReadonlyArray<Remark>,
) => {
  const isSampled = raw.rows > raw.sample.length;
  const typed = (cells: Map<string, Seen>) => {
    const found = formatOf(name, [...cells.values()], hints);
    const format: Format =
      raw.fields?.nested?.has(index) && found.format.type !== "secret" ? { type: "nested", sql: "JSON" } : found.format;
    return { format, seen: cells, remarks: [...given, ...(format === found.format ? found.remarks : [])] };
  };
  const column = {
    name,
    index,
    invalid: 0,
    hasCopies: raw.sample.some(({ copies }) => copies?.includes(index)),
    ...typed(seen),
  };

  /** One load of the column. The cells that no shortcut reads are counted, since they may change its format. */
  const pass = (database: Database, onChange: () => void, isFirst: boolean) => {
    const { format } = column;
    // As an enum, a column takes a sixteenth of the memory. A value that the sample lacks starts the load again as text.
    const members = new Set(isSampled && isFirst ? plainCategories(format, [...column.seen.values()]) : []);
    const [odd, patterns, values] = [
      new Map<string, Seen>(),
      new Map<string, Seen>(),
      new Map<string, string | undefined>(),
    ];
    let [calls, invalid, nextReview] = [0, 0, FIRST_REVIEW];

    const count = (cell: string) => {
      const pattern = odd.size < MAX_SEEN || odd.has(cell) ? undefined : cell.replace(/\B\d|[1-9]/g, "9").slice(0, 40);
      const known = pattern === undefined ? odd.get(cell) : patterns.get(pattern);
      if (known) return void known.count++;
      if (patterns.size >= MAX_SEEN) return;
      const first = { cell, count: 1, line: column.seen.get(cell)?.line };
      odd.set(cell, first);
      if (pattern !== undefined) patterns.set(pattern, first);
    };

    /** Whether the format changed. Each usual cell of the sample stands for its share of the table. */
    const review = () => {
      if (!isSampled || odd.size === 0) return false;
      const weight = Math.max(1, Math.round((raw.rows - calls) / raw.sample.length));
      const usual = [...seen].map(([cell, each]) => [cell, { ...each, count: each.count * weight }] as const);
      Object.assign(column, typed(new Map([...usual, ...odd])));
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
      const read = cells.map(valueOf);
      for (const [at, written] of cells.entries()) {
        const cell = written.trim();
        if (cell === "" || cell === EMPTY_TEXT) continue;
        if (read[at] === undefined) invalid++;
        if (isSampled && format.type !== "secret") count(cell);
      }
      if ((calls += cells.length) >= nextReview) {
        nextReview = calls * 2;
        if (review()) onChange();
      }
      if (members.size > 0 && read.some((value) => value !== undefined && !members.has(value))) onChange();
      return format.sql === "VARCHAR" ? maskedTexts(read) : read;
    };

    const cell = raw.cell(index);
    const isNested = format.type === "nested";
    const shortcut = isNested
      ? {
          when: `left(${cell}, 1) IN ('[', '{') AND json_valid(${cell}) AND NOT contains(${cell}, '\\u') AND ${holdsNoSecret(cell)}`,
          value: `${cell}::JSON`,
        }
      : isSampled && shortcutFor(cell, format, [...column.seen.values()]);
    const type = members.size > 0 ? `ENUM(${[...members].map(literal).join(", ")})` : format.sql;
    const slowly = `WHEN ${cell} <> '' THEN TRY_CAST(${database.through(isNested ? maskedNested : read, cell)} AS ${type})`;
    const value =
      members.size > 0
        ? `coalesce(TRY_CAST(${cell} AS ${type}), CASE ${slowly} END)`
        : `CASE ${shortcut ? `WHEN ${shortcut.when} THEN ${shortcut.value} ` : ""}${slowly} END`;
    return {
      sql: `${value} AS c${index}`,
      finish: () => ((column.invalid = invalid), review()),
    };
  };

  return Object.assign(column, { pass });
};

/** Gives a column of JSON the structs and lists that all its values fit in. */
const structured = async (database: Database, table: string, column: { index: number; format: Format }) => {
  const stored = `c${column.index}`;
  const [[found] = []] = await database.rows(`SELECT json_group_structure(${stored})::VARCHAR FROM ${table}`);
  const structure = (found as string).replace(/"NULL"(?!:)/g, '"VARCHAR"').replace(/"UBIGINT"(?!:)/g, '"BIGINT"');
  const value = `json_transform(${stored}, ${literal(structure)})`;
  // A struct cannot have keys that differ only in letter case. Such a column stays JSON.
  const [[type] = []] =
    structure.length > MAX_STRUCTURE_CHARS
      ? []
      : await database.rows(`SELECT typeof(${value}) FROM ${table} LIMIT 1`).catch(() => []);
  if (typeof type !== "string") return stored;
  column.format = { type: "nested", sql: type };
  return value;
};

/** In a table of settings, the name that gives a secret away stands in the cell beside it. These are the two columns. */
export const settingColumns = (labels: ReadonlyArray<string>, sample: ReadonlyArray<Row> = []) => {
  const place = (pattern: RegExp) => labels.findIndex((label) => pattern.test(label.trim()));
  const [key, value] = [place(/(?:name|key|setting|parameter|variable|property|option)$/i), place(/val(?:ue)?$/i)];
  if (key !== -1 && value !== -1) return { key, value };
  const isPair = ({ cells: [name = "", text = "", more] }: Row) =>
    !more && isSecretColumn(name) && kindOf(text) === "label";
  return labels.length <= 2 && sample.some(isPair) ? { key: 0, value: 1 } : undefined;
};

/** SQL for the text `value`, masked in the rows where `key` is a secret's name. */
export const maskedBeside = (database: Database, key: string, value: string) => {
  const mask = database.through((names) => names.map((name) => (isSecretColumn(name) ? MASK : undefined)), key);
  return `coalesce(CASE WHEN regexp_matches(${key}, ${literal(NAME_HINT)}, 'i') THEN ${mask} END, ${value})`;
};

const withSettingsMasked = (database: Database, raw: RawTable): RawTable => {
  const { key = 0, value } = settingColumns(raw.labels, raw.sample) ?? {};
  if (value === undefined) return raw;
  const cell = maskedBeside(database, raw.cell(key), raw.cell(value));
  const masked = (row: Row) =>
    isSecretColumn(row.cells[key] ?? "")
      ? { ...row, cells: row.cells.map((each, at) => (at === value ? MASK : each)) }
      : row;
  return { ...raw, sample: raw.sample.map(masked), cell: (index) => (index === value ? cell : raw.cell(index)) };
};

export const typedTable = (database: Database, given: RawTable): Table & { forget(): void } => {
  const raw = withSettingsMasked(database, given);
  const names = columnNames(raw.labels, raw.width);
  const seen = names.map((_, index) => counted(raw.sample, index));
  const [proven, rival] = new Set(seen.flatMap((cells) => provenMark([...cells.values()].slice(0, 500)) ?? []));
  const isProven = (proven !== undefined && !rival) || raw.fields !== undefined;
  const mark = (rival || raw.fields ? undefined : proven) ?? raw.mark ?? ".";
  const alike = Map.groupBy(names, (_, index) => raw.labels[index]?.trim().toLowerCase() || index);
  const columns = names.flatMap((name, index) => {
    const cells = seen[index] ?? new Map<string, Seen>();
    // A margin beside a sheet's table is not a column.
    if (cells.size === 0 && !raw.labels[index]?.trim() && raw.rows <= raw.sample.length) return [];
    const twins = alike.get(raw.labels[index]?.trim().toLowerCase() || index) ?? [];
    const doubts = [
      ...(twins[0] === name && twins.length > 1
        ? [doubt(`${twins.length} columns are named ${name}; the next is ${twins[1]}.`)]
        : []),
      ...(!raw.fields && looksGrouped(raw.sample, index, cells)
        ? [doubt(`${name} is empty below each of its values, which may mean "as above". Those rows count as empty.`)]
        : []),
    ];
    return [
      typedColumn(
        name,
        index,
        cells,
        { mark, isProven, isDeclaredText: raw.fields?.declaredText?.has(index) },
        raw,
        doubts,
      ),
    ];
  });
  const table = `lab.${database.newName()}`;
  let loaded: ReadonlyMap<TableColumn, string> | undefined;

  const fill = async (wanted: typeof columns) => {
    for (let restarts = 0; ; restarts++) {
      let hasChanged = false;
      const restart = () => {
        hasChanged = restarts < MAX_RESTARTS;
        if (hasChanged) throw new Error("A column's format changed.");
      };
      const passes = wanted.map((column) => column.pass(database, restart, restarts === 0));
      const select = `SELECT ${passes.map(({ sql }) => sql).join(", ") || "NULL AS empty"} FROM ${raw.from(wanted)}`;
      await database
        .rows(`DROP TABLE IF EXISTS ${table}; CREATE TABLE ${table} AS ${select}`)
        .catch((error: unknown) => {
          if (!hasChanged) throw error;
        });
      if (!hasChanged && !passes.map(({ finish }) => finish()).includes(true)) return;
      if (restarts > MAX_RESTARTS) throw new Error("Its columns' types change all through the file.");
    }
  };

  const isSmall = raw.rows * columns.length <= SMALL_CELLS && columns.length <= SMALL_COLUMNS;
  return {
    ...raw,
    columns,
    isSmall,
    forget: () => void (loaded = undefined),
    async load(wanted) {
      if (!loaded || wanted.some((column) => !loaded?.has(column))) {
        const all = columns.filter((column) => isSmall || wanted.includes(column) || loaded?.has(column));
        loaded = undefined;
        await fill(all);
        const values = new Map<TableColumn, string>();
        for (const column of all) {
          // A product of two narrow decimals would overflow.
          const stored = `c${column.index}::${column.format.sql.replace("DECIMAL(18", "DECIMAL(38")}`;
          values.set(column, column.format.type === "nested" ? await structured(database, table, column) : stored);
        }
        loaded = values;
      }
      return `SELECT ${[...loaded].map(([{ name }, value]) => `${value} AS ${identifier(name)}`).join(", ") || "*"} FROM ${table}`;
    },
  };
};
