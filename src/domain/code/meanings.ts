// What a name on some line stands for: a definition, or the places where a field is set.
import { RegExp as RegExps } from "effect";
import { partsOf } from "../text/words.ts";
import { isSameLanguage, likelihoodOf, type Placed, type Reference, SELF } from "./calls.ts";
import type { Document } from "./document.ts";
import { type Definition, enclosing, holds, lineCount, textOfLines } from "./outline.ts";
import type { Planned } from "./quote-plan.ts";
import { linesOf } from "./quotes.ts";
import { codeLine, codeOf } from "./statements.ts";
import { definitionsIn, lineAt, offsetsOf } from "./symbols.ts";

/** The source files that define a name, and those that have it anywhere. Both are empty for a name that many files have. */
export interface Project {
  defining(name: string): ReadonlyArray<Document>;
  naming(name: string): ReadonlyArray<Document>;
}

/** Unlike `size` or `push`, such a name is seldom the language's own or another object's. */
export const isDistinct = (name: string) => partsOf(name).length > 1 || /^\p{Lu}/u.test(name);

/** What follows a variable where it gets its value. */
const DECLARED = /^(?:, \w+){0,4}(?:: [^=\n]+)? ?(?::?=(?![=>~])|(?:in|of|:) )/;

/** Whether a name without a receiver is a parameter or a variable of the function that it stands in. */
const isLocal = (document: Document, { name, line }: Reference) => {
  const owner = document.outline.find((each) => each.kind === "function" && holds(each, line));
  if (!owner) return false;
  const code = codeOf(document).slice(document.lineOffsets[owner.line - 1], document.lineOffsets[line]);
  const [first = 0] = offsetsOf(code, name);
  const before = code.slice(0, first);
  // Where a signature needs no brackets, the first ones may be a call's, and a name in capitals shows that they are.
  const isParameter = before.includes("(") && !before.includes(")") && !/^[A-Z][A-Z\d_]{2,}$/.test(name);
  return isParameter || (code[first - 1] !== "@" && DECLARED.test(code.slice(first + name.length, first + 200)));
};

const isVisible = ({ document, definition }: Placed, from: Document, line: number) => {
  const { depth } = definition;
  const outer = document.outline.findLast(
    (each) => each.kind === "function" && each.depth < depth && holds(each, definition.line),
  );
  return !outer || (document.path === from.path && holds(outer, line));
};

/** A function is named without a call when it is passed on, or read as a property. A plain word alone is a variable. */
const mayBeUncalled = ({ name, receiver }: Reference, { memberOf }: Definition) =>
  receiver === undefined ? partsOf(name).length > 1 : memberOf !== undefined;

/** The name that a file imports under this one. */
const importedAs = (document: Document, alias: string) => {
  const [first = 0] = offsetsOf(document.text, alias);
  return /(\w+) as $/.exec(document.text.slice(Math.max(0, first - 100), first))?.[1];
};

const LEAST_LIKELIHOOD = 0.6;
/** A second definition that is this likely, against the best, leaves it open which is meant. */
const RIVAL_SHARE = 0.95;

const TOP_LEVEL: Definition = {
  name: "",
  symbol: "",
  kind: "section",
  start: 0,
  line: 0,
  end: 0,
  depth: 0,
  memberOf: undefined,
};

/** The one definition that a reference likely means. */
export const definitionMeant = (document: Document, reference: Reference, project: Project): Placed | undefined => {
  const { receiver, isCall, line } = reference;
  const isBare = receiver === undefined;
  const name = (isBare && importedAs(document, reference.name)) || reference.name;
  const placedIn = (home: Document) =>
    definitionsIn(home, name)
      .map((definition) => ({ document: home, definition }))
      .filter((each) => isVisible(each, document, line))
      .filter(({ definition }) => definition.kind !== "function" || isCall || mayBeUncalled(reference, definition));
  const local = placedIn(document);
  const isOwn = isBare || SELF.test(receiver);
  // A plain word that is called is the language's own.
  const mayBeElsewhere = isBare ? isDistinct(name) && !isLocal(document, reference) : isCall || /^_?\p{Lu}/u.test(name);
  const staysInFile = isOwn && (local.length > 0 || !mayBeElsewhere);
  const homes = staysInFile
    ? []
    : project.defining(name).filter(({ path }) => path !== document.path && isSameLanguage(path, document.path));
  const from = { document, definition: enclosing(document.outline, line) ?? TOP_LEVEL };
  const [best, rival] = [...local, ...homes.flatMap(placedIn)]
    .map((to) => ({ to, likelihood: likelihoodOf(from, { ...reference, name, isCall: true }, to, homes.length) }))
    .sort((a, b) => b.likelihood - a.likelihood);
  const isSure =
    best && best.likelihood >= LEAST_LIKELIHOOD && (rival?.likelihood ?? 0) < best.likelihood * RIVAL_SHARE;
  return isSure ? best.to : undefined;
};

/** A longer value is a table of data, and too long to quote for a name alone. */
const MAX_VALUE_LINES = 40;
/** Of a field that is set in more places, only the first gives its starting value. */
const MAX_SETTINGS = 2;

/** The last line of a statement with all that is indented under it, and with its closing bracket. */
const endOfValue = (document: Document, start: number) => {
  const marginOf = (line: number) => textOfLines(document, line).search(/\S/);
  let end = start;
  while (end - start < MAX_VALUE_LINES && end < lineCount(document) && marginOf(end + 1) > marginOf(start)) end++;
  return end > start && /^\s*[)\]}]/.test(textOfLines(document, end + 1)) && marginOf(end + 1) === marginOf(start)
    ? end + 1
    : end;
};

/** The statements of a file that give a field or a constant its value: `this.limit = 5`, or `limit = 5` outside any function. */
export const settingsIn = (document: Document, name: string): ReadonlyArray<Planned> => {
  const setting = new RegExp(
    String.raw`^[ \t]*((?:self|this)\.|\$this->|@)?(?:[\w<>[\],.?*()]+ ){0,5}[$*]?${RegExps.escape(name)}(?:(?:\??: [^=\n]{1,120}| +[\w.]+)? +=(?![=>~])|(:? +\d))`,
    "gm",
  );
  return Array.from(codeOf(document).matchAll(setting)).flatMap(({ 1: ownField, 2: numberInRecord, index }) => {
    const start = lineAt(document, index);
    const owner = enclosing(document.outline, start);
    if (!ownField && !numberInRecord && owner?.kind === "function") return [];
    const end = endOfValue(document, start);
    return end - start < MAX_VALUE_LINES ? [{ document, owner, lines: linesOf({ start, end }) }] : [];
  });
};

/** Where the field or the constant that a reference reads is set, if just one file does so. */
export const settingsMeant = (document: Document, reference: Reference, project: Project) => {
  const { name, receiver, line } = reference;
  // In Ruby any name may be a call, and so may one before a brace elsewhere, so only brackets tell.
  if (codeLine(document, line).includes(`${name}(`) || (receiver === undefined && isLocal(document, reference)))
    return [];
  const own = SELF.test(receiver ?? "self") || isDistinct(name) ? settingsIn(document, name) : [];
  const [found = [], rival] =
    own.length > 0 || !isDistinct(name)
      ? [own]
      : project
          .naming(name)
          .filter(({ path }) => isSameLanguage(path, document.path))
          .map((home) => settingsIn(home, name))
          .filter(({ length }) => length > 0);
  return rival ? [] : found.slice(0, found.length > MAX_SETTINGS ? 1 : undefined);
};
