// A large CSV file, which DuckDB parses. Our own rules judge its two ends, and each load confirms what they foretold.
//
// A hasty load lets DuckDB parse what it can, and expects nothing but data between the ends. A careful one takes twice
// as long. It reads every cell as text, and leaves out empty rows, repeats of the header and subtotals.
import { isUtf8 } from "node:buffer";
import { parsingOf } from "../../domain/tables/cell-shortcuts.ts";
import { isPlaceholder, readNumber } from "../../domain/tables/cells.ts";
import { readCell } from "../../domain/tables/column-format.ts";
import { ceilingOf, type Ends, endsOf, numberIn } from "../../domain/tables/csv-ends.ts";
import { delimitedRows } from "../../domain/tables/delimited.ts";
import { settingColumns } from "../../domain/tables/heading.ts";
import type { Row } from "../../domain/tables/row.ts";
import { literal } from "../../domain/tables/sql-text.ts";
import type { Measure } from "../../domain/tables/totals.ts";
import { type CellReader, type Database, unlessInterrupted } from "./database.ts";
import { bytesAt, type CsvFile, looksLikePattern, type Part } from "./part.ts";
import type { TableColumn } from "./typed-column.ts";
import { type RawTable, type Scan, typedTable } from "./typed-table.ts";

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

const END_BYTES = 131_072;
/** DuckDB holds one or two of these for each thread. */
const BUFFER_BYTES = 16_000_000;
const MAX_LINE_BYTES = 2_000_000;
/** The share by which a total may miss its sum, if it is rounded and if it is not. */
const [ROUNDING, EXACT] = [1e-6, 1e-12];

const isNotUtf8 = (error: unknown) => String(error).includes("Invalid unicode");

const giveUp = (error: unknown): never => {
  throw new Irregular(isNotUtf8(error) ? "copy" : "parser");
};

/** The rows at the start and at the end of a file. Those of the end have no known line. */
const rowsAtEnds = ({ absolute, size, dialect }: CsvFile) => {
  const [first, last] = [bytesAt(absolute, 0, END_BYTES), bytesAt(absolute, size - END_BYTES, END_BYTES)];
  const [head, tail] = [first.subarray(0, first.lastIndexOf(10) + 1), last.subarray(last.indexOf(10) + 1)];
  if (head.length === 0 || head.includes(0) || !isUtf8(head) || !isUtf8(tail) || looksLikePattern(absolute))
    throw new Irregular("copy");
  const rows: Array<Row> = [];
  delimitedRows(dialect, (row) => rows.push(row)).push(`${new TextDecoder().decode(head)}\n`);
  const parser = delimitedRows(dialect, (row) => rows.push({ ...row, start: 0 }));
  parser.push(tail.toString());
  parser.end();
  return rows;
};

const hasEmptyLine = ({ absolute, size, dialect: { delimiter } }: CsvFile) => {
  const gaps = ["\n\n", "\n\r\n", `\n${delimiter}${delimiter}`, `\n${delimiter}\n`, `\n${delimiter}\r`];
  for (let at = 0; at < size; at += BUFFER_BYTES) {
    const block = bytesAt(absolute, at, BUFFER_BYTES + 2);
    if (gaps.some((gap) => block.includes(gap))) return true;
  }
  return false;
};

/** SQL for the rows below the header, as `c0`, `c1` and so on. */
const reader = (file: CsvFile, { body, indexes }: Ends, typeOf?: (index: number) => string | undefined, options = "") =>
  `read_csv(${literal(file.absolute)}, auto_detect = false, header = false, compression = 'none', hive_partitioning = false,
    delim = ${literal(file.dialect.delimiter)}, quote = '"', escape = '"', skip = ${(body[0]?.start ?? 1) - 1}, ${options}
    buffer_size = ${BUFFER_BYTES}, max_line_size = ${MAX_LINE_BYTES}, null_padding = ${body.some(({ cells }) => cells.length < indexes.length)},
    dateformat = '%Y-%m-%d', columns = {${indexes.map((index) => `c${index}: '${typeOf?.(index) ?? "VARCHAR"}'`).join(", ")}})`;

/** SQL that is true of a row that differs from these cells. */
const differsFrom = (cells: ReadonlyArray<string | undefined>, among: ReadonlyArray<number>) =>
  `(${among.map((at) => `c${at} IS DISTINCT FROM ${cells[at] ? literal(cells[at]) : "NULL"}`).join(" OR ")})`;

