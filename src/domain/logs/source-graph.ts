// What a failed test may have run. Calls are matched by name, so each link has a likelihood.
import { likelihoodOf, mayBeLink, type Placed, referencesIn } from "../code/calls.ts";
import type { Document } from "../code/document.ts";
import { type Definition, holds } from "../code/outline.ts";

/** How much each definition counts. */
export type Shares = ReadonlyMap<Placed, number>;

/** A project's definitions. Each is the same object every time. */
export interface Library {
  readonly place: (document: Document, definition: Definition) => Placed;
  /** What a name may mean in a file. */
  readonly meanings: (name: string, document: Document) => ReadonlyArray<Placed>;
  readonly linksOf: (from: Placed) => Shares;
}

const LEAST_LIKELIHOOD = 0.1;
/** To use a type is to run some of its methods, and nearly always its constructor. */
const OF_MEMBER = 0.4;
/** What is left of a share after one more call. */
const DECAY = 0.8;
const STEPS = 2;

const add = <Key>(shares: Map<Key, number>, key: Key, share: number) => shares.set(key, (shares.get(key) ?? 0) + share);

const membersOf = ({ document, definition }: Placed) =>
  document.outline.filter(({ kind, memberOf }) => kind === "function" && memberOf === definition);

/** A definition with its decorators, where a test has its table of cases. */
const withPreamble = ({ document, definition }: Placed) => ({
  document,
  definition: { ...definition, line: definition.start },
});

/** The definitions that one refers to, and a type's own methods. */
export const linksFrom = (from: Placed, { meanings, place }: Library): Shares => {
  const members = from.definition.kind === "type" ? membersOf(from) : [];
  const links = new Map(members.map((member) => [place(from.document, member), OF_MEMBER]));
  const references = referencesIn(withPreamble(from)).filter(
    (each) =>
      (mayBeLink(each) || each.receiver !== undefined || /^\p{Lu}/u.test(each.name)) &&
      !(each.line === from.definition.line && each.name === from.definition.name) &&
      !members.some((member) => holds(member, each.line)),
  );
  for (const [name, uses] of Map.groupBy(references, (each) => each.name)) {
    // Python's `len(x)` runs `x.__len__`.
    const isBuiltIn =
      from.document.path?.endsWith(".py") && uses.some((use) => use.isCall && use.receiver === undefined);
    const meant = [...meanings(name, from.document), ...(isBuiltIn ? meanings(`__${name}__`, from.document) : [])];
    const files = new Set(meant.map(({ document }) => document)).size;
    const ways = [...new Map(uses.map((use) => [`${use.receiver} ${use.isCall}`, use])).values()];
    for (const to of meant) {
      const likelihood = Math.max(...ways.map((use) => likelihoodOf(from, use, to, files)));
      if (to !== from && likelihood >= LEAST_LIKELIHOOD) links.set(to, likelihood);
    }
  }
  return links;
};

export type Graph = ReadonlyMap<Placed, Shares>;

/** Each definition once, the likeliest to be reached from `starts` first, with that likelihood and its links. */
export function* reachedFrom(starts: ReadonlySet<Placed>, { linksOf }: Library) {
  const [waiting, done] = [new Map(Array.from(starts, (each) => [each, 1])), new Set<Placed>()];
  while (waiting.size > 0) {
    const [placed, likelihood] = waiting.entries().reduce((a, b) => (b[1] > a[1] ? b : a));
    waiting.delete(placed);
    done.add(placed);
    const links = linksOf(placed);
    yield { placed, likelihood, links };
    for (const [to, each] of links)
      if (!done.has(to)) waiting.set(to, Math.max(waiting.get(to) ?? 0, likelihood * each * DECAY));
  }
}

/** Where shares end up if each definition passes its own on to those that it calls, twice over. One that calls many passes little to each. */
export const spread = (graph: Graph, starts: Shares): Shares => {
  const total = new Map<Placed, number>();
  let moving = starts;
  for (let step = 0; step < STEPS; step++) {
    const next = new Map<Placed, number>();
    for (const [from, share] of moving) {
      const links = graph.get(from) ?? new Map<Placed, number>();
      const sum = links.values().reduce((a, b) => a + b, 0);
      for (const [to, likelihood] of links) add(next, to, (DECAY * share * likelihood) / Math.max(1, sum));
    }
    for (const [placed, share] of next) add(total, placed, share);
    moving = next;
  }
  return total;
};

/** The sum of some shares of each key. */
export const summed = <Key>(all: Iterable<readonly [Key, number]>): ReadonlyMap<Key, number> => {
  const shares = new Map<Key, number>();
  for (const [key, share] of all) add(shares, key, share);
  return shares;
};
