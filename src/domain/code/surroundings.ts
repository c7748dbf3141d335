// What a reader of some lines asks for next: the code around them, and the definitions that they use.
import { extensionOf } from "../text/formats.ts";
import { partsOf, TOKEN } from "../text/words.ts";
import { type Placed, type Reference, referencesAt, SELF } from "./calls.ts";
import type { Document } from "./document.ts";
import { type Definition, enclosing, holds, lineCount } from "./outline.ts";
import { bytesOf, condense, isShortConstant, linesIn, unbroken, wholeDefinition } from "./quotes.ts";
import { codeLine, type Statement, statementsIn, withGuards } from "./statements.ts";

/** A definition without a gap, else without its comments. Nothing if neither fits. */
export const wholeWithin = ({ document, definition }: Placed, bytes: number) => {
  if (definition.end - definition.line > bytes) return undefined;
  const all = unbroken(document, definition);
  if (bytesOf(document, all) <= bytes) return all;
  const code = condense(document, wholeDefinition(definition), Infinity, () => 0);
  return code.length > 0 && bytesOf(document, code) <= bytes ? code : undefined;
};

/** How far from a line its statement, and those that share a variable with it, are looked for. */
const NEAR_LINES = 30;
const ASSIGNED = /(?<![\w.])(\w{1,80})(?:, \w{1,80})? ?:?=(?![=>~])/g;

const codeIn = (document: Document, statement: Statement) =>
  linesIn(document, [statement])
    .map((line) => codeLine(document, line))
    .join("");

/** The statements after `seed` that use what it assigns, then those before it that assign what it uses. */
const sharingVariables = (document: Document, all: ReadonlyArray<Statement>, seed: Statement) => {
  const assigned = (each: Statement) => Array.from(codeIn(document, each).matchAll(ASSIGNED), ([, name = ""]) => name);
  const feeds = (from: Statement, to: Statement) =>
    !new Set(assigned(from)).isDisjointFrom(new Set(codeIn(document, to).match(TOKEN)));
  const near = all.filter(({ start }) => Math.abs(start - seed.start) <= NEAR_LINES);
  return [
    ...near.filter((each) => each.start > seed.start && feeds(seed, each)),
    ...near.filter((each) => each.start < seed.start && feeds(each, seed)).reverse(),
  ];
};

/**
 * Some lines of one definition with as much around them as `bytes` hold: their whole function, or else their blocks
 * and the statements that share a variable with them. Their own statements and conditions always come.
 */
export const surroundings = (document: Document, lines: ReadonlyArray<number>, bytes: number) => {
  const [first = 1, last = first] = [lines[0], lines.at(-1)];
  const owner = enclosing(document.outline, first);
  const isFunction = owner?.kind === "function";
  const whole = isFunction && wholeWithin({ document, definition: owner }, bytes);
  if (whole && lines.every((line) => whole.includes(line))) return whole;

  const all = statementsIn(document, {
    start: Math.min(first, owner?.line ?? Math.max(1, first - NEAR_LINES)),
    end: Math.max(last, owner?.end ?? Math.min(lineCount(document), last + NEAR_LINES)),
  });
  const seeds = all.filter((each) => lines.some((line) => holds(each, line)));
  const chosen = new Set(seeds.flatMap(withGuards));
  /** Adds a statement with all its branches and what is inside them, if that fits. */
  const addConstruct = (statement: Statement) => {
    const head = statement.opener ?? statement;
    const from = all.indexOf(head);
    const to = all.findIndex((each, at) => at > from && !withGuards(each).includes(head));
    const added = [...withGuards(head), ...all.slice(from, to < 0 ? undefined : to)];
    if (bytesOf(document, linesIn(document, [...chosen, ...added])) <= bytes)
      for (const each of added) chosen.add(each);
  };
  const outward = (heads: ReadonlyArray<Statement>) => [...new Set(heads.flatMap(({ parent }) => parent ?? []))];
  seeds.forEach(addConstruct);
  if (owner?.kind !== "type") {
    const blocks = outward(seeds);
    blocks.forEach(addConstruct);
    if (isFunction) new Set(seeds.flatMap((seed) => sharingVariables(document, all, seed))).forEach(addConstruct);
    for (let heads = outward(blocks); heads.length > 0; heads = outward(heads)) heads.forEach(addConstruct);
  }
  return linesIn(document, [...chosen, ...lines.map((line) => ({ start: line, end: line }))]);
};

