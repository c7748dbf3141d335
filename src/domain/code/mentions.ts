import { UNSPACED } from "../text/words.ts";
import { isSourcePath, type Role } from "./file-roles.ts";

/** What a task names outright. */
export interface Mentions {
  /** Identifiers in lower case, with how much each counts. `cart.total` stands beside `cart` and `total`. */
  readonly names: ReadonlyMap<string, number>;
  /** The identifiers that are the whole task or a whole term, as written, with dots between their parts. */
  readonly symbols: ReadonlyArray<string>;
  /** The most telling first: in a stack trace, that is the innermost frame. */
  readonly paths: ReadonlyArray<PathMention>;
}

interface PathMention {
  /** The names along the path in lower case, the last with its extension if it was given. */
  readonly parts: ReadonlyArray<string>;
  readonly line: number | undefined;
}

const BODY_WEIGHT = 0.4;
const MAX_PATHS = 60;
const MAX_PATH_CHARS = 300;

const SEPARATOR = /\.|::|#|->/g;
const CHAIN = new RegExp(
  String.raw`[\p{L}_$][\p{L}\p{N}_$]*(?:(?:${SEPARATOR.source})[\p{L}_$][\p{L}\p{N}_$]*)*`,
  "gu",
);
const PROSE_RUN = new RegExp(UNSPACED, "gu");
const LOOKS_LIKE_CODE = /[_$.:#>]|.\p{Lu}/u;
const PATH = /([\p{L}\p{N}_@+~./\\-]+)(?:(?::|", line | on line |#L|\(|:line )(\d+))?/gu;
/** The words around a symbol in "where is `total()` defined?" */
const ASKING =
  /\b(?:where|what|is|find|show|the|of|definition|declaration|implementation|defined|declared|implemented|function|method|class) |[`'"?]|\(\)|[.?]$| (?:defined|declared|implemented|definition|function|method|class)\b/gi;
const ASKS_FOR_USES =
  /^(?:(?:who|what) (?:calls|uses|imports) (\S+)|(?:find )?(?:all )?(?:callers|call sites|uses|usages?|references) (?:of|to) (\S+)|where is (\S+) (?:called|used|imported))$/i;

/** Chinese and Japanese prose has no space beside the names in it. */
const spaced = (run: string, at: number, text: string) =>
  /\w/.test(text.charAt(at - 1) + text.charAt(at + run.length)) ? ` ${run} ` : run;

const namesIn = (text: string, weight: number) => {
  const chains = [...text.matchAll(CHAIN)];
  return chains.flatMap(({ 0: chain, index }) => {
    const isMarked = text[index + chain.length] === "(" || /[`.]/.test(text.charAt(index - 1));
    const isProper = /^\p{Lu}/u.test(chain) && /[\p{L},] $/u.test(text.slice(Math.max(0, index - 2), index));
    if (!(isMarked || isProper || chains.length === 1 || LOOKS_LIKE_CODE.test(chain))) return [];
    const links = chain.toLowerCase().split(SEPARATOR);
    const pairs = links.slice(1).map((link, at) => `${links[at]}.${link}`);
    return [...links, ...pairs].map((name) => [name, weight] as const);
  });
};

const symbolIn = (text: string) => {
  const bare = text.replace(ASKING, "").trim();
  return bare.match(CHAIN)?.[0] === bare ? [bare.replace(SEPARATOR, ".")] : [];
};

