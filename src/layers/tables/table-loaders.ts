// The three ways in which rows reach DuckDB: through our own parser, from a large regular CSV file, and from Parquet.
import { isUtf8 } from "node:buffer";
import { isSecretColumn, MASK } from "../../domain/secrets/names.ts";
import { holdsNoSecret } from "../../domain/tables/cell-shortcuts.ts";
import { isPlaceholder, readNumber, shortened } from "../../domain/tables/cells.ts";
import { type Format, readCell } from "../../domain/tables/column-format.ts";
import { delimitedRows, type Dialect } from "../../domain/tables/delimited.ts";
import { measuresOf, type Outline, type TableSink, tablesIn } from "../../domain/tables/layout.ts";
import { isBlank, note, type Row } from "../../domain/tables/row.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import type { Database } from "./database.ts";
import { bytesAt, type Part } from "./table-files.ts";
import {
  maskedBeside,
  maskedNested,
  maskedTexts,
  type RawTable,
  settingColumns,
  type Table,
  type TableColumn,
  typedTable,
} from "./typed-table.ts";

/** A file turned out to need our own parser, which is slower but judges every row. */
export class Irregular extends Error {}

/** A smaller file always goes through our own parser. */
export const MIN_DIRECT_BYTES = 2_000_000;
const SAMPLE_CELLS = 100_000;
const TAIL_BYTES = 65_536;
const BLOCK_BYTES = 8_000_000;
/** DuckDB holds one or two of these for each thread. Smaller ones cost more time. */
const CSV_BUFFER_BYTES = 16_000_000;
const SEPARATOR = "\x1f";

/** Each row is appended as one text, since a call into DuckDB for each cell would take most of the time. */
const stagedTables = async (database: Database, part: Part) => {
  const staging = database.newName();
  await database.rows(`CREATE TABLE lab.${staging} (place INTEGER, cells VARCHAR)`);
  const appender = await database.connection.createAppender(staging, "lab");
  const found: Array<RawTable> = [];

  const newSink = (): TableSink => {
    const [place, sample] = [found.length, [] as Array<Row>];
    let [rows, width] = [0, 0];
    return {
      row(row) {
        width = Math.max(width, row.cells.length);
        if (rows++ * width < SAMPLE_CELLS) sample.push(row);
        appender.appendInteger(place);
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
          from: () => `(SELECT string_split(cells, chr(31)) AS c FROM lab.${staging} WHERE place = ${place})`,
        }),
    };
  };

  const { fields } = part;
  const records = fields && newSink();
  const grid = tablesIn(part.mark ?? ".", newSink);
  const remarks = await part.read(records ? (row) => void (row.cells.length > 0 && records.row(row)) : grid.push);
  if (records) records.end({ labels: fields.labels(), header: undefined, onHeading: [], onRows: [] });
  else grid.end();
  appender.closeSync();
  return found.map((raw) => typedTable(database, { ...raw, remarks: [...remarks, ...raw.remarks] }));
};

