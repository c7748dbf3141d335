// Edits that keep every other byte, and follow the file's own spelling of a table.
import { isDeepStrictEqual } from "node:util";
import { Predicate } from "effect";
import { stringify } from "smol-toml";
import type { Table } from "../../config/environment.ts";
import { appendBlock, removeBlock, splice, spliceLines, wholeLines } from "./splice.ts";
import {
  entriesOf,
  type Entry,
  type Inline,
  inlineToml,
  isInline,
  membersOf,
  parseToml,
  readToml,
  tomlPairs,
  tomlTable,
} from "./toml-syntax.ts";
import { type Path, startsWith, valueAt } from "./values.ts";

/** What has to stay first: a byte-order mark, and directives such as `#:schema`. */
const OPENING = /^\uFEFF?(?:#:[^\n]*\n)*/;
const NEXT_COMMA = /^((?:\s|#[^\n]*\n)*),[ \t]*/;

const appendTables = (text: string, tables: string) => {
  const extended = appendBlock(text, tables);
  try {
    parseToml(extended);
  } catch {
    throw new Error(`${tables.split("\n")[0]} cannot be added, since the file uses that name for something else.`);
  }
  return extended;
};

const addLinesAfter = (text: string, { node }: Entry, lines: string) => {
  const [, at] = wholeLines(text, node.range);
  return spliceLines(text, [at, at], text[at - 1] === "\n" ? lines : `\n${lines}`);
};

/** Adds lines after the last key of the top level. */
export const addTopLines = (text: string, lines: string) => {
  const last = entriesOf(text).findLast(({ depth, value }) => depth === 0 && value);
  const at = OPENING.exec(text)?.[0].length ?? 0;
  return last ? addLinesAfter(text, last, lines) : spliceLines(text, [at, at], lines);
};

const addMember = (text: string, container: Inline, member: string) => {
  const last = membersOf(container).at(-1);
  const at = last ? last.range[1] : container.range[0] + 1;
  return splice(text, [at, at], last ? `, ${member}` : member);
};

/** Adds a key inside the innermost inline table on its path, since nothing outside can extend one. */
const addInline = (text: string, path: Path, value: unknown) => {
  const host = entriesOf(text).findLast((entry) => entry.value && startsWith(path, entry.path));
  if (host?.value?.type !== "TOMLInlineTable") return undefined;
  return addMember(text, host.value, `${path.slice(host.path.length).join(".")} = ${inlineToml(value)}`);
};

const setKey = (text: string, table: Path, key: string, value: unknown) => {
  const [entries, path] = [entriesOf(text), [...table, key]];
  if (isDeepStrictEqual(valueAt(readToml(text), path), value)) return text;
  const old = entries.find((entry) => isDeepStrictEqual(entry.path, path))?.value;
  if (old) return splice(text, old.range, inlineToml(value));
  if (table.length === 0) return addTopLines(text, tomlPairs({ [key]: value }));
  const inlined = addInline(text, path, value);
  if (inlined !== undefined) return inlined;

  const neighbour = entries.findLast((entry) =>
    entry.value ? entry.depth <= table.length && startsWith(entry.path, table) : isDeepStrictEqual(entry.path, table),
  );
  if (!neighbour) return appendTables(text, tomlTable(table, { [key]: value }));
  const dotted = path.slice(neighbour.value ? neighbour.depth : table.length).join(".");
  return addLinesAfter(text, neighbour, tomlPairs({ [dotted]: value }));
};

/** Sets keys of one table, making it if need be. */
export const setToml = (text: string, table: Path, values: Table) => {
  if (valueAt(readToml(text), table) === undefined)
    return addInline(text, table, values) ?? appendTables(text, tomlTable(table, values));
  return Object.entries(values).reduce((rest, [key, value]) => setKey(rest, table, key, value), text);
};

/** Adds a table at the end of an array of tables. */
export const pushToml = (text: string, path: Path, item: Table) => {
  const array = entriesOf(text).find((entry) => isDeepStrictEqual(entry.path, path))?.value;
  if (array?.type === "TOMLArray") return addMember(text, array, inlineToml(item));
  const nested = path.reduceRight<unknown>((inner, key) => ({ [key]: inner }), [item]);
  return addInline(text, path, [item]) ?? appendTables(text, stringify(nested));
};

const removeMember = (text: string, container: Inline, node: Entry["node"]) => {
  const [members, [start, end]] = [membersOf(container), node.range];
  const previousEnd = members[members.indexOf(node) - 1]?.range[1] ?? start;
  if (text.slice(previousEnd, start).trim() === ",") return splice(text, [previousEnd, end]);
  return text.slice(0, start) + text.slice(end).replace(NEXT_COMMA, "$1");
};

const removeEntry = (text: string, { node }: Entry) => {
  if (node.type === "TOMLTable") return removeBlock(text, node.range);
  return isInline(node.parent) ? removeMember(text, node.parent, node) : splice(text, wholeLines(text, node.range));
};

/** Takes out every table, key and item at or under `path`. */
export const removeToml = (text: string, path: Path) =>
  entriesOf(text)
    .filter((entry) => entry.depth < path.length && startsWith(entry.path, path))
    .reduceRight(removeEntry, text);

/** Replaces top-level keys and whole tables. */
export const replaceToml = (text: string, values: Table) =>
  Object.entries(values).reduce((rest, [key, value]) => {
    if (isDeepStrictEqual(readToml(rest)[key], value)) return rest;
    const isTable = Predicate.isObject(Array.isArray(value) ? value[0] : value);
    return isTable ? appendTables(removeToml(rest, [key]), stringify({ [key]: value })) : setKey(rest, [], key, value);
  }, text);
