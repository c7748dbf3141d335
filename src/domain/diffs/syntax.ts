import { extensionOf } from "../text/formats.ts";

/** The little of a language that is needed to tell a change of meaning from a change of layout. */
export interface Syntax {
  readonly token: RegExp;
  readonly comment: RegExp;
  /** Whether indentation carries meaning. */
  readonly indented: boolean;
}

const STRING = String.raw`"(?:[^"\\]|\\.){0,400}"|'(?:[^'\\]|\\.){0,400}'`;
/** The text of a template, up to or between its `${}`. */
const TEMPLATE = String.raw`(?:\x60|\}(?<=\$\{[^{}]{0,80}\}))[^\x60]{0,400}?(?:\$\{|\x60)`;
const PATTERN = String.raw`/(?<=(?:[(=,:[?!]|=>|&&|\|\||\breturn) ?/|^\s*/)(?![/*])(?:[^/\\]|\\.){1,400}/[a-z]*`;
const WORD = String.raw`\d[\w.]*|[\p{L}\p{M}\p{N}_$]+`;
const OPERATOR = String.raw`[=!]==?|[-+*/%&|^<>:]=|&&|\|\||\?\?|\?\.|=>|->|\+\+|--|<<|\S`;

/** In a shell or a style sheet, a space between two signs separates them. */
const GAP = String.raw`(?<=\S)\s+(?=\S)|`;

const syntax = (comment: string, { indented = false, spaced = false } = {}): Syntax => ({
  token: new RegExp(`(?:${comment}).*|${STRING}|${TEMPLATE}|${PATTERN}|${WORD}|${spaced ? GAP : ""}${OPERATOR}`, "gu"),
  comment: new RegExp(`^\\s*(?:${comment})`, "u"),
  indented,
});

const HASH = String.raw`(?<!\S)#(?!!)|^\s*"""`;
const SLASHES = String.raw`(?<!:)//|/\*(?!.{0,200}\*/\s*\S)|^\s*\*(?:\s|/|$)`;
const unknown = syntax(String.raw`(?<!\S)(?:#|//)\s`, { indented: true, spaced: true });

const BY_EXTENSION = new Map(
  (
    [
      [syntax(SLASHES), "c cc cpp cxx h hh hpp cs go java kt kts swift rs php js jsx mjs cjs ts tsx mts cts dart"],
      [syntax(SLASHES), "zig m mm json jsonc proto gradle groovy vue svelte html htm xml svg"],
      [syntax(SLASHES, { spaced: true }), "css scss less"],
      [syntax(HASH), "rb pl pm r ex exs toml tf"],
      [syntax(HASH, { spaced: true }), "sh bash zsh ps1 ini cfg conf cmake"],
      [syntax(HASH, { indented: true }), "py pyi nim coffee"],
      [syntax(HASH, { indented: true, spaced: true }), "yml yaml mk"],
      [syntax(String.raw`--(?:\s|$)`), "sql lua"],
    ] as const
  ).flatMap(([rules, names]) => names.split(" ").map((name) => [name, rules] as const)),
);

/** Of an unknown language, all spacing is taken to matter: to show too much is the safer mistake. */
export const syntaxOf = (path: string | undefined) => BY_EXTENSION.get(extensionOf(path ?? "")) ?? unknown;

/** A line as every formatter would leave it. */
export const essence = ({ code }: { readonly code: string }) => code.replace(/[\s;,"']+/g, "");

export const isIndent = (token: string) => token.startsWith("\n");

/** The tokens that a type can follow. It is empty where the lines before are out of sight. */
const BEFORE_UNION = new Set(["", ":", "=", "<", "(", ",", "=>"]);

/** Each line's tokens. Where indentation matters it is one more token, except inside brackets. */
export const tokensOf = (lines: ReadonlyArray<{ readonly code: string }>, { token, indented }: Syntax) => {
  let depth = 0;
  let last = "";
  return lines.map(({ code }) => {
    const tokens = (code.match(token) ?? []).map((text) => text.trim() || " ");
    // A formatter puts a bar before the first member of a union that it wraps.
    if (tokens[0] === "|" && BEFORE_UNION.has(last)) tokens.shift();
    last = tokens.at(-1) ?? last;
    if (!indented || tokens.length === 0) return tokens;
    const indent = depth > 0 ? [] : [`\n${code.slice(0, code.length - code.trimStart().length)}`];
    for (const text of tokens) depth = Math.max(0, depth + Number("([{".includes(text)) - Number(")]}".includes(text)));
    return [...indent, ...tokens];
  });
};