/** The start and the end of a large file, if they are one table whose only other rows are at its very end. */
const endsOf = (absolute: string, size: number, dialect: Dialect, head: string, part: Part) => {
  const tail = bytesAt(absolute, size - TAIL_BYTES, TAIL_BYTES);
  const lastLines = tail.subarray(tail.indexOf(10) + 1);
  const start = bytesAt(absolute, 0, TAIL_BYTES);
  if (
    !isUtf8(lastLines) ||
    !isUtf8(start.subarray(0, start.lastIndexOf(10))) ||
    !start.includes(10) ||
    start.includes(0)
  )
    throw new Irregular();
  const [data, outlines] = [[] as Array<Row>, [] as Array<Outline>];
  const grid = tablesIn(part.mark ?? ".", () => ({
    row: (row) => void data.push(row),
    end: (outline) => void outlines.push(outline),
  }));
  const all: Array<Row> = [];
  for (const text of [head.slice(0, head.lastIndexOf("\n") + 1), lastLines.toString()]) {
    // The lines of the end have no known number.
    const isEnd = all.length > 0;
    const parser = delimitedRows(dialect, (row) => all.push(isEnd ? { ...row, start: 0 } : row));
    parser.push(text);
    if (isEnd) parser.end();
  }
  all.forEach((row) => grid.push(row));
  grid.end();
  const [outline, another] = outlines;
  const body = all.slice(all.findIndex((row) => row === data[0])).filter(({ cells }) => !cells.every(isBlank));
  if (!outline || another || data.length < 20 || data.some((row, at) => row !== body[at])) throw new Irregular();

  // With no label to tell it, a total is still far larger than the rows above it.
  const measures = measuresOf(data, part.mark ?? ".");
  const sizeOf = (row: Row | undefined, { index, mark }: (typeof measures)[number]) =>
    Math.abs(readNumber(row?.cells[index]?.trim() ?? "", mark)?.value ?? 0);
  const standsOut = () =>
    measures.some(
      (measure) =>
        sizeOf(data.at(-1), measure) > 20 * Math.max(1, ...data.slice(-2000, -1).map((row) => sizeOf(row, measure))),
    );
  if (standsOut()) data.pop();
  return { outline, data, footer: body.slice(data.length), measures };
};

const isTyped = ({ format }: TableColumn) => format.type === "number" || format.type === "date";

const hasEmptyLine = (absolute: string, size: number, { delimiter }: Dialect) => {
  for (let at = 0; at < size; at += BLOCK_BYTES) {
    const block = bytesAt(absolute, at, BLOCK_BYTES + 2);
    if (
      ["\n\n", "\n\r\n", `\n${delimiter}${delimiter}`, `\n${delimiter}\n`, `\n${delimiter}\r`].some((gap) =>
        block.includes(gap),
      )
    )
      return true;
  }
  return false;
};

