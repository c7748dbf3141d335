import { readFileSync } from "node:fs";
import type { Parser } from "web-tree-sitter";
import { grammarOf } from "../../domain/code/grammars.ts";
import { type Lines, type Outline, outlineOf } from "../../domain/code/outline.ts";
import { sketch } from "../../domain/code/sketch.ts";
import { declarationsIn } from "../../domain/code/syntax.ts";
import { assetPath } from "../node/package-files.ts";

/** A syntax tree takes about 30 times the memory of its text, and WebAssembly never gives memory back. */
const MAX_PARSED_CHARS = 500_000;
/** Recovery from syntax errors can take quadratic time. */
const MAX_PARSE_MS = 1000;

const wasm = (name: string) => readFileSync(assetPath(`grammars/${name}.wasm`));

let runtime: ReturnType<typeof loadRuntime> | undefined;
const parsers = new Map<string, Promise<Parser>>();

const loadRuntime = async () => {
  const library = await import("web-tree-sitter");
  await library.Parser.init({ wasmBinary: wasm("runtime") });
  return library;
};

const loadParser = async (grammar: string) => {
  const { Language, Parser } = await (runtime ??= loadRuntime());
  return new Parser().setLanguage(await Language.load(wasm(grammar)));
};

const parserOf = (grammar: string) => {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  return parser;
};

const parsed = (parser: Parser, text: string) => {
  const deadline = performance.now() + MAX_PARSE_MS;
  parser.reset();
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
  try {
    return tree && { declarations: declarationsIn(tree.rootNode), isClean: !tree.rootNode.hasError };
  } finally {
    tree?.delete();
  }
};

/** A file's outline from its grammar. Where macros or a half-written edit defeat that, the sketch fills in. */
export const parseOutline = async (path: string | undefined, lines: Lines): Promise<Outline> => {
  const grammar = lines.text.length <= MAX_PARSED_CHARS ? grammarOf(path) : undefined;
  const { declarations = [], isClean = false } = (grammar && parsed(await parserOf(grammar), lines.text)) || {};
  // A signature may take a few lines, and the two need not pick the same one.
  const known = new Set(declarations.flatMap(({ line, end }) => [line, line + 1, line + 2].filter((at) => at <= end)));
  const sketched = sketch(path, lines).filter(({ kind, line }) => kind === "section" || !(isClean || known.has(line)));
  return outlineOf(lines, [...declarations, ...sketched]);
};