/** The symbols that a question gives: a whole task or term, and what its title marks as code or spells as code is. */
export const namesAsCode = ({ title, symbols }: Pick<Mentions, "symbols"> & { readonly title: string }) => {
  const inTitle = [...title.matchAll(CHAIN)]
    .filter(
      ({ 0: chain, index }) => /[(`]/.test(title.charAt(index + chain.length)) || /[_.:#>]|\p{Ll}\p{Lu}/u.test(chain),
    )
    .map(([chain]) => chain.replace(SEPARATOR, "."))
    .filter((chain) => !isSourcePath(chain));
  return [...new Set([...symbols, ...inTitle])];
};

/** The symbol in "who calls parseRange?", whose other words would only find files about calls. */
export const usedSymbolIn = (title: string) => {
  const [, ...forms] = ASKS_FOR_USES.exec(title.replace(/[`?]|\(\)/g, "").trim()) ?? [];
  // What is called, or marked as code, is a symbol however plain its name; in "where is caching used" it is not.
  const isCode = /\bcall(?:s|ed|ers)?\b|`|\(\)/i.test(title);
  return forms.find((name) => name !== undefined && (isCode || LOOKS_LIKE_CODE.test(name)));
};

const pathsIn = (text: string) =>
  [...text.matchAll(PATH)].flatMap(([, written = "", line]): ReadonlyArray<PathMention> => {
    const path = written.toLowerCase().slice(-MAX_PATH_CHARS).replace(/\.$/, "");
    const parts = path.split(/[/\\]/).filter((part) => /[^.]/.test(part));
    const asFile = { parts, line: line === undefined ? undefined : Number(line) };
    if (parts.length !== 1 || isSourcePath(path)) return parts.length > 0 ? [asFile] : [];
    if (!/\.|^(?:\w+file|readme|changelog|license)$/.test(path)) return [];
    // A dotted name may be a module: `shop.cart.Cart.total` is in shop/cart.py or shop/cart/Cart.java.
    const links = path.split(".");
    const modules = [0, 1, 2]
      .map((cut) => links.slice(0, Math.max(0, links.length - cut)))
      .filter(({ length }) => length > 1);
    return [asFile, ...modules.map((module) => ({ parts: module, line: undefined }))];
  });

export const mentionsIn = (firstLine: string, rest: string, given: ReadonlyArray<string>): Mentions => {
  const [title = "", body = "", ...terms] = [firstLine, rest, ...given].map((text) => text.replace(PROSE_RUN, spaced));
  const headlines = [title, ...terms];
  const below = pathsIn(body);
  const frames = below.filter(({ line }) => line !== undefined);
  // Python prints the innermost frame last; other languages print it first.
  if (/", line \d/.test(body)) frames.reverse();
  return {
    names: new Map([...namesIn(body, BODY_WEIGHT), ...headlines.flatMap((text) => namesIn(text, 1))]),
    symbols: (body === "" ? headlines : terms).flatMap(symbolIn),
    paths: [...new Set([...headlines.flatMap(pathsIn), ...frames, ...below])].slice(0, MAX_PATHS),
  };
};

/** How many names at the end of a file's path a mention gets right. Without an extension it must get two. */
export const sharedEnding = ({ parts }: PathMention, path: string) => {
  const names = path.toLowerCase().split("/");
  const [said = "", file = ""] = [parts.at(-1), names.at(-1)];
  if (said !== file && !file.startsWith(`${said}.`)) return 0;
  let shared = 1;
  while (shared < parts.length && parts.at(-1 - shared) === names.at(-1 - shared)) shared++;
  return said === file || shared > 1 || (parts.length === 1 && !said.includes(".")) ? shared : 0;
};

/** What a file's role adds to its score. */
export type Priors = Readonly<Record<Role, number>>;

const USUAL: Priors = { source: 0, stub: -2, config: -2, example: -3, vendored: -4, generated: -5, docs: -6, test: -6 };
const [ASKED_FOR, TOUCHED_ON] = [5, 0];

/** "Tests for the parser" asks for tests. "The test runner" only touches on them, and may well mean source. */
const CUES: ReadonlyArray<readonly [Role, asks: RegExp, touches: RegExp]> = [
  [
    "test",
    /\b(?:tests?|specs?|test cases?|test files?|test suites?)(?: (?:for|of|that|which|on|about|around|cover\w*|check\w*|verif\w+|exercis\w+)\b|\W*$)|\b(?:unit|integration|regression|e2e|which|what) tests?\b|\btested\b|^(?:tests|specs)\b/i,
    /\b(?:tests?|testing|specs?|fixtures?|mocks?)\b|\btest_|_test\b|[a-z]Test/,
  ],
  [
    "docs",
    /\b(?:docs?|documentation|guides?|tutorials?|manual|man page)(?: (?:for|of|on|about|to|that|page|section|say|explain\w*|describ\w+)\b|\W*$)|\bdocumented\b|\b(?:readme|changelog|release notes)\b/i,
    /\b(?:docs?|documentation|guides?|tutorials?)\b/i,
  ],
  [
    "example",
    /\b(?:examples?|samples?|demos?|benchmarks?)(?: (?:for|of|that|using|showing)\b|\W*$)/i,
    /\b(?:examples?|benchmarks?)\b/i,
  ],
  [
    "config",
    /\b(?:dockerfile|makefile|ci (?:workflow|pipeline|job|config\w*)|github actions?|(?:ya?ml|toml|config\w*) files?\W*$)/i,
    /\b(?:ya?ml|toml|html|workflow)\b/i,
  ],
  ["vendored", /\b(?:vendored|third[- ]party (?:code|copy))\b/i, /\bvendor\b/i],
  ["generated", /\b(?:generated (?:code|files?)\W*$|lock ?file)/i, /\b(?:locales?|translations?)\b/i],
];

/** The title of a pasted issue tells what is wrong, not what kind of file is wanted. */
export const priorsFor = (title: string, isLong: boolean): Priors => {
  const priors = { ...USUAL };
  for (const [role, asks, touches] of CUES) {
    if (asks.test(title) && !isLong) priors[role] = ASKED_FOR;
    else if (asks.test(title) || touches.test(title))
      priors[role] = Math.max(priors[role], (priors[role] + TOUCHED_ON) / 2);
  }
  return priors;
};

const REQUEST_WORDS = /\b(?:(?:unit )?tests?(?: cases?| files?)?|tested|specs?|docs?|document(?:ation|ed))\b/gi;

/** In "tests for the parser", the first word has done its work once it has set the priors. */
export const subjectOf = (title: string, { test, docs }: Priors) =>
  (Math.max(test, docs) === ASKED_FOR && /\s/.test(title) && title.replace(REQUEST_WORDS, " ")) || title;

/** Files of these roles set the scale against which all are measured. */
export const isFavoured = (prior: number) => prior >= 0;
