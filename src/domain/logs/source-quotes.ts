// Which of the project's functions explain a failure, and how they share the room that the log leaves them.
import type { Document } from "../code/document.ts";
import { roleOf } from "../code/file-roles.ts";
import { type Definition, holds, lineCount, textOfLines } from "../code/outline.ts";
import { entryBytes, excerpt, type Passage } from "../reply/passage.ts";
import { shorten } from "./line-cleaning.ts";
import { lackIn, membersOf } from "./missing-names.ts";
import { constantNamed, constantsIn, limitsIn } from "./source-constants.ts";
import type { Trace } from "./source-references.ts";

/** A line of one of the project's files. */
export interface Spot {
  readonly document: Document;
  readonly line: number;
}

/** A trace, with only those of its frames that are in the project. */
export interface Located extends Omit<Trace, "stacks"> {
  readonly stacks: ReadonlyArray<ReadonlyArray<Spot>>;
}

const LINE_CHARS = 200;
/** The lines around a frame's own: at the least, and of a function that is too long to quote. */
const AROUND = { least: [2, 1], long: [14, 6] } as const;
/** So many lines above a test's failing one may have made the value that it checks. */
const SETUP_LINES = 6;
const MAX_NAMES = 12;
/** A class or a module of up to so many lines is quoted whole. */
const OWNER_LINES = 30;
const NAMES_ONLY = "its names";
/** So many constants are quoted, each with up to so many lines. */
const CONSTANTS = { most: 4, lines: 6 };
/** The most of the room that goes to one function that is not a failure's innermost. */
const FURTHER_SHARE = 0.5;
const CONSTRUCTORS = new Set(["__init__", "constructor", "initialize", "new"]);
const COMMENT = /^\s*(?:\/\/|#(?: |$))/;
const CALL = /(\w+\.|\.)?\b([A-Za-z_]\w*)\(/g;
const WORD = /[A-Z]?[a-z]{4,}/g;
const OWN_RECEIVER = /^(?:self|this|cls)\.$/;
const NAME_AS_CODE = /\b[a-z]+(?:_[a-z\d]+|[A-Z][a-z\d]+)+\b/g;

export const functionAt = ({ document, line }: Spot) =>
  document.outline.findLast((definition) => definition.kind === "function" && holds(definition, line));

export const isInTest = ({ document }: Spot) => roleOf(document.path ?? "") === "test";

/** The names that a test calls on its failing line, and then on the lines above that in the same block. */
const calledByTest = ({ document, line }: Spot) => {
  const margin = textOfLines(document, line).search(/\S/);
  const names: Array<string> = [];
  for (let at = line; at >= Math.max(1, line - SETUP_LINES); at--) {
    const text = textOfLines(document, at);
    if (text.trim() !== "" && text.search(/\S/) < margin) break;
    for (const [, , name = ""] of text.matchAll(CALL)) names.push(name);
  }
  return names;
};

const callsIn = (spot: Spot) => {
  const own = functionAt(spot);
  const calls = own ? [...textOfLines(spot.document, own.line, own.end).matchAll(CALL)] : [];
  return calls.map(([, receiver, name = ""]) => ({ receiver, name }));
};

/** The names that a test calls, each followed by those that it calls in turn if it is a helper in the test's file. */
const throughHelpers = (test: Spot) =>
  calledByTest(test).flatMap((name) => [
    name,
    ...calledIn(test.document, name).flatMap((helper) =>
      callsIn(helper)
        .map((call) => call.name)
        .reverse(),
    ),
  ]);

const wordsOf = (text: string) => (text.match(WORD) ?? []).map((word) => word.toLowerCase());

/** The names that the `named` functions call and that share a word with the failure. They may be in other files. */
export const onwardNames = ({ heading, message }: Located, named: ReadonlyArray<Spot>) => {
  const words = new Set(wordsOf(`${heading} ${message}`));
  const called = new Set(named.flatMap(callsIn).map(({ name }) => name));
  return [...called].filter((name) => wordsOf(name).some((word) => words.has(word))).slice(0, MAX_NAMES);
};

const failingCode = ({ document, line }: Spot) => textOfLines(document, Math.max(1, line - AROUND.least[0]), line);

/** The constants that may decide the line where a failure arose. */
export const limitsOf = ({ stacks: [stack = []] }: Located) =>
  [...new Set(stack.slice(0, 1).flatMap((spot) => limitsIn(failingCode(spot))))].slice(0, MAX_NAMES);

/** The names to look up for a failure: those that its test is given or calls, and those in its message. */
export const namesOf = ({ message, given, stacks: [stack = []] }: Located) => {
  const called = stack.filter(isInTest).flatMap(throughHelpers);
  const onStack = new Set(stack.map((spot) => functionAt(spot)?.name));
  return [...new Set([...given, ...called, ...(message.match(NAME_AS_CODE) ?? [])])]
    .filter((name) => !onStack.has(name))
    .slice(0, MAX_NAMES);
};

/** The function that a call of this name runs, if the file has just one. To call a type is to run its constructor. */
export const calledIn = (document: Document, name: string, caller?: Definition): ReadonlyArray<Spot> => {
  const all = document.outline.filter(
    ({ kind, name: own, memberOf }) =>
      kind === "function" && (own === name || (memberOf?.name === name && CONSTRUCTORS.has(own))),
  );
  const siblings = all.filter(({ memberOf }) => memberOf === caller?.memberOf);
  const meant = siblings.length > 0 ? siblings : all;
  // Overloads stand above the one that has the body.
  const last = meant.at(-1);
  return last && meant.every(({ symbol }) => symbol === last.symbol) ? [{ document, line: last.line }] : [];
};

/** The functions of its own file that a function calls. */
const calleesOf = (spot: Spot) => {
  const own = functionAt(spot);
  if (!own || isInTest(spot)) return [];
  return callsIn(spot).flatMap(({ receiver, name }) =>
    receiver === undefined || OWN_RECEIVER.test(receiver) ? calledIn(spot.document, name, own) : [],
  );
};

const quote = ({ document, line }: Spot, from: number, to: number, symbol?: string): Passage => {
  const start = Math.max(1, from);
  const lines = textOfLines(document, start, Math.min(to, lineCount(document)))
    .trimEnd()
    .split("\n")
    .map((text) => shorten(text, LINE_CHARS));
  const focus = lines.slice(0, line - start).reduce((sum, text) => sum + text.length + 1, 0);
  return { path: document.path, start, end: start + lines.length - 1, symbol, text: lines.join("\n"), score: 1, focus };
};

const around = (spot: Spot, [before, after]: readonly [number, number]) => {
  const { line = 1, end = Infinity, symbol } = functionAt(spot) ?? {};
  return quote(spot, Math.max(Math.min(line, spot.line), spot.line - before), Math.min(end, spot.line + after), symbol);
};

const whole = (spot: Spot) => {
  const own = functionAt(spot);
  return own && quote(spot, own.start, own.end, own.symbol);
};

/** A list of names spans their definitions, but does not hold them. */
const isInside = (inner: Passage, outer: Passage) =>
  inner.path === outer.path &&
  (outer.note === NAMES_ONLY
    ? inner.text === outer.text
    : (outer.start ?? 0) <= (inner.start ?? 0) && (inner.end ?? 0) <= (outer.end ?? 0));

const withoutComments = (passage: Passage): Passage => {
  const lines = passage.text.split("\n").map((text, at) => ({ number: (passage.start ?? 1) + at, text }));
  return { ...passage, ...excerpt(lines.filter(({ text }, at) => at === 0 || !COMMENT.test(text))), focus: undefined };
};

/** `named` are the functions that a failure's test calls, or that its message names. `modules` are the files that may lack a name. */
type Failure = Located & { readonly named: ReadonlyArray<Spot>; readonly modules: ReadonlyArray<Document> };

/** What a class or a module has in place of the name that it lacks: all of it if it is short, or else the line of each name. */
const ownerOf = ({ message, modules }: Failure, documents: ReadonlyArray<Document>): ReadonlyArray<Passage> => {
  const lack = lackIn(message);
  const found = lack && membersOf(lack, lack.paths ? modules : documents);
  if (!found) return [];
  const { document, owner, lines } = found;
  const [from, to] = [owner?.line ?? 1, owner?.end ?? lineCount(document)];
  const spot = { document, line: from };
  if (to - from < OWNER_LINES) return [quote(spot, from, to, owner?.symbol)];
  const listed = lines.map((number) => ({
    number,
    text: shorten(textOfLines(document, number).trimEnd(), LINE_CHARS),
  }));
  return listed.length > 0
    ? [{ path: document.path, symbol: owner?.symbol, note: NAMES_ONLY, score: 1, ...excerpt(listed) }]
    : [];
};

/** What to quote of a failure: its line, the functions that it cannot be understood without, and others that may help. */
const planOf = (failure: Failure, documents: ReadonlyArray<Document>) => {
  const { stacks, named, marked, message } = failure;
  const [own = [], ...others] = stacks.map((stack) => stack.filter((spot) => !isInTest(spot)));
  // The innermost function that both used and freed the memory is the one that did so in the wrong order.
  const shared = own.filter((spot) => others[0]?.some((other) => functionAt(other) === functionAt(spot)));
  const isNews = (spot: Spot) => !isInTest(spot) || !marked.includes(textOfLines(spot.document, spot.line).trim());
  const leading = own.length > 0 ? [...shared.slice(0, 1), ...own.slice(0, 1)] : named.slice(0, 1);
  const constants = (spots: ReadonlyArray<Spot>, namesAt: (spot: Spot) => ReadonlyArray<string>) =>
    spots
      .flatMap((spot) => [...new Set(namesAt(spot))].flatMap((name) => constantNamed(name, spot.document, documents)))
      .filter(({ definition: { line, end } }) => end - line < CONSTANTS.lines)
      .slice(0, CONSTANTS.most)
      .map(({ document, definition: { line, end, symbol } }) => quote({ document, line }, line, end, symbol));
  return {
    limits: constants(stacks.flat().slice(0, 1), () => limitsOf(failure)),
    constants: constants(leading, (spot) => constantsIn(whole(spot)?.text ?? "")),
    line: stacks.flat().slice(0, 1).filter(isNews),
    leading,
    owner: ownerOf(failure, documents),
    further: [...others.flatMap((stack) => stack.slice(0, 1)), ...named.flatMap((spot) => [spot, ...calleesOf(spot)])],
    // Any function on a leak's stack may be the one that should have freed the memory.
    callers: own.slice(1, message.includes("LeakSanitizer") ? undefined : 2),
  };
};

const quotesIn = (
  plans: ReadonlyArray<ReturnType<typeof planOf>>,
  budget: number,
  form: (whole: Passage) => Passage,
) => {
  let quotes: ReadonlyArray<Passage> = [];
  const add = (passage: Passage, most = budget) => {
    if (quotes.some((each) => isInside(passage, each))) return true;
    const place = quotes.findIndex((each) => isInside(each, passage));
    const next = quotes
      .filter((each) => !isInside(each, passage))
      .toSpliced(place === -1 ? quotes.length : place, 0, passage);
    const fits = entryBytes(passage) <= most && next.reduce((sum, each) => sum + entryBytes(each), 0) <= budget;
    if (fits) quotes = next;
    return fits;
  };
  const addWhole = (spot: Spot, most?: number) => {
    const passage = whole(spot);
    return passage !== undefined && add(form(passage), most);
  };

  for (const spot of plans.flatMap(({ line }) => line)) add(around(spot, AROUND.least));
  for (const passage of plans.flatMap(({ limits }) => limits)) add(passage);
  for (const spot of plans.flatMap(({ leading }) => leading)) if (!addWhole(spot)) add(around(spot, AROUND.long));
  for (const passage of plans.flatMap(({ owner }) => owner)) add(passage);
  for (const passage of plans.flatMap(({ constants }) => constants)) add(passage);
  const further = plans.flatMap((plan) => plan.further);
  const fitted = further.map((spot) => addWhole(spot, budget * FURTHER_SHARE));
  for (const spot of plans[0]?.callers ?? []) addWhole(spot, budget * FURTHER_SHARE);
  return { quotes, firstMissing: fitted.includes(false) ? fitted.indexOf(false) : Infinity };
};

/** The source for some failures, in `budget` bytes. Comments give way where that makes room for another function. */
export const sourceQuotes = (
  failures: ReadonlyArray<Failure>,
  documents: ReadonlyArray<Document>,
  budget: number,
): ReadonlyArray<Passage> => {
  const plans = failures.map((failure) => planOf(failure, documents));
  const [full, lean] = [quotesIn(plans, budget, (passage) => passage), quotesIn(plans, budget, withoutComments)];
  return (lean.firstMissing > full.firstMissing ? lean : full).quotes;
};
