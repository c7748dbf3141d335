// A table's columns, with a struct's fields in its place, and the values of their first rows.
import { maskedTexts } from "../../domain/tables/cell-shortcuts.ts";
import { readCell } from "../../domain/tables/column-format.ts";
import type { Field } from "../../domain/tables/sql-guesses.ts";
import { identifier } from "../../domain/tables/sql-text.ts";
import type { Database } from "./database.ts";
import { formatOfType } from "./parquet-table.ts";
import type { Table } from "./typed-table.ts";

const [SAMPLE_CELLS, MAX_CELL_CHARS] = [20_000, 200];
const MAX_EXAMPLES = 8;
const known = new WeakMap<Table, ReadonlyArray<Field>>();

/** The values of structs and of Parquet are known only to DuckDB, which has them masked. */
export const fieldsOf = async (database: Database, table: Table) => {
  const unseen = table.columns.filter(
    ({ format, seen }) => format.type === "nested" || (seen.size === 0 && table.isSmall),
  );
  const sampled = async () => {
    const select = `SELECT ${unseen.map(({ name }) => identifier(name)).join()} FROM (${await table.load(unseen)})`;
    const leaves = await database.fieldsOf(select);
    const cells = leaves.map(({ path }) => `left(r.${path.map(identifier).join(".")}::VARCHAR, ${MAX_CELL_CHARS})`);
    const rows = await database.rows(
      `SELECT ${cells.join()} FROM (${select}) r LIMIT ${Math.ceil(SAMPLE_CELLS / cells.length)}`,
    );
    return leaves.map(({ path, type }, at) => {
      const groups = Map.groupBy(
        rows.map((row) => row[at]).filter((cell) => typeof cell === "string"),
        String,
      );
      const seen = new Map(groups.entries().map(([cell, { length }]) => [cell, { cell, count: length }]));
      const hasGaps = rows.some((row) => !row[at]);
      return { path, hasGaps, format: formatOfType(path.at(-1) ?? "", type), seen, isMasked: true };
    });
  };
  if (unseen.length > 0 && !known.has(table)) known.set(table, await sampled());
  return table.columns.flatMap((column): ReadonlyArray<Field> => {
    const own = known.get(table)?.filter(({ path }) => path[0] === column.name);
    return own?.length ? own : [{ ...column, path: [column.name] }];
  });
};

/** A field's commonest values, masked. */
export const examplesOf = ({ seen, format, isMasked }: Field) => {
  if (format.type === "nested") return [];
  const cells = [...seen.values()].sort((a, b) => b.count - a.count).slice(0, MAX_EXAMPLES * 2);
  const values = maskedTexts(cells.map(({ cell }) => (isMasked ? cell : readCell(format, cell))));
  return [...new Set(values)].filter((value) => value !== undefined).slice(0, MAX_EXAMPLES);
};
