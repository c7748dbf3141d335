// A large CSV file, which DuckDB parses. Our own rules judge its two ends, and each load confirms what they foretold.
import { isUtf8 } from "node:buffer";
import { isSecretColumn } from "../../domain/secrets/names.ts";
import { isPlaceholder, readNumber, shortened } from "../../domain/tables/cells.ts";
import { readCell } from "../../domain/tables/column-format.ts";
import { delimitedRows, type Dialect } from "../../domain/tables/delimited.ts";
import { settingColumns } from "../../domain/tables/heading.ts";
import { measuresOf, type Outline, tablesIn } from "../../domain/tables/layout.ts";
import { MONEY, QUANTITY } from "../../domain/tables/question-words.ts";
import { doubt, isBlank, note, type Remark, type Row } from "../../domain/tables/row.ts";
import { literal } from "../../domain/tables/sql-text.ts";
import type { Measure } from "../../domain/tables/totals.ts";
import { type CellReader, type Database, unlessInterrupted } from "./database.ts";
import { bytesAt, type Part } from "./table-files.ts";
import { type RawTable, type TableColumn, typedTable } from "./typed-table.ts";

/** How a large CSV file is read, the fastest first: by DuckDB, by DuckDB from a copy in UTF-8, or by our own parser. */
export type Route = "direct" | "copy" | "parser";

/** A file turned out to need a slower route. */
export class Irregular extends Error {
  readonly route: Route;
  constructor(route: Route = "parser") {
    super();
    this.route = route;
  }
}

export interface CsvFile {
  readonly absolute: string;
  readonly size: number;
  readonly dialect: Dialect;
  readonly remarks?: ReadonlyArray<Remark>;
}

const END_BYTES = 131_072;
const BLOCK_BYTES = 8_000_000;
/** DuckDB holds one or two of these for each thread. Smaller ones cost more time. */
const BUFFER_BYTES = 16_000_000;
const MAX_LINE_BYTES = 2_000_000;
/** With no label to tell it, a total is still this many times larger than the rows beside it. */
const STANDS_OUT = 20;
/** So many rows at an end may be totals of several levels. */
const LEVELS = 4;

const numberIn = (row: Row | undefined, { index, mark }: Measure) =>
  readNumber(row?.cells[index]?.trim() ?? "", mark)?.value;