/** Gives each an even share of `bytes`. Those that want least choose first, and leave the rest to the others. */
export const shareOut = <A>(
  all: ReadonlyArray<A>,
  bytes: number,
  spend: (each: A, share: number) => { readonly lines: ReadonlyArray<number>; readonly cost: number },
) => {
  let left = bytes;
  const byWant = all.map((each) => ({ each, want: spend(each, bytes).cost })).sort((a, b) => a.want - b.want);
  return new Map(
    byWant.map(({ each }, at) => {
      const { lines, cost } = spend(each, left / (all.length - at));
      left -= cost;
      return [each, lines];
    }),
  );
};

/** The definitions of a name in the project's source. None if there are too many to tell which is meant. */
export type Definers = (name: string) => ReadonlyArray<Placed>;

const functionAround = ({ outline }: Document, inner: Definition) =>
  outline.findLast((each) => each.kind === "function" && each.depth < inner.depth && holds(each, inner.line));

const meantBy = (document: Document, { name, receiver, isCall, line }: Reference, definers: Definers) => {
  const isOwn = receiver === undefined || SELF.test(receiver);
  // A plain word after a dot, such as `push`, is mostly the language's own.
  const isDistinct = partsOf(name).length > 1;
  if (!isOwn && !isDistinct) return undefined;
  const isMeant = ({ document: home, definition }: Placed) => {
    const isConstant = isShortConstant(home, definition) && (!definition.memberOf || /^\p{Lu}/u.test(name));
    if (!(definition.kind === "function" ? isCall : isConstant)) return false;
    const outer = functionAround(home, definition);
    return !outer || (home === document && holds(outer, line));
  };
  const local = document.outline.filter((each) => each.name === name).map((definition) => ({ document, definition }));
  const distance = ({ definition }: Placed) => Math.abs(definition.line - line);
  const [nearest, ...rivals] = local.filter(isMeant).sort((a, b) => distance(a) - distance(b));
  if (nearest) return isOwn || rivals.length === 0 ? nearest : undefined;
  // A plain local variable or a built-in function may share its name with something in another file.
  if (!(isCall ? isDistinct : /^\p{Lu}[\p{Lu}\p{N}_]+$/u.test(name))) return undefined;
  const isSameLanguage = ({ document: { path = "" } }: Placed) =>
    extensionOf(path) === extensionOf(document.path ?? "");
  const [only, ...others] = definers(name).filter((each) => isSameLanguage(each) && isMeant(each));
  return others.length === 0 ? only : undefined;
};

/** A longer function is no helper. */
const HELPER_BYTES = 900;
const MAX_LOOKED_UP = 60;

/** The short functions that some lines call and the short constants that they use, each with its lines to quote. */
export const helpersOf = (document: Document, lines: ReadonlyArray<number>, definers: Definers) => {
  const references = lines.flatMap((line) => referencesAt(document, line));
  const byName = Map.groupBy(references, ({ name, isCall }) => `${name} ${isCall}`);
  return [...byName.values()]
    .flatMap((same) => same.slice(0, 1))
    .slice(0, MAX_LOOKED_UP)
    .flatMap((reference) => {
      const helper = meantBy(document, reference, definers);
      const isAround = helper?.document.path === document.path && helper && holds(helper.definition, reference.line);
      const quoted = helper && !isAround && wholeWithin(helper, HELPER_BYTES);
      return quoted ? [{ document: helper.document, owner: helper.definition, lines: quoted }] : [];
    });
};
