// The tables of one call's files, under the names that a query gives them.
import { asWritten, type Origin, type Sketch } from "../../domain/tables/profile.ts";
import { doubt, note, type Remark } from "../../domain/tables/row.ts";
import { nameMeant } from "../../domain/tables/sql-guesses.ts";
import { namer, tableName } from "../../domain/tables/sql-text.ts";
import { openDatabase } from "./database.ts";
import type { Route } from "./large-csv.ts";
import type { Part } from "./part.ts";
import { examplesOf, fieldsOf } from "./table-fields.ts";
import { naming, partsOf, type TableFile } from "./table-files.ts";
import { tablesOf } from "./table-loaders.ts";
import type { Table } from "./typed-table.ts";

export interface Named extends Origin {
  readonly part: Part;
  readonly table: Table;
  /** On its place among the other tables. */
  readonly remarks: ReadonlyArray<Remark>;
}

const PREVIEW_ROWS = 500;

export const columnList = ({ columns }: Table) => columns.map(({ name }) => name).join();

/** A sheet is `stem_sheet`, and a database's table has its own name. */
const nameOf = ({ stem, sheet, isStored }: Part) =>
  tableName(sheet === undefined ? stem : isStored ? sheet : `${stem}_${sheet}`);

export const openCatalog = async (files: ReadonlyArray<TableFile>, folder: string, route: Route) => {
  const parts: Array<Part> = [];
  for (const file of files) parts.push(...(await partsOf(file, folder)));
  const database = await openDatabase(
    folder,
    parts.flatMap(({ csv, parquet }) => csv?.absolute ?? parquet ?? []),
  );
  const unique = namer();
  const names = new Map(parts.map((part) => [part, unique(nameOf(part))]));
  const opened = new Map<Part, ReadonlyArray<Named>>();

  const open = async (part: Part, most?: number) => {
    const tables = await naming(part.path, () =>
      tablesOf(database, { ...part, read: (onRow) => part.read(onRow, most) }, route),
    );
    const base = names.get(part) ?? "";
    const own = tables.map((_, at) => (at === 0 ? base : unique(base)));
    const { path, sheet, hidden = false } = part;
    return tables.map((table, at): Named => {
      const others = own.filter((_, place) => place !== at);
      const hasTwin = tables.some((other) => other !== table && columnList(other) === columnList(table));
      const remarks = [
        ...(hidden ? [doubt(`The sheet ${sheet} is hidden.`)] : []),
        ...(others.length > 0
          ? [
              (hasTwin ? doubt : note)(
                `Other tables stand above or below ${own[at]}, and are not counted: ${others.join(", ")}.`,
              ),
            ]
          : []),
        ...table.remarks,
      ];
      return { name: own[at] ?? base, path, sheet, hidden, part, table, remarks };
    });
  };

  /** A part is read when one of its tables is first wanted. */
  const tablesIn = async (wanted: ReadonlyArray<Part>) => {
    for (const part of wanted) if (!opened.has(part)) opened.set(part, await open(part));
    return wanted.flatMap((part) => opened.get(part) ?? []);
  };

  /** Enough of each table to tell its columns. */
  const previewsOf = async (wanted: ReadonlyArray<Part>) => {
    const all: Array<Named> = [];
    for (const part of wanted)
      all.push(...(part.isStored && !opened.has(part) ? await open(part, PREVIEW_ROWS) : await tablesIn([part])));
    return all;
  };

  /** The tables that a name in lower case may mean. A file's stem, and `t` for the first file, mean any table of that file. */
  const candidatesFor = async (wanted: string) => {
    // A name with a dot or a slash is a file or a schema.
    if (/[./\\]/.test(wanted)) return [];
    const own = parts.find((part) => names.get(part)?.toLowerCase() === wanted);
    if (own) return (await tablesIn([own])).slice(0, own.sheet === undefined ? undefined : 1);
    const ofFile = parts.filter((part) =>
      wanted === "t" ? part.path === parts[0]?.path : tableName(part.stem).toLowerCase() === wanted,
    );
    if (ofFile.length > 0) return previewsOf(ofFile);
    const all = await previewsOf(parts);
    const ways = [(each: Named) => each.name, (each: Named) => each.sheet ?? "", (each: Named) => each.part.stem];
    const meant = ways.map((nameIn) => {
      const name = nameMeant(wanted, [...new Set(all.map(nameIn))]);
      return all.filter((each) => nameIn(each) === name);
    });
    return meant.find(({ length }) => length > 0) ?? [];
  };

  /** Enough of every table but these to tell its columns. */
  const besides = async (some: ReadonlyArray<Named>) =>
    (await previewsOf(parts)).filter(({ name }) => !some.some((each) => each.name === name));

  /** The whole of a table that may be a preview. */
  const whole = async (named: Named) => (await tablesIn([named.part])).find(({ name }) => name === named.name) ?? named;

  const sketchOf = async (named: Named): Promise<Sketch> => {
    const { name, path, sheet, hidden, table } = named;
    const columns = (await fieldsOf(database, table)).map((field) => ({
      name: field.path.map(asWritten).join("."),
      type: field.format.sql.replace(/^DECIMAL.*/, "DECIMAL"),
      unit: field.format.unit,
      hasGaps: field.hasGaps,
      examples: examplesOf(field),
    }));
    return { name, path, sheet, hidden, columns };
  };

  const sketches = async () => {
    const all: Array<Sketch> = [];
    for (const named of await previewsOf(parts)) if (named.table.columns.length > 0) all.push(await sketchOf(named));
    return all;
  };

  const loadAhead = async () => {
    for (const { table } of [...opened.values()].flat()) await table.loadAhead?.();
  };

  return { database, loadAhead, parts, tablesIn, candidatesFor, besides, whole, sketches };
};

export type Catalog = Awaited<ReturnType<typeof openCatalog>>;
