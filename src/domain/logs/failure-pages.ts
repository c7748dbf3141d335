// Which lines of a log go on the first page of a reply, and which on the later ones.
import { Array as Arr } from "effect";
import type { Passage } from "../reply/passage.ts";
import { type FailedTest, failedTestsOf, tallyOf } from "./failed-tests.ts";
import type { Analysis } from "./failure-analysis.ts";
import { gistOf } from "./failure-blocks.ts";
import { countedOnly } from "./failure-causes.ts";
import { type Entries, entriesOf, type Style } from "./failure-entries.ts";
import { DEFINITE, type RankedBlock } from "./failure-ranking.ts";
import { fillerOf } from "./filler.ts";
import { newsOf, ROUTINE } from "./first-page.ts";
import { bodyOf, indentOf, isSanitizerReport, kindsOf } from "./line-grammar.ts";
import { endOfReport } from "./sanitizer-reports.ts";
import { detailsOf, loadErrorsOf } from "./test-details.ts";

/** A page is full when so many lines did not fit. */
const MISSES = 12;
/** The gists of further failures take up to this share of a page, if they have this share of the best one's weight. */
const GISTS = { room: 0.45, weight: 0.15 };
/** The failed tests are all named if that takes no more than this share of a page. Else only so much goes to them. */
const ROLL = { whole: 0.8, part: 0.25 };
/** Where so many tests cannot all be named, a few names tell as much as a dozen. */
const LONG_ROLL = { tests: 50, named: 3 };
/** A page of so many bytes has the place and the values of so many failed tests, in up to this share of it. */
const DETAILS = { page: 4000, tests: 12, room: 0.7 };
/** The most lines that count as one diagnostic, and as the report of a crash. */
const WHOLE_LINES = { diagnostic: 40, crash: 6 };
const CRASHES = 3;
export const FURTHER = "further failures";
/** A gap of so few lines between two that are shown is closed if there is room. */
const SMALL_GAP = 3;
const NO_FILLING = kindsOf(...ROUTINE, "script", "warning", "test", "diagnostic");
const VAGUE = kindsOf("trouble", "warning");
const SAYS_SOMETHING = /[\p{L}\p{N}^]/u;

/** Takes from `waiting`, best first, the lines that fit in `budget` bytes of evidence. */
const fill = (entries: Entries, waiting: Set<number>, budget: number, essential?: ReadonlySet<number>) => {
  const chosen: Array<number> = [];
  let [left, misses] = [budget, 0];
  for (const at of waiting) {
    const place = chosen.findLastIndex((other) => other < at) + 1;
    const bytes = entries.bytesOf(chosen[place - 1], at, chosen[place]);
    if (bytes > left && chosen.length > 0) {
      if (++misses === MISSES) break;
      continue;
    }
    chosen.splice(place, 0, at);
    waiting.delete(at);
    left -= bytes;
  }
  return entries.passages(chosen, essential);
};

const byValue = ({ lines, values }: Analysis, from = 0, to = lines.length - 1) =>
  Array.from({ length: to - from + 1 }, (_, offset) => from + offset)
    .filter((at) => SAYS_SOMETHING.test(lines[at]?.text ?? ""))
    .sort((a, b) => (values[b] ?? 0) - (values[a] ?? 0) || a - b);

/** The result leads a run that passed. After a failure it comes second, where a reply that shrinks still holds it. */
const withResultEarly = ({ lines, summary, outcome }: Analysis, passages: ReadonlyArray<Passage>) => {
  const isResult = ({ start = 0, end = 0 }: Passage) =>
    summary.some((at) => start <= (lines[at]?.number ?? 0) && (lines[at]?.number ?? 0) <= end);
  if (outcome === "passed" && summary.length === 0) return passages.toSorted((a, b) => (a.start ?? 0) - (b.start ?? 0));
  const fixed = outcome === "passed" ? 0 : 1;
  const others = passages.slice(fixed).sort((a, b) => Number(isResult(b)) - Number(isResult(a)));
  return [...passages.slice(0, fixed), ...others];
};

/** Whether a block is a failure to name before the details of any. Tests that fail alike are one piece of news. */
const isHeadline = ({ kind, cause, repeat, listed, akin }: RankedBlock) =>
  DEFINITE.has(kind) && cause !== undefined && repeat === 0 && !listed && !(akin && kind === "test");

