// How likely each function is to hold the fault behind some failed tests.
import { Record } from "effect";
import { type Placed, referencesIn } from "../code/calls.ts";
import { highest } from "../code/chunk-ranks.ts";
import { holds } from "../code/outline.ts";
import { namesOf } from "../code/postings.ts";
import { codeLine, statementsIn } from "../code/statements.ts";
import { type Term, termsOf } from "../code/terms.ts";
import { inverseFrequency, saturation } from "../text/bm25.ts";
import { type Graph, type Shares, spread, summed } from "./source-graph.ts";
import type { Clues, Words } from "./source-clues.ts";
import { type Changes, holdersOf, type Spot, termsIn } from "./source-tests.ts";

/** The clues, and what the project's calls and changes add to them. */
export interface Evidence extends Clues {
  readonly graph: Graph;
  /** The likelihood of the best chain of calls from a test or a frame. */
  readonly reached: Shares;
  /** A function's newest changes, if it has any that are recent. */
  readonly changeIn: (
    placed: Placed,
  ) => { readonly age: Changes["age"]; readonly lines: ReadonlyArray<number> } | undefined;
}

/** The log odds for one unit of each signal. `node bench/logs/fit-suspects.ts` fits them. */
export const WEIGHTS = {
  decisions: 0.7,
  length: 0.49,
  setsOperand: 2.39,
  besideFrame: 1.47,
  reached: 0.55,
  innermost: 2.04,
  onStack: 1.6,
  justCalled: 0.93,
  calledBySetter: 1.9,
  nameInNames: 0.99,
  ownerInNames: 1.05,
  bodyInNames: 1.23,
  bodyInBodies: 0.57,
  bodyInMessages: 0.53,
  ownerInChecks: 0.72,
  ownerInBodies: 0.55,
  rowInNames: 0.52,
  rowInBodies: 0.58,
  ownerInFiles: 1.09,
};
/** A change makes a function this many times as likely. */
const CHANGED_ODDS = { uncommitted: 50, lastCommit: 3 };

export type Signals = Record<keyof typeof WEIGHTS, number>;

/** The likelihood of a call that no name in the code shows. */
const UNSEEN_CALL = 0.002;

const ASSIGNED_FIELD = /(?:\.|->|@)(\w+)(?:: [^=]{1,60})? [-+|&]?= /;
/** A condition, a loop, a comparison or a sum is easier to get wrong than a call. */
const DECIDES = /\b(?:if|elif|elsif|unless|while|for)\b|[<>=!]=| [<>+-] /;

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

/** Gives the rows of the tables that name a function, where it stands beside the keys that lead to it. */
const rowsAmong = (candidates: ReadonlyArray<Placed>) => {
  const tables = candidates.filter(({ definition }) => definition.kind === "value");
  const rows = tables.flatMap((table) => referencesIn(table).map((row) => ({ ...row, document: table.document })));
  const byName = Map.groupBy(rows, ({ name }) => name);
  return ({ definition }: Placed): ReadonlyArray<Spot> => byName.get(definition.name) ?? [];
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

export const signalsOf = (
  candidates: ReadonlyArray<Placed>,
  clues: Evidence,
  rowsOf = rowsAmong(candidates),
): ReadonlyArray<Signals> => {
  const { words, graph } = clues;
  const inName = matcherOf(candidates.map(({ definition }) => termsOf(definition.name)));
  const inBody = matcherOf(candidates.map(({ document, definition }) => termsIn(document, definition)));
  const inOwner = matcherOf(
    candidates.map(({ document, definition: { symbol, name } }) =>
      termsOf(`${symbol.slice(0, -name.length)} ${namesOf(document.path ?? "").name}`),
    ),
  );
  const inRows = matcherOf(
    candidates.map((each) =>
      rowsOf(each).flatMap(({ document, line }) => [...termsIn(document, { start: line, end: line })]),
    ),
  );
  const matches = {
    nameInNames: inName(words.names),
    ownerInNames: inOwner(words.names),
    bodyInNames: inBody(words.names),
    bodyInBodies: inBody(words.bodies),
    bodyInMessages: inBody(words.messages),
    ownerInChecks: inOwner(words.checks),
    ownerInBodies: inOwner(words.bodies),
    rowInNames: inRows(words.names),
    rowInBodies: inRows(words.bodies),
    ownerInFiles: inOwner(words.files),
  };
  const justCalled = summed([...clues.justCalled, ...spread(graph, clues.justCalled)]);
  const homeOf = (each: Placed) => each.definition.memberOf ?? each.document;
  const framed = summed(Array.from(clues.innermost, ([each, share]) => [homeOf(each), share]));
  const code = candidates.map(codeIn);
  const asOperand = (statement: string) => clues.operands.get(ASSIGNED_FIELD.exec(statement)?.[1] ?? "") ?? 0;
  const setters = new Map(candidates.map((each, at) => [each, highest((code[at] ?? []).map(asOperand))]));
  const bySetters = spread(graph, new Map(setters.entries().filter(([, share]) => share > 0)));
  return candidates.map((each, at) => ({
    decisions: Math.log1p(code[at]?.filter((statement) => DECIDES.test(statement)).length ?? 0),
    length: Math.log(0.3 + (code[at]?.length ?? 0)),
    setsOperand: Math.sqrt(setters.get(each) ?? 0),
    besideFrame: Math.sqrt(framed.get(homeOf(each)) ?? 0),
    reached: Math.log((clues.reached.get(each) ?? 0) + UNSEEN_CALL),
    innermost: Math.sqrt(clues.innermost.get(each) ?? 0),
    onStack: Math.sqrt(clues.onStack.get(each) ?? 0),
    justCalled: Math.sqrt(Math.min(1, justCalled.get(each) ?? 0)),
    calledBySetter: Math.sqrt(bySetters.get(each) ?? 0),
    ...Record.map(matches, (shares) => shares[at] ?? 0),
  }));
};

export const oddsOf = (signals: Readonly<Record<string, number>>, weights: Signals = WEIGHTS) =>
  Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * (signals[name] ?? 0), 0);

export interface Suspect {
  readonly placed: Placed;
  /** That the fault is in it. */
  readonly chance: number;
  /** Its rows in a table, if they fit the failed tests' names better than any other function's. */
  readonly rows: ReadonlyArray<Spot>;
}

/** The candidates, the likeliest first. */
export const suspectsAmong = (candidates: ReadonlyArray<Placed>, clues: Evidence): ReadonlyArray<Suspect> => {
  const rowsOf = rowsAmong(candidates);
  const signals = signalsOf(candidates, clues, rowsOf);
  const chances = chancesOf(
    candidates.map((each, at) => {
      const change = clues.changeIn(each);
      return oddsOf(signals[at] ?? {}) + (change ? Math.log(CHANGED_ODDS[change.age]) : 0);
    }),
  );
  return candidates
    .map((placed, at) => ({
      placed,
      chance: chances[at] ?? 0,
      rows: signals[at]?.rowInNames === 1 ? rowsOf(placed) : [],
    }))
    .sort((a, b) => b.chance - a.chance);
};
