// Forgives the names and values that a caller who has not seen a table gets slightly wrong.
import { folded, shortened } from "../../domain/tables/cells.ts";
import { doubt, note, type Remark } from "../../domain/tables/row.ts";
import type { Inspected, Node } from "../../domain/tables/sql-fence.ts";
import { columnGuessed, MAX_GUESSED_VALUES, nameMeant, valueGuessed } from "../../domain/tables/sql-guesses.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import type { Named } from "./catalog.ts";
import type { Database } from "./database.ts";

/** The tables of a query, each with the name that the query gives it. */
export type Bound = ReadonlyArray<Named & { readonly view: string }>;

/** A part of a query, the text to put in its place, and what the reply says of that. */
export type Change = readonly [Node, string, Remark];

const MAX_CHECKED_VALUES = 20;
const SHOWN_VALUES = 6;
/** A bare `id` is each table's own, and joins nothing. */
const KEY = /[ _](?:id|no|number|code|key)$/i;

const isSame = (a: string | undefined, b: string | undefined) => a?.toLowerCase() === b?.toLowerCase();

/** The columns of the table that a qualifier such as `s.` stands for, or else of all. */
const columnsUnder = (qualifier: string | undefined, { tables }: Inspected, bound: Bound) => {
  const named = tables.find(({ name, node }) => isSame(node.alias ?? name, qualifier));
  return bound.filter(({ view }) => !named || isSame(view, named.name)).flatMap(({ table }) => table.columns);
};

/** The paths of the structs' fields. A column of JSON has none until it is loaded. */
const fieldPaths = async (database: Database, bound: Bound) => {
  const paths = [];
  for (const { table } of bound) {
    const nested = table.columns.filter(({ format }) => format.type === "nested");
    if (nested.length > 0) paths.push(...(await database.fieldsOf(await table.load(nested))).map(({ path }) => path));
  }
  return paths.filter(({ length }) => length > 1);
};

/** The one id that each of several tables has. */
const sharedKey = (bound: Bound) => {
  const [first = [], ...others] = bound.map(({ table }) => table.columns.map(({ name }) => name));
  const keys = first.filter((name) => KEY.test(name) && others.every((names) => names.includes(name)));
  return others.length > 0 && keys.length === 1 ? keys : undefined;
};

/** The column, or the field of a struct, that is meant by the name that an error is about. */
export const respelledNames = async (database: Database, query: Inspected, bound: Bound, error: string) => {
  const paths = /Referenced column|does not have a column/.test(error) ? await fieldPaths(database, bound) : [];
  return query.references.flatMap((node): ReadonlyArray<Change> => {
    const [written = "", qualifiers = []] = [node.column_names?.at(-1), node.column_names?.slice(0, -1)];
    const columns = columnsUnder(qualifiers.at(-1), query, bound);
    const own = [...new Set(columns.map(({ name }) => name))];
    const isNamed = [`"${written}"`, `'${written}'`].some((each) => error.toLowerCase().includes(each.toLowerCase()));
    if (!isNamed || own.some((name) => isSame(name, written))) return [];
    const isOfStruct = own.some((name) => isSame(name, qualifiers.at(-1)));
    const fields = isOfStruct ? [] : paths.filter(([column = ""]) => own.includes(column));
    const lastOf = (path: ReadonlyArray<string>) => path.at(-1) ?? "";
    const sure = own.includes(written.split(".")[0] ?? "")
      ? written.split(".")
      : ([own.map((name) => [name]), fields]
          .map((among) => among.find((path) => lastOf(path) === nameMeant(written, among.map(lastOf))))
          .find(Boolean) ?? (query.keys.includes(node) ? sharedKey(bound) : undefined));
    const meant = [...qualifiers, ...(sure ?? [columnGuessed(written, columns, query) ?? []].flat())];
    const remark = (sure ? note : doubt)(`${[...qualifiers, written].join(".")} was read as ${meant.join(".")}.`);
    return meant.length > qualifiers.length ? [[node, meant.map(identifier).join("."), remark]] : [];
  });
};

/** `day LIKE '2025-03%'` takes a date for text, as it is in the file, and `reopened > 0` takes a yes for 1. */
export const casts = (query: Inspected, bound: Bound, error: string): ReadonlyArray<Change> =>
  (/No function matches|Cannot compare|Could not convert/.test(error) ? query.references : []).flatMap((node) => {
    const path = node.column_names ?? [];
    const column = columnsUnder(path.at(-2), query, bound).find(({ name }) => isSame(name, path.at(-1)));
    if (!column) return [];
    const {
      name,
      format: { type },
      seen,
    } = column;
    const cast = (to: string, why: string) => [[node, `${path.map(identifier).join(".")}::${to}`, note(why)] as const];
    if (query.takenAsText.includes(node) && (type === "date" || type === "number"))
      return cast(
        "VARCHAR",
        `${name} is a ${type}, and was written as ${type === "date" ? "YYYY-MM-DD" : "digits"} to be read as text.`,
      );
    const isFlag = seen.size > 0 && seen.keys().every((cell) => /^(?:yes|no|y|n|true|false)$/i.test(cell));
    return isFlag && query.takenAsNumber.includes(node)
      ? cast("BOOLEAN::INTEGER", `${name} was read as 1 for yes and 0 for no.`)
      : [];
  });

/** For a text that no row has, the value that is meant is put in its place, or else the nearest are listed. */
export const checkedValues = async (database: Database, query: Inspected, bound: Bound) => {
  const [changes, remarks] = [[] as Array<Change>, [] as Array<Remark>];
  for (const { column: written, node, kind, text } of query.comparisons.slice(0, MAX_CHECKED_VALUES)) {
    const [column, rival] = bound.flatMap(({ view, table }) =>
      table.columns.filter(({ name }) => isSame(name, written)).map((each) => ({ ...each, view })),
    );
    if (column?.format.type !== "text" || rival || query.aliases.has(written.toLowerCase())) continue;
    const [name, from] = [identifier(column.name), `FROM ${identifier(column.view)}`];
    const exists = await database.value(`SELECT 1 ${from} WHERE ${name} = ${literal(text)} LIMIT 1`);
    // Compared as numbers, 1.1 would equal the version 1.10.
    if (exists && kind !== "STRING")
      changes.push([node, literal(text), note(`${column.name} is text, so ${text} was compared as text.`)]);
    if (exists || kind !== "STRING") continue;
    const likeness = `jaro_winkler_similarity(lower(${name}), ${literal(text.toLowerCase())})`;
    const nearest = `SELECT DISTINCT ${name} ${from} WHERE ${name} IS NOT NULL ORDER BY ${likeness} DESC LIMIT ${MAX_GUESSED_VALUES}`;
    const values = (await database.rows(nearest)).flat() as Array<string>;
    const same = valueGuessed(text, values);
    if (same === undefined) {
      const shown = values.slice(0, SHOWN_VALUES).map((value) => literal(shortened(value, 40)));
      remarks.push(note(`No ${column.name} is ${literal(shortened(text))}. The nearest: ${shown.join(", ")}.`));
    } else {
      const remark = (folded(same) === folded(text) ? note : doubt)(`${literal(text)} was read as ${literal(same)}.`);
      changes.push([node, literal(same), remark]);
    }
  }
  return { changes, remarks };
};
