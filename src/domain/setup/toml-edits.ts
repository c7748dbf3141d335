// Reads TOML, and changes it in the way that the file spells its tables, keeping comments and spacing.
import { isDeepStrictEqual } from "node:util";
import { Predicate } from "effect";
import { stringify } from "smol-toml";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import type { Table } from "../config/environment.ts";
import { type Path, rememberingLast, startsWith, tableAt, valueAt } from "./settings-tree.ts";
import { appendBlock, blankingBom, removeBlock, splice, spliceLines, wholeLines } from "./text-edits.ts";

// Where each table, key and item of a TOML file stands, whether it is spelt with a header, with dots or inline.

const parseToml = rememberingLast((text) => {
  try {
    return parseTOML(blankingBom(text), { tomlVersion: "1.1" });
  } catch (error) {
    throw error instanceof ParseError ? new Error(`line ${error.lineNumber} is not TOML: ${error.message}`) : error;
  }
});

export const readToml = rememberingLast((text): Table => tableAt(getStaticTOMLValue(parseToml(text)), []));

export type Inline = AST.TOMLInlineTable | AST.TOMLArray;

export interface Entry {
  readonly path: Path;
  /** A table with its header, a key with its value, or an array's item. */
  readonly node: AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode;
  /** Nothing for a table with a header. */
  readonly value: AST.TOMLContentNode | undefined;
  /** The length of the path of the table or array in which it is written. */
  readonly depth: number;
}

const isInline = (node: AST.TOMLNode | undefined): node is Inline =>
  node?.type === "TOMLInlineTable" || node?.type === "TOMLArray";

const membersOf = (node: Inline): ReadonlyArray<Entry["node"]> =>
  node.type === "TOMLArray" ? node.elements : node.body;

const entriesIn = (nodes: ReadonlyArray<Entry["node"]>, parent: Path): Array<Entry> =>
  nodes.flatMap((node, index) => {
    const depth = parent.length;
    if (node.type === "TOMLTable")
      return [{ path: node.resolvedKey, node, value: undefined, depth }, ...entriesIn(node.body, node.resolvedKey)];
    const [keys, value] = node.type === "TOMLKeyValue" ? [getStaticTOMLValue(node.key), node.value] : [[index], node];
    const path = [...parent, ...keys];
    return [{ path, node, value, depth }, ...(isInline(value) ? entriesIn(membersOf(value), path) : [])];
  });

/** In the file's order, each before what it holds. */
const entriesOf = (text: string) => entriesIn(parseToml(text).body[0].body, []);

const inlineToml = (value: unknown): string => {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(", ")}]`;
  if (Predicate.isObject(value)) return `{ ${pairsOf(value).join(", ")} }`;
  return stringify({ value }).slice("value = ".length).trimEnd();
};

const pairsOf = (values: Table) => Object.entries(values).map(([key, value]) => `${key} = ${inlineToml(value)}`);

export const tomlPairs = (values: Table) => `${pairsOf(values).join("\n")}\n`;

export const tomlTable = (path: Path, values: Table) => `[${path.join(".")}]\n${tomlPairs(values)}`;

// Edits that keep every other byte, and follow the file's own spelling of a table.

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
