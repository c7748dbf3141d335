// The source that explains a failure, and how it shares the room that the log leaves it.
import type { Placed } from "../code/calls.ts";
import type { Document, Span } from "../code/document.ts";
import { eachLineOnce } from "../code/each-line-once.ts";
import { holds, lineCount, textOfLines } from "../code/outline.ts";
import { bytesOf, condense, linesOf, quoteOf, wholeDefinition, type Worth } from "../code/quotes.ts";
import type { Term } from "../code/terms.ts";
import { entryBytes, GAP, numbersOf, type Passage } from "../reply/passage.ts";
import { lackIn, membersOf } from "./missing-names.ts";
import { constantNamed, constantsIn, limitsIn, tablesIndexedBy, valuesIn } from "./source-constants.ts";
import type { Trace } from "./source-references.ts";
import type { Evidence, Suspect } from "./source-suspects.ts";
import { functionAt, holdersOf, isInTest, type Spot, termsIn, testAt, testsIn } from "./source-tests.ts";

/** A trace, with only those of its frames that are in the project. */
export interface Located extends Omit<Trace, "stacks"> {
  readonly stacks: ReadonlyArray<ReadonlyArray<Spot>>;
}

/** The lines around a frame's own: at the least, of a long test, and of a function that is too long to quote. */
const AROUND = { least: [2, 1], test: [12, 1], long: [14, 6] } as const;
const MAX_NAMES = 12;
/** A class, a module, a table or a test of up to so many lines is quoted whole. */
const WHOLE_LINES = { owner: 30, table: 50, test: 25 };
/** So many constants are quoted, each with up to so many lines. */
const CONSTANTS = { most: 4, lines: 6 };
/** So many causes get their function before any suspect does, and so many their test. */
const FIRST = { functions: 3, tests: 2 };
/** A second call costs an agent as much as 44 KB of reply. So a quote pays if it saves one that often. */
const BYTES_OF_A_CALL = 44_000;
/** A longer function is first quoted around its frame's line, and whole only as a suspect. */
const LONG_BYTES = 3000;
/** So few lines between two that are quoted of a long function are quoted too. */
const SMALL_GAP = 2;
const HEADING_BYTES = 150;
/** The short form of a long function, and how often it has the faulty line if the function does. */
const BRIEF = { bytes: 1800, share: 0.6 };
const MAX_SUSPECTS = 40;
const MAX_ROWS = 8;
/** A suspect comes with its constants if it is this likely. */
const LIKELY = 0.15;
const CHANGED = { uncommitted: "has uncommitted changes", lastCommit: "changed by the last commit" };
/** A changed line is worth as much as so many telling words. */
const CHANGED_WORTH = 20;
const NAME_AS_CODE = /\b[a-z]+(?:_[a-z\d]+|[A-Z][a-z\d]+)+\b/g;

const quote = (document: Document, lines: ReadonlyArray<number>, symbol?: string, line = 0): Passage => {
  const quoted = quoteOf(document, lines);
  const above = quoted.text.split("\n", Math.max(0, quoted.lines.indexOf(line || NaN)));
  const focus = above.reduce((sum, text) => sum + text.length + 1, 0);
  return { path: document.path, ...quoted, symbol, score: 1, focus };
};

const quoteSpan = (document: Document, { start, end }: Span, symbol?: string, line?: number) => {
  const lines = linesOf({ start: Math.max(1, start), end: Math.min(end, lineCount(document)) });
  const last = lines.findLastIndex((each) => textOfLines(document, each).trim() !== "");
  return quote(document, lines.slice(0, Math.max(0, last) + 1), symbol, line);
};

const around = (spot: Spot, [before, after]: readonly [number, number]) => {
  const { line = 1, end = Infinity, symbol } = functionAt(spot) ?? {};
  const start = Math.max(Math.min(line, spot.line), spot.line - before);
  return quoteSpan(spot.document, { start, end: Math.min(end, spot.line + after) }, symbol, spot.line);
};

/** All of a function's code. Its docstring and comments are left out unless they are short. */
const codeLines = ({ document, definition }: Placed, bytes = Infinity, worth: Worth = () => 0) =>
  condense(document, wholeDefinition(definition), bytes, worth);

const whole = ({ document, line }: Spot) => {
  const definition = functionAt({ document, line });
  return definition && quote(document, codeLines({ document, definition }), definition.symbol, line);
};

const constantsNamed = (names: ReadonlyArray<string>, own: Document, others: ReadonlyArray<Document>) =>
  [...new Set(names)]
    .flatMap((name) => constantNamed(name, own, others))
    .filter(({ definition: { line, end } }) => end - line < CONSTANTS.lines)
    .slice(0, CONSTANTS.most)
    .map(({ document, definition: { line, end, symbol } }) => quoteSpan(document, { start: line, end }, symbol));

