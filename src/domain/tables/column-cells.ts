// What some rows of a table say of each of its columns, before any has a type.
import { type DecimalMark, EMPTY_TEXT, isPlaceholder } from "./cells.ts";
import { provenMark, type Seen } from "./column-format.ts";
import { columnNames } from "./heading.ts";
import { doubt, type Row } from "./row.ts";

/** Past this many different cells, only those that have a new pattern of digits are kept. */
const MAX_SEEN = 20_000;
const MARK_CELLS = 500;

/** Counts a column's different cells in bounded memory. */
export const cellCounts = () => {
  const [seen, patterns] = [new Map<string, Seen>(), new Map<string, Seen>()];
  const add = (cell: string, line: number | undefined) => {
    const pattern = seen.size < MAX_SEEN || seen.has(cell) ? undefined : cell.replace(/\B\d|[1-9]/g, "9").slice(0, 40);
    const known = pattern === undefined ? seen.get(cell) : patterns.get(pattern);
    if (known) return void known.count++;
    if (patterns.size >= MAX_SEEN) return;
    const first = { cell, count: 1, line };
    seen.set(cell, first);
    if (pattern !== undefined) patterns.set(pattern, first);
  };
  return { seen, add };
};

export const hasValue = (cell: string) => cell !== "" && cell !== EMPTY_TEXT;

/** As a pivot table is saved: a first column that names each group once, in the group's first row. */
const looksGrouped = (rows: ReadonlyArray<Row>, seen: ReadonlyMap<string, Seen>) =>
  seen.size > 1 &&
  seen.size <= rows.length * 0.7 &&
  !!rows[0]?.cells[0]?.trim() &&
  seen.values().every(({ cell, count }) => count === 1 && !isPlaceholder(cell));

/** A table's first rows, with what its file says of them. */
export interface Sample {
  readonly labels: ReadonlyArray<string>;
  readonly sample: ReadonlyArray<Row>;
  readonly width: number;
  /** Of the whole table. An estimate will do. */
  readonly rows: number;
  readonly mark: DecimalMark | undefined;
}

/** `isGrid`: people wrote it, so neither its decimal mark nor the meaning of an empty cell is certain. */
export const sampledColumns = ({ labels, sample, width, rows, mark: likelyMark = "." }: Sample, isGrid: boolean) => {
  const columns = columnNames(labels, width).map((name, index) => {
    const { seen, add } = cellCounts();
    for (const { cells, start } of sample) {
      const cell = cells[index]?.trim() ?? "";
      if (hasValue(cell)) add(cell, start);
    }
    return { name, index, seen, label: labels[index]?.trim().toLowerCase() };
  });
  const [proven, rival] = new Set(columns.flatMap(({ seen }) => provenMark([...seen.values().take(MARK_CELLS)]) ?? []));
  const agreed = isGrid ? (rival ? undefined : proven) : ".";
  const alike = Map.groupBy(columns, ({ label, index }) => label || index);
  // A margin beside a sheet's table is not a column.
  const real = columns.filter(({ seen, label }) => seen.size > 0 || label || rows > sample.length);
  return real.map(({ name, index, seen, label }) => {
    const twins = alike.get(label || index) ?? [];
    const doubts = [
      twins[0]?.name === name && twins[1] && `${twins.length} columns are named ${name}; the next is ${twins[1].name}.`,
      index === 0 &&
        isGrid &&
        looksGrouped(sample, seen) &&
        `${name} is empty below each of its values, which may mean "as above". Those rows count as empty.`,
    ].flatMap((text) => (text ? doubt(text) : []));
    const hasCopies = sample.some(({ copies }) => copies?.includes(index));
    const hasGaps = sample.some(({ cells }) => !hasValue(cells[index]?.trim() ?? ""));
    const mark = agreed ?? likelyMark;
    return { name, index, seen, doubts, hasCopies, hasGaps, mark, isProven: agreed !== undefined };
  });
};

export type SampledColumn = ReturnType<typeof sampledColumns>[number];
