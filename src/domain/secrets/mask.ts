import { roleOf } from "../code/file-roles.ts";
import { secretCells } from "./columns.ts";
import { commandSpans } from "./commands.ts";
import { isSecretFile, type Kind, kindOf, kindOfContent, mayBeData, sectionsOf } from "./files.ts";
import { couldBeReal, isSecretValue, looksRandom, readsAsWords } from "./literals.ts";
import { namedSpans } from "./named.ts";
import { isSecretColumn, MASK } from "./names.ts";
import { randomSettings, shapeSpans } from "./shapes.ts";
import type { Span } from "./spans.ts";
import { followStructure, keyOf, type Surroundings } from "./structure.ts";

export { MASK };

/** Stands on a diff's added line, where the removed line had another secret in the same place. */
const CHANGED = "[changed secret]";
/** Between two strings. No rule matches across it, as one for a whole private key would across line ends. */
const BOUNDARY = "\n\0}\n";
/** Each secret that is sought again costs a pass over the text, so fewer are sought in a very long one. */
const MAX_SEARCHED_CHARS = 500_000_000;

/** The fields that quote a file, as opposed to those that speak of it. */
const QUOTING = new Set(["text", "brief", "context", "content", "diff"]);
/** Masked, a path would lead nowhere. */
const isPathField = (key: string) => key === "path" || key === "file_paths";

/** One string of a value, and the file that it is from. */
interface Piece {
  readonly text: string;
  readonly path: string | undefined;
  readonly isQuote: boolean;
  /** The key that it is the value of. */
  readonly field?: string | undefined;
}

const isPlainObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** In a row such as `{ name: "DB_PASSWORD", value: "…" }`, the value goes by the name beside it. */
const nameOf = (field: string, row: object) =>
  (/^value$/i.test(field) &&
    Object.values(row).find((cell): cell is string => typeof cell === "string" && isSecretColumn(cell))) ||
  field;

const NOWHERE = { path: undefined, isQuote: false };

const mapStrings = <A>(value: A, change: (piece: Piece) => string, place: Omit<Piece, "text"> = NOWHERE): A => {
  if (typeof value === "string") return change({ ...place, text: value }) as A;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change, place)) as A;
  if (!isPlainObject(value)) return value;
  const path = "path" in value && typeof value.path === "string" ? value.path : place.path;
  return Object.fromEntries(
    Object.entries(value).map(([field, item]) => [
      change({ ...NOWHERE, text: field }),
      isPathField(field)
        ? item
        : mapStrings(item, change, { path, field: nameOf(field, value), isQuote: place.isQuote || QUOTING.has(field) }),
    ]),
  ) as A;
};

const piecesOf = (value: unknown) => {
  const pieces: Array<Piece> = [];
  mapStrings(value, (piece) => (pieces.push(piece), piece.text));
  return pieces;
};

export const stringsOf = (value: unknown) => piecesOf(value).map(({ text }) => text);

/** The texts that a value quotes, by the path of their file. */
export const quotesOf = (value: unknown) => {
  const quotes = piecesOf(value).flatMap(({ isQuote, text, path }) =>
    isQuote && text !== "" ? [{ path, text }, ...sectionsOf(text, path).slice(1)] : [],
  );
  return [...Map.groupBy(quotes, ({ path }) => path)].map(([path, own]) => ({
    path,
    texts: own.map(({ text }) => text),
  }));
};

/** A line of `grep`'s output, which names its own file. */
const GREP_LINE = /^(\S{1,200}?)(?::\d+:|-\d+-|:)(?=\S)/;

/** The secrets of a text that the structure around them gives away, within the text or in the rest of its file. */
const structureSpans = ({ text, path, isQuote }: Piece, kind: Kind, surroundings: Options["surroundings"]) => {
  const { secrets } = surroundings?.get(path) ?? {};
  const files = new Map(sectionsOf(text, path).map((section) => [section.from, section.path]));
  let header: Surroundings["header"];
  const spans: Array<Span> = [];
  let offset = 0;
  const mark = (line: string, found: ReadonlyArray<string> = []) => {
    // A line may be reported after later ones, and a cell may also be a part of an earlier cell.
    const start = found.length > 0 ? text.lastIndexOf(line, offset) : 0;
    for (const secret of [...new Set(found)]
      .slice(0, MAX_SEARCHED_CHARS / line.length)
      .filter((each) => /[\p{L}\d]/u.test(each)))
      for (let at = line.indexOf(secret); at !== -1; at = line.indexOf(secret, at + secret.length))
        if (isWhole(line, at, at + secret.length)) spans.push({ from: start + at, to: start + at + secret.length });
  };
  const follower = followStructure(mark, kind === "code");
  const isWithheld = isQuote && path !== undefined && isSecretFile(path);
  for (const line of text.split("\n")) {
    follower.step(line);
    if (files.has(offset)) header = surroundings?.get(files.get(offset))?.header;
    const [prefix, file] = kind === "text" ? (GREP_LINE.exec(line) ?? []) : [];
    if (isWithheld) mark(line, [keyOf(line)]);
    else if (prefix && file && /^[\w./\\-]*[./][\w.-]+$/.test(file) && isSecretFile(file))
      mark(line, [line.slice(prefix.length)]);
    else if (isQuote) mark(line, (header && secretCells(line, header)) ?? secrets?.get(keyOf(line)));
    offset += line.length + 1;
  }
  return spans;
};