/** The cells that tell a row from the data: its figure, its first and its last. */
const marksOf = (row: Row, { indexes, summed }: Ends) => {
  const filled = indexes.filter((at) => row.cells[at]);
  const figure = summed && numberIn(row, summed) !== undefined ? [summed.index] : [];
  return [...new Set([...figure, ...filled.slice(0, 1), ...filled.slice(-1)])];
};

const isEmptyIn = (indexes: ReadonlyArray<number>) => indexes.map((index) => `c${index} IS NULL`).join(" AND ");

/** SQL that is true of an empty row, a repeat of the header, and the totals and notes at the ends. */
const isAside = (ends: Ends) => {
  const rows = [...ends.outer, ...(ends.header ? [ends.header] : [])];
  return [isEmptyIn(ends.indexes), ...rows.map((row) => `NOT ${differsFrom(row.cells, marksOf(row, ends))}`)].join(
    " OR ",
  );
};

const isTyped = ({ format }: TableColumn) => format.type === "number" || format.type === "date";

const hasWords = ({ format, seen }: TableColumn) =>
  seen.keys().some((cell) => readCell(format, cell) === undefined && !isPlaceholder(cell));

const hastyScan = (file: CsvFile, ends: Ends, columns: ReadonlyArray<TableColumn>) => {
  const { labels, sample, body, indexes, outer, total, summed } = ends;
  const parsable = (settingColumns(labels, sample) ? [] : columns).flatMap((column) => {
    const written = body.map(({ cells }) => cells[column.index] ?? "");
    const parsing = parsingOf(`c${column.index}`, column, written, column.index === summed?.index);
    return parsing ? [{ column, ...parsing }] : [];
  });
  // One reader has one way to write numbers.
  const options = parsable.findLast((each) => each.options)?.options ?? "";
  const parsed = new Map(
    parsable.filter((each) => !each.options || each.options === options).map((each) => [each.column.index, each]),
  );
  const values = indexes.map((index) => `${parsed.get(index)?.value ?? `c${index}`} AS c${index}`);
  const isData = outer.map((row) => {
    const cells = row.cells.map((cell, index) => {
      const format = parsed.get(index)?.column.format;
      return format ? readCell(format, cell) : cell;
    });
    // The total's figure is mark enough: were a row of data to have it too, the sum would not match.
    return differsFrom(cells, marksOf(row, ends).slice(0, row === total ? 1 : undefined));
  });
  const rows = reader(file, ends, (index) => parsed.get(index)?.type, options);
  return {
    parsed: [...parsed.values()].map(({ column }) => column),
    from: `(SELECT ${values.join(", ")} FROM ${rows} WHERE ${["true", ...isData].join(" AND ")})`,
  };
};

/** It puts the figures of the subtotals that it leaves out in `subtotals`. */
const carefulScan = (database: Database, file: CsvFile, ends: Ends, subtotals: Array<number>) => {
  const { indexes, summed, signs } = ends;
  const collect: CellReader = (amounts) =>
    amounts.map((amount) => void subtotals.push(readNumber(amount.trim(), summed?.mark ?? ".")?.value ?? 0));
  const figure = `c${summed?.index}`;
  const cases = [
    `WHEN ${isAside(ends)} THEN false`,
    // Only our own parser can tell a title between the rows from a row with one cell.
    indexes.length > 2 && `WHEN ${isEmptyIn(indexes.slice(1))} THEN error('')`,
    signs.length > 0 &&
      `WHEN ${isEmptyIn(signs)} AND ${figure} IS NOT NULL THEN ${database.through(collect, figure)} IS NOT NULL`,
  ];
  return { from: `(FROM ${reader(file, ends)} WHERE CASE ${cases.filter(Boolean).join(" ")} ELSE true END)` };
};

/** Whether the totals that were left out add up to `sum` a whole number of times: once for each level of them. */
const addsUp = (sum: number, { outer, total, summed }: Ends, subtotals: ReadonlyArray<number>, isCareful: boolean) => {
  // Printed totals may be rounded, but only an exact match vouches for a hasty load or for the rows left out.
  const tolerance = isCareful && subtotals.length === 0 ? ROUNDING : EXACT;
  // An average or the like may follow the last total, so each of the outer rows is tried as the last.
  const sums = [subtotals.reduce((all, each) => all + each, 0)];
  for (const row of subtotals.length > 0 ? outer : [total])
    sums.push((sums.at(-1) ?? 0) + ((summed && numberIn(row, summed)) ?? 0));
  const times = sums.map((each) => Math.abs(each / sum));
  return subtotals.every(Boolean) && times.some((each) => each > 0.5 && Math.abs(each - Math.round(each)) <= tolerance);
};

