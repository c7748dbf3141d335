// What each language ignores: where its comments and literals are, and which white space has no meaning.
// Every rule errs towards literals, since what is taken for a literal is shown, and what is taken for a comment is not.
import type { Node } from "web-tree-sitter";
import { extensionOf } from "../text/formats.ts";

/** A stretch of a text that is not plain code. An `annotation` is a type that neither the running code nor its users see. */
export interface Span {
  readonly from: number;
  readonly to: number;
  readonly kind: "comment" | "annotation" | "literal";
}

export interface Language {
  /** Finds literals, and comments in the group `comment`. */
  readonly lexer: RegExp;
  /**
   * Which white space between tokens has no meaning. `free`: all. `lines`: all but line breaks that can end a
   * statement. `indented`: all but line breaks and indentation outside brackets. `spaced`: indentation. `exact`: none.
   */
  readonly layout: "free" | "lines" | "indented" | "spaced" | "exact";
  /** In `lines`, what continues the line above when it starts a line. */
  readonly continues?: RegExp;
  /** The grammar does not say where a preprocessor's line ends, so the lexer is used even beside a syntax tree. */
  readonly isPreprocessed?: boolean;
  /** Whether a change between LF and CRLF can change what the file does. */
  readonly mindsLineEnds?: boolean;
  readonly erasesTypes?: boolean;
  /** No literal runs over a line's end without a mark there, so a few lines can be read without those above them. */
  readonly hasShortLiterals?: boolean;
}

const { raw } = String;

// A closing mark is optional, so that no pattern has to try again after a long search.
const onOneLine = (mark: string) => raw`${mark}(?:[^${mark}\\\n]|\\[^])*${mark}?`;
const overLines = (mark: string) => raw`${mark}(?:[^${mark}\\]|\\[^])*${mark}?`;
const END = raw`(?![^])`;
const upTo = (closer: string) => raw`[^]*?(?:${closer}|${END})`;

const QUOTED = [onOneLine('"'), onOneLine("'")];
const LONG_QUOTED = [overLines('"'), overLines("'")];
const TRIPLE = [raw`"""(?:\\[^]|[^])*?(?:"""|${END})`, raw`'''(?:\\[^]|[^])*?(?:'''|${END})`];
const CHARACTER = raw`'(?:\\.[^'\n]{0,8}|[^'\\\n])'`;
/** Code inside a string may hold strings of its own, so the rest of the line is taken with it. */
const INTERPOLATED = raw`"(?!"")(?:[^"\\\n]|\\[^(\n]){0,400}?(?:[$#]\{|\\\().*`;
export const REGEX = raw`/(?<=(?:[(=,:[?!;{~]|=>|&&|\|\||\breturn|^)[ \t]{0,40}/)(?![/*])(?:[^/\\\n[]|\\.|\[[^\]\n]{0,200}\]){1,400}/`;
const TAG = raw`(?<![\w)\]])<[A-Za-z>].*|</.*`;
const HEREDOC = raw`<<[<~-]?[ ]?["'\\]?(?<tag>[A-Za-z_]\w*)${upTo(raw`^[ \t]*\k<tag>\b`)}`;
const ESCAPE = raw`\\[^]`;
const CONTINUED = raw`(?:\\\n|.)*`;
const PREPROCESSOR = raw`^[ \t]*#${CONTINUED}|^.*\\\n${CONTINUED}`;
const BLOCK_SCALAR = raw`^(?<indent> *)(?! ).*[:-] +[|>][-+\d]*(?: +#.*)?$(?:\n(?:\k<indent> .*)?$)*`;

const BLOCK = raw`/\*${upTo(raw`\*/`)}`;
/** A mark that touches what is before it may be part of an address or a pattern. */
const toLineEnd = (mark: string) => raw`(?<![^\s;{])${mark}.*`;
const SLASHES = [toLineEnd("//"), BLOCK];
const HASH = [raw`(?<!\S)#(?![{\[]).*`];

const language = (
  comments: ReadonlyArray<string>,
  literals: ReadonlyArray<string>,
  rules: Omit<Language, "lexer">,
): Language => ({
  lexer: new RegExp([`(?<comment>${comments.join("|") || "(?!)"})`, ...literals].join("|"), "gm"),
  ...rules,
});