/** A compiler's error with the source, the marks and the notes that it prints under it. */
const diagnosticOf = ({ lines }: Analysis, block: RankedBlock) => {
  const margin = indentOf(lines[block.from]?.text ?? "");
  const below = lines.slice(block.from + 1, Math.min(block.to, block.from + WHOLE_LINES.diagnostic) + 1);
  const end = below.findIndex(
    ({ text, kind }) =>
      kind !== "blank" && kind !== "logged" && indentOf(text) <= margin && !CONTINUES_DIAGNOSTIC.test(bodyOf(text)),
  );
  const own = below.slice(0, end === -1 ? undefined : end);
  return [...gistOf(lines, block), ...own.flatMap(({ kind }, at) => (kind === "blank" ? [] : [block.from + 1 + at]))];
};

const CONTINUES_DIAGNOSTIC = /^(?:\d+ |[|^~]|\.\.\.|(?:\S+ )?(?:note|help):)/;

/** A sanitizer ends its report with a line that sums it up. */
const crashOf = ({ lines }: Analysis, block: RankedBlock) => {
  const end = lines.slice(block.from, block.from + 1).some(isSanitizerReport) ? endOfReport(lines, block.from) : [];
  const start = Arr.range(block.from, Math.min(block.to, block.from + WHOLE_LINES.crash - 1));
  const said = [...start.filter((at) => at < (end[0] ?? 0) && lines[at]?.kind !== "blank"), ...end];
  return [...gistOf(lines, block), ...said];
};

/** The fewest lines that make sense of a failure. */
const coreOf = (analysis: Analysis, block: RankedBlock) => {
  if (block.kind === "diagnostic") return diagnosticOf(analysis, block);
  return block.kind === "crash" ? crashOf(analysis, block) : gistOf(analysis.lines, block);
};

/** Python's stack starts with the line of the test that led to the failure. */
const entranceOf = ({ lines }: Analysis, { kind, from, cause = from }: RankedBlock) =>
  kind === "test"
    ? Arr.range(from, cause)
        .filter((at) => lines[at]?.kind === "frame")
        .slice(0, 1)
    : [];

/** The items from the start whose lines fit in `room`. */
const asFit = (entries: Entries, items: ReadonlyArray<ReadonlyArray<number>>, room: number) => {
  const taken: Array<number> = [];
  const end = items.findIndex((item) => (taken.push(...item), entries.bytesOfAll(taken) > room));
  return end === -1 ? items : items.slice(0, end);
};

/** For each failed test its name, and its message unless an earlier test had the same. */
const rollOf = (analysis: Analysis, tests: ReadonlyArray<FailedTest>) => {
  const said = new Set<string>();
  return tests.map(({ named, blocks, said: at = -1 }) => {
    const message = analysis.lines[at]?.text.trim();
    if (message === undefined) return named;
    // The lines of a runner's list stand together, and so take the least room.
    if (said.has(message)) return blocks.length > 1 ? blocks.slice(-1).map(({ from }) => from) : named;
    said.add(message);
    return [...named, at];
  });
};

/** What the first page must have, what it should have, the failed tests that it has no room to name, and what it can do without. */
const headlinesOf = (analysis: Analysis, entries: Entries, budget: number) => {
  const { blocks, outcome, summary } = analysis;
  const least = (blocks[0]?.weight ?? 0) * GISTS.weight;
  const [first, ...others] = blocks.filter((block) => isHeadline(block) && block.weight >= least);
  const hasFailed = outcome !== "passed";
  const isCrash = ({ kind, from, step }: RankedBlock) =>
    (kind === "crash" && step.suspect) || analysis.lines.slice(from, from + 1).some(isSanitizerReport);
  const crashes = blocks.filter((block) => hasFailed && block.repeat === 0 && isCrash(block));
  const tests = hasFailed ? failedTestsOf(analysis) : [];
  const counted = countedOnly(analysis, tests);
  const roll = rollOf(
    analysis,
    tests.filter((test) => !counted.has(test)),
  );
  // Where no known runner has counted them, the failed tests are a guess, and must not displace the first one's details.
  const isSure =
    tallyOf(analysis.lines) !== undefined ||
    !analysis.steps.some(({ to }) => analysis.lines[to]?.kind === "stepFailed");
  const fitsWhole = asFit(entries, roll, budget * (isSure ? ROLL.whole : ROLL.part)).length === roll.length;
  const named = fitsWhole
    ? roll
    : asFit(entries, roll.length > LONG_ROLL.tests ? roll.slice(0, LONG_ROLL.named) : roll, budget * ROLL.part);
  const nameless = fitsWhole || roll.length <= LONG_ROLL.tests ? [] : tests.filter(({ said }) => said === undefined);
  const cores = (some: ReadonlyArray<RankedBlock>) => some.map((block) => coreOf(analysis, block));
  const lead = first ? [...coreOf(analysis, first), ...entranceOf(analysis, first)] : [];
  const opening = first?.kind === "test" ? lead.filter((at) => at === first.from || at === first.cause) : lead;
  const detailed = budget >= DETAILS.page ? tests.filter((test) => !counted.has(test)).slice(0, DETAILS.tests) : [];
  const details = detailed.map((test) => detailsOf(analysis, test));
  const inTurn = [...details.map(({ place }) => place), ...details.map(({ values }) => values)];
  const fatal = [
    ...cores(crashes.slice(0, CRASHES)).flat(),
    ...loadErrorsOf(analysis, tests.slice(0, LONG_ROLL.tests)).slice(0, CRASHES),
  ];
  return {
    essential: [...opening, ...summary, ...fatal, ...named.flat(), ...lead],
    further: [
      ...asFit(entries, cores(others), budget * GISTS.room),
      ...asFit(entries, inTurn, budget * DETAILS.room),
    ].flat(),
    unnamed: isSure ? roll.slice(named.length).flat() : [],
    filler: fillerOf(analysis, tests, new Set([...counted, ...nameless])),
  };
};

