// Where a name is defined and used in one file.
import { Array as Arrays } from "effect";
import { partsOf } from "../text/words.ts";
import type { Document } from "./document.ts";
import { type Definition, enclosing, holds, type Lines, type Outline, textOfLines } from "./outline.ts";
import { type Corpus, definitionTerms, Field, type IndexedFile } from "./postings.ts";
import { linesIn } from "./quotes.ts";
import { codeLine, codeOf, IN_STRING, type Statement, statementsIn, withGuards } from "./statements.ts";
import { wholeTermsOf } from "./terms.ts";

/** A symbol that a caller asks for, such as `Cart.total`. */
export interface Sought {
  readonly written: string;
  readonly name: string;
  /** The type, module or package before the name. */
  readonly qualifier: string | undefined;
}

export const soughtOf = (written: string): Sought => {
  // Without the brackets of a call, or Elixir's arity.
  const plain = written
    .replaceAll("`", "")
    .trim()
    .replace(/\(.*|\/\d+$/s, "");
  const [name = "", qualifier] = plain.split(/\.|::?|(?<=[^.])#|->|\\/).reverse();
  return { written: plain, name, qualifier: qualifier || undefined };
};

const filesWith = <File extends IndexedFile>(corpus: Corpus<File>, terms: ReadonlyArray<number>, wanted: Field) => {
  const found = new Set<File | undefined>();
  for (const term of terms) corpus.visit(term, (file, field) => field === wanted && found.add(corpus.files[file]));
  return [...found].filter((file) => file !== undefined);
};

/** The index knows words and not their spelling, so these two may name a few files too many. */
export const filesNaming = <File extends IndexedFile>(corpus: Corpus<File>, name: string) =>
  filesWith(corpus, wholeTermsOf(name), Field.body);

export const filesDefining = <File extends IndexedFile>(corpus: Corpus<File>, name: string) =>
  filesWith(corpus, definitionTerms(name.replace(/^[#$]|[?!]$/g, "")), Field.defined);

const IN_A_NAME = /[\p{Lu}\p{Ll}\p{N}_]/u;

/** Where a text has this very name, and not a longer one. */
export const offsetsOf = (text: string, name: string) => {
  const found: Array<number> = [];
  for (let at = name ? text.indexOf(name) : -1; at !== -1; at = text.indexOf(name, at + name.length)) {
    const before = IN_A_NAME.test(name.charAt(0)) && IN_A_NAME.test(text.charAt(at - 1));
    if (!before && !IN_A_NAME.test(text.charAt(at + name.length))) found.push(at);
  }
  return found;
};

export const lineAt = ({ lineOffsets }: Lines, offset: number) => {
  let [low, high] = [1, lineOffsets.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lineOffsets[middle] ?? 0) > offset) high = middle;
    else low = middle + 1;
  }
  return low;
};

/** A statement that names a definition without using it: an import, or Elixir's declaration of its type. */
export const IMPORT =
  /^\s*(?:import\b(?!\()|from \S+ import\b|(?:pub(?:\(\w+\))? )?use [\w:\\{]|using (?:static )?[\w.]+;|alias [A-Z]|@spec |(?:const|let|var) [^=]+= require\()/;

/** The definitions of a name in an outline. The overloads of a function that follow one another are one. */
export const definitionsOf = (outline: Outline, name: string) => {
  const found: Array<Definition> = [];
  outline.forEach((definition, at) => {
    if (definition.name.replace(/^\$/, "") !== name.replace(/^\$/, "") || definition.kind === "section") return;
    const [above, last] = [outline[at - 1], found.at(-1)];
    const isOverload = above?.symbol === definition.symbol && above.kind === "function" && last?.end === above.end;
    if (last && isOverload) found[found.length - 1] = { ...last, end: Math.max(last.end, definition.end) };
    // A constructor that has its type's name is quoted with the type.
    else if (!last || !holds(last, definition.line)) found.push(definition);
  });
  return found;
};

/** The same without `const name = require(…)`. */
export const definitionsIn = (document: Document, name: string) =>
  definitionsOf(document.outline, name).filter(({ line }) => !IMPORT.test(textOfLines(document, line)));

/** 2 if a definition is a member of the qualifier, 1 if its file or folder has that name, else 0. */
export const qualifierFit = ({ qualifier }: Sought, { path = "" }: Document, { symbol }: Definition) => {
  const isAmong = (names: string) =>
    names
      .toLowerCase()
      .split(/[./:]/)
      .slice(0, -1)
      .includes(qualifier?.toLowerCase() ?? "");
  return qualifier === undefined || isAmong(symbol) ? 2 : Number(isAmong(path));
};

/** The uses of a name in one function, or outside any. */
export interface Site {
  readonly owner: Definition | undefined;
  /** The lines that have the name. */
  readonly lines: ReadonlyArray<number>;
  /** Their whole statements, with the conditions around them. */
  readonly guarded: ReadonlyArray<number>;
}

/** How far above a use that stands in no definition its statement and conditions are looked for. */
const LOOSE_LINES = 60;
const STATEMENT_LINES = 8;
/** An import that renames is looked for among a name's first places in a file. */
const MAX_IMPORTS = 20;
/** More uses in one function are several sites, so that each can fit in a reply. */
const MAX_SITE_LINES = 10;

const MAX_REQUIRE_CHARS = 2000;

/** Whether a line begins `const { … } = require(…)` with the names on lines of their own. */
const opensRequire = (document: Document, line: number) => {
  const from = document.lineOffsets[line - 1] ?? 0;
  return /^\s*(?:const|let|var) \{\s*\n[^{}]*\} = require\(/.test(
    codeOf(document).slice(from, from + MAX_REQUIRE_CHARS),
  );
};

const siteOf = (document: Document, owner: Definition | undefined, lines: ReadonlyArray<number>) => {
  const [first = 1, last = first] = [lines[0], lines.at(-1)];
  const start = Math.min(first, owner?.line ?? Math.max(1, first - LOOSE_LINES));
  const end = Math.min(last + STATEMENT_LINES, owner?.end ?? document.lineOffsets.length - 1);
  const wanted = new Set(lines);
  const isUse = (statement: Statement) => linesIn(document, [statement]).some((line) => wanted.has(line));
  const statements = statementsIn(document, { start, end }).filter(isUse);
  const isImport = (statement: Statement) =>
    withGuards(statement).some(
      ({ start }) => IMPORT.test(codeLine(document, start)) && !/;\s*\S/.test(codeLine(document, start)),
    ) || withGuards(statement).some(({ start }) => opensRequire(document, start));
  const imports = statements.filter(isImport);
  const own = lines.filter((line) => !imports.some((statement) => holds(statement, line)));
  // The entry's heading names the function, so its signature is left out.
  const guarded = statements
    .filter((statement) => !imports.includes(statement))
    .flatMap((statement) => withGuards(statement).filter((each) => each === statement || each.parent || !owner));
  return {
    owner,
    lines: own,
    guarded: linesIn(document, guarded),
    imports: lines.filter((line) => !own.includes(line)),
  };
};

/** Whether a line is a part of an import, which may take several. */
export const isInImport = (document: Document, line: number) =>
  IMPORT.test(codeLine(document, line)) ||
  (!enclosing(document.outline, line) && siteOf(document, undefined, [line]).imports.length > 0);

/** The innermost definition whose code holds a line. A constant of one line says nothing that the line does not. */
const ownerAt = ({ outline }: Document, line: number) => {
  const owner = enclosing(outline, line);
  return owner?.kind === "value" && owner.line === owner.end ? owner.memberOf : owner;
};

/** The line that has a definition's name, which annotations may precede. */
const namingLine = (document: Document, { name, line, end }: Definition) => {
  for (let at = line; at <= end; at++) if (offsetsOf(codeLine(document, at), name).length > 0) return at;
  return line;
};

/** The characters on either side of a word. */
const IN_STRING_AS_CODE = /^(?:[{$@].?|.[(}]|["'`]{2})$/s;

/** The type before a name in `Vec::new`. A dot does not tell, since `Header.Set` may follow a field. */
const TYPE_BEFORE = /\b(?!Self\b)(\p{Lu}\w*)(?:::<[^<>]*>)?::$/u;
const MAX_TYPE_CHARS = 100;

/**
 * What a file does with a name besides defining it. A name that it imports under another is followed. Given the `type`
 * that the name belongs to, uses that spell out another type are only counted.
 */
export const usesIn = (document: Document, name: string, most: number, type?: string) => {
  const code = codeOf(document);
  const own = offsetsOf(document.text, name);
  const aliases = own.slice(0, MAX_IMPORTS).flatMap((at) => {
    const alias = /^,? as:? (\w+)/.exec(code.slice(at + name.length, at + name.length + 80))?.[1];
    const isImport = alias && siteOf(document, undefined, [lineAt(document, at)]).imports.length > 0;
    return isImport && alias !== name ? [alias] : [];
  });
  const offsets = [...own, ...[...new Set(aliases)].flatMap((alias) => offsetsOf(document.text, alias))];
  const isDistinct = partsOf(name).length > 1;
  // In a string, a plain word is prose, unless it is called, interpolated or the whole string.
  const isCode = (at: number) =>
    code[at] !== " " &&
    (code[at] !== IN_STRING ||
      isDistinct ||
      IN_STRING_AS_CODE.test(document.text.charAt(at - 1) + document.text.charAt(at + name.length)));
  const inCode = offsets.filter(isCode).sort((a, b) => a - b);
  const declared = document.outline.filter(
    (each) => each.name === name && !IMPORT.test(textOfLines(document, each.line)),
  );
  const declaring = new Set(declared.map((each) => namingLine(document, each)));
  const isOwn = (at: number) =>
    !type || (TYPE_BEFORE.exec(code.slice(Math.max(0, at - MAX_TYPE_CHARS), at))?.[1] ?? type) === type;
  const meant = inCode.filter(isOwn);
  const lines = [...new Set(meant.map((at) => lineAt(document, at)))].filter((line) => !declaring.has(line));
  const byOwner = Map.groupBy(lines.slice(0, most), (line) => ownerAt(document, line));
  const sites = [...byOwner].flatMap(([owner, all]) =>
    Arrays.chunksOf(all, MAX_SITE_LINES).map((some) => siteOf(document, owner, some)),
  );
  return {
    sites: sites.filter((site) => site.lines.length > 0).sort((a, b) => (a.lines[0] ?? 0) - (b.lines[0] ?? 0)),
    imports: sites.flatMap(({ imports }) => imports),
    inComments: offsets.length - inCode.length,
    ofOtherTypes: inCode.length - meant.length,
    /** How many more lines have the name than `most`. */
    beyond: Math.max(0, lines.length - most),
  };
};
