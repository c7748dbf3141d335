// Forgives the names and values that a caller who has not seen a table gets slightly wrong.
import { folded, shortened } from "../../domain/tables/cells.ts";
import { doubt, note, type Remark } from "../../domain/tables/row.ts";
import {
  type Field,
  fieldsGuessed,
  hasName,
  isFlag,
  isSame,
  MAX_GUESSED_VALUES,
  READ_AS,
  valueGuessed,
} from "../../domain/tables/sql-guesses.ts";
import { identifier, literal } from "../../domain/tables/sql-text.ts";
import { type Node, nodesIn } from "../../domain/tables/sql-tree.ts";
import type { Inspected } from "../../domain/tables/sql-uses.ts";
import type { Bound } from "./bound-tables.ts";
import type { Catalog } from "./catalog.ts";
import type { Database } from "./database.ts";
import { examplesOf, fieldsOf } from "./table-fields.ts";

/** A part of a query, the text to put in its place, and what the reply says of that. */
export type Change = readonly [Node, string, Remark?];

const MAX_CHECKED_VALUES = 20;
const SHOWN_VALUES = 6;
const MAX_LISTED_CHARS = 300;

const fieldsIn = async (database: Database, bound: Bound) => {
  const fields = [];
  for (const { view, table } of bound)
    for (const field of await fieldsOf(database, table)) fields.push({ ...field, view });
  return fields;
};

/** Puts the field that is meant in the place of the name, or of the struct, that an error is about. */
export const respelledNames = async ({ database, besides }: Catalog, query: Inspected, bound: Bound, error: string) => {
  const { guesses } = fieldsGuessed(query, await fieldsIn(database, bound));
  const unnamed = guesses.every(({ isSure }) => isSure) ? [] : await besides(bound);
  return guesses.flatMap(({ places, qualifier, path, written, partner, field, isSure }) => {
    const isStruct = path.every((name, at) => isSame(name, field.path[at]));
    // A name that another table has means that table's column. Only a join may write one name for both its keys.
    const owners = [...unnamed, ...(isSame(partner?.column_names?.at(-1), written) ? [] : bound)];
    if (!isSure && !isStruct && owners.some(({ table }) => hasName(table.columns, written))) return [];
    const signs = isStruct ? ["struct"] : [`"${written}"`, `'${written}'`];
    if (!signs.some((sign) => error.toLowerCase().includes(sign.toLowerCase()))) return [];
    const meant = [...qualifier, ...field.path];
    const remark = (isSure ? note : doubt)(`${[...qualifier, ...path].join(".")}${READ_AS}${meant.join(".")}.`);
    return places.map((node): Change => [node, meant.map(identifier).join("."), remark]);
  });
};

/** Writes `USING (key)` as `ON a.key = b.key` if one of its two tables lacks the key, so that each side is guessed. */
export const keysCompared = (sql: string, { root, tables, uses }: Inspected, error: string): ReadonlyArray<Change> => {
  const key = /Column "(\w+)" does not exist on \w+ side of join/.exec(error)?.[1];
  const [clause, another] = key ? sql.matchAll(new RegExp(`\\busing\\s*\\(\\s*"?${key}"?\\s*\\)`, "gi")) : [];
  const [join] = nodesIn(root).find(([node]) => isSame(node.using_columns?.join(), key)) ?? [];
  const [left, right] = [join?.left, join?.right].flatMap((side) =>
    tables.filter(({ node }) => node === side).map(({ node, view }) => `${identifier(node.alias ?? view)}."${key}"`),
  );
  if (!clause || another || !left || !right || /RIGHT|FULL/.test(String(join?.["join_type"]))) return [];
  const [from, length] = [Buffer.byteLength(sql.slice(0, clause.index)), Buffer.byteLength(clause[0])];
  const bare = uses.filter(({ qualifier, path }) => qualifier.length === 0 && isSame(path.join(), key));
  return [
    [{ query_location: from, query_location_length: length }, `ON ${left} = ${right}`],
    ...bare.flatMap(({ places }) => places.map((node): Change => [node, left])),
  ];
};

/** The columns that a query passed over, and the few values of its categories, by which a caller can check a guess. */
const alternatives = (query: Inspected, fields: ReadonlyArray<Field & { view: string }>, isEmpty: boolean) => {
  const others = [...fieldsGuessed(query, fields).unnamed].map(({ path }) => path.join(".")).join(", ");
  const values = fields.flatMap((field) => {
    const name = field.path.join(".");
    const isCompared = query.uses.some(({ path, texts }) => texts.length > 0 && isSame(path.join("."), name));
    const isCategory = field.format.type === "text" && field.seen.size > 0 && field.seen.size <= SHOWN_VALUES;
    // A value that no row has may be another column's.
    if (!isCategory || !(isCompared || isEmpty)) return [];
    return `${name} is ${examplesOf(field)
      .map((value) => shortened(value, 40))
      .join(" | ")}`;
  });
  const seen = values.length > 0 ? ` In the first rows, ${shortened(values.join("; "), MAX_LISTED_CHARS * 2)}.` : "";
  return note(`Other columns: ${shortened(others, MAX_LISTED_CHARS) || "none"}.${seen}`);
};

/** All guesses as one doubt, for the first line. A query that guessed, or that matched no row by a struct's field, gets its alternatives. */
export const stated = async (
  database: Database,
  query: Inspected,
  bound: Bound,
  made: ReadonlyArray<Remark>,
  isEmpty: boolean,
) => {
  const [first, ...later] = new Set(made.filter(({ isDoubt }) => isDoubt).map(({ text }) => text.slice(0, -1)));
  const missedField = isEmpty && query.uses.some(({ path, texts }) => path.length > 1 && texts.length > 0);
  if (first === undefined && !missedField) return made;
  return [
    ...(first ? [doubt(`${[first, ...later.map((text) => text.replace(READ_AS, " as "))].join(", ")}.`)] : []),
    alternatives(query, await fieldsIn(database, bound), missedField),
    ...made.filter(({ isDoubt }) => !isDoubt),
  ];
};

/** `day LIKE '2025-03%'` takes a date for text, as it is in the file, and `reopened > 0` takes a yes for 1. */
export const casts = (query: Inspected, bound: Bound, error: string): ReadonlyArray<Change> =>
  (/No function matches|Cannot compare|Could not convert/.test(error) ? query.uses : []).flatMap((use) => {
    const columns = bound.flatMap(({ view, table }) => (view === (use.view ?? view) ? table.columns : []));
    const column = columns.find(({ name }) => isSame(name, use.written));
    if (!column) return [];
    const [name, type] = [column.name, column.format.type];
    const cast = (places: ReadonlyArray<Node>, to: string, why: string) =>
      places.map((node): Change => [node, `${node.column_names?.map(identifier).join(".")}::${to}`, note(why)]);
    const form = type === "date" ? "YYYY-MM-DD" : "digits";
    if (type === "date" || type === "number")
      return cast(use.asText, "VARCHAR", `${name} is a ${type}, and was written as ${form} to be read as text.`);
    return cast(isFlag(column) ? use.asNumber : [], "BOOLEAN::INTEGER", `${name} was read as 1 for yes and 0 for no.`);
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
      const remark = (folded(same) === folded(text) ? note : doubt)(`${literal(text)}${READ_AS}${literal(same)}.`);
      changes.push([node, literal(same), remark]);
    }
  }
  return { changes, remarks };
};