const free = { layout: "free" } as const;
const spaced = { layout: "spaced" } as const;
const script = { layout: "lines", continues: /^(?:[)\]}?:|&]|\.\D)/ } as const;
/** The rest of a line after a `//` that was not taken for a comment. */
const UNSURE = "//.*";
const SCRIPT_LITERALS = [...QUOTED, overLines("`"), UNSURE, REGEX];
const C_LITERALS = [PREPROCESSOR, raw`R"(?<tag>\w{0,16})\(${upTo(raw`\)\k<tag>"`)}`, ...QUOTED, UNSURE];
const C_SHARP_LITERALS = [raw`@\$?"(?:[^"]|"")*"?`, ...TRIPLE, raw`\$".*`, ...C_LITERALS];
const RUST_LITERALS = [raw`\bb?r(?<tag>#*)"${upTo(raw`"\k<tag>`)}`, overLines('"'), CHARACTER, UNSURE];
const RUBY_LITERALS = [...TRIPLE, HEREDOC, INTERPOLATED, ...LONG_QUOTED, REGEX, raw`[%~]\w?[({[|/].*`];

const LANGUAGES: ReadonlyArray<readonly [string, Language]> = [
  ["c m", language(SLASHES, C_LITERALS, { ...free, isPreprocessed: true, hasShortLiterals: true })],
  ["h cc cpp cxx hh hpp hxx cu mm", language(SLASHES, C_LITERALS, { ...free, isPreprocessed: true })],
  ["cs", language(SLASHES, C_SHARP_LITERALS, { ...free, isPreprocessed: true })],
  ["java", language(SLASHES, [...TRIPLE, ...QUOTED, UNSURE], free)],
  ["json jsonc proto sol", language(SLASHES, [...QUOTED, UNSURE], { ...free, hasShortLiterals: true })],
  ["dart zig", language(SLASHES, [...TRIPLE, INTERPOLATED, ...QUOTED, raw`\\\\.*`, UNSURE], free)],
  ["rs", language(SLASHES, RUST_LITERALS, free)],
  ["php", language([...SLASHES, ...HASH], [HEREDOC, ...LONG_QUOTED, raw`\?>${upTo(raw`<\?`)}`, UNSURE], free)],
  ["go", language(SLASHES, [...QUOTED, "`[^`]*`?", UNSURE], { layout: "lines" })],
  ["js jsx mjs cjs", language(SLASHES, [...SCRIPT_LITERALS, TAG], script)],
  ["ts mts cts", language(SLASHES, SCRIPT_LITERALS, { ...script, erasesTypes: true })],
  ["tsx", language(SLASHES, [...SCRIPT_LITERALS, TAG], { ...script, erasesTypes: true })],
  ["kt kts swift gradle groovy", language(SLASHES, [...TRIPLE, INTERPOLATED, ...QUOTED], spaced)],
  ["scala", language(SLASHES, [...TRIPLE, INTERPOLATED, ...QUOTED], { layout: "exact" })],
  ["css scss less", language([BLOCK], QUOTED, { ...spaced, hasShortLiterals: true })],
  ["py pyi", language(HASH, [...TRIPLE, ...QUOTED, ESCAPE, "#.*"], { layout: "indented", erasesTypes: true })],
  ["rb rake gemspec ex exs r", language(HASH, RUBY_LITERALS, spaced)],
  ["toml tf", language(HASH, [...TRIPLE, HEREDOC, INTERPOLATED, ...QUOTED], spaced)],
  ["sh bash zsh", language(HASH, [HEREDOC, ...LONG_QUOTED, raw`\\\n.*`, ESCAPE], { ...spaced, mindsLineEnds: true })],
  ["yml yaml", language([raw`^[ \t]*#.*`], [BLOCK_SCALAR], { layout: "exact" })],
  [
    "sql",
    language([toLineEnd("--(?!\\S)"), BLOCK], [`'[^']*'?`, `"[^"]*"?`, raw`\$\w*\$${upTo(raw`\$\w*\$`)}`], spaced),
  ],
  ["lua", language([toLineEnd(raw`--(?!\[|\])`)], [raw`\[=*\[${upTo(raw`\]=*\]`)}`, ...QUOTED], spaced)],
];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap(([names, rules]) => names.split(" ").map((name) => [name, rules] as const)),
);

/** Every character of it counts. */
const UNKNOWN_LANGUAGE = language([], ["[^]+"], { layout: "exact", mindsLineEnds: true });