/** What the names of the failures take of a first page, and what they take with their gists. */
export const gistBytes = (analysis: Analysis, style: Style, budget: number) => {
  const entries = entriesOf(analysis, style);
  const { essential, further } = headlinesOf(analysis, entries, budget);
  return { least: entries.bytesOfAll(essential), all: entries.bytesOfAll([...essential, ...further]) };
};

/** The lines that stand in small gaps between `chosen` ones. */
const inSmallGaps = ({ lines }: Analysis, chosen: ReadonlyArray<number>) =>
  chosen
    .toSorted((a, b) => a - b)
    .flatMap((at, index, all) => {
      const next = all[index + 1] ?? at;
      const isSmall = next - at > 1 && (lines[next]?.number ?? 0) - (lines[at]?.number ?? 0) <= SMALL_GAP + 1;
      const between = isSmall ? Arr.range(at + 1, next - 1) : [];
      const isNoise = (each: number) => NO_FILLING.has(lines[each]?.kind ?? "blank") || lines[each]?.isUsual;
      return between.some(isNoise) ? [] : between.filter((each) => lines[each]?.kind !== "blank");
    });

/**
 * The log's lines, a reply's room at a time: the news, then the gist of every other failure, then all else by worth.
 * On the first page, `reserved` bytes are left for other things, or added if the number is negative.
 */
export function* pagesOf(analysis: Analysis, style: Style, budget: number, reserved = 0) {
  const { lines, blocks } = analysis;
  const entries = entriesOf(analysis, style);
  const all = byValue(analysis);
  const { essential, further, unnamed, filler } = headlinesOf(analysis, entries, Math.max(budget, budget - reserved));
  const news = [
    ...essential,
    ...(blocks.some(isHeadline) ? [] : all.slice(0, 1)),
    ...further,
    ...newsOf(analysis, all).filter((at) => !filler.has(at)),
  ];
  let waiting = new Set([...news, ...inSmallGaps(analysis, news).filter((at) => !filler.has(at))]);
  let offered = new Set(waiting);
  const room = Math.max(budget - reserved, Math.min(budget, entries.bytesOfAll(essential)));
  const page = waiting.size > 0 ? withResultEarly(analysis, fill(entries, waiting, room, new Set(essential))) : [];
  const lacking = [...unnamed, ...essential].filter((at) => waiting.has(at) || !offered.has(at));
  if (page.length > 0) yield lacking.length > 0 ? [...page, { ...entries.asOne(lacking), note: FURTHER }] : page;

  const gists = () =>
    blocks.filter(({ kind, repeat }) => repeat === 0 && !VAGUE.has(kind)).flatMap((block) => gistOf(lines, block));
  for (const tier of [() => [], gists, () => all]) {
    waiting = new Set([...waiting, ...tier().filter((at) => !offered.has(at))]);
    offered = new Set([...offered, ...waiting]);
    while (waiting.size > 0) yield withResultEarly(analysis, fill(entries, waiting, budget));
  }
}

/** One failure as one passage. */
export const passageOfBlock = (analysis: Analysis, style: Style, { from, to }: RankedBlock, budget: number) =>
  fill(entriesOf(analysis, style), new Set([from, ...byValue(analysis, from, to)]), budget)[0];
