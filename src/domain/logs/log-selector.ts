// Turns the skim of a build's or a test run's log, and the matches for a question, into a selection.
import { entryBytes, type Passage } from "../reply/passage.ts";
import type { Query, Selection } from "../reply/selection.ts";
import { plural } from "../text/plural.ts";
import type { Work } from "../work/work.ts";
import { type Contents, differences, isIn } from "./baseline.ts";
import { failedTestsOf, tallyOf } from "./failed-tests.ts";
import { analyse, type Analysis } from "./failure-analysis.ts";
import { causesInWords } from "./failure-causes.ts";
import type { Style } from "./failure-entries.ts";
import { gistBytes, pagesOf, passageOfBlock } from "./failure-pages.ts";
import { DEFINITE } from "./failure-ranking.ts";
import { focusLine, intentOf, type Matches } from "./log-search.ts";
import { outcomeOf } from "./outcome.ts";
import type { Skim } from "./skim.ts";
import { type Trace, tracesOf } from "./source-references.ts";

type Passages = ReadonlyArray<Passage>;

const MAX_TRACES = 8;
/** The share of a reply that source code may take: at the least, and where the failures' gists leave it. */
const SOURCE_SHARE = { least: 0.25, most: 0.75 };
/** Beside its source, a log's details take no more than these bytes, or this share of a larger reply. */
const DETAILS = { bytes: 4500, share: 0.3 };
/** So many of the best matches are widened to the failure that they are in, of so many bytes. */
const WIDENED = { matches: 10, bytes: 1100 };
/** When failures are asked for, the most of a reply that goes to matches for the caller's own words. */
const MATCH_SHARE = 0.45;
/** The most of a reply that goes to what differs from a baseline, and the least share of the best difference's worth. */
const DIFFERENCES = { share: 0.35, worth: 0.1 };

/** What one pass over a log has gathered. */
export interface Scanned {
  readonly path: string | undefined;
  readonly bytes: number;
  readonly skim: Skim;
  readonly matches?: Matches | undefined;
  /** Of the command that wrote it, where that is known. */
  readonly exitCode?: number | undefined;
  /** Its different lines, where the query has a baseline to compare them with. */
  readonly contents?: Contents | undefined;
}

/** What was found in a log, before the source lines that it names have been read. */
export interface Findings {
  readonly analysis: Analysis;
  readonly traces: ReadonlyArray<Trace>;
  readonly roomForSource: (reserved: number) => number;
  readonly selection: (sourceLines: Passages, reserved?: number) => Selection;
}

interface Log {
  readonly analysis: Analysis;
  readonly style: Style;
}

export const bytesOf = (passages: Passages) => passages.reduce((sum, each) => sum + entryBytes(each), 0);
const later = (passage: Passage) => ({ ...passage, score: 0, needed: undefined });

const holds = ({ start = 0, end = 0, text }: Passage, match: Passage) =>
  start <= (match.end ?? 0) && (match.start ?? 0) <= end && text.includes(focusLine(match).text);

/** A match inside a failure stands for the whole failure, since a window may end before its message. */
const widen = ({ analysis, style }: Log, matches: Passages) => {
  const best: Array<Passage> = [];
  for (const match of matches.slice(0, WIDENED.matches)) {
    const { number } = focusLine(match);
    const block = analysis.blockAt[analysis.lines.findIndex((line) => line.number === number)];
    const whole = block && DEFINITE.has(block.kind) ? passageOfBlock(analysis, style, block, WIDENED.bytes) : undefined;
    if (!whole || !holds(whole, match)) best.push(match);
    else if (!best.some(({ text }) => text === whole.text)) best.push({ ...whole, score: match.score });
  }
  return [...best, ...matches.slice(WIDENED.matches)];
};

/** The failures, with the best matches for the caller's own words, and with what goes `beside` them. */
const failuresFirst = (
  { analysis, style }: Log,
  query: Query,
  matched: Passages,
  beside: Passages,
  reserved: number,
) => {
  const { task, budget, limit } = query;
  let room = budget * MATCH_SHARE;
  const leading = matched.filter((match) => room > 0 && (room -= entryBytes(match)) >= 0);
  const pages = pagesOf(analysis, style, budget, reserved + bytesOf([...leading, ...beside]));
  const failures = pages.next().value ?? [];
  const inPlace = (match: Passage) => failures.find((each) => holds(each, match)) ?? match;
  const [best, others] = [failures.slice(0, 2), failures.slice(2)];
  // `terms` are what the caller expects in the answer. A question's words may be anywhere, so they outrank only failures.
  const preferred = leading
    .slice(0, 1)
    .map(inPlace)
    .filter((each) => task === "" || failures.includes(each));
  const first = new Set([
    ...preferred,
    ...best,
    ...leading.map(inPlace),
    ...beside,
    ...others,
    ...matched.map(inPlace),
  ]);
  // One more than the limit, so that the total tells `expand` that there is more.
  return [...first, ...pages.flatMap((page) => page.map(later)).take(Math.max(0, limit - first.size) + 1)];
};