export const languageOf = (path: string | undefined) => BY_EXTENSION.get(extensionOf(path ?? "")) ?? UNKNOWN_LANGUAGE;

/** Comments that a compiler, a bundler, a linter or a framework reads. Most are known by their form. */
const DIRECTIVE = new RegExp(
  [
    raw`^(?:#!|//(?![/!])[a-z]+(?::\w| \w+$)|/\*[!+#@]|///? ?[<#](?:reference|amd| ?source)|(?://|#|--|/\*) ?[+@$][a-zA-Z_])`,
    raw`^(?://|#|--|/\*) ?[a-z][\w-]*(?:: ?|=| (?=disable|enable|ignore))(?!//)\S+(?: \S+)?\s*(?:\*/)?$`,
    raw`-\*-|\b(?:noqa|nosec|nolint|NOLINT\w*|NOSONAR|pragma|shellcheck|eslint|oxlint|webpack[A-Z]\w+|\w+-ignore|[Ff]all ?through)\b`,
    raw`^[ \t/*]*(?:@[A-Z][\w\\]*|@(?:jsx\w*|flow|ts-\w+|\w+-environment|dataProvider)\b|#(?:include|cgo|define)\b)`,
    // What ends a comment sooner or later than it seems to, or reorders the text around it.
    raw`\\$|\\u+000[aAdD]|\?>|[\u202a-\u202e\u2066-\u2069]`,
  ].join("|"),
  "m",
);

const commentAt = (text: string, from: number, to: number): Span => {
  const comment = text.slice(from, to);
  const isNested = comment.startsWith("/*") && comment.includes("/*", 2);
  const isGoPreamble = /^\s*import "C"/.test(text.slice(to, to + 20));
  return { from, to, kind: isNested || isGoPreamble || DIRECTIVE.test(comment) ? "literal" : "comment" };
};

const DEFINITION_ABOVE = /(?:^|\n)[ \t]*(?:(?:async )?def |class |\))[^\n]*:[ \t]*\n\s*$/;
const LOOK_BACK_CHARS = 300;

