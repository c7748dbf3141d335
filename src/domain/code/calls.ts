// Which definitions a function refers to. Calls are matched by name, so each link has a likelihood.
import { extensionOf } from "../text/formats.ts";
import { partsOf } from "../text/words.ts";
import type { Document } from "./document.ts";
import { type Definition, enclosing, holds } from "./outline.ts";
import { namesOf } from "./postings.ts";
import { codeLine, codeOf, IN_STRING } from "./statements.ts";
import { lineAt } from "./symbols.ts";

export interface Reference {
  readonly name: string;
  /** What stands before its dot: a name, "" for another expression, nothing if it has no dot. */
  readonly receiver: string | undefined;
  readonly isCall: boolean;
  readonly line: number;
}

/** A definition in its file. */
export interface Placed {
  readonly document: Document;
  readonly definition: Definition;
}

const NAME = /[\p{L}_][\p{L}\p{N}_]*(?:[?!](?![=.(:]))?(?:[?!](?=\())?/gu;
const RECEIVER = /(\w*)(?:\(\))?[?!&]?\s{0,40}(?:\.|->|::)#?$/;
const OPENS_CALL = /(?:(?:::)?<[\w ,.<>[\]]{0,60}>)?\(/y;
/** Languages in which a block after a name is that call's last argument. */
const TRAILING_BLOCKS = /^(?:kts?|swift|scala|groovy)$/;
const LOOK_BACK = 80;
const MAX_REFERENCES = 2000;
/** Languages whose calls need no brackets. */
const BARE_CALLS = /^(?:rb|rake|cr|sh|bash|zsh|pl|pm|ps1|hs|ml|elm|clj)$/;
export const SELF = /^(?:self|this|cls|static|Self|__MODULE__)$/;

/** The names in a definition's code. A function inside it counts as one reference, at the line that declares it. */
const namesIn = (
  document: Document,
  definition: Pick<Definition, "name" | "line" | "end" | "depth">,
): ReadonlyArray<Reference> => {
  const from = document.lineOffsets[definition.line - 1] ?? 0;
  const code = codeOf(document).slice(from, document.lineOffsets[definition.end]);
  const inner = document.outline.filter(
    (each) =>
      each.depth > definition.depth &&
      each.kind === "function" &&
      definition.line < each.line &&
      each.line <= definition.end,
  );
  const extension = extensionOf(document.path ?? "");
  const [isBare, takesBlocks] = [BARE_CALLS.test(extension), TRAILING_BLOCKS.test(extension)];
  const found: Array<Reference> = [];
  for (const { 0: name, index } of code.matchAll(NAME).take(MAX_REFERENCES)) {
    const line = lineAt(document, from + index);
    if (name.length < 2 || (line === definition.line && name === definition.name)) continue;
    if (inner.some((each) => each.line < line && line <= each.end)) continue;
    const hasDot = /[.>:#]/.test(code.charAt(index - 1));
    const receiver = hasDot ? RECEIVER.exec(code.slice(Math.max(0, index - LOOK_BACK), index))?.[1] : undefined;
    OPENS_CALL.lastIndex = index + name.length;
    const isCall = isBare || OPENS_CALL.test(code) || (takesBlocks && code.startsWith(" {", index + name.length));
    found.push({ name, receiver, isCall, line });
  }
  return found;
};

/** The names on a line. Ruby's `@limit` is also a field of its own object. */
export const referencesAt = (document: Document, line: number): ReadonlyArray<Reference> => {
  const names = namesIn(document, { name: "", line, end: line, depth: Infinity });
  const fields = names.filter(
    ({ name, isCall }) =>
      isCall && extensionOf(document.path ?? "") === "rb" && codeLine(document, line).includes(`@${name}`),
  );
  return [...names, ...fields.map((field) => ({ ...field, receiver: "self", isCall: false }))];
};

/** A field that is given a table of several lines, up to the line that closes it. */
const TABLE =
  /^([ \t]+)(?:self\.|this\.|@|(?:\w+ ){0,3})(\w{4,60})(?:: [^=\n]{1,120})? = [\w.<> ]{0,60}[{[(][ \t]*\r?\n(?:\1[ \t].*\r?\n|\r?\n){2,300}/gm;

const tables = new WeakMap<Document, ReadonlyMap<string, { line: number; end: number }>>();

const tablesIn = (document: Document) => {
  const known =
    tables.get(document) ??
    new Map(
      Array.from(codeOf(document).matchAll(TABLE), ({ 0: all, 2: name = "", index }) => [
        name,
        { line: lineAt(document, index), end: lineAt(document, index + all.length - 1) },
      ]),
    );
  tables.set(document, known);
  return known;
};

/** The same with the functions in each table of its type that it reads, as a dispatcher does. */
export const referencesIn = ({ document, definition }: Placed): ReadonlyArray<Reference> => {
  const own = namesIn(document, definition);
  const fields = new Map(own.filter(({ receiver }) => SELF.test(receiver ?? "")).map(({ name, line }) => [name, line]));
  const dispatched = [...fields].flatMap(([name, line]) => {
    const table = tablesIn(document).get(name);
    if (!table || holds(definition, table.line)) return [];
    return namesIn(document, { ...table, name, depth: Infinity }).map((reference) => ({ ...reference, line }));
  });
  return [...own, ...dispatched];
};

/** A function, or a table of several lines that may hold functions. */
export const isHop = ({ kind, line, end }: Definition) => kind === "function" || (kind === "value" && end > line);

export const hopAround = ({ outline }: Document, line: number) => {
  const owner = enclosing(outline, line);
  return owner && isHop(owner) ? owner : undefined;
};

/** In Go, a function also hands work on by sending it into a channel. These are its channels, each with a line. */
export const sendsIn = ({ document, definition: { line, end } }: Placed) => {
  const from = document.lineOffsets[line - 1] ?? 0;
  const code = document.path?.endsWith(".go") ? codeOf(document).slice(from, document.lineOffsets[end]) : "";
  return new Map(
    Array.from(code.matchAll(/\.(\w{1,80}) <- /g), ({ 1: name = "", index }) => [name, lineAt(document, from + index)]),
  );
};

/** The functions that receive from a channel. */
export const receiversIn = (document: Document, channel: string) =>
  Array.from(codeOf(document).matchAll(new RegExp(String.raw`<-[\w.]{1,80}\.${channel}\b`, "g"))).flatMap(
    ({ index }) => hopAround(document, lineAt(document, index)) ?? [],
  );

const CONSTRUCTOR = /^(?:__init__|__construct|constructor|initialize|init)$/;

/** The name by which a definition is called: for a constructor, its type's. */
export const calledAs = ({ name, memberOf }: Definition) => (memberOf && CONSTRUCTOR.test(name) ? memberOf.name : name);

/** A lone word that is not called is far more often a variable than a function that is passed on. */
export const mayBeLink = ({ name, receiver, isCall }: Reference) =>
  isCall || SELF.test(receiver ?? "") || partsOf(name).length > 1;

/** As in `this.stop = this.stop.bind(this)`, which neither calls the method nor hands it on. */
const REBINDING = /^\s*((?:this|self)\.\w+) = .*\1\b(?!\()/;

const INTERPOLATED_CALL = /[$#]\{(?:(\w{1,80})\.)?(\w{2,80})\(/g;

/** The calls whose results are put into a string, as in `${render(item)}`. */
const interpolatedIn = ({ document, definition: { line, end } }: Placed) => {
  const from = document.lineOffsets[line - 1] ?? 0;
  return document.text
    .slice(from, document.lineOffsets[end])
    .matchAll(INTERPOLATED_CALL)
    .filter(({ index }) => codeOf(document)[from + index] === IN_STRING)
    .take(MAX_REFERENCES)
    .map(({ 1: receiver, 2: name = "", index }) => ({
      name,
      receiver,
      isCall: true,
      line: lineAt(document, from + index),
    }));
};

/** The references that may lead to another function. */
export const linksIn = (placed: Placed) => {
  const isRebound = ({ name, line }: Reference) =>
    REBINDING.exec(codeLine(placed.document, line).slice(0, LOOK_BACK * 2))?.[1]?.endsWith(`.${name}`);
  return [...referencesIn(placed), ...interpolatedIn(placed)].filter(
    (each) => mayBeLink(each) && (each.isCall || !isRebound(each)),
  );
};

/** A body that only returns or stores what it is given, or hands that to its base type. */
const IDLE_STATEMENT =
  /^(?:return(?: [\w$@.>-]+)?|[\w$@.>[\]-]+ = [\w$.]+|(?:super|parent::)[^;]*|pass|\.\.\.|raise NotImplemented.*|end|[&\w.]*|[^\w]*)$/;
const MAX_IDLE_LINES = 8;

/** Whether a function does no work of its own, as a getter, a setter or a declaration without a body. */
export const isFiller = ({ document, definition: { kind, name, line, end } }: Placed) => {
  if (kind !== "function" || end - line > MAX_IDLE_LINES) return false;
  const code = codeOf(document).slice(document.lineOffsets[line - 1], document.lineOffsets[end]);
  const body = /(?:[{\n]|=>)([^]*)/.exec(code.slice(Math.max(code.indexOf(")"), code.indexOf(name))))?.[1] ?? "";
  return body.split(/[;{}\n]/).every((statement) => IDLE_STATEMENT.test(statement.trim()));
};

const FAMILIES = [
  "c h cc cpp cxx hh hpp hxx inl ipp m mm cu",
  "js jsx mjs cjs ts tsx mts cts vue svelte",
  "java kt kts scala groovy",
  "ex exs erl",
  "py pyi pyx",
].map((names) => names.split(" "));

export const isSameLanguage = (one = "", other = "") => {
  const [a = "", b = ""] = [one, other].map((path) => path.slice(path.lastIndexOf(".") + 1));
  return a === b || FAMILIES.some((family) => family.includes(a) && family.includes(b));
};

/** The type that a definition belongs to, as its symbol names it. Go and C++ define methods outside their types. */
export const ownerName = ({ symbol }: Definition) => symbol.split(/\.|::/).at(-2);

const folderOf = (path = "") => path.slice(0, path.lastIndexOf("/") + 1);

const resembles = (receiver: string, name: string) => {
  const [said, parts] = [partsOf(receiver).at(-1) ?? "", partsOf(name)];
  return said.length > 2 && parts.some((part) => part.startsWith(said) || said.startsWith(part));
};

/** A file's imports stand within so many characters of its start. */
const HEAD_CHARS = 6000;

const heads = new WeakMap<Document, ReadonlySet<string>>();

const wordsAtHead = (document: Document) => {
  const words = heads.get(document) ?? new Set(document.text.slice(0, HEAD_CHARS).match(/[\p{L}\p{N}_-]+/gu));
  heads.set(document, words);
  return words;
};

/** The nearness of a file whose name stands among the imports. */
export const IMPORTED = 0.5;

/** How near a file is to a caller, from 0 to 1, by its path alone. */
export const nearness = (from: Document, { receiver }: Pick<Reference, "receiver">, path: string) => {
  const { name } = namesOf(path);
  if (receiver && resembles(receiver, name)) return 1;
  return (wordsAtHead(from).has(name) ? IMPORTED : 0) + (folderOf(path) === folderOf(from.path) ? 0.3 : 0);
};

/** A member of another object that is not called is nearly always a field, so it is not looked for in other files. */
export const mayLeaveFile = ({ receiver, isCall }: Reference) =>
  isCall || receiver === undefined || SELF.test(receiver);

const NOT_CALLED = 0.7;
/** Languages in which a method is never called by its name alone. */
const EXPLICIT_SELF = /\.(?:py|[cm]?[jt]sx?|rs|go|php)$/;

/** Whether the way a reference is written rules a definition out. */
const cannotMean = (from: Document, { name, receiver }: Reference, { document, definition }: Placed) => {
  const owner = ownerName(definition);
  const isMethod = owner !== undefined && (definition.depth === 0 || definition.memberOf?.name === owner);
  if (receiver === undefined) return isMethod && name !== owner && EXPLICIT_SELF.test(from.path ?? "");
  if (SELF.test(receiver) || receiver === "" || partsOf(name).length > 1) return false;
  // A plain word after the name of another type or package, as in `Lists.of` or `errors.New`, is that one's.
  const homes = [owner ?? "", ...(document.path ?? "").split("/").slice(-2)];
  const isStatic = !isMethod || (/^\p{Lu}\p{Ll}/u.test(receiver) && !from.path?.endsWith(".go"));
  return isStatic && !homes.some((home) => resembles(receiver, home));
};

/** How likely it is that a reference means a definition, where `files` files define that name. */
export const likelihoodOf = (from: Placed, reference: Reference, to: Placed, files: number) => {
  if (cannotMean(from.document, reference, to)) return 0;
  const { name, receiver, isCall } = reference;
  const owner = ownerName(to.definition);
  const isOwn = receiver === undefined || SELF.test(receiver);
  const isDistinct = partsOf(name).length > 1 || /^\p{Lu}/u.test(name);
  const likelihood = () => {
    if (to.document.path === from.document.path) {
      if (owner !== undefined && owner === ownerName(from.definition))
        return isOwn || receiver.length < 3 ? 1 : isDistinct ? 0.55 : 0.3;
      const hasOwn = from.document.outline.some(
        (each) => each.name === name && each.memberOf && each.memberOf === from.definition.memberOf,
      );
      if (isOwn && hasOwn) return 0;
      if (isOwn) return owner === undefined || name === owner ? 1 : 0.7;
      return owner === undefined ? 0.3 : isDistinct || resembles(receiver, owner) ? 0.9 : 0.35;
    }
    // The file's own definition hides others, though a subclass may override a method.
    const isHidden = isOwn && from.document.outline.some((each) => each.name === name && isHop(each));
    if (isHidden) return receiver === undefined ? 0 : 0.4;
    if (receiver && owner && resembles(receiver, owner)) return 0.95;
    const near = Math.max(
      nearness(from.document, reference, to.document.path ?? ""),
      owner && from.document.text.includes(owner) ? 0.7 : 0,
    );
    const byName = (isDistinct ? 0.9 : isOwn ? 0.6 : 0.3) / Math.sqrt(Math.max(1, files));
    return byName + (0.95 - byName) * near * (isDistinct || isOwn ? 0.9 : 0.45);
  };
  return likelihood() * (isCall ? 1 : NOT_CALLED);
};