/** Whether the first or the largest figure that stands out adds up the rows above it, as when rows were added below a total. */
const hidesTotal = async (database: Database, table: string, { sample }: Ends, measure: Measure) => {
  const [cell, ceiling] = [`c${measure.index}`, ceilingOf(sample, measure)];
  const suspects = `SELECT min(rowid), arg_max(rowid, abs(${cell})) FROM ${table} WHERE ${cell} NOT BETWEEN -${ceiling} AND ${ceiling}`;
  for (const place of new Set((await database.rows(suspects)).flat().filter(Boolean).map(Number))) {
    const share = `SELECT sum(${cell}) FILTER (rowid < ${place}) / sum(${cell}) FILTER (rowid = ${place}) FROM ${table}`;
    if (Math.abs((await database.value<number>(share)) - 1) <= ROUNDING) return true;
  }
  return false;
};

export const largeCsv = async (database: Database, { mark }: Part, file: CsvFile) => {
  const ends = endsOf(rowsAtEnds(file), mark ?? ".");
  if (!ends) throw new Irregular();
  const { labels, header, indexes, blanks, body, sample, measures, summed } = ends;
  // DuckDB counts the lines above the data in its own way.
  const [first = []] = await database.rows(`FROM ${reader(file, ends)} LIMIT 1`).catch(giveUp);
  if (first.some((cell, index) => (cell ?? "") !== (body[0]?.cells[index] ?? ""))) throw new Irregular();

  const isMeasure = ({ index, format }: TableColumn) =>
    format.type === "number" && measures.some((each) => each.index === index);

  let isCareful = ends.hasSubtotals;
  const recover = (error?: unknown) => {
    if (isCareful || isNotUtf8(error)) giveUp(error);
    isCareful = true;
  };

  const scan: RawTable["scan"] = (wanted, all) => {
    // Only a column of figures can show a total, so one is read even for a query that needs none.
    const figures = summed ?? wanted.find(isMeasure) ?? all.findLast(isMeasure);
    const checked = all.filter(({ index }) => index === figures?.index);
    // Another table's header shows as words among numbers or dates, and an empty row as a gap, so one such column is read.
    const witness = [...wanted, ...checked, ...all.toReversed()].find((each) => isTyped(each) && !blanks[each.index]);
    isCareful ||= !witness;
    const columns = [...new Set([...wanted, ...checked, witness ?? all.find(isTyped) ?? all.slice(0, 2)].flat())];
    const subtotals: Array<number> = [];

    const wasTooHasty = async (table: string) => {
      const filled = columns.filter((each) => each.index > 0 || each === witness).map(({ index }) => index);
      return (
        columns.some((each) => isTyped(each) && each.seen.has(header?.cells[each.index]?.trim() ?? "")) ||
        (await database.value(`SELECT 1 FROM ${table} WHERE ${isEmptyIn(filled)} LIMIT 1`)) !== undefined
      );
    };
    const matchesTotals = async (table: string) => {
      const sum = await database.value(`SELECT sum(c${summed?.index})::DOUBLE FROM ${table}`).catch(unlessInterrupted);
      return addsUp(Number(sum), ends, subtotals, isCareful);
    };
    const confirm: Scan["confirm"] = async (table) => {
      if (columns.filter(isTyped).some(hasWords) && hasEmptyLine(file)) throw new Irregular();
      const holds = (isCareful || !(await wasTooHasty(table))) && (!summed || (await matchesTotals(table)));
      if (!holds) recover();
      const numbers = new Set(columns.flatMap(({ index, format }) => (format.type === "number" ? index : [])));
      for (const measure of holds && !summed ? measures.filter(({ index }) => numbers.has(index)) : [])
        if (await hidesTotal(database, table, ends, measure)) throw new Irregular();
      return holds;
    };
    const rows = isCareful ? carefulScan(database, file, ends, subtotals) : hastyScan(file, ends, columns);
    return { ...rows, columns, confirm, recover };
  };

  const rows = Math.max(body.length + 1, Math.round((file.size / (2 * END_BYTES)) * body.length));
  return typedTable(database, {
    labels,
    header,
    width: indexes.length,
    sample,
    rows,
    mark,
    remarks: [...file.remarks, ...ends.remarks],
    cell: (index) => `c${index}`,
    scan,
    duplicates: database.duplicatesIn(`${reader(file, ends)} WHERE NOT (${isAside(ends)})`, rows * indexes.length),
  });
};
