// The statements of any language, from its comments, strings, brackets and indentation. No grammar is needed.
import { extensionOf } from "../text/formats.ts";
import type { SourceText, Span } from "./document.ts";
import type { Lines } from "./outline.ts";

const stringOf = (mark: string, stops = "\\n") =>
  String.raw`${mark}[^${mark}\\${stops}]*(?:\\[^][^${mark}\\${stops}]*)*${mark}?`;

const TRIPLE = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
const STRINGS = `${TRIPLE}|${stringOf('"')}|${stringOf("'")}`;
/** Where a lone apostrophe marks a lifetime or a type variable. */
const STRINGS_AND_CHARACTERS = String.raw`${stringOf('"')}|'(?:\\[^\n']{0,9}|[^\n\\])'`;
const REGEX_LITERAL = String.raw`/(?<=[(,=:!&|?] ?/)(?![/*])(?:\\.|\[[^\]\n]{0,80}\]|[^/\\[\n]){1,200}/`;
const SLASHES = String.raw`//(?<![:\\]//).*|/\*[^]*?(?:\*/|$)`;
const HASH = String.raw`#(?<!\S#)(?![[{]).*`;
/** Python's and Elixir's. A string that is an argument or a value is none. */
const DOCSTRING = String.raw`(?:@(?:module|type)?doc (?:~[sS])?|(?=r?["']{3})(?<=^|\n[ \t]{0,80})(?<![(,=[+\\]\s{0,90})r?)(?:${TRIPLE})`;

/** The first group is a comment. Any other match is a string. */
const lexer = (comments: string, strings: string) => new RegExp(`(${comments})|${strings}`, "g");

const C_FAMILY = lexer(SLASHES, STRINGS);
const PLAIN = lexer(HASH, "(?!)");
const LEXERS = new Map(
  Object.entries({
    "py pyi pyx ex exs": lexer(`${HASH}|${DOCSTRING}`, STRINGS),
    "rb rake cr sh bash zsh ps1 pl pm r jl nim nix tf tcl gd": lexer(HASH, STRINGS),
    "js jsx mjs cjs ts tsx mts cts vue svelte astro": lexer(
      SLASHES,
      `${stringOf("`", "")}|${STRINGS}|${REGEX_LITERAL}`,
    ),
    go: lexer(SLASHES, `\`[^\`]*\`?|${STRINGS}`),
    php: lexer(`${SLASHES}|${HASH}`, STRINGS),
    "rs ml mli fs": lexer(SLASHES, STRINGS_AND_CHARACTERS),
    "lua sql": lexer("--.*", STRINGS),
    "hs elm": lexer("-- .*", STRINGS_AND_CHARACTERS),
    "erl hrl": lexer("%.*", STRINGS),
    "clj cljs cljc lisp el scm rkt": lexer(";.*", stringOf('"', "")),
    "yml yaml toml cfg ini cmake": PLAIN,
    "md mdx rst txt html xml json": lexer("(?!)", "(?!)"),
  }).flatMap(([names, pattern]) => names.split(" ").map((name) => [name, pattern] as const)),
);

/** Stands for each character of a string after its first. */
export const IN_STRING = "\u0001";

const filled = (text: string, filler: string) =>
  text.includes("\n") ? text.replace(/[^\n]+/g, (line) => filler.repeat(line.length)) : filler.repeat(text.length);

/** A text of the same length and lines, with spaces for its comments and a filler for what its strings hold. */
export const withoutProse = ({ path = "", text }: SourceText) => {
  const pattern = LEXERS.get(extensionOf(path)) ?? (text.startsWith("#") && !extensionOf(path) ? PLAIN : C_FAMILY);
  return text.replace(pattern, (all, comment) => (comment ? filled(all, " ") : `"${filled(all.slice(1), IN_STRING)}`));
};

type Source = SourceText & Lines;

const lexed = new WeakMap<Lines["lineOffsets"], string>();

