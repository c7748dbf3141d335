import { isDeepStrictEqual } from "node:util";
import { Predicate } from "effect";
import { stringify } from "smol-toml";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import type { Table } from "../../config/environment.ts";
import { appendBlock, blankingBom, BOM, removeBlock, splice, spliceLines, wholeLines } from "./splice.ts";
import { type Path, tableAt } from "./values.ts";

const parse = (text: string) => {
  try {
    return parseTOML(blankingBom(text), { tomlVersion: "1.1" });
  } catch (error) {
    throw error instanceof ParseError ? new Error(`line ${error.lineNumber} is not TOML: ${error.message}`) : error;
  }
};

export const readToml = (text: string): Table => tableAt(getStaticTOMLValue(parse(text)), []);

const nodesOf = (text: string) => parse(text).body[0].body;
const keysOf = (pair: AST.TOMLKeyValue) => getStaticTOMLValue(pair.key);
const startsWith = (path: Path, prefix: Path) => prefix.every((key, at) => key === path[at]);

const inline = (value: unknown): string => {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  return stringify({ value }).slice("value = ".length).trimEnd();
};

/** `key = value` lines, for values that are not tables. */
export const tomlPairs = (values: Table) =>
  Object.entries(values)
    .map(([key, value]) => `${key} = ${inline(value)}\n`)
    .join("");

export const tomlTable = (path: Path, values: Table) => `[${path.join(".")}]\n${tomlPairs(values)}`;

/** Adds whole tables at the end. A parent that the file spells inline cannot be extended so. */
export const appendToml = (text: string, tables: string) => {
  const extended = appendBlock(text, tables);
  try {
    parse(extended);
  } catch {
    throw new Error(
      `${tables.split("\n")[0]} cannot be added, since its parent is written inline. Make that a [table].`,
    );
  }
  return extended;
};

/** Takes out every table and key at or under `path`, however the file spells them. */
export const removeToml = (text: string, path: Path) => {
  const found = nodesOf(text).flatMap((node): Array<AST.TOMLTable | AST.TOMLKeyValue> => {
    if (node.type === "TOMLKeyValue") return startsWith(keysOf(node), path) ? [node] : [];
    if (startsWith(node.resolvedKey, path)) return [node];
    return node.body.filter((pair) => startsWith([...node.resolvedKey, ...keysOf(pair)], path));
  });
  return found.reduceRight(
    (rest, node) =>
      node.type === "TOMLTable" ? removeBlock(rest, node.range) : splice(rest, wholeLines(rest, node.range)),
    text,
  );
};

/** The table's own keys, and its header unless it is the top level. Nothing if it has no header of its own. */
const sectionOf = (text: string, path: Path) => {
  const nodes = nodesOf(text);
  if (path.length === 0) return { pairs: nodes.filter((node) => node.type === "TOMLKeyValue"), header: undefined };
  const table = nodes.filter((node) => node.type === "TOMLTable").find((t) => isDeepStrictEqual(t.resolvedKey, path));
  return table && { pairs: table.body, header: table.key };
};

/** Adds lines after the last key of a table that has a header, or of the top level. */
export const insertTomlLines = (text: string, path: Path, lines: string) => {
  const section = sectionOf(text, path);
  const last = section?.pairs.at(-1) ?? section?.header;
  const at = last ? wholeLines(text, last.range)[1] : text.startsWith(BOM) ? 1 : 0;
  return spliceLines(text, [at, at], last && text[at - 1] !== "\n" ? `\n${lines}` : lines);
};

const setKey = (text: string, path: Path, key: string, value: unknown) => {
  const pair = sectionOf(text, path)?.pairs.find((each) => isDeepStrictEqual(keysOf(each), [key]));
  if (!pair) return insertTomlLines(text, path, tomlPairs({ [key]: value }));
  return isDeepStrictEqual(getStaticTOMLValue(pair.value), value)
    ? text
    : splice(text, pair.value.range, inline(value));
};

/** Sets keys of one table. Every other byte stays, unless the table has no header yet: it is then written out with one. */
export const setToml = (text: string, path: Path, values: Table): string => {
  if (sectionOf(text, path))
    return Object.entries(values).reduce((rest, [key, value]) => setKey(rest, path, key, value), text);
  const old = tableAt(readToml(text), path);
  if (Object.keys(old).length === 0) return appendToml(text, tomlTable(path, values));
  const nested = path.reduceRight<Table>((inner, key) => ({ [key]: inner }), { ...old, ...values });
  return appendToml(removeToml(text, path), stringify(nested));
};

/** Replaces top-level keys and whole tables. */
export const replaceToml = (text: string, values: Table) =>
  Object.entries(values).reduce((rest, [key, value]) => {
    if (isDeepStrictEqual(readToml(rest)[key], value)) return rest;
    const isTable = Predicate.isObject(Array.isArray(value) ? value[0] : value);
    return isTable ? appendToml(removeToml(rest, [key]), stringify({ [key]: value })) : setKey(rest, [], key, value);
  }, text);
