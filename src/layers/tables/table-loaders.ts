// The ways in which rows reach DuckDB: through our own parsers, from Parquet, or from a large CSV file.
import { isSecretColumn, MASK } from "../../domain/secrets/names.ts";
import { holdsNoSecret, maskedTexts } from "../../domain/tables/cell-shortcuts.ts";
import type { Format } from "../../domain/tables/column-format.ts";
import { settingColumns } from "../../domain/tables/heading.ts";
import { type TableSink, tablesIn } from "../../domain/tables/layout.ts";
import { maskedNested } from "../../domain/tables/records.ts";
import type { Row } from "../../domain/tables/row.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import type { Database } from "./database.ts";
import { Irregular, largeCsv, type Route } from "./large-csv.ts";
import type { Part } from "./part.ts";
import type { TableColumn } from "./typed-column.ts";
import { type RawTable, type Table, typedTable } from "./typed-table.ts";

/** A smaller file always goes through our own parser. */
const MIN_DIRECT_BYTES = 2_000_000;
const SAMPLE_CELLS = 100_000;
const SEPARATOR = "\x1f";

/** Each row is appended as one text, since a call into DuckDB for each cell would take most of the time. */
const stagedTables = async (database: Database, part: Part) => {
  const { appender } = database;
  const found: Array<RawTable> = [];

  const newSink = (): TableSink => {
    const [place, sample] = [database.newName(), [] as Array<Row>];
    const own = `lab.staged WHERE place = '${place}'`;
    let [rows, width] = [0, 0];
    return {
      row(row) {
        width = Math.max(width, row.cells.length);
        if (rows++ * width < SAMPLE_CELLS) sample.push(row);
        appender.appendVarchar(place);
        appender.appendVarchar(
          row.cells.map((cell) => (cell.includes(SEPARATOR) ? cell.replaceAll(SEPARATOR, " ") : cell)).join(SEPARATOR),
        );
        appender.endRow();
      },
      end: ({ labels, header, onHeading, onRows }) =>
        void found.push({
          labels,
          header,
          sample,
          rows,
          width: Math.max(width, labels.length),
          remarks: [...onRows, ...onHeading],
          mark: part.mark,
          fields: part.fields,
          cell: (index) => `c[${index + 1}]`,
          scan(columns) {
            appender.flushSync();
            return { columns, from: `(SELECT string_split(cells, chr(31)) AS c FROM ${own})` };
          },
          duplicates: database.duplicatesIn(own, rows * width),
        }),
    };
  };

  const { fields } = part;
  const records = fields && newSink();
  const grid = tablesIn(part.mark ?? ".", newSink);
  const remarks = await part.read(records ? (row) => void (row.cells.length > 0 && records.row(row)) : grid.push);
  if (records) records.end({ labels: fields.labels(), header: undefined, onHeading: [], onRows: [] });
  else grid.end();
  return found.map((raw) => typedTable(database, { ...raw, remarks: [...remarks, ...raw.remarks] }));
};

export const formatOfType = (name: string, sql: string): Format => {
  if (isSecretColumn(name)) return { type: "secret", sql: "VARCHAR" };
  if (/^(?:STRUCT|MAP|UNION|JSON|VARIANT)|\]$/.test(sql)) return { type: "nested", sql };
  if (/^(?:U?(?:TINY|SMALL|BIG|HUGE)?INT(?:EGER)?$|FLOAT|DOUBLE|DECIMAL)/.test(sql))
    return { type: "number", mark: ".", scale: 0, sql };
  if (/^(?:DATE|TIMESTAMP)/.test(sql)) return { type: "date", order: "day_first", sql };
  return sql === "BOOLEAN"
    ? { type: "boolean", sql }
    : /^(?:TIME|INTERVAL)/.test(sql)
      ? { type: "time", sql }
      : { type: "text", sql: "VARCHAR" };
};

/** Parquet has types of its own, so it is only masked, as each query reads it. */
const parquetTable = async (database: Database, absolute: string): Promise<Table> => {
  const scan = `read_parquet(${literal(absolute)}, hive_partitioning = false)`;
  const described = (await database.rows(`DESCRIBE FROM ${scan}`)) as unknown as ReadonlyArray<
    readonly [string, string]
  >;
  const columns = described.map(([name, type], index) => ({
    name,
    index,
    format: formatOfType(name, type),
    seen: new Map(),
    remarks: [],
    invalid: 0,
  }));
  const setting = settingColumns(described.map(([name]) => name));
  const maskedValue = ({ name, index, format: { type, sql } }: TableColumn) => {
    const key = `${identifier(columns[setting?.key ?? 0]?.name ?? "")}::VARCHAR`;
    const own =
      index === setting?.value && type === "text"
        ? database.maskedBeside(key, `${identifier(name)}::VARCHAR`)
        : identifier(name);
    if (type === "secret") return `CASE WHEN ${own} IS NOT NULL THEN ${literal(MASK)} END`;
    if (type !== "text" && type !== "nested") return own;
    const [text, reader] =
      type === "text" ? [`${own}::VARCHAR`, maskedTexts] : [`to_json(${own})::VARCHAR`, maskedNested];
    const masked = `${database.through(reader, text)}${type === "text" ? "" : "::JSON"}`;
    return `CASE WHEN ${own} IS NULL OR ${holdsNoSecret(text)} THEN ${own}::${sql} ELSE TRY_CAST(${masked} AS ${sql}) END`;
  };
  const view = `lab.${database.newName()}`;
  await database.rows(
    `CREATE VIEW ${view} AS SELECT ${columns.map((column) => `${maskedValue(column)} AS ${identifier(column.name)}`).join(", ")} FROM ${scan}`,
  );
  const duplicates = database.duplicatesIn(
    scan,
    Number(await database.value(`SELECT count(*) FROM ${scan}`)) * columns.length,
  );
  return { columns, header: undefined, remarks: [], isSmall: true, load: async () => `FROM ${view}`, duplicates };
};

/** The tables of a file or a sheet, from the top down. */
export const tablesOf = async (database: Database, part: Part, route: Route): Promise<ReadonlyArray<Table>> => {
  const { csv, parquet } = part;
  if (parquet) return [await parquetTable(database, parquet)];
  if (!csv || route === "parser" || csv.size < MIN_DIRECT_BYTES) return stagedTables(database, part);
  const file = route === "copy" ? await csv.copy().catch(() => Promise.reject(new Irregular())) : csv;
  return [await largeCsv(database, part, file)];
};
