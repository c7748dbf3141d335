// What the failed tests and their stacks say of where a fault is.
import { type Placed, referencesAt } from "../code/calls.ts";
import type { Document } from "../code/document.ts";
import { namesOf } from "../code/postings.ts";
import { linesOf } from "../code/quotes.ts";
import { type Term, termsOf, tokensOf } from "../code/terms.ts";
import { type Library, type Shares, summed } from "./source-graph.ts";
import {
  functionAt,
  holdersOf,
  isInTest,
  isNamed,
  isTest,
  type Report,
  type Spot,
  termsIn,
  testAt,
  testsIn,
} from "./source-tests.ts";

/** How much each word counts, from 0 to 1. */
export type Words = ReadonlyMap<Term, number>;

/** A share is that of the failures which have a stack. */
export interface Clues {
  /** The telling words of the failed tests: of their names, code and arguments, failing lines, messages and files' names. */
  readonly words: Readonly<Record<"names" | "bodies" | "checks" | "messages" | "files", Words>>;
  /** What is known to have run, or to have been given to a test. */
  readonly starts: ReadonlySet<Placed>;
  readonly innermost: Shares;
  readonly onStack: Shares;
  /** What was called on the last lines before a failure. */
  readonly justCalled: Shares;
  /** The names on the stacks' lines of source, the inner ones above all. */
  readonly operands: ReadonlyMap<string, number>;
}

/** So many lines above a frame's own may have made the value that it failed on. */
const SETUP_LINES = 6;

/** Ochiai's measure of each word: 1 if every failed test has it and none of the `passing` ones. */
const tellingWords = (failed: ReadonlyArray<Iterable<Term>>, passing: (term: Term) => number): Words =>
  new Map(
    holdersOf(failed)
      .entries()
      .map(([term, count]) => [term, count / Math.sqrt(failed.length * (count + passing(term)))]),
  );

/** A report's test: the one of its name on its stack, the outermost there, or one of its name in another's file. */
const testOf = ({ name, stack }: Report<Spot>, all: ReadonlyArray<Placed>, { place }: Library) => {
  const onStack = stack.flatMap((spot) => {
    const test = testAt(spot);
    return test ? place(spot.document, test) : [];
  });
  const isMeant = ({ definition }: Placed) => isNamed(name, definition);
  return onStack.find(isMeant) ?? onStack.at(-1) ?? all.find(isMeant);
};

const functionsAt = (stack: ReadonlyArray<Spot>, { place }: Library) =>
  stack.flatMap((spot) => {
    const own = functionAt(spot);
    return own ? place(spot.document, own) : [];
  });

/** A name that may mean several functions is shared among them. */
const calledAbove = (spot: Spot, { meanings }: Library) => {
  const start = Math.max(spot.line - SETUP_LINES, (testAt(spot) ?? functionAt(spot))?.line ?? 1);
  return linesOf({ start, end: spot.line })
    .flatMap((line) => referencesAt(spot.document, line))
    .flatMap(({ name, isCall }) =>
      (isCall ? meanings(name, spot.document) : []).map((each, _, all) => [each, 1 / all.length] as const),
    );
};

/** The log may name what a test was given, and the class that it ran in. A lone word is too often just a word. */
const namedIn = ({ name, message, details, stack: [spot] }: Report<Spot>, { meanings }: Library) =>
  [...new Set(tokensOf(`${name} ${message} ${details}`))].flatMap((token) =>
    spot && termsOf(token).length > 1 ? meanings(token, spot.document) : [],
  );

/** A frame in the code under test: neither in a test, nor on the line of a runner that calls one. */
const isTested = (spot: Spot) => {
  const called = new Set(referencesAt(spot.document, spot.line).map(({ name }) => name));
  return !isInTest(spot) && !testsIn(spot.document).some(({ name }) => called.has(name));
};

/** `passingElsewhere` says about how many tests have a term in the files other than the given ones. */
export const cluesOf = (
  reports: ReadonlyArray<Report<Spot>>,
  library: Library,
  passingElsewhere: (term: Term, files: ReadonlySet<Document>) => number,
): Clues => {
  const files = new Set(reports.flatMap(({ stack }) => stack.filter(isInTest).map(({ document }) => document)));
  const all = [...files].flatMap((document) => testsIn(document).map((test) => library.place(document, test)));
  const failures = reports.map((report) => ({ ...report, test: testOf(report, all, library) }));
  const failed = new Set(failures.flatMap(({ test }) => test ?? []));
  const termsOfTest = (test: Placed | undefined) => (test ? termsIn(test.document, test.definition) : []);
  const passing = holdersOf(all.filter((test) => !failed.has(test)).map(termsOfTest));
  const wordsBy = (termsOfFailure: (failure: (typeof failures)[number]) => Iterable<Term>) =>
    tellingWords(failures.map(termsOfFailure), (term) => (passing.get(term) ?? 0) + passingElsewhere(term, files));

  const traced = reports.flatMap(({ stack }) => (stack.length > 0 ? [{ stack, source: stack.filter(isTested) }] : []));
  const sharesBy = <Key>(of: (each: (typeof traced)[number]) => Iterable<readonly [Key, number]>) =>
    summed(traced.flatMap((each) => Array.from(new Map(of(each)), ([key, share]) => [key, share / traced.length])));
  const onStack = sharesBy(({ source }) => functionsAt(source, library).map((each) => [each, 1]));
  // A test's class may make what it tests.
  const suites = [...failed].flatMap(({ document, definition: { memberOf } }) => {
    const links = memberOf ? [...library.linksOf(library.place(document, memberOf)).keys()] : [];
    return links.filter((each) => !isTest(each));
  });
  return {
    words: {
      names: wordsBy(({ name }) => termsOf(name)),
      bodies: wordsBy(({ test, details }) => [...termsOfTest(test), ...termsOf(details)]),
      checks: wordsBy(({ stack }) => {
        const spot = stack.find(isInTest);
        return spot ? termsIn(spot.document, { start: spot.line, end: spot.line }) : [];
      }),
      messages: wordsBy(({ message }) => termsOf(message)),
      files: tellingWords(
        failures.map(({ test }) => termsOf(namesOf(test?.document.path ?? "").name)),
        () => 0,
      ),
    },
    starts: new Set([
      ...[...failed].flatMap((test) => [...library.linksOf(test).keys()]),
      ...suites,
      ...reports.flatMap((report) => namedIn(report, library)),
      ...onStack.keys(),
    ]),
    innermost: sharesBy(({ source }) => functionsAt(source.slice(0, 1), library).map((each) => [each, 1])),
    onStack,
    justCalled: sharesBy(({ stack }) => stack.slice(0, 1).flatMap((spot) => calledAbove(spot, library))),
    operands: sharesBy(({ source }) =>
      source
        .flatMap(({ document, line }, depth) =>
          referencesAt(document, line).map(({ name }) => [name, 1 / (1 + depth)] as const),
        )
        .reverse(),
    ),
  };
};