/** The secrets of a text that depend on its kind. Each file of a diff is read as what it is. */
const spansByKind = ({ text, path, field }: Piece, kind: Kind): ReadonlyArray<Span> => {
  if (field !== undefined && isSecretColumn(field) && isSecretValue(text, "sure", "settings"))
    return [{ from: 0, to: text.length }];
  return sectionsOf(text, path).flatMap((section) => {
    const own = (section.path === undefined ? undefined : kindOf(section.path)) ?? kind;
    const unnamed = own === "settings" && !mayBeData(section.path ?? "") ? randomSettings(section.text) : [];
    const found = [...namedSpans(section.text, own), ...commandSpans(section.text, own), ...unnamed];
    const isTest = found.length > 0 && own === "code" && roleOf(section.path ?? "") === "test";
    return found
      .map(({ from, to }) => ({ from: section.from + from, to: section.from + to }))
      .filter(({ from, to }) => !isTest || couldBeReal(text.slice(from, to)));
  });
};

const isWhole = (text: string, from: number, to: number) => !/\w/.test(text.charAt(from - 1) + text.charAt(to));

/** Where else the secrets stand. A plain word is left out, since it would also be masked where it is only a word. */
const recurrences = (text: string, spans: ReadonlyArray<Span>) => {
  const values = new Set(spans.map(({ from, to }) => text.slice(from, to)));
  const isDistinct = (value: string) =>
    looksRandom(value, 8) ||
    (value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value)) ||
    (value.length >= 12 && !readsAsWords(value));
  return [...values]
    .filter(isDistinct)
    .slice(0, MAX_SEARCHED_CHARS / text.length)
    .flatMap((value) => {
      const found: Array<Span> = [];
      for (let from = text.indexOf(value); from !== -1; from = text.indexOf(value, from + value.length))
        if (isWhole(text, from, from + value.length)) found.push({ from, to: from + value.length });
      return found;
    });
};

/** The hidden stretches of a text, line by line. `place` is the line before each, by which a diff's two sides are paired. */
const secretsOf = (text: string, hidden: Uint8Array) => {
  const secrets: Array<Span & { readonly value: string; readonly sign: string; readonly place: string }> = [];
  let place = "";
  let sign = text.charAt(0);
  for (let at = 0, from = hidden.indexOf(1); from !== -1; from = hidden.indexOf(1, at)) {
    let to = from;
    while (hidden[to] === 1 && text[to] !== "\n") to++;
    const gap = text.slice(at, from);
    const lineStart = at + gap.lastIndexOf("\n") + 1;
    if (lineStart > at || text[at - 1] === "\n") [place, sign] = ["", text.charAt(lineStart)];
    place = keyOf(place + text.slice(lineStart, from)).slice(-100);
    if (to > from) secrets.push({ from, to, value: text.slice(from, to), sign, place });
    at = Math.max(to, from + 1);
  }
  return secrets;
};

interface Options {
  /** How to read a string that is from no file. By default its content decides. */
  readonly kind?: Kind;
  /** By the path of a file; inline text has none. */
  readonly surroundings?: ReadonlyMap<string | undefined, Surroundings>;
}

/** A field's name or a short word can hold no secret. */
const isTrivial = (text: string) => text.length < 20 && !/[^\w]/.test(text);

/**
 * Masks the secrets in a string, or in every string and key of some plain data. A string is read as the file that the
 * nearest `path` beside or above it names. Line counts are kept.
 */
export const maskSecrets = <A>(value: A, options: Options = {}): A => {
  const pieces = piecesOf(value);
  const all = pieces.map(({ text }) => text).join(BOUNDARY) + BOUNDARY;
  const found = [...shapeSpans(all)];
  const starts: Array<number> = [];
  let start = 0;
  for (const piece of pieces) {
    const { text, path, isQuote, field = "" } = piece;
    starts.push(start);
    if (isQuote || !isTrivial(text) || isSecretColumn(field)) {
      const kind = (path === undefined ? options.kind : kindOf(path)) ?? kindOfContent(text);
      const spans = [...spansByKind(piece, kind), ...structureSpans(piece, kind, options.surroundings)];
      for (const { from, to } of spans) found.push({ from: start + from, to: start + to });
    }
    start += text.length + BOUNDARY.length;
  }
  if (found.length === 0) return value;

  const hidden = new Uint8Array(all.length);
  for (const { from, to } of [...found, ...recurrences(all, found)]) hidden.fill(1, from, to);
  const secrets = pieces.map(({ text }, at) =>
    secretsOf(text, hidden.subarray(starts[at], (starts[at] ?? 0) + text.length)),
  );
  const removed = Map.groupBy(
    secrets.flatMap((own, at) => own.filter(({ sign }) => sign === "-").map((each) => ({ ...each, at }))),
    ({ at, place }) => `${pieces[at]?.path}\n${place}`,
  );
  const removedValues = new Map([...removed].map(([key, own]) => [key, new Set(own.map(({ value }) => value))]));

  let index = 0;
  return mapStrings(value, ({ text, path }) => {
    let [masked, at] = ["", 0];
    for (const { from, to, value, sign, place } of secrets[index++] ?? []) {
      const isChanged = sign === "+" && removedValues.get(`${path}\n${place}`)?.has(value) === false;
      masked += text.slice(at, from) + (isChanged ? CHANGED : MASK);
      at = to;
    }
    return masked + text.slice(at);
  });
};

/** For a prompt, which quotes passages that are masked already. It leaves source code as they left it. */
export const maskLiterals = <A>(value: A) => maskSecrets(value, { kind: "code" });
