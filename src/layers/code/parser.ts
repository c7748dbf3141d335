import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import type { Node, Parser } from "web-tree-sitter";
import type { Document, Parsed, Span } from "../../domain/code/document.ts";
import { declarationsIn, grammarOf } from "../../domain/code/syntax.ts";
import { assetPath } from "../node/package-files.ts";

/** A syntax tree takes about 30 times the memory of its text, and WebAssembly never gives memory back. */
const MAX_PARSED_CHARS = 500_000;
/** In pages of 64 KB. Recovery from thousands of unclosed brackets would take gigabytes. */
const MEMORY = { initial: 512, maximum: 2560 };
/** Recovery from syntax errors can also take quadratic time. */
const MAX_PARSE_MS = 1000;

/** The parser copies a whole piece each time that it steps back over its start. */
const PIECE_CHARS = 512;

const wasm = (name: string) => readFileSync(assetPath(`grammars/${name}.wasm`));

let runtime: ReturnType<typeof loadRuntime> | undefined;
const parsers = new Map<string, Promise<Parser>>();
/** A runtime that has run out of memory cannot be used again, and the library makes only one. */
let hasCrashed = false;

const loadRuntime = async () => {
  const library = await import("web-tree-sitter");
  await library.Parser.init({ wasmBinary: wasm("runtime"), wasmMemory: new WebAssembly.Memory(MEMORY), printErr() {} });
  return library;
};

const TIERING_FLAGS = ["wasm-dynamic-tiering", "wasm-tier-up", "wasm-lazy-compilation"];

/** Keeps V8's optimising compiler off one module: it takes over 200 MB for a grammar's lexer and makes it no faster. */
const compiledPlainly = (bytes: Uint8Array<ArrayBuffer>) => {
  for (const flag of TIERING_FLAGS) setFlagsFromString(`--no-${flag}`);
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of TIERING_FLAGS) setFlagsFromString(`--${flag}`);
  }
};

export const parserRuntime = () => (runtime ??= loadRuntime());

const loadParser = async (grammar: string) => {
  const { Language, Parser } = await parserRuntime();
  return new Parser().setLanguage(Language.loadSync(compiledPlainly(wasm(grammar))));
};

const parserOf = (grammar: string) => {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  return parser;
};

/** Looks at a syntax tree that has no errors, before it is freed. */
type Visit = (root: Node) => void;

const parsed = (parser: Parser, text: string, firstLine: number, visit?: Visit) => {
  const deadline = performance.now() + MAX_PARSE_MS;
  parser.reset();
  const tree = parser.parse((index) => text.slice(index, index + PIECE_CHARS), null, {
    progressCallback: () => performance.now() > deadline,
  });
  try {
    if (tree && !tree.rootNode.hasError) visit?.(tree.rootNode);
    return tree && { declarations: declarationsIn(tree.rootNode, firstLine), isClean: !tree.rootNode.hasError };
  } finally {
    tree?.delete();
  }
};

/** What a file's grammar finds in some of its lines: nothing if it has none, or if they are too much for it. */
export const parse = async (document: Document, region: Span, visit?: Visit): Promise<Parsed> => {
  const text = document.text.slice(document.lineOffsets[region.start - 1], document.lineOffsets[region.end]);
  const grammar = text.length <= MAX_PARSED_CHARS ? grammarOf(document.path) : undefined;
  const opening = grammar === "php" && region.start > 1 ? "<?php " : "";
  const nothing = { region, declarations: [], isClean: false };
  try {
    const parser = grammar && (await parserOf(grammar));
    return parser && !hasCrashed ? { ...nothing, ...parsed(parser, opening + text, region.start, visit) } : nothing;
  } catch {
    hasCrashed = true;
    return nothing;
  }
};
