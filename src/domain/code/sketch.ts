import { extensionOf } from "../text/formats.ts";
import { isSourcePath } from "./file-roles.ts";
import { type Declaration, lineCount, type Lines, textOfLines } from "./outline.ts";

type Header = Pick<Declaration, "name" | "kind">;

const NAME = String.raw`[A-Za-z_$\u00c0-\uffff][\w$\u00c0-\uffff]*`;
const QUALIFIED = String.raw`${NAME}(?:(?:\.|::?)~?${NAME}){0,4}[?!]?`;
const MODIFIERS = String.raw`(?:(?:export|default|declare|public|private|protected|internal|static|final|abstract|sealed|open|override|async|unsafe|extern|inline|partial|readonly|local|typedef|data|case|enum|const|suspend|implicit|mutating|pub(?:\(\w+\))?|@\w+) ){0,5}`;
const GENERICS = String.raw`(?:<[^(){};]{0,120}?>)`;

const TYPE = new RegExp(
  String.raw`^${MODIFIERS}(?:class|struct|interface|@interface|enum|union|trait|module|defmodule|defprotocol|object|protocol|extension|record|actor|contract|message|service|type|typealias|newtype|impl${GENERICS}?(?: [^{]{1,80} for)?) (${QUALIFIED})(?![\w$]| ?[*&;,]| (?!extends|implements|final|where|do\b|struct|interface|func)\w+ ?[(;=,[])`,
);
const FUNCTION = new RegExp(
  String.raw`^${MODIFIERS}(?:def[np]?|defmacrop?|defdelegate|defguardp?|fn|fun|func|function\*?|sub|proc|macro_rules!) (?:\(\w* ?\*?(\w+)[^()]{0,40}\) |${GENERICS} |&)?(?:[\w.]{1,60}(?:${GENERICS}\??|\?)\.)?(${QUALIFIED})`,
);
const ASSIGNED_FUNCTION = new RegExp(
  String.raw`^${MODIFIERS}(?:(?:let|var) )?(${QUALIFIED})(?:: [^=]{1,80})? ?(?:=|:|<-) ?(?:async )?(?:function\b|${GENERICS}?\([^()]*(?:\)(?:: [^=]{1,80})? =>|$(?<==.*)(?<=^(?:export )?const .*))|\w+ =>)`,
);
const VALUE = new RegExp(
  String.raw`^(?:${MODIFIERS}(?:(?:let|var|val) )?(${NAME})(?:: [^=]{1,80})? =(?!=)|(${NAME}) ::)`,
);
const MACRO = /^# ?define\s+(\w+)/;
const TEST_CASE = /^(?:describe|context|it|test)(?:\.\w+)?[ (]["'`]([^"'`]{1,80})/;
/** Types and modifiers, then a name and its parameters: a function of the C family, if a body follows. */
const CALLABLE = new RegExp(
  String.raw`^(?:[\w$<>[\],*&:?.@ \t]*[ \t*&])?((?:${NAME}::){0,3}~?${NAME})${GENERICS}? ?\(`,
);
/** `__alloc_size(1)` or `@Timed(5)` before a signature. */
const ATTRIBUTE = /(?:\b__|@)\w+\([^()]*\)(?= \w)/g;
/** Up to the brace that opens a body. Braces may also stand among the parameters, as in `(options = {})`. */
const SIGNATURE = /[^;{}"]{0,600}(?:(?<=[(,=] ?)\{[^{};]{0,200}\}(?=[,:)])[^;{}"]{0,200}){0,3}/y;
const AFTER_PARAMETERS = /^\)[^(=\n]*(?:\n\s*(?:(?:throws|where|noexcept) [^(=\n]*(?:\n\s*)?)?)?$/;
const STATEMENT =
  /^(?:if|else|for|foreach|while|switch|catch|return|new|throw|await|using|lock|match|when|do|try|func|go|defer|@spec|@callback|@type)\b|^(?:const|var|import|type) \(/;
/** At a definition's own indentation, these go on with it. */
const CONTINUATION = /[{})\]>]|(?:end|where|rescue|ensure|else)\b|\w+:[ \t]*\r?\n/y;
const COMMENT_OR_DIRECTIVE = /\/[/*]|--|#(?! ?define\s)/y;
/** Inside a function, only a line that starts so is looked at: that keeps a sketch fast. */
const NESTED = /(?:async )?(?:function|def|class) |(?:it|test|describe)[ (.]/y;

const MAX_HEADER_CHARS = 200;

const matchesAt = (pattern: RegExp, text: string, offset: number) => {
  pattern.lastIndex = offset;
  return pattern.test(text);
};

const hasBody = (text: string, from: number) => {
  matchesAt(SIGNATURE, text, from);
  if (text[SIGNATURE.lastIndex] !== "{") return false;
  const signature = text.slice(from, SIGNATURE.lastIndex);
  return AFTER_PARAMETERS.test(signature.slice(signature.lastIndexOf(")")));
};

const headerAt = (text: string, from: number, to: number, isTopLevel: boolean): Header | undefined => {
  const line = text.slice(from, Math.min(to, from + MAX_HEADER_CHARS)).trimEnd();
  const macro = MACRO.exec(line)?.[1];
  if (macro) return { name: macro, kind: "value" };
  // A field, or an item of a list.
  if (!isTopLevel && (line.endsWith(",") || line.endsWith(";")) && !line.includes("(")) return undefined;
  const [, receiver, declared] = FUNCTION.exec(line) ?? [];
  if (declared) return { name: receiver ? `${receiver}.${declared}` : declared, kind: "function" };
  const type = TYPE.exec(line)?.[1];
  if (type) return { name: type, kind: "type" };
  if (line.includes("(") || line.includes("=>")) {
    const assigned = ASSIGNED_FUNCTION.exec(line)?.[1];
    if (assigned) return { name: assigned, kind: "function" };
    const callable =
      !line.endsWith(";") &&
      !line.endsWith("),") &&
      hasBody(text, from) &&
      !STATEMENT.test(line) &&
      CALLABLE.exec(line.replace(ATTRIBUTE, ""))?.[1];
    if (callable && callable !== "func") return { name: callable, kind: "function" };
  }
  const title = TEST_CASE.exec(line)?.[1];
  if (title) return { name: title, kind: "section" };
  const [, variable, signature] = (isTopLevel && VALUE.exec(line)) || [];
  const value = variable ?? signature;
  return value ? { name: value, kind: "value" } : undefined;
};

const TAB = 9;
const SPACE = 32;
const HASH = 35;
const STAR = 42;
const TAB_WIDTH = 8;

const sketchCode = ({ text, lineOffsets }: Lines, most: number) => {
  const found: Array<Header & { line: number; end: number; indent: number }> = [];
  const open: typeof found = [];
  let [lastCode, depth] = [0, 0];
  const close = (indent: number) => {
    for (let top = open.at(-1); top && top.indent >= indent; top = open.at(-1)) {
      top.end = lastCode;
      open.pop();
    }
  };
  for (let line = 1; line < lineOffsets.length && found.length < most; line++) {
    let from = lineOffsets[line - 1] ?? 0;
    let indent = 0;
    let code = text.charCodeAt(from);
    for (; code === SPACE || code === TAB; code = text.charCodeAt(++from)) indent += code === TAB ? TAB_WIDTH : 1;
    const isInsideComment = code === STAR && !/[\w(]/.test(text.charAt(from + 1));
    if (!(code > SPACE) || isInsideComment) continue;
    const top = open.at(-1);
    // A macro stands at the margin even in the middle of a function, so it lies as deep as the code above it.
    if (code !== HASH) depth = indent;
    const own = code === HASH && text.startsWith("#define", from) ? Math.max(depth, indent) : indent;
    const isInBody = top !== undefined && top.kind === "function" && own > top.indent;
    if (isInBody ? matchesAt(NESTED, text, from) : !matchesAt(COMMENT_OR_DIRECTIVE, text, from)) {
      const continues = matchesAt(CONTINUATION, text, from);
      close(continues ? indent + 1 : indent);
      const header = continues ? undefined : headerAt(text, from, lineOffsets[line] ?? 0, indent === 0);
      if (header) {
        const declaration = { name: header.name, kind: header.kind, line, end: line, indent };
        found.push(declaration);
        open.push(declaration);
      }
      lastCode = line;
    } else if (isInBody) {
      lastCode = line;
    }
  }
  close(0);
  return found;
};

const HAS_CLAUSES = /\.exs?$/;

/** Elixir defines one function in several clauses, one after another. */
const joinedClauses = (declarations: ReadonlyArray<Declaration>) => {
  const joined: Array<Declaration> = [];
  for (const next of declarations) {
    const first = next.kind === "function" && joined.at(-1)?.name === next.name ? joined.pop() : undefined;
    joined.push(first ? { ...first, end: next.end } : next);
  }
  return joined;
};

const HEADING = /^(?:#{1,6}|={1,6}) +(\S.{0,100})/;
const UNDERLINE = /^(?:={3,}|-{3,}|~{3,}|\^{3,})\s*$/;
const PROSE_EXTENSIONS = new Set(["md", "markdown", "mdx", "rst", "adoc", "rdoc", "txt"]);

/** Each section runs to the next heading of any level. */
const sketchProse = (lines: Lines, most: number) => {
  const headings: Array<{ name: string; line: number }> = [];
  let [previous, isFenced] = ["", false];
  for (let line = 1; line <= lineCount(lines) && headings.length < most; line++) {
    const text = textOfLines(lines, line);
    if (text.startsWith("```")) isFenced = !isFenced;
    const marked = isFenced ? undefined : HEADING.exec(text)?.[1];
    if (marked) headings.push({ name: marked.trim(), line });
    else if (!isFenced && UNDERLINE.test(text) && /^[\p{L}`].{0,100}$/u.test(previous)) {
      headings.push({ name: previous.trim(), line: line - 1 });
    }
    previous = text;
  }
  return headings.map(({ name, line }, at): Declaration => {
    return { name, kind: "section", line, end: (headings[at + 1]?.line ?? lineCount(lines) + 1) - 1 };
  });
};

/**
 * The definitions of a file in any language, from its keywords and indentation. It is many times faster than a
 * parser and less exact, so it serves the index, the ranking, and the languages that have no grammar.
 */
export const sketch = (path: string | undefined, lines: Lines, most: number): ReadonlyArray<Declaration> => {
  if (HAS_CLAUSES.test(path ?? "")) return joinedClauses(sketchCode(lines, most));
  if (path === undefined || isSourcePath(path) || lines.text.startsWith("#!")) return sketchCode(lines, most);
  return PROSE_EXTENSIONS.has(extensionOf(path)) ? sketchProse(lines, most) : [];
};