/** The rows at the start and at the end of a file. Those of the end have no known line. */
const rowsAtEnds = ({ absolute, size, dialect }: CsvFile) => {
  const [first, last] = [bytesAt(absolute, 0, END_BYTES), bytesAt(absolute, size - END_BYTES, END_BYTES)];
  const [head, tail] = [first.subarray(0, first.lastIndexOf(10) + 1), last.subarray(last.indexOf(10) + 1)];
  // DuckDB would take the signs in a name for a pattern.
  if (head.length === 0 || head.includes(0) || !isUtf8(head) || !isUtf8(tail) || /[*?[]/.test(absolute))
    throw new Irregular("copy");
  const rows: Array<Row> = [];
  delimitedRows(dialect, (row) => rows.push(row)).push(`${new TextDecoder().decode(head)}\n`);
  const parser = delimitedRows(dialect, (row) => rows.push({ ...row, start: 0 }));
  parser.push(tail.toString());
  parser.end();
  return rows;
};

/** Sorts those rows into data and the rest, if they are of one table. */
const endsOf = (file: CsvFile, { mark = "." }: Part) => {
  const [all, data, outlines] = [rowsAtEnds(file), [] as Array<Row>, [] as Array<Outline>];
  const grid = tablesIn(mark, () => ({ row: (row) => void data.push(row), end: (each) => void outlines.push(each) }));
  all.forEach((row) => grid.push(row));
  grid.end();
  const [outline, another] = outlines;
  if (!outline || another || data.length < 20) throw new Irregular();

  const measures = measuresOf(data, mark);
  const sizesOf = (row: Row) => measures.map((measure) => Math.abs(numberIn(row, measure) ?? 0));
  /** Whether a row stands out among those beside it. */
  const standsOutAmong =
    (others: ReadonlyArray<Row>, sizes = others.map(sizesOf)) =>
    (row: Row) =>
      sizesOf(row).some((size, at) => size > STANDS_OUT * Math.max(1, ...sizes.map((each) => each[at] ?? 0)));
  const body = all.slice(all.findIndex((row) => row === data[0])).filter(({ cells }) => !cells.every(isBlank));
  const top = data.slice(0, 1).filter(standsOutAmong(data.slice(LEVELS, 200)));
  const bottom = data.slice(-LEVELS).findIndex(standsOutAmong(data.slice(-200, -LEVELS)));
  if (bottom !== -1) data.splice(bottom - LEVELS);
  data.splice(0, top.length);
  const [isData, end] = [new Set([...top, ...data]), body.findLastIndex((row) => row === data.at(-1)) + 1];
  const inner = body.slice(0, end).filter((row) => !isData.has(row) && row.text !== outline.header?.text);
  const outer = [...top, ...body.slice(end)];
  const hasNumber = (row: Row) => measures.some((measure) => numberIn(row, measure) !== undefined);
  if (!inner.every(hasNumber)) throw new Irregular();
  const totals = [...inner, ...outer.filter(hasNumber)];
  // The sums of the whole file will settle what its ends leave open about totals.
  const doubts = outline.onRows
    .filter(({ isDoubt, text }) => isDoubt && !(totals.length > 0 && text.includes("total")))
    .map(({ text }) => doubt(text.replace("Line 0", "A line near the end")));
  return { ...outline, remarks: [...outline.onHeading, ...doubts], body, data, measures, outer, inner, totals };
};

const hasEmptyLine = ({ absolute, size, dialect: { delimiter } }: CsvFile) => {
  const gaps = ["\n\n", "\n\r\n", `\n${delimiter}${delimiter}`, `\n${delimiter}\n`, `\n${delimiter}\r`];
  for (let at = 0; at < size; at += BLOCK_BYTES) {
    const block = bytesAt(absolute, at, BLOCK_BYTES + 2);
    if (gaps.some((gap) => block.includes(gap))) return true;
  }
  return false;
};

const isTyped = ({ format }: TableColumn) => format.type === "number" || format.type === "date";

const hasWords = ({ format, seen }: TableColumn) =>
  seen.keys().some((cell) => readCell(format, cell) === undefined && !isPlaceholder(cell));

/**
 * How DuckDB's reader can parse a column by itself, which costs next to nothing. It rounds nothing away unseen, but it
 * drops the zeros of `007`, so it gets only amounts. It takes `0.5` for 5 where points group thousands, so it gets those
 * only if the file's own total will confirm them.
 */
const parsingOf = ({ name, index, format }: TableColumn, rows: ReadonlyArray<Row>, hasTotal: boolean) => {
  const [cell, allMatch] = [`c${index}`, (form: RegExp) => rows.every(({ cells }) => form.test(cells[index] ?? ""))];
  if (format.type === "date" && allMatch(/^(?:\d{4}-\d\d-\d\d)?$/))
    return { type: "DATE", options: "", fits: `${cell} > '1900-01-01'`, value: `${cell}::${format.sql}` };
  if (format.type !== "number" || format.mark === ":" || !/^(?:BIGINT|DOUBLE|DECIMAL\(18)/.test(format.sql))
    return undefined;
  const [group, isGrouped] = [format.mark === "." ? "," : ".", !allMatch(RegExp(`^-?[\\d${format.mark}]*$`))];
  const isAmount = format.scale > 0 || MONEY.test(name) || QUANTITY.test(name);
  if (!isAmount || !allMatch(/^(?:-?\d[\d.,]*)?$/) || (isGrouped && !hasTotal)) return undefined;
  const value = `TRY_CAST(${cell} AS ${format.sql})`;
  return {
    type: "DOUBLE",
    options: `decimal_separator = '${format.mark}', ${isGrouped ? `thousands = '${group}',` : ""}`,
    fits: `${value}::DOUBLE = ${cell} AND abs(${cell}) < 1e${format.sql === "DOUBLE" ? 300 : 15 - format.scale}`,
    value,
  };
};

export const largeCsv = async (database: Database, part: Part, file: CsvFile) => {
  const { labels, header, remarks, body, data, measures, outer, inner, totals } = endsOf(file, part);
  const width = data.reduce((most, { cells }) => Math.max(most, cells.length), labels.length);
  const indexes = Array.from({ length: width }, (_, index) => index);
  const reader = (typeOf?: (index: number) => string | undefined, options = "", buffer = BUFFER_BYTES) =>
    `read_csv(${literal(file.absolute)}, auto_detect = false, header = false, compression = 'none', hive_partitioning = false,
      delim = ${literal(file.dialect.delimiter)}, quote = '"', escape = '"', skip = ${(body[0]?.start ?? 1) - 1}, ${options}
      buffer_size = ${buffer}, max_line_size = ${MAX_LINE_BYTES}, null_padding = ${body.some(({ cells }) => cells.length < width)},
      dateformat = '%Y-%m-%d', columns = {${indexes.map((index) => `c${index}: '${typeOf?.(index) ?? "VARCHAR"}'`).join(", ")}})`;
  const giveUp = (error: unknown): never => {
    throw new Irregular(String(error).includes("Invalid unicode") ? "copy" : "parser");
  };
  // DuckDB counts the lines above the data in its own way.
  const [first = []] = await database.rows(`FROM ${reader(undefined, "", MAX_LINE_BYTES)} LIMIT 1`).catch(giveUp);
  if (first.some((cell, index) => (cell ?? "") !== (body[0]?.cells[index] ?? ""))) throw new Irregular();

  /** The column whose totals are checked. */
  const summed = measures.findLast((measure) => numberIn(totals[0], measure) !== undefined);
  const blanksIn = (index: number) => data.filter(({ cells }) => isBlank(cells[index])).length;
  /** The cells that data fills and a total does not, by which a subtotal is known. */
  const signs = indexes
    .filter(
      (index) => summed && totals.every(({ cells }) => isBlank(cells[index])) && blanksIn(index) < data.length / 5,
    )
    .sort((a, b) => blanksIn(a) - blanksIn(b))
    .slice(0, 2);
  const sample = data.filter(({ cells }) => signs.length === 0 || !signs.every((index) => isBlank(cells[index])));
  if (inner.length > 0 && signs.length === 0) throw new Irregular();
  /**
   * A hasty reading lets DuckDB parse what it can, and expects nothing but data between the ends. A careful one takes
   * twice as long. It reads every cell as text, and leaves out empty rows, repeats of the header and subtotals.
   */
  let isCareful = inner.length > 0;

  /** SQL that is true of the rows of data. `written` gives a cell as the reader has it. */
  const isData = (careful: boolean, written = (row: Row, index: number) => row.cells[index]) => {
    const differsFrom = (row: Row, among: ReadonlyArray<number>) =>
      `(${among.map((at) => `c${at} IS DISTINCT FROM ${written(row, at) ? literal(written(row, at) ?? "") : "NULL"}`).join(" OR ")})`;
    const telling = ({ cells }: Row) => [0, -1].flatMap((end) => indexes.filter((at) => cells[at]).at(end) ?? []);
    const marksOf = (row: Row) => {
      const figure = summed && numberIn(row, summed) !== undefined ? [summed.index] : [];
      // The total's figure is mark enough in haste: were a row of data to have it too, the sum would not match.
      return row === totals[0] && !careful ? figure : [...new Set([...figure, ...telling(row)])];
    };
    return [
      "true",
      ...outer.map((row) => differsFrom(row, marksOf(row))),
      ...(careful ? [`coalesce(${indexes.map((index) => `c${index}`).join(", ")}) IS NOT NULL`] : []),
      ...(careful && header ? [differsFrom(header, telling(header))] : []),
    ].join(" AND ");
  };

  /** Whether the totals that were left out add up the data a whole number of times: once for each level of them. */
  const addsUp = async (table: string, measure: Measure, subtotals: ReadonlyArray<number>) => {
    const sum = await database
      .value(`SELECT abs(sum(c${measure.index}))::DOUBLE FROM ${table}`)
      .catch(unlessInterrupted);
    // Printed totals may be rounded, but only an exact match vouches for a hasty reading or for the rows left out.
    const tolerance = isCareful && subtotals.length === 0 ? 1e-6 : 1e-12;
    // An average or the like may follow the last total, so each of the outer rows is tried as the last.
    const sums = [subtotals.reduce((total, each) => total + each, 0)];
    for (const row of subtotals.length > 0 ? outer : totals.slice(0, 1))
      sums.push((sums.at(-1) ?? 0) + (numberIn(row, measure) ?? 0));
    const times = sums.map((total) => Math.abs(total) / Number(sum));
    return (
      subtotals.every(Boolean) && times.some((each) => each > 0.5 && Math.abs(each - Math.round(each)) <= tolerance)
    );
  };

  const scan: RawTable["scan"] = (wanted, all) => {
    const isSummed = ({ index }: TableColumn) => index === summed?.index;
    // Another table's header shows as words among numbers or dates, and an empty row as a gap, so one such column is read.
    const witness = [...wanted, ...all.filter(isSummed), ...all].find((each) => isTyped(each) && !blanksIn(each.index));
    isCareful ||= !witness;
    const columns = [
      ...new Set([...wanted, ...all.filter(isSummed), witness ?? all.find(isTyped) ?? all.slice(0, 2)].flat()),
    ];

    const parsable = (isCareful || settingColumns(labels, data) ? [] : columns).flatMap((column) => {
      const parsing = parsingOf(column, body, isSummed(column));
      return parsing ? [{ column, ...parsing }] : [];
    });
    // One reader has one way to write numbers.
    const options = parsable.findLast((each) => each.options)?.options ?? "";
    const parsed = new Map(
      parsable.filter((each) => !each.options || each.options === options).map((each) => [each.column.index, each]),
    );
    const cells = indexes.map((index) => {
      const { fits, value } = parsed.get(index) ?? {};
      return `${fits ? `CASE WHEN ${fits} THEN ${value} WHEN c${index} IS NOT NULL THEN error('') END AS ` : ""}c${index}`;
    });
    const isKept = isData(isCareful, ({ cells: own }, index) => {
      const format = parsed.get(index)?.column.format;
      return format ? readCell(format, own[index] ?? "") : own[index];
    });
    const subtotals: Array<number> = [];
    const collect: CellReader = (amounts) =>
      amounts.map((amount) => void subtotals.push(readNumber(amount.trim(), summed?.mark ?? ".")?.value ?? 0));
    const isSubtotal = [...signs.map((index) => `c${index} IS NULL`), `c${summed?.index} IS NOT NULL`].join(" AND ");
    const isTitle = `coalesce(${indexes.map((index) => (index > 0 ? `c${index}` : "NULL")).join(", ")}) IS NULL`;
    // Only our own parser can tell a title between the rows from a row with one cell.
    const filter = `CASE WHEN NOT (${isKept}) THEN false WHEN ${width > 2 && isTitle} THEN error('')
      ${signs.length > 0 ? `WHEN ${isSubtotal} THEN ${database.through(collect, `c${summed?.index}`)} IS NOT NULL` : ""} ELSE true END`;
    const recover = (error?: unknown) => {
      if (isCareful || String(error).includes("Invalid unicode")) giveUp(error);
      isCareful = true;
    };

    const confirm = async (table: string) => {
      const hasOddWords = columns.filter(isTyped).some(hasWords);
      if (hasOddWords && hasEmptyLine(file)) throw new Irregular();
      const hasHeader = columns.some((each) => isTyped(each) && each.seen.has(header?.cells[each.index]?.trim() ?? ""));
      const isEmpty = columns
        .map((each) => (each.index > 0 || each === witness ? `c${each.index} IS NULL` : "true"))
        .join(" AND ");
      const needsCare =
        !isCareful && (hasHeader || (await database.value(`SELECT 1 FROM ${table} WHERE ${isEmpty} LIMIT 1`)));
      const holds = !needsCare && (!summed || (await addsUp(table, summed, subtotals)));
      if (!holds) recover();
      return holds;
    };
    return {
      columns,
      parsed: [...parsed.values()].map(({ column }) => column),
      from: `(SELECT ${cells.join(", ")} FROM ${reader((index) => parsed.get(index)?.type, options)} WHERE ${isCareful ? filter : isKept})`,
      confirm,
      recover,
    };
  };

  const rows = Math.max(data.length + 1, Math.round((file.size / (2 * END_BYTES)) * body.length));
  const aside = outer[0] ?? inner[0];
  const quote = labels.some(isSecretColumn) ? "." : `, such as: ${shortened(aside?.text ?? "")}`;
  return typedTable(database, {
    labels,
    header,
    width,
    sample,
    rows,
    mark: part.mark,
    remarks: [
      ...(file.remarks ?? []),
      ...remarks,
      ...(aside ? [note(`Totals and notes are not counted${quote}`)] : []),
    ],
    cell: (index) => `c${index}`,
    scan,
    duplicates: database.duplicatesIn(`${reader()} WHERE ${isData(true)}`, rows * width),
  });
};