const isDocstring = (text: string, from: number, to: number, isFileStart: boolean) => {
  if (!/^(?:"""|''')/.test(text.slice(from, from + 3)) || !/^[ \t]*(?:\n|$)/.test(text.slice(to, to + 40)))
    return false;
  const above = text.slice(Math.max(0, from - LOOK_BACK_CHARS), from);
  return DEFINITION_ABOVE.test(above) || (isFileStart && from < LOOK_BACK_CHARS && /^(?:#.*\n|\n)*$/.test(above));
};

const isElixirDoc = (text: string, from: number, to: number) =>
  text.startsWith('"""', from) &&
  /@(?:module|type)?doc (?:~S)?$/.test(text.slice(Math.max(0, from - 20), from)) &&
  !text.slice(from, to).includes("#{");

/** The spans of a text that starts outside any. */
export const lexedSpans = (text: string, { lexer, layout }: Language, isFileStart: boolean): ReadonlyArray<Span> =>
  Array.from(text.matchAll(lexer), ({ 0: found, index: from, groups }) => {
    const to = from + found.length;
    if (groups?.["comment"] !== undefined) return commentAt(text, from, to);
    const isProse = layout === "indented" ? isDocstring(text, from, to, isFileStart) : isElixirDoc(text, from, to);
    return { from, to, kind: isProse ? "comment" : "literal" };
  });

const COMMENT_NODES = ["comment", "line_comment", "block_comment"];
const LITERAL_NODES = `string template_string regex jsx_element hash_bang_line string_literal raw_string_literal
  interpreted_string_literal char_literal character_literal rune_literal heredoc_body heredoc nowdoc encapsed_string text
  shell_command_expression raw_string ansi_c_string string_array symbol_array delimited_symbol subshell uninterpreted
  line_continuation`.split(/\s+/);
const TYPESCRIPT_TYPES = `type_annotation type_predicate_annotation asserts_annotation type_arguments type_parameters
  interface_declaration type_alias_declaration implements_clause`.split(/\s+/);

const TYPESCRIPT_CASTS = ["as_expression", "satisfies_expression"];

const spanOf = ({ startIndex: from, endIndex: to }: Node, kind: Span["kind"]): Span => ({ from, to, kind });

const TYPESCRIPT_FUNCTIONS = `function_declaration generator_function_declaration function_expression arrow_function
  method_definition`.split(/\s+/);

const isPrivate = ({ children }: Node) =>
  children.some(({ type, firstChild }) => type === "private_property_identifier" || firstChild?.type === "private");

/** Where no type reaches the code's users. A body's types do if the function's result is inferred from them. */
const unseenParts = (root: Node) => [
  ...root.descendantsOfType(["method_definition", "public_field_definition"]).filter(isPrivate),
  ...root.descendantsOfType("expression_statement").filter(({ firstChild }) => firstChild?.type === "call_expression"),
  ...root
    .descendantsOfType(TYPESCRIPT_FUNCTIONS)
    .flatMap((each) => (each.childForFieldName("return_type") && each.childForFieldName("body")) ?? []),
];

/** Decorators are handed the types of what they decorate, so a file that has one erases none. */
const typescriptTypes = (root: Node) =>
  root.descendantsOfType("decorator").length > 0
    ? []
    : unseenParts(root)
        .flatMap((part) => part.descendantsOfType([...TYPESCRIPT_TYPES, ...TYPESCRIPT_CASTS]))
        .map((node): Span => {
          const value = TYPESCRIPT_CASTS.includes(node.type) ? node.firstChild : undefined;
          return value ? { from: value.endIndex, to: node.endIndex, kind: "annotation" } : spanOf(node, "annotation");
        });

const isInFunction = (node: Node | null): boolean =>
  node !== null &&
  node.type !== "class_definition" &&
  (node.type === "function_definition" || isInFunction(node.parent));

const PRIVATE_NAME = /^_(?!_\w+__$)/;

/** Users, decorators and classes read Python's annotations. Only those of a plain private or inner function are left out. */
const pythonTypes = (root: Node) =>
  root.descendantsOfType("function_definition").flatMap((definition) => {
    const isUnseen =
      PRIVATE_NAME.test(definition.childForFieldName("name")?.text ?? "") || isInFunction(definition.parent);
    if (!isUnseen || definition.parent?.type === "decorated_definition") return [];
    const parameters = definition.childForFieldName("parameters")?.namedChildren ?? [];
    const types = [
      ...parameters.map((each) => each.childForFieldName("type")),
      definition.childForFieldName("return_type"),
    ];
    return types.flatMap((type): ReadonlyArray<Span> => {
      const mark = type?.previousSibling;
      return mark && !type.text.includes("(") ? [{ from: mark.startIndex, to: type.endIndex, kind: "annotation" }] : [];
    });
  });

/** Inside a function, Python never evaluates the annotation of an assignment. */
const pythonLocalTypes = (root: Node) =>
  root.descendantsOfType("assignment").flatMap((assignment): ReadonlyArray<Span> => {
    const type = assignment.childForFieldName("type");
    const mark = type?.previousSibling;
    const isErased = mark && assignment.childForFieldName("right") && isInFunction(assignment);
    return isErased ? [{ from: mark.startIndex, to: type.endIndex, kind: "annotation" }] : [];
  });

/** In Python, a plain string that is a statement by itself. */
const isLoneString = (node: Node) =>
  node.parent?.type === "expression_statement" && node.parent.childCount === 1 && /^[ru]?["']/i.test(node.text);

/** The spans of a file, from a syntax tree that has no errors. Of two that overlap, the outer is kept. */
export const parsedSpans = (root: Node, path: string | undefined, text: string): ReadonlyArray<Span> => {
  const { layout, erasesTypes } = languageOf(path);
  const isPython = layout === "indented";
  const spans = [
    ...(erasesTypes ? (isPython ? [...pythonTypes(root), ...pythonLocalTypes(root)] : typescriptTypes(root)) : []),
    ...root
      .descendantsOfType(COMMENT_NODES)
      .map(({ startIndex, endIndex }) => commentAt(text, startIndex, endIndex - Number(text[endIndex - 1] === "\n"))),
    ...root
      .descendantsOfType(LITERAL_NODES)
      .map((node) => spanOf(node, isPython && isLoneString(node) ? "comment" : "literal")),
  ];
  const outer: Array<Span> = [];
  for (const span of spans.sort((a, b) => a.from - b.from || b.to - a.to)) {
    if (span.from >= (outer.at(-1)?.to ?? 0)) outer.push(span);
  }
  return outer;
};
