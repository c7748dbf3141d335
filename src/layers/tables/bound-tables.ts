import { doubt, type Remark, TableError } from "../../domain/tables/row.ts";
import { fieldsGuessed, hasName, nameMeant, READ_AS } from "../../domain/tables/sql-guesses.ts";
import { identifier } from "../../domain/tables/sql-text.ts";
import type { Inspected } from "../../domain/tables/sql-uses.ts";
import { type Catalog, columnList, type Named } from "./catalog.ts";
import { naming } from "./table-files.ts";

/** The tables of a query, each with the name that the query gives it. */
export type Bound = ReadonlyArray<Named & { readonly view: string; readonly guess?: Remark | undefined }>;

/** Neither a path nor one of the tables in which a database describes itself. */
const PLAIN_NAME = /^(?!(?:sqlite|duckdb|pg|pragma)_)[\p{L}\p{N}_]+$/u;

/** Of a file's tables, the first visible one that has most of the columns that the query names. */
const likeliest = (candidates: ReadonlyArray<Named>, { names }: Inspected) => {
  const fit = ({ table, hidden }: Named) => {
    const own = table.columns.map(({ name }) => name);
    const found = [...names].filter((name) => nameMeant(name, own) !== undefined).length;
    return own.length === 0 ? -1 : found * 2 + Number(!hidden);
  };
  return candidates.length > 1 ? candidates.toSorted((a, b) => fit(b) - fit(a))[0] : candidates[0];
};

/** For a query's only unknown table, the only table left that has columns which the query's other tables lack. */
const leftFor = async (unknown: string, { candidatesFor, besides }: Catalog, query: Inspected) => {
  if (!PLAIN_NAME.test(unknown)) return undefined;
  const known: Array<Named> = [];
  for (const { view } of query.tables.filter((each) => each.view !== unknown)) {
    const named = likeliest(await candidatesFor(view), query);
    if (!named) return undefined;
    known.push(named);
  }
  const lacking = query.uses.filter(({ view, written }) =>
    view ? view === unknown : !known.some(({ table }) => hasName(table.columns, written)),
  );
  const [left, rival] = (await besides(known)).filter(({ table }) =>
    lacking.some(({ written }) => hasName(table.columns, written)),
  );
  return rival ? undefined : left;
};

/** Makes each table that a query names a view of masked columns. A query can see nothing else. */
export const bind = async (catalog: Catalog, query: Inspected): Promise<Bound> => {
  const { database, candidatesFor, whole } = catalog;
  const bound = new Map<string, Bound[number]>();
  for (const { name, view } of query.tables) {
    const candidates = await candidatesFor(view);
    const chosen = likeliest(candidates, query) ?? (await leftFor(view, catalog, query));
    if (!chosen)
      throw new TableError(
        `There is no table ${JSON.stringify(name)}. The first file is t, and each is named by its stem.`,
      );
    const named = await whole(chosen);
    const { table, path, part } = named;
    if (table.columns.length === 0) throw new TableError(`${path ?? "The text"} is empty.`);
    // What may be meant is loaded too, so that a large file is not read again for each guess.
    const { guesses } = fieldsGuessed(
      query,
      table.columns.map((column) => ({ ...column, path: [column.name], view })),
    );
    const meant = query.names.union(new Set(guesses.map(({ field }) => field.path.join().toLowerCase())));
    const wanted = table.columns.filter(({ name }) => query.usesAll || meant.has(name.toLowerCase()));
    const select = await naming(path, () => table.load(wanted, query.onlyListed));
    await database.rows(`CREATE OR REPLACE VIEW ${identifier(view)} AS ${select}`);
    const rivals = candidates
      .filter((other) => other.part !== part && !other.hidden && columnList(other.table) === columnList(table))
      .map((other) => other.name);
    const alone = doubt(`This is ${named.name} alone. The same columns are also in ${rivals.join(", ")}.`);
    const guess = candidates.length === 0 ? doubt(`${name}${READ_AS}${named.name}.`) : undefined;
    bound.set(view, { ...named, view, guess, remarks: [...(rivals.length > 0 ? [alone] : []), ...named.remarks] });
  }
  return [...bound.values()];
};
