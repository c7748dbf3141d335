// The ways in which rows reach DuckDB: through our own parsers, from Parquet, or from a large CSV file.
import { type TableSink, tablesIn } from "../../domain/tables/layout.ts";
import type { Row } from "../../domain/tables/row.ts";
import type { Database } from "./database.ts";
import { Irregular, largeCsv, type Route } from "./large-csv.ts";
import { parquetTable } from "./parquet-table.ts";
import type { Part } from "./part.ts";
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

/** The tables of a file or a sheet, from the top down. */
export const tablesOf = async (database: Database, part: Part, route: Route): Promise<ReadonlyArray<Table>> => {
  const { csv, parquet } = part;
  if (parquet) return [await parquetTable(database, parquet)];
  if (!csv || route === "parser" || csv.size < MIN_DIRECT_BYTES) return stagedTables(database, part);
  const file = route === "copy" ? await csv.copy().catch(() => Promise.reject(new Irregular())) : csv;
  return [await largeCsv(database, part, file)];
};
