// Tables, saved in the ways that people really save them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import Papa from "papaparse";
import type { Material } from "./task.ts";

type Rows = Array<Record<string, string | number>>;
type Tables = () => Record<string, Rows>;

/** A CSV file for each table. */
export const csvFiles =
  (tables: Tables): Material =>
  (folder) => {
    for (const [name, rows] of Object.entries(tables()))
      writeFileSync(join(folder, `${name}.csv`), Papa.unparse(rows, { newline: "\n" }));
  };

/** A spreadsheet's export: a byte order mark, a title above the header, and CRLF. */
export const exported =
  (file: string, title: string[], rows: () => Rows, delimiter: string): Material =>
  (folder) => {
    const lines = [...title, "", Papa.unparse(rows(), { delimiter }), ""];
    writeFileSync(join(folder, file), `\uFEFF${lines.join("\r\n")}`);
  };

export const sqlite =
  (file: string, tables: Tables): Material =>
  (folder) => {
    using database = new DatabaseSync(join(folder, file));
    database.exec("BEGIN");
    for (const [name, rows] of Object.entries(tables())) {
      const columns = Object.keys(rows[0]!);
      database.exec(`CREATE TABLE ${name} (${columns.join()})`);
      const insert = database.prepare(`INSERT INTO ${name} VALUES (${columns.map(() => "?").join()})`);
      for (const row of rows) insert.run(...Object.values(row).map((value) => (value === "" ? null : value)));
    }
    database.exec("COMMIT");
  };

export const jsonLines =
  (file: string, records: () => object[]): Material =>
  (folder) =>
    writeFileSync(
      join(folder, file),
      records()
        .map((record) => `${JSON.stringify(record)}\n`)
        .join(""),
    );