/** A statement is worth the telling words that it has, the more if few of its function's lines have them. */
const worthIn = (placed: Placed, { words, changeIn }: Evidence): Worth => {
  const { document, definition } = placed;
  const changed = changeIn(placed)?.lines ?? [];
  const lines = holdersOf(linesOf(definition).map((line) => termsIn(document, { start: line, end: line })));
  const worthOf = (term: Term) =>
    Object.values(words).reduce((sum, each) => sum + (each.get(term) ?? 0), 0) / Math.sqrt(lines.get(term) ?? 1);
  return (statement) =>
    [...new Set(termsIn(document, statement))].reduce(
      (sum, term) => sum + worthOf(term),
      changed.some((line) => holds(statement, line)) ? CHANGED_WORTH : 0,
    );
};

const briefLines = (placed: Placed, evidence: Evidence) =>
  codeLines(placed, BRIEF.bytes, worthIn(placed, evidence)).flatMap((start, at, all) => {
    const end = (all[at + 1] ?? start + 1) - 1;
    return end - start <= SMALL_GAP ? linesOf({ start, end }) : start;
  });

/** The quotes of a suspect that save more than they cost, and by what factor. A long function has a brief and a whole one. */
const offersOf = ({ placed, chance, rows }: Suspect, evidence: Evidence) => {
  const { document, definition } = placed;
  const change = evidence.changeIn(placed);
  const passageOf = (lines: ReadonlyArray<number>): Passage => ({
    ...quote(document, lines, definition.symbol),
    score: chance,
    note: change && CHANGED[change.age],
  });
  const brief = briefLines(placed, evidence);
  // The whole takes the place of the brief, so it has all of that one's lines.
  const all = [...new Set([...codeLines(placed), ...brief])].sort((a, b) => a - b);
  const [allBytes, briefBytes] = [bytesOf(document, all), bytesOf(document, brief)];
  const share = Math.max(BRIEF.share, briefBytes / allBytes);
  const gainOf = (part: number, bytes: number) => (part * chance * BYTES_OF_A_CALL) / bytes;
  const first = passageOf(brief);
  const constants = chance >= LIKELY ? constantsNamed(valuesIn(first.text, document), document, []) : [];
  const keys = Array.from(
    Map.groupBy(rows.slice(0, MAX_ROWS), (row) => row.document),
    ([table, own]) => quote(table, [...new Set(own.map(({ line }) => line))]),
  );
  const gain = gainOf(share, briefBytes + HEADING_BYTES);
  const rest = briefBytes < allBytes ? Math.min(gain, gainOf(1 - share, allBytes - briefBytes)) : 0;
  return [
    { passages: [first, ...constants, ...keys], gain },
    { passages: [passageOf(all)], gain: rest },
  ].filter((offer) => offer.gain >= 1);
};

/** The suspects that are likely enough for their length, the best buy first. The score of each is its chance. */
export const suspectPassages = (suspects: ReadonlyArray<Suspect>, evidence: Evidence): ReadonlyArray<Passage> =>
  suspects
    .slice(0, MAX_SUSPECTS)
    .flatMap((suspect) => offersOf(suspect, evidence))
    .sort((a, b) => b.gain - a.gain)
    .flatMap(({ passages }) => passages);

const failingCode = ({ document, line }: Spot) => textOfLines(document, Math.max(1, line - AROUND.least[0]), line);

/** The constants that may decide the line where a failure arose. */
export const limitsOf = ({ stacks: [stack = []] }: Located) =>
  [...new Set(stack.slice(0, 1).flatMap((spot) => limitsIn(failingCode(spot))))].slice(0, MAX_NAMES);

/** The functions that a compiler's message may name. */
export const namesOf = ({ message, isStatic }: Located) =>
  isStatic ? [...new Set(message.match(NAME_AS_CODE))].slice(0, MAX_NAMES) : [];

/** `named` are the functions that a failure's message names. `modules` are the files that may lack a name. */
type Failure = Located & { readonly named: ReadonlyArray<Spot>; readonly modules: ReadonlyArray<Document> };

/** What a class or a module has in place of the name that it lacks: all of it if it is short, or else the line of each name. */
const ownerOf = ({ message, modules }: Failure, documents: ReadonlyArray<Document>): ReadonlyArray<Passage> => {
  const lack = lackIn(message);
  const found = lack && membersOf(lack, lack.paths ? modules : documents);
  if (!found) return [];
  const { document, owner, lines } = found;
  const [start, end] = [owner?.line ?? 1, owner?.end ?? lineCount(document)];
  if (end - start < WHOLE_LINES.owner) return [quoteSpan(document, { start, end }, owner?.symbol)];
  return lines.length > 0 ? [{ ...quote(document, lines, owner?.symbol), note: "its names" }] : [];
};

/** A test with its input: all of it, or of a long one the lines above the one that failed. */
const bodyOfTest = (spot: Spot) => {
  const test = testAt(spot);
  if (!test || test.end - test.line >= WHOLE_LINES.test) return around(spot, AROUND.test);
  const symbol = test.kind === "function" ? test.symbol : undefined;
  return quoteSpan(spot.document, { start: test.line, end: test.end }, symbol, spot.line);
};