/** DuckDB parses the file. Whatever the ends of the file did not foretell makes it `Irregular`. */
const directTable = async (
  database: Database,
  part: Part,
  absolute: string,
  size: number,
  dialect: Dialect,
  head: string,
): Promise<Table> => {
  const { outline, data, footer, measures } = endsOf(absolute, size, dialect, head, part);
  const { labels, header } = outline;
  const width = data.reduce((most, { cells }) => Math.max(most, cells.length), labels.length);
  const cells = Array.from({ length: width }, (_, index) => `c${index}`);
  const scan = `read_csv(${literal(absolute)}, auto_detect = false, header = false, compression = 'none', hive_partitioning = false,
    delim = ${literal(dialect.delimiter)}, quote = '"', escape = '"', skip = ${(data[0]?.start ?? 1) - 1}, buffer_size = ${CSV_BUFFER_BYTES}, max_line_size = 2000000,
    null_padding = ${[...data, ...footer].some((row) => row.cells.length < width)}, columns = {${cells.map((cell) => `${cell}: 'VARCHAR'`).join(", ")}})`;
  const irregular = (cause: unknown) => Promise.reject(new Irregular("", { cause }));
  const [first = []] = await database.rows(`FROM ${scan} LIMIT 1`).catch(irregular);
  if (first.some((cell, index) => (cell ?? "") !== (data[0]?.cells[index] ?? ""))) throw new Irregular();

  const differsFrom = (row: Row, indexes: ReadonlyArray<number>) =>
    `(${indexes.map((index) => `c${index} IS DISTINCT FROM ${row.cells[index] ? literal(row.cells[index]) : "NULL"}`).join(" OR ")})`;
  const numberIn = (row: Row) =>
    measures.findLast(({ index, mark }) => readNumber(row.cells[index]?.trim() ?? "", mark));
  const tellingCells = (row: Row) => [numberIn(row)?.index ?? [], row.cells.findIndex((cell) => !isBlank(cell))].flat();
  /** Leaving out empty rows and repeats of the header takes a third more time, so it is done once there is a sign of them. */
  let isCareful = false;
  const table = typedTable(database, {
    labels,
    header,
    width,
    sample: data,
    rows: Math.max(data.length + 1, Math.round((size / head.length) * head.split("\n").length)),
    mark: part.mark,
    remarks: [
      ...outline.onHeading,
      ...footer
        .slice(0, 1)
        .map(({ text }) =>
          note(
            `A total or a note below the data is not counted${labels.some(isSecretColumn) ? "." : `: ${shortened(text)}`}`,
          ),
        ),
    ],
    cell: (index) => `c${index}`,
    from(wanted) {
      isCareful ||= data.some((row) => wanted.every(({ index }) => isBlank(row.cells[index])));
      const conditions = [
        ...(header && (isCareful || !wanted.some(isTyped))
          ? [
              differsFrom(
                header,
                wanted.slice(0, 2).map(({ index }) => index),
              ),
            ]
          : []),
        ...footer.map((row) => differsFrom(row, tellingCells(row))),
        ...(isCareful ? [`coalesce(${cells.join(", ")}) IS NOT NULL`] : []),
      ];
      return `${scan} WHERE ${conditions.join(" AND ") || "true"}`;
    },
  });

  const total = footer.find(numberIn);
  const summed = table.columns
    .filter(({ index }) => total && measures.some((measure) => measure.index === index) && !isBlank(total.cells[index]))
    .slice(-1);
  let checked: string | undefined;

  const check = async (select: string, loaded: ReadonlyArray<TableColumn>) => {
    const isWord = ({ format }: TableColumn, cell: string) =>
      readCell(format, cell) === undefined && !isPlaceholder(cell);
    const hasWords = loaded.some(
      (column) => column.invalid > 0 && [...column.seen.keys()].some((cell) => isWord(column, cell)),
    );
    if (hasWords && hasEmptyLine(absolute, size, dialect)) throw new Irregular();
    for (const { name, index, format } of summed) {
      const [[sum] = []] = await database.rows(`SELECT sum(TRY_CAST(${identifier(name)} AS DOUBLE)) FROM (${select})`);
      const written = Number(readCell(format, total?.cells[index] ?? ""));
      if (!(Math.abs(Number(sum) - written) <= Math.abs(written) * 1e-6)) throw new Irregular();
    }
  };

  const load: Table["load"] = async (named) => {
    // Another table's header shows as words in a column of numbers or dates, so one such column is always read.
    const witnesses = [...named, ...summed].some(isTyped)
      ? []
      : table.columns.some(isTyped)
        ? table.columns.filter(isTyped).slice(0, 1)
        : table.columns.slice(0, 2);
    const wanted = [...new Set([...named, ...summed, ...witnesses])];
    const select = await table.load(wanted).catch(irregular);
    if (select === checked) return select;
    const isEmpty = wanted.map(({ name }) => `${identifier(name)} IS NULL`).join(" AND ");
    const hasHeader = wanted.some(
      (column) => isTyped(column) && column.seen.has(header?.cells[column.index]?.trim() ?? ""),
    );
    if (
      !isCareful &&
      (hasHeader || (await database.rows(`SELECT 1 FROM (${select}) WHERE ${isEmpty} LIMIT 1`)).length > 0)
    ) {
      isCareful = true;
      table.forget();
      return load(named);
    }
    await check(select, wanted);
    return (checked = select);
  };
  return { ...table, load };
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
        ? maskedBeside(database, key, `${identifier(name)}::VARCHAR`)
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
  return { columns, header: undefined, remarks: [], isSmall: true, load: async () => `FROM ${view}` };
};

/** The tables of a file or a sheet, from the top down. */
export const tablesOf = async (
  database: Database,
  part: Part,
  mayBeRegular: boolean,
): Promise<ReadonlyArray<Table>> => {
  const { absolute = "", size = 0, dialect, head = "" } = part.file ?? {};
  if (part.file && !dialect) return [await parquetTable(database, absolute)];
  const isDirect = dialect && mayBeRegular && size >= MIN_DIRECT_BYTES && !/[*?[]/.test(absolute);
  return isDirect ? [await directTable(database, part, absolute, size, dialect, head)] : stagedTables(database, part);
};
