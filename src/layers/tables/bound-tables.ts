import { doubt, TableError } from "../../domain/tables/row.ts";
import { fieldsGuessed, nameMeant } from "../../domain/tables/sql-guesses.ts";
import { identifier } from "../../domain/tables/sql-text.ts";
import type { Inspected } from "../../domain/tables/sql-uses.ts";
import { type Catalog, columnList, type Named } from "./catalog.ts";
import { naming } from "./table-files.ts";

/** The tables of a query, each with the name that the query gives it. */
export type Bound = ReadonlyArray<Named & { readonly view: string }>;

/** Of a file's tables, the first visible one that has most of the columns that the query names. */
const likeliest = (candidates: ReadonlyArray<Named>, { names }: Inspected) => {
  const fit = ({ table, hidden }: Named) => {
    const own = table.columns.map(({ name }) => name);
    const found = [...names].filter((name) => nameMeant(name, own) !== undefined).length;
    return own.length === 0 ? -1 : found * 2 + Number(!hidden);
  };
  return candidates.length > 1 ? candidates.toSorted((a, b) => fit(b) - fit(a))[0] : candidates[0];
};

/** Makes each table that a query names a view of masked columns. A query can see nothing else. */
export const bind = async ({ database, candidatesFor, whole }: Catalog, query: Inspected): Promise<Bound> => {
  const bound = new Map<string, Bound[number]>();
  for (const { name, view } of query.tables) {
    const candidates = await candidatesFor(view);
    const chosen = likeliest(candidates, query);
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
    bound.set(view, { ...named, view, remarks: [...(rivals.length > 0 ? [alone] : []), ...named.remarks] });
  }
  return [...bound.values()];
};