/** `withoutProse`, worked out once for a file. */
export const codeOf = (source: Source) => {
  const code = lexed.get(source.lineOffsets) ?? withoutProse(source);
  lexed.set(source.lineOffsets, code);
  return code;
};

export const codeLine = (source: Source, line: number) =>
  codeOf(source).slice(source.lineOffsets[line - 1], source.lineOffsets[line]);

/** A simple statement, or the head of a compound one such as `if (ready) {`. */
export interface Statement extends Span {
  /** The head of the block that it stands in. */
  readonly parent: Statement | undefined;
  /** For an `else`, a `catch` or a closing bracket: the statement that began the construct. */
  readonly opener: Statement | undefined;
}

/** A longer statement, such as a table of values, is taken in pieces. */
const MAX_STATEMENT_LINES = 8;
const TAB_WIDTH = 4;

const GOES_ON_FROM_ABOVE = /^(?:\??\.(?!\.)|&&|\|[|>]|[?:+] |->|\{$)/;
const GOES_ON_BELOW = /(?:[\\=+.]|&&|\|\|)$/;
const REOPENS = /^(?:[)\]}]|(?:else|elif|elsif|elseif|except|catch|rescue|finally|ensure|when|end)\b)/;
/** A directive or a label of C stands at the margin, whatever block it is in. */
const AT_THE_MARGIN = /^(?:#|(?!else|try|except|finally)\w+:$)/;

const indentOf = (line: string) => /^[ \t]*/.exec(line)?.[0].replaceAll("\t", " ".repeat(TAB_WIDTH)).length ?? 0;

/** The statements of some lines, in order. Comments and empty lines between them belong to none. */
export const statementsIn = (source: Source, { start, end }: Span): ReadonlyArray<Statement> => {
  const found: Array<Statement & { end: number; indent: number }> = [];
  const blocks: typeof found = [];
  const brackets: Array<{ mark: string; indent: number }> = [];
  let above = "";
  for (let line = start; line <= end; line++) {
    const whole = codeLine(source, line);
    const code = whole.trim();
    if (code === "") continue;
    const last = found.at(-1);
    const isInString = code.startsWith(IN_STRING);
    const isAside = isInString || (blocks.length > 0 && AT_THE_MARGIN.test(whole.trimEnd()));
    const indent = isAside ? (last?.indent ?? 0) : indentOf(whole);
    // Indentation overrules a bracket that the lexer misread.
    if (!isAside && !/^[)\]}]/.test(code)) while ((brackets.at(-1)?.indent ?? -1) >= indent) brackets.pop();
    const isInList = (brackets.at(-1)?.mark ?? "{") !== "{" && !/(?:\bdo|->|=>)$/.test(above);
    const goesOn = isInString || isInList || GOES_ON_FROM_ABOVE.test(code) || GOES_ON_BELOW.test(above);
    if (last && goesOn && line - last.start < MAX_STATEMENT_LINES) {
      last.end = line;
    } else {
      let sibling: Statement | undefined;
      while ((blocks.at(-1)?.indent ?? -1) >= indent) sibling = blocks.pop();
      const opener = REOPENS.test(code) ? (sibling?.opener ?? sibling) : undefined;
      const statement = { start: line, end: line, indent, parent: blocks.at(-1), opener };
      found.push(statement);
      blocks.push(statement);
    }
    for (const mark of code.match(/[()[\]{}]/g) ?? []) {
      if ("([{".includes(mark)) brackets.push({ mark, indent });
      else brackets.pop();
    }
    above = code;
  }
  return found;
};

/** A statement with the heads of the blocks around it: what must be read to know when it runs. */
export const withGuards = (statement: Statement): ReadonlyArray<Statement> => {
  const chain: Array<Statement> = [];
  for (let each: Statement | undefined = statement; each; each = each.parent) {
    chain.push(each, ...(each.opener ? [each.opener] : []));
  }
  return chain;
};
