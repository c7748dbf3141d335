// What the type before a call's dot says of the definition that is meant. Types are read from declarations, not inferred.
import { partsOf } from "../text/words.ts";
import { calledAs, likelihoodOf, ownerName, type Placed, type Reference, SELF } from "./calls.ts";
import type { Document } from "./document.ts";
import { codeOf } from "./statements.ts";
import { offsetsOf } from "./symbols.ts";

const TYPE_NAME = /\b\p{Lu}\w*\p{Ll}\w*/gu;
/** A name is declared in one of its first places in a file. */
const MAX_PLACES = 30;
const DECLARATION_CHARS = 80;
/** As in `Parser<T> parser` and `?Parser $parser`. */
const TYPE_BEFORE = /\b(\p{Lu}\w*\p{Ll}\w*)(?:<[^()=;]*>)?[ *&]+\$?$/u;
/** As in `parser: &dyn Parser`, `parser *Parser` and `parser = new Parser(`. */
const TYPE_AFTER =
  /^(?:[?!]?: (?:&?mut |&?dyn |impl |&|(?:Optional|Option|Box|Arc|Rc)[<[])*| \*?| :?= (?:new |&)?(?=\w+(?:[({<]|(?:\.|::)new\b)))(\p{Lu}\w*\p{Ll}\w*)/u;

/** The types that a file declares a name to have. A name that is itself written like a type is one, except in Go. */
export const typesOf = (document: Document, receiver: string | undefined): ReadonlyArray<string> => {
  if (!receiver || SELF.test(receiver)) return [];
  const code = codeOf(document);
  const declared = offsetsOf(code, receiver)
    .slice(0, MAX_PLACES)
    .flatMap((at) => {
      const end = at + receiver.length;
      const found =
        TYPE_AFTER.exec(code.slice(end, end + DECLARATION_CHARS)) ??
        (/[\s;,)=]/.test(code.charAt(end))
          ? TYPE_BEFORE.exec(code.slice(Math.max(0, at - DECLARATION_CHARS), at))
          : null);
      return found?.[1] ?? [];
    });
  if (declared.length > 0) return [...new Set(declared)];
  return /^\p{Lu}.*\p{Ll}/u.test(receiver) && !document.path?.endsWith(".go") ? [receiver] : [];
};

const HEADER_CHARS = 300;
/** A type's declaration up to its body. It goes on in the next line after a comma or a bracket, or before a keyword. */
const HEADER = /^(?:\s*@.*\n)*(?:[^{\n]|(?<=[,(])\n|\n(?=\s*(?:extends|implements|:)))*/;

/** The types that a method's own type extends or implements. */
const basesOf = ({ document, definition: { memberOf } }: Placed) => {
  if (!memberOf) return [];
  const from = document.lineOffsets[memberOf.line - 1] ?? 0;
  const header = HEADER.exec(codeOf(document).slice(from, from + HEADER_CHARS))?.[0] ?? "";
  return (header.replaceAll(/<[^<>]*>|@\w+/g, "").match(TYPE_NAME) ?? []).filter((name) => name !== memberOf.name);
};

/** Whether the receiver takes each item of a list in turn, in a loop of the caller. */
const isEachOfList = ({ document, definition }: Placed, { receiver, line }: Reference) =>
  new RegExp(String.raw`\b(?:for|foreach|each)\b.{0,200}\b${receiver}\b`).test(
    codeOf(document).slice(document.lineOffsets[definition.line - 1], document.lineOffsets[line]),
  );

const nounOf = (name: string) => partsOf(name).at(-1);

/** How a method's type stands to the type of a call's receiver. */
export type Kinship = "same" | "implements" | "other" | "unknown";

/** Without declared `types`, a receiver that is named for a base type is taken to have it, as `finder` is for `ZoneFinder`. */
const kinshipOf = (from: Placed, reference: Reference, types: ReadonlyArray<string>, to: Placed): Kinship => {
  const { receiver, isCall } = reference;
  const owner = ownerName(to.definition);
  if (!receiver || SELF.test(receiver) || !isCall || !owner) return "unknown";
  if (types.includes(owner)) return "same";
  const bases = basesOf(to);
  // A call on a type itself, and not on a value of it, does not reach the types that extend it.
  if (bases.some((base) => base !== receiver && types.includes(base))) return "implements";
  // A type may lie between the two, and then they tend to end in the same word.
  if (types.length > 0) return types.some((type) => nounOf(type) === nounOf(owner)) ? "unknown" : "other";
  const isNamedFor = (base: string) =>
    (nounOf(base) === nounOf(receiver) && from.document.text.includes(base)) ||
    (partsOf(receiver).includes(nounOf(base) ?? "") && isEachOfList(from, reference));
  return bases.some(isNamedFor) ? "implements" : "unknown";
};

/** The least likelihood of a method of the receiver's type, of one that implements it, and of a name's only definition. */
export const [BY_TYPE, BY_BASE, BY_ONLY_HOME] = [0.95, 0.85, 0.85];
const OF_OTHER_TYPE = 0.6;

/** How likely it is that a reference means a definition, where its receiver has `types` and `homes` files define it. */
export const weigh = (from: Placed, reference: Reference, to: Placed, types: ReadonlyArray<string>, homes: number) => {
  const { name, isCall } = reference;
  // Outside a table, a type that is not called is an annotation or stands before one of its members.
  const isTypeOnly =
    !isCall && from.definition.kind === "function" && calledAs(to.definition) === ownerName(to.definition);
  const byName = isTypeOnly ? 0 : likelihoodOf(from, reference, to, homes);
  const kinship = kinshipOf(from, reference, types, to);
  const isOnly = byName > 0 && homes === 1 && isCall && partsOf(name).length > 1;
  const likelihood = {
    same: Math.max(byName, BY_TYPE),
    implements: Math.max(byName, BY_BASE),
    other: byName * (isOnly ? 1 : OF_OTHER_TYPE),
    unknown: isOnly && name !== from.definition.name ? Math.max(byName, BY_ONLY_HOME) : byName,
  }[kinship];
  return { likelihood, kinship };
};
