// How likely each function is to hold the fault behind some failed tests.
import type { Placed } from "../code/calls.ts";
import { highest } from "../code/chunk-ranks.ts";
import { holds } from "../code/outline.ts";
import { namesOf } from "../code/postings.ts";
import { codeLine, statementsIn } from "../code/statements.ts";
import { type Term, termsOf } from "../code/terms.ts";
import { inverseFrequency, saturation } from "../text/bm25.ts";
import { type Graph, type Shares, spread, summed } from "./source-graph.ts";
import type { Clues, Words } from "./source-clues.ts";
import { holdersOf, termsIn } from "./source-tests.ts";

/** The clues, and what the project's calls and changes add to them. */
export interface Evidence extends Clues {
  readonly graph: Graph;
  /** The likelihood of the best chain of calls from a test or a frame. */
  readonly reached: Shares;
  readonly isChanged: (placed: Placed) => boolean;
}

/** The log odds for one unit of each signal. `node bench/logs/fit-suspects.ts` fits them. */
export const WEIGHTS = {
  length: 0.68,
  setsOperand: 2.34,
  besideFrame: 1.31,
  reached: 0.85,
  innermost: 1.89,
  onStack: 1.23,
  justCalled: 0.7,
  nameInNames: 0.94,
  ownerInNames: 1.02,
  bodyInNames: 1.56,
  nameInBodies: 0.19,
  bodyInBodies: 0.62,
  bodyInMessages: 0.45,
  bodyInChecks: 0.39,
  calledBySetter: 1.95,
  ownerInFiles: 1.03,
  calledByMatch: 0.21,
};
/** An uncommitted change makes a function this many times as likely. */
const CHANGED_ODDS = 50;

export type Signals = Record<keyof typeof WEIGHTS, number>;

/** Below this share, being reached says nothing. */
const FAINT = 0.001;

const ASSIGNED_FIELD = /(?:\.|->|@)(\w+)(?:: [^=]{1,60})? [-+|&]?= /;

