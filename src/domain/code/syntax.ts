import type { Node } from "web-tree-sitter";
import { extensionOf } from "../text/formats.ts";
import type { Declaration } from "./outline.ts";

/** The tree-sitter grammars that ship with the package, and the extensions that each reads. */
export const GRAMMARS = {
  bash: "sh bash",
  "c-sharp": "cs",
  cpp: "c h cc cpp cxx hh hpp hxx cu cuh inl ipp",
  go: "go",
  java: "java",
  javascript: "js jsx mjs cjs",
  php: "php",
  python: "py pyi",
  ruby: "rb rake",
  rust: "rs",
  tsx: "tsx",
  typescript: "ts mts cts",
};

const byExtension = new Map(
  Object.entries(GRAMMARS).flatMap(([grammar, list]) => list.split(" ").map((name) => [name, grammar] as const)),
);

export const grammarOf = (path: string | undefined) => byExtension.get(extensionOf(path ?? ""));

const kinded = (kind: Declaration["kind"], types: string) => types.split(/\s+/).map((type) => [type, kind] as const);

/** The grammars name their nodes so much alike that one table serves them all. */
const KINDS = new Map([
  ...kinded(
    "type",
    `class_declaration abstract_class_declaration class_definition class_specifier struct_specifier union_specifier
     enum_specifier interface_declaration enum_declaration record_declaration struct_declaration trait_declaration
     annotation_type_declaration type_alias_declaration alias_declaration type_definition type_spec class module
     struct_item enum_item union_item trait_item impl_item type_item mod_item`,
  ),
  ...kinded(
    "function",
    `function_declaration generator_function_declaration function_definition function_item function_signature_item
     method_declaration method_definition method singleton_method constructor_declaration property_declaration
     macro_definition preproc_function_def`,
  ),
  ...kinded(
    "value",
    `variable_declarator assignment assignment_expression pair public_field_definition field_definition const_item
     static_item const_spec var_spec preproc_def`,
  ),
]);

const NODE_TYPES = [...KINDS.keys()];
const FUNCTION_VALUES = new Set(["arrow_function", "function_expression", "generator_function"]);
const FILE_NODES = new Set(["program", "module", "source_file", "translation_unit", "export_statement"]);
/** Without a body, as in `struct stat info;`, these only use a type. */
const NEEDS_BODY = /_specifier$|^mod_item$/;
const MAX_NAME_CHARS = 100;
const MAX_DECLARATORS = 32;

const field = (node: Node, ...names: ReadonlyArray<string>) => {
  for (const name of names) {
    const child = node.childForFieldName(name);
    if (child) return child;
  }
  return null;
};

/** In C, the name lies at the bottom of a chain of declarators. */
const innermost = (node: Node, depth = 0): Node => {
  const inner = field(node, "declarator") ?? (node.type === "reference_declarator" ? node.lastNamedChild : null);
  return inner && depth < MAX_DECLARATORS ? innermost(inner, depth + 1) : node;
};

const nameOf = (node: Node) => {
  const named = field(node, "name", "declarator", "left", "key", "property", "type");
  const name = named
    ? innermost(named)
        .text.slice(0, MAX_NAME_CHARS)
        .replace(/(?<!operator<?)<.*>/s, "")
    : "";
  const receiver = field(node, "receiver")
    ?.text.slice(-MAX_NAME_CHARS)
    .match(/(\w+)(?:\[.*)?\)$/)?.[1];
  return receiver ? `${receiver}.${name}` : name;
};

const kindOf = (node: Node) => {
  const kind = KINDS.get(node.type);
  if (!node.isNamed || (NEEDS_BODY.test(node.type) && !field(node, "body"))) return undefined;
  if (node.type === "property_declaration" && !field(node, "accessors")) return undefined;
  if (kind !== "value") return kind;
  if (FUNCTION_VALUES.has(field(node, "value", "right")?.type ?? "")) return "function";
  // Finding a parent is slow, and a variable of the file stands near the margin.
  const isNearMargin = node.startPosition.column <= (node.type.startsWith("assignment") ? 0 : "export const ".length);
  if (!isNearMargin || node.type === "pair") return undefined;
  return FILE_NODES.has(node.parent?.type ?? "") || FILE_NODES.has(node.parent?.parent?.type ?? "") ? kind : undefined;
};

/** The definitions in a syntax tree that hold no syntax error. */
export const declarationsIn = (root: Node, firstLine: number): ReadonlyArray<Declaration> =>
  root.descendantsOfType(NODE_TYPES).flatMap((node) => {
    const kind = node.hasError ? undefined : kindOf(node);
    const name = kind && nameOf(node);
    if (!kind || !name || /[\s{[]|^(?:if|else|switch|while)$/.test(name)) return [];
    const { row, column } = node.endPosition;
    return [{ name, kind, line: firstLine + node.startPosition.row, end: firstLine + row - Number(column === 0) }];
  });
