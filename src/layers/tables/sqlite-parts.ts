// The tables of a SQLite file, which is opened read-only.
import { DatabaseSync } from "node:sqlite";
import { EMPTY_TEXT } from "../../domain/tables/cells.ts";
import { rowOf } from "../../domain/tables/row.ts";
import { identifier } from "../../domain/tables/sql-text.ts";
import type { Content } from "./part.ts";

/** Views are left out, since one may show a secret under another name. */
const TABLES = `SELECT name FROM sqlite_schema
  WHERE name IN (SELECT name FROM pragma_table_list WHERE type = 'table') AND name NOT LIKE 'sqlite%'`;

const cellOf = (value: Uint8Array | string | number | bigint | null) => {
  if (value instanceof Uint8Array) return `[${value.length} bytes]`;
  return value === "" ? EMPTY_TEXT : String(value ?? "");
};

const opened = <A>(absolute: string, use: (database: DatabaseSync) => A) => {
  const database = new DatabaseSync(absolute, { readOnly: true, timeout: 5000 });
  try {
    return use(database);
  } finally {
    database.close();
  }
};

const tableOf = (absolute: string, listed: DatabaseSync, name: string): Content => {
  const select = `SELECT * FROM ${identifier(name)}`;
  const columns = listed.prepare(select).columns();
  const labels = columns.map((column) => column.name);
  const declaredText = new Set(columns.flatMap(({ type }, at) => (/char|clob|text/i.test(type ?? "") ? [at] : [])));
  const read: Content["read"] = async (onRow, most = -1) =>
    opened(absolute, (database) => {
      const statement = database.prepare(`${select} LIMIT ${most}`);
      statement.setReadBigInts(true);
      let line = 0;
      for (const record of statement.iterate()) {
        const cells = labels.map((label) => cellOf(record[label] ?? null));
        onRow(rowOf(cells, ++line));
      }
      return [];
    });
  return { sheet: name, isStored: true, fields: { labels: () => labels, declaredText }, read };
};

export const sqliteParts = (absolute: string) =>
  opened(absolute, (database) => {
    const tables = database.prepare(TABLES).all();
    return tables.map(({ name }) => tableOf(absolute, database, String(name)));
  });