/** How much failed or passed: "3 tests, 2 causes". Empty where the log does not tell. */
export const extentOf = (analysis: Analysis) => {
  const { lines, blocks, outcome, steps } = analysis;
  const tally = tallyOf(steps.flatMap(({ suspect, from, to }) => (suspect ? lines.slice(from, to + 1) : [])));
  if (outcome !== "failed") return tally && outcome === "passed" ? plural(tally.ran, "test") : "";
  const tests = failedTestsOf(analysis);
  const failed = tally?.failed || tests.length;
  const causes = failed > 1 ? causesInWords(analysis, tests, failed) : undefined;
  const own = blocks.filter(({ repeat, step }) => repeat === 0 && step.suspect);
  const errors = own.reduce((sum, { kind, count }) => sum + (kind === "diagnostic" ? count : 0), 0);
  return [
    failed > 0 && `${failed}${tally?.failed ? ` of ${plural(tally.ran, "test")}` : failed > 1 ? " tests" : " test"}`,
    causes,
    failed === 0 && errors > 0 && plural(errors, "error"),
    own.some(({ kind }) => kind === "crash") && "a fatal error",
  ]
    .filter(Boolean)
    .join(", ");
};

/** What differs from the baseline: as much as fits its share of the first reply, and the rest. */
const comparison = ({ lines, blocks }: Analysis, now: Contents, good: Contents, budget: number) => {
  const failures = blocks.slice(0, 3).flatMap(({ from, to }) => lines.slice(from, to + 1).map(({ text }) => text));
  const all = differences(now, good, failures.join("\n"), lines[blocks[0]?.from ?? -1]?.number ?? Infinity);
  let room = budget * DIFFERENCES.share;
  const least = (all[0]?.worth ?? 0) * DIFFERENCES.worth;
  const shown = all.filter(({ worth, passages }) => worth >= least && (room -= bytesOf(passages)) >= 0);
  const scope = now.isCut || good.isCut ? " (the logs are too long to compare in full)" : "";
  return {
    shown: shown.flatMap(({ passages }, at) => passages.map((each) => ({ ...each, needed: at === 0 }))),
    rest: all.slice(shown.length).flatMap(({ passages }) => passages.map(later)),
    words: `${plural(all.length, "other difference")} from the baseline${scope}${shown.length < all.length ? `, ${shown.length} shown` : ""}`,
  };
};

/** A log's failures, or what a question asks of it. */
export function* findingsOf({ path, bytes, skim, matches, exitCode, contents }: Scanned, query: Query): Work<Findings> {
  const { baseline } = query;
  const { failures, search } = intentOf(query);
  const outcome = outcomeOf(skim.lines, exitCode);
  const lines = baseline ? skim.lines.map((line) => ({ ...line, isUsual: isIn(baseline, line.text) })) : skim.lines;
  yield;
  const analysis = yield* analyse({ ...skim, lines }, outcome);
  const log = { analysis, style: { path, keepTimes: query.task !== "" } };
  yield;
  const ranked = matches?.passages ?? [];
  const [hits, samples] = [ranked.filter(({ score }) => score > 0), ranked.filter(({ score }) => score === 0)];
  const matched = search ? widen(log, hits) : [];
  const compared = baseline && contents && comparison(analysis, contents, baseline, query.budget);
  // A line that is shown as a difference need not be shown again.
  const differing = new Set(compared?.shown.flatMap((each) => (each.path === path ? each.start : [])));
  lines.forEach(({ number }, at) => differing.has(number) && analysis.values.fill(0, at, at + 1));
  yield;

  /** With nothing to search for, a summary is the notable lines and then samples of the whole. */
  const matchesFirst = () => {
    const [notable = []] = pagesOf(analysis, log.style, query.budget / 2);
    const unneeded = notable.map((passage) => ({ ...passage, needed: undefined }));
    return search ? [...matched, ...notable.map(later), ...samples] : [...unneeded, ...ranked];
  };

  const usualDetails = Math.max(DETAILS.bytes, query.budget * DETAILS.share);
  const roomForDetails = () => Math.max(usualDetails, gistBytes(analysis, log.style, query.budget).all);

  const hasOutcome = query.task === "" || (failures && (outcome !== "unknown" || compared !== undefined));
  const verdict = outcome === "unknown" ? "unknown: the log does not say how the run ended" : outcome;
  const headline = [[verdict, extentOf(analysis)].filter(Boolean).join(": "), compared?.words];
  return {
    analysis,
    traces: failures ? tracesOf(analysis, MAX_TRACES) : [],
    roomForSource(reserved) {
      const room = query.budget - reserved;
      const { least, all } = gistBytes(analysis, log.style, query.budget);
      // The details of a tenth failure tell less than the function that is at fault.
      const spare = room - Math.max(least, Math.min(all, usualDetails)) - bytesOf(compared?.shown ?? []);
      return Math.max(room * SOURCE_SHARE.least, Math.min(room * SOURCE_SHARE.most, spare));
    },
    selection(sourceLines, reserved = 0) {
      const beside = [...(compared?.shown ?? []), ...sourceLines];
      const unused = sourceLines.length > 0 && !search ? query.budget - bytesOf(beside) - roomForDetails() : -Infinity;
      const found = failures ? failuresFirst(log, query, matched, beside, Math.max(reserved, unused)) : [];
      const [first, rest] = [found.filter(({ score }) => score > 0), found.filter(({ score }) => score <= 0)];
      const passages = failures ? [...first, ...(compared?.rest ?? []), ...rest] : matchesFirst();
      return {
        headline: hasOutcome ? [...headline, plural(skim.length, "line")].filter(Boolean).join(". ") : undefined,
        passages: passages.slice(0, Math.max(query.limit, first.findLastIndex(({ needed }) => needed) + 1)),
        total: Math.max(passages.length, matches?.total ?? analysis.blocks.length),
        inputBytes: bytes,
        notes: passages.length === 0 ? ["The log has no text."] : failures ? undefined : matches?.notes,
        facts: hasOutcome ? { outcome } : undefined,
        layout: { quoted: failures ? 2 : 1, located: 1, scoredOnly: failures && (outcome !== "unknown" || !!compared) },
      };
    },
  };
}
