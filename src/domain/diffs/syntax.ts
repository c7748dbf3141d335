import { extensionOf } from "../text/formats.ts";

/** The little of a language that is needed to tell a change of meaning from a change of layout. */
export interface Syntax {
  readonly token: RegExp;
  readonly comment: RegExp;
  /** Whether indentation carries meaning. */
  readonly indented: boolean;
}

const STRING = String.raw`"(?:[^"\\]|\\.){0,400}"|'(?:[^'\\]|\\.){0,400}'|\x60[^\x60$]{0,400}\x60`;
const WORD = String.raw`\d[\w.]*|[\p{L}\p{M}\p{N}_$]+`;
const OPERATOR = String.raw`[=!]==?|[-+*/%&|^<>:]=|&&|\|\||\?\?|\?\.|=>|->|\+\+|--|<<|\S`;

const syntax = (comment: string, indented = false): Syntax => ({
  token: new RegExp(`(?:${comment}).*|${STRING}|${WORD}|${OPERATOR}`, "gu"),
  comment: new RegExp(`^\\s*(?:${comment})`, "u"),
  indented,
});

const HASH = String.raw`(?<!\S)#(?!!)|^\s*"""`;
const SLASHES = String.raw`(?<!:)//|/\*(?!.{0,200}\*/\s*\S)|^\s*\*(?:\s|/|$)`;
const [braces, script, indented] = [syntax(SLASHES), syntax(HASH), syntax(HASH, true)];
const [dashes, unknown] = [syntax(String.raw`--(?:\s|$)`), syntax(String.raw`(?<!\S)(?:#|//)\s`, true)];

const BY_EXTENSION = new Map(
  (
    [
      [braces, "c cc cpp cxx h hh hpp cs go java kt kts swift rs php js jsx mjs cjs ts tsx mts cts dart zig m mm"],
      [braces, "css scss less json jsonc proto gradle groovy vue svelte html htm xml svg"],
      [script, "sh bash zsh ps1 rb pl pm r ex exs toml ini cfg conf tf cmake"],
      [indented, "py pyi yml yaml mk nim coffee"],
      [dashes, "sql lua"],
    ] as const
  ).flatMap(([rules, names]) => names.split(" ").map((name) => [name, rules] as const)),
);

/** Of an unknown language, indentation is taken to matter: to show too much is the safer mistake. */
export const syntaxOf = (path: string | undefined) => BY_EXTENSION.get(extensionOf(path ?? "")) ?? unknown;

export const isIndent = (token: string) => token.startsWith("\n");

/** Each line's tokens. Where indentation matters it is one more token, except inside brackets. */
export const tokensOf = (lines: ReadonlyArray<{ readonly code: string }>, { token, indented }: Syntax) => {
  let depth = 0;
  return lines.map(({ code }) => {
    const tokens = (code.match(token) ?? []).map((text) => text.trim());
    if (!indented || tokens.length === 0) return tokens;
    const indent = depth > 0 ? [] : [`\n${code.slice(0, code.length - code.trimStart().length)}`];
    for (const text of tokens) depth = Math.max(0, depth + Number("([{".includes(text)) - Number(")]}".includes(text)));
    return [...indent, ...tokens];
  });
};
