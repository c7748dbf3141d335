// Where each table, key and item of a TOML file stands, whether it is spelt with a header, with dots or inline.
import { Predicate } from "effect";
import { stringify } from "smol-toml";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import type { Table } from "../../config/environment.ts";
import { blankingBom } from "./splice.ts";
import { type Path, rememberingLast, tableAt } from "./values.ts";

export const parseToml = rememberingLast((text) => {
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

export const isInline = (node: AST.TOMLNode | undefined): node is Inline =>
  node?.type === "TOMLInlineTable" || node?.type === "TOMLArray";

export const membersOf = (node: Inline): ReadonlyArray<Entry["node"]> =>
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
export const entriesOf = (text: string) => entriesIn(parseToml(text).body[0].body, []);

export const inlineToml = (value: unknown): string => {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(", ")}]`;
  if (Predicate.isObject(value)) return `{ ${pairsOf(value).join(", ")} }`;
  return stringify({ value }).slice("value = ".length).trimEnd();
};

const pairsOf = (values: Table) => Object.entries(values).map(([key, value]) => `${key} = ${inlineToml(value)}`);

export const tomlPairs = (values: Table) => `${pairsOf(values).join("\n")}\n`;

export const tomlTable = (path: Path, values: Table) => `[${path.join(".")}]\n${tomlPairs(values)}`;