/** The first line of each statement in a function that does something, without the functions inside it. */
const codeIn = ({ document, definition }: Placed) => {
  const inner = document.outline.filter(
    ({ kind, line }) => kind === "function" && line > definition.line && line <= definition.end,
  );
  return statementsIn(document, { start: definition.line, end: definition.end })
    .filter(({ start }, at) => (at > 0 || start === definition.end) && !inner.some((each) => holds(each, start)))
    .map(({ start }) => codeLine(document, start))
    .filter((code) => /[=([]|return /.test(code));
};

const ofBest = (values: ReadonlyArray<number>) => {
  const best = highest(values);
  return values.map((value) => (best > 0 ? value / best : 0));
};

/** Scores some texts by BM25, as shares of the best. */
const matcherOf = (texts: ReadonlyArray<ReadonlyArray<Term> | Int32Array>) => {
  const holders = holdersOf(texts);
  const mean = texts.reduce((sum, { length }) => sum + length, 1) / texts.length;
  return (words: Words) =>
    ofBest(
      texts.map((text) => {
        const counts = new Map<Term, number>();
        for (const term of text) if (words.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
        return counts.entries().reduce((sum, [term, count]) => {
          const rarity = inverseFrequency(holders.get(term) ?? 0, texts.length);
          return sum + (words.get(term) ?? 0) * rarity * saturation(count, text.length / mean);
        }, 0);
      }),
    );
};

export const chancesOf = (odds: ReadonlyArray<number>) => {
  const best = odds.reduce((a, b) => Math.max(a, b), -Infinity);
  const total = odds.reduce((sum, each) => sum + Math.exp(each - best), 0);
  return odds.map((each) => Math.exp(each - best) / total);
};

const faintly = (share = 0) => Math.log1p(share / FAINT);

export const signalsOf = (candidates: ReadonlyArray<Placed>, clues: Evidence): ReadonlyArray<Signals> => {
  const { words, graph } = clues;
  const inName = matcherOf(candidates.map(({ definition }) => termsOf(definition.name)));
  const inBody = matcherOf(candidates.map(({ document, definition }) => termsIn(document, definition)));
  const inOwner = matcherOf(
    candidates.map(({ document, definition: { symbol, name } }) =>
      termsOf(`${symbol.slice(0, -name.length)} ${namesOf(document.path ?? "").name}`),
    ),
  );
  const matches = {
    nameInNames: inName(words.names),
    ownerInNames: inOwner(words.names),
    bodyInNames: inBody(words.names),
    nameInBodies: inName(words.bodies),
    bodyInBodies: inBody(words.bodies),
    bodyInMessages: inBody(words.messages),
    bodyInChecks: inBody(words.checks),
    ownerInFiles: inOwner(words.files),
  };
  const chances = chancesOf(
    candidates.map((_, at) => 2 * Object.values(matches).reduce((sum, of) => sum + (of[at] ?? 0), 0)),
  );
  const matching = new Map(candidates.map((each, at) => [each, chances[at] ?? 0]));
  const byMatches = spread(graph, matching);
  const justCalled = summed([...clues.justCalled, ...spread(graph, clues.justCalled)]);
  const homeOf = (each: Placed) => each.definition.memberOf ?? each.document;
  const framed = summed(Array.from(clues.innermost, ([each, share]) => [homeOf(each), share]));
  const code = candidates.map(codeIn);
  const asOperand = (statement: string) => clues.operands.get(ASSIGNED_FIELD.exec(statement)?.[1] ?? "") ?? 0;
  const setters = new Map(candidates.map((each, at) => [each, highest((code[at] ?? []).map(asOperand))]));
  const bySetters = spread(graph, new Map(setters.entries().filter(([, share]) => share > 0)));
  return candidates.map((each, at) => ({
    length: Math.log(0.3 + (code[at]?.length ?? 0)),
    setsOperand: Math.sqrt(setters.get(each) ?? 0),
    besideFrame: Math.sqrt(framed.get(homeOf(each)) ?? 0),
    reached: Math.log((clues.reached.get(each) ?? 0) + 0.02),
    innermost: Math.sqrt(clues.innermost.get(each) ?? 0),
    onStack: Math.sqrt(clues.onStack.get(each) ?? 0),
    justCalled: Math.sqrt(Math.min(1, justCalled.get(each) ?? 0)),
    nameInNames: matches.nameInNames[at] ?? 0,
    ownerInNames: matches.ownerInNames[at] ?? 0,
    bodyInNames: matches.bodyInNames[at] ?? 0,
    nameInBodies: matches.nameInBodies[at] ?? 0,
    bodyInBodies: matches.bodyInBodies[at] ?? 0,
    bodyInMessages: matches.bodyInMessages[at] ?? 0,
    bodyInChecks: matches.bodyInChecks[at] ?? 0,
    calledBySetter: Math.sqrt(bySetters.get(each) ?? 0),
    ownerInFiles: matches.ownerInFiles[at] ?? 0,
    calledByMatch: faintly(byMatches.get(each)),
  }));
};

export const oddsOf = (signals: Readonly<Record<string, number>>, weights: Signals = WEIGHTS) =>
  Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * (signals[name] ?? 0), 0);

/** Each candidate with the chance that the fault is in it, the likeliest first. */
export const suspectsAmong = (candidates: ReadonlyArray<Placed>, clues: Evidence) => {
  const signals = signalsOf(candidates, clues);
  const chances = chancesOf(
    candidates.map((each, at) => oddsOf(signals[at] ?? {}) + (clues.isChanged(each) ? Math.log(CHANGED_ODDS) : 0)),
  );
  return candidates.map((placed, at) => ({ placed, chance: chances[at] ?? 0 })).sort((a, b) => b.chance - a.chance);
};
