// Finds out whether rows that a table has twice bear on a query's figure, by running the query without them.
import { duplicateNote, type Result } from "../../domain/tables/result.ts";
import type { Remark } from "../../domain/tables/row.ts";
import { identifier } from "../../domain/tables/sql-text.ts";
import type { Bound } from "./bound-tables.ts";
import type { Database } from "./database.ts";

type Outcome = Pick<Result, "rows" | "size" | "matched">;

const textOf = ({ rows }: Outcome) => String(rows.map((row) => JSON.stringify(row)).sort());

/** Takes the duplicates out of the query's views. False if rows also become alike by being masked or typed. */
const removeDuplicates = async (database: Database, repeating: ReadonlyMap<Bound[number], number>) => {
  for (const [{ view, table }, count] of repeating) {
    const all = `(${await table.load(table.columns)})`;
    if ((await database.duplicatesIn(all, 0)()) !== count) return false;
    await database.rows(`CREATE OR REPLACE VIEW ${identifier(view)} AS SELECT DISTINCT * FROM ${all}`);
  }
  return true;
};

/** This changes the query's views, so it is a query's last step. */
export const duplicatesBehind = async (
  database: Database,
  bound: Bound,
  outcome: Outcome,
  rerun: () => Promise<Outcome>,
) => {
  const [repeating, remarks] = [new Map<Bound[number], number>(), [] as Array<Remark>];
  for (const named of bound) {
    const count = await named.table.duplicates().catch(() => undefined);
    if (count === undefined) remarks.push(duplicateNote(named.name));
    else if (count > 0) repeating.set(named, count);
  }
  if (repeating.size === 0) return { hasNoDuplicates: bound.length > 0 && remarks.length === 0, remarks };
  const without = await removeDuplicates(database, repeating)
    .then((areRemoved) => (areRemoved ? rerun() : undefined))
    .catch(() => undefined);
  const added = (outcome.matched ?? NaN) - (without?.matched ?? NaN);
  if (without?.size === outcome.rows.length && without.size === outcome.size && textOf(without) === textOf(outcome))
    return { hasNoDuplicates: added === 0 && remarks.length === 0, remarks };
  for (const [{ name }, count] of repeating) remarks.push(duplicateNote(name, count, repeating.size === 1 ? added : 0));
  return { hasNoDuplicates: false, remarks };
};
