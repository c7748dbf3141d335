import { isSecretColumn, MASK } from "../../domain/secrets/names.ts";
import { holdsNoSecret, maskedTexts } from "../../domain/tables/cell-shortcuts.ts";
import type { Format } from "../../domain/tables/column-format.ts";
import { settingColumns } from "../../domain/tables/heading.ts";
import { maskedNested } from "../../domain/tables/records.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import type { Database } from "./database.ts";
import type { TableColumn } from "./typed-column.ts";
import type { Table } from "./typed-table.ts";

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
export const parquetTable = async (database: Database, absolute: string): Promise<Table> => {
  const scan = `read_parquet(${literal(absolute)}, hive_partitioning = false)`;
  const columns = (await database.rows(`DESCRIBE FROM ${scan}`)).map((described, index): TableColumn => {
    const [name, type] = described as [string, string];
    return { name, index, format: formatOfType(name, type), seen: new Map(), remarks: [], invalid: 0 };
  });
  const setting = settingColumns(columns.map(({ name }) => name));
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