const callersOf = (stack: ReadonlyArray<Spot> = []) =>
  stack
    .slice(1)
    .map(({ document, line }) => `${document.path}:${line}`)
    .join();

/** What a failure cannot be understood without. */
const planOf = (failure: Failure, documents: ReadonlyArray<Document>) => {
  const { stacks, named, marked, message, isStatic } = failure;
  const [own = [], ...others] = stacks.map((stack) => stack.filter((spot) => isStatic || !isInTest(spot)));
  // The innermost function that both used and freed the memory is the one that did so in the wrong order.
  const shared = own.filter((spot) => others[0]?.some((other) => functionAt(other) === functionAt(spot)));
  const isNews = (spot: Spot) => !isInTest(spot) || !marked.includes(textOfLines(spot.document, spot.line).trim());
  const leading = [...shared.slice(0, 1), ...own.slice(0, 1)];
  const isInCase = ({ document, line }: Spot) => testsIn(document).some((each) => holds(each, line));
  const innermost = stacks.flat().slice(0, 1);
  const test = isStatic ? undefined : (stacks[0]?.findLast(isInCase) ?? stacks[0]?.find(isInTest));
  return {
    line: innermost.filter(isNews),
    limits: innermost.flatMap(({ document }) => {
      const named = constantsNamed(limitsOf(failure), document, documents);
      // A constant or a macro may be made of others.
      const inner = named.flatMap(({ text, symbol }) => constantsIn(text).filter((name) => name !== symbol));
      return [...named, ...constantsNamed(inner, document, documents)];
    }),
    leading,
    // Where one call of a function both freed the memory and went on to use it, no other function is a suspect.
    isPlain: own.length > 0 && shared[0] === own[0] && callersOf(own) === callersOf(others[0]),
    owner: ownerOf(failure, documents),
    test: test && isNews(test) ? [bodyOfTest(test)] : [],
    values: leading.flatMap((spot) => [
      ...constantsNamed(valuesIn(whole(spot)?.text ?? "", spot.document), spot.document, documents),
      ...tablesIndexedBy(textOfLines(spot.document, spot.line), spot.document)
        .filter(({ start, end }) => end - start < WHOLE_LINES.table)
        .map((table) => quoteSpan(spot.document, table, table.name)),
    ]),
    // Any function on a leak's stack may be the one that should have freed the memory.
    further: [
      ...others.flatMap((stack) => stack.slice(0, 1)),
      ...named,
      ...(message.includes("LeakSanitizer") ? own : []),
    ],
  };
};

const isInside = (inner: Passage, outer: Passage) => {
  const lines = new Set(inner.path === outer.path ? numbersOf(outer) : []);
  const texts = inner.text.split("\n");
  return lines.size > 0 && numbersOf(inner).every((line, at) => line === GAP || lines.has(line) || !texts[at]?.trim());
};

/** The source for some failures, in `budget` bytes. */
export const sourceQuotes = (
  failures: ReadonlyArray<Failure>,
  suspects: ReadonlyArray<Passage>,
  documents: ReadonlyArray<Document>,
  budget: number,
): ReadonlyArray<Passage> => {
  let quotes: ReadonlyArray<Passage> = [];
  const add = (passage: Passage | undefined) => {
    if (!passage || quotes.some((each) => isInside(passage, each))) return passage !== undefined;
    const place = quotes.findIndex((each) => isInside(each, passage));
    const next = quotes
      .filter((each) => !isInside(each, passage))
      .toSpliced(place === -1 ? quotes.length : place, 0, { ...passage, score: 1 });
    const fits = next.reduce((sum, each) => sum + entryBytes(each), 0) <= budget;
    if (fits) quotes = next;
    return fits;
  };
  const addFunction = (spot: Spot) => {
    const passage = whole(spot);
    if (!passage || passage.text.length > LONG_BYTES || !add(passage)) add(around(spot, AROUND.long));
  };
  const addFunctions = (some: typeof plans) => {
    for (const spot of some.flatMap(({ line }) => line)) add(around(spot, AROUND.least));
    for (const passage of some.flatMap(({ limits }) => limits)) add(passage);
    for (const spot of some.flatMap(({ leading }) => leading)) addFunction(spot);
    for (const spot of some.flatMap(({ further }) => further)) addFunction(spot);
    for (const passage of some.flatMap(({ owner, values }) => [...owner, ...values])) add(passage);
  };

  const plans = failures.map((failure) => planOf(failure, documents));
  const isStatic = failures.every((failure) => failure.isStatic);
  addFunctions(isStatic ? plans : plans.slice(0, FIRST.functions));
  for (const passage of plans.slice(0, FIRST.tests).flatMap(({ test }) => test)) add(passage);
  if (!plans.every(({ isPlain }) => isPlain)) for (const passage of suspects) add(passage);
  addFunctions(plans.slice(FIRST.functions).filter(({ leading }) => leading.length > 0));
  if (suspects.length === 0) for (const spot of plans.flatMap(({ leading }) => leading)) add(whole(spot));
  return eachLineOnce(quotes);
};
