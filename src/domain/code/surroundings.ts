// The code around some lines, as far as a reader needs it.
import { TOKEN } from "../text/words.ts";
import type { Placed } from "./calls.ts";
import type { Document } from "./document.ts";
import { enclosing, holds, lineCount } from "./outline.ts";
import { bytesOf, condense, linesIn, unbroken, wholeDefinition } from "./quotes.ts";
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
const HANDLER = /^[\s}]*(?:catch|except|rescue)\b/;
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
  // A condition says little without the first thing that it decides.
  const decided = seeds.flatMap((seed) => (seed.parent && all.find(({ parent }) => parent === seed)) || []);
  const chosen = new Set([...seeds, ...decided].flatMap(withGuards));
  // A `try` says as little without the errors that it catches.
  for (const each of all)
    if (each.opener && chosen.has(each.opener) && HANDLER.test(codeIn(document, each))) chosen.add(each);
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
