// DuckDB's values as JSON, within the limits of a result.
import type { DuckDBType, DuckDBValue } from "@duckdb/node-api";
import { shortened } from "../../domain/tables/cells.ts";
import type { Database } from "./database.ts";

const MAX_ROWS = 1000;
const MAX_CELL_CHARS = 2000;
const MAX_RESULT_CHARS = 1_000_000;
/** A sum of doubles is wrong in its last digits, and differently so in each run. */
const DOUBLE_DIGITS = 14;

/** A value for JSON. A number that a double cannot hold is a string of its digits. */
export const plainValue = (value: DuckDBValue | undefined, type?: DuckDBType): unknown => {
  if (value === null || value === undefined || typeof value === "boolean") return value ?? null;
  if (typeof value === "string") return shortened(value, MAX_CELL_CHARS);
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return String(value);
    return Number.isInteger(value) ? value : Number(value.toPrecision(String(type) === "FLOAT" ? 7 : DOUBLE_DIGITS));
  }
  const text = String(value);
  if (typeof value === "bigint" || "scale" in value)
    return Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text;
  if ("items" in value) return value.items.slice(0, MAX_ROWS).map((item) => plainValue(item));
  if ("entries" in value && !Array.isArray(value.entries))
    return Object.fromEntries(Object.entries(value.entries).map(([key, inner]) => [key, plainValue(inner)]));
  return shortened(text, MAX_CELL_CHARS).replace(/^(\d{4}-\d\d-\d\d) 00:00:00$/, "$1");
};

export const resultOf = async ({ connection }: Database, sql: string) => {
  const result = await connection.stream(sql);
  const [names, types] = [
    result.deduplicatedColumnNames().map((name) => name.replaceAll("count_star()", "count(*)")),
    result.columnTypes(),
  ];
  const rows: Array<Record<string, unknown>> = [];
  let [size, chars] = [0, 0];
  for (let chunk = await result.fetchChunk(); chunk && chunk.rowCount > 0; chunk = await result.fetchChunk()) {
    for (let at = 0; at < chunk.rowCount && rows.length < MAX_ROWS && chars < MAX_RESULT_CHARS; at++) {
      const row = Object.fromEntries(
        chunk.getRowValues(at).map((value, index) => [names[index], plainValue(value, types[index])]),
      );
      chars += JSON.stringify(row).length;
      rows.push(row);
    }
    size += chunk.rowCount;
  }
  return { rows, size };
};
