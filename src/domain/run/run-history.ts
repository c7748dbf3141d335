// What is new, fixed and unchanged since the last run of the same command.
import { hash } from "node:crypto";
import { Array as Arr, Schema } from "effect";
import { withoutIncidentals } from "../logs/baseline.ts";
import { failedTestsOf, lastPart, messageOf, tallyOf, testName } from "../logs/failed-tests.ts";
import type { Analysis } from "../logs/failure-analysis.ts";
import { gistOf } from "../logs/failure-blocks.ts";
import type { RankedBlock } from "../logs/failure-ranking.ts";
import { shorten } from "../logs/line-cleaning.ts";
import { bodyOf, FRAMES, type Line } from "../logs/line-grammar.ts";
import type { Skim } from "../logs/skim.ts";

const Failure = Schema.Struct({
  /** A test's name, or a compiler's file and message with no line number. */
  name: Schema.String,
  message: Schema.String,
  /** A hash of the message and the values that were compared. */
  print: Schema.String,
  isTest: Schema.Boolean,
});
type Failure = typeof Failure.Type;

/** What is kept of a run for the next. */
export const RunRecord = Schema.Struct({ ran: Schema.Int, skipped: Schema.Int, failures: Schema.Array(Failure) });
export type RunRecord = typeof RunRecord.Type;

export interface Changes {
  /** Failures that the last run did not have, and those whose message or values differ from then. */
  readonly new: ReadonlyArray<string>;
  readonly changed: ReadonlyArray<string>;
  readonly fixed: ReadonlyArray<string>;
  /** They failed last time, and nothing shows that they ran now. */
  readonly not_run: ReadonlyArray<string>;
  readonly unchanged: ReadonlyArray<{ readonly names: ReadonlyArray<string>; readonly message: string }>;
}

const MESSAGE_CHARS = 140;
const POSITION = /\(\d+,\d+\)|:\[\d+,\d+\]|:\d+(?::\d+)?(?=[: )]|$)|^\d+:\d+ +|(?<=^thread '[^']*') \(\d+\)/g;
const FILE_THAT_FAILED = /^ERROR collecting |^Test suite failed to run/;
/** How runners say that they did not get to every test. */
const STOPPED =
  /^!+ |^Bail out|^panic: |\[(?:build|setup) failed\]|\d+ of \d+ total$|Test suite failed to run|ERROR collecting |^(?:Fatal Python|Segmentation|Killed)/;
const STOPS_EARLY = /(?:^|\s)(?:-x|--?(?:bail|maxfail|exitfirst|fail-?fast|stop-on-\w+))\b/;
/** A test that was passed over, or a line that stands for a whole file. */
const NOT_ONE_PASS =
  /SKIP|XFAIL|TODO|\.\.\. (?:ignored|skipped)|\(\d+ tests?\b|^(?:\S+ )?[.sxX]+ *(?:\[ *\d+%\])?$|^PASS |^Tests run/;

const printOf = (lines: ReadonlyArray<Line>, at: ReadonlyArray<number>, message: string) => {
  const said = at.flatMap((each) => (FRAMES.has(lines[each]?.kind ?? "frame") ? [] : bodyOf(lines[each]?.text ?? "")));
  return hash("sha1", withoutIncidentals([message, ...said].join("\n")).replace(POSITION, ""), "base64url").slice(
    0,
    12,
  );
};

const failuresOf = (analysis: Analysis): ReadonlyArray<Failure & { blocks: ReadonlyArray<RankedBlock> }> => {
  const { lines, blocks } = analysis;
  const tests = failedTestsOf(analysis).map((test) => {
    const [report] = test.blocks;
    const below = gistOf(lines, report).filter((at) => at > (report.cause ?? Infinity));
    const [first, next] = [messageOf(lines, test), lines[(test.said ?? -2) + 1]];
    // Jest's first line is the same for every comparison, and Rust's says only where.
    const values = below.flatMap((at) => (lines[at]?.kind === "assertion" ? bodyOf(lines[at].text) : []));
    const isVague = first.startsWith("expect(") && values.length > 0;
    const message = isVague ? values.join(", ") : /^thread '.*:$/.test(first) ? (next?.text ?? first) : first;
    return {
      name: test.name,
      message: shorten(message, MESSAGE_CHARS),
      print: printOf(lines, below, first),
      isTest: !FILE_THAT_FAILED.test(test.name),
      blocks: test.blocks,
    };
  });
  const errors = blocks
    .filter(({ kind }) => kind === "diagnostic")
    .sort((a, b) => a.from - b.from)
    .map((block) => {
      const texts = [block.title, block.from].flatMap((at) => (at === undefined ? [] : bodyOf(lines[at]?.text ?? "")));
      const name = texts.map((text) => text.replace(POSITION, "").replace(/\s+/g, " ")).join(" ");
      return { name: shorten(name, 2 * MESSAGE_CHARS), message: "", print: "", isTest: false, blocks: [block] };
    });
  return [...tests, ...errors];
};

/** Gives the test of whether a failure that is no longer in the output was looked for at all. */
const proofOf = (analysis: Analysis, before: RunRecord, command: string, news: { any: boolean; tests: number }) => {
  const { lines, blocks, outcome, length } = analysis;
  const tally = tallyOf(lines);
  const passes = lines.filter(({ kind, text }) => kind === "testPassed" && !NOT_ONE_PASS.test(bodyOf(text)));
  const passed = Map.groupBy(
    passes.map(({ text }) => testName(text)),
    lastPart,
  );
  const wasStopped =
    outcome !== "passed" &&
    (STOPS_EARLY.test(command) ||
      blocks.some(({ kind }) => kind === "crash") ||
      lines.some(({ text, kind, isQuoted }) => (!isQuoted || kind === "summaryFailed") && STOPPED.test(bodyOf(text))));
  const hasEnded = lines.some(({ kind }) => kind === "summaryFailed" || kind === "summaryPassed");
  const ranAll = tally
    ? tally.ran >= before.ran && tally.skipped <= before.skipped && tally.failed <= news.tests
    : before.ran === 0 && hasEnded && !blocks.some(({ kind }) => kind === "diagnostic");
  // Where the runner names each test that passed, one that it does not name was skipped, renamed or deleted.
  const namesPasses = tally ? passes.length >= Math.max(1, tally.ran - tally.failed) : passes.length > 0;
  const isNamed = (name: string) =>
    passed.get(lastPart(name))?.some((each) => name.endsWith(each) || each.endsWith(name)) ?? false;

  const isFixed = ({ name, isTest }: Failure) => {
    if (isTest) return isNamed(name) || (ranAll && !wasStopped && !namesPasses);
    // A compiler that finds a new error may stop before the old ones.
    return outcome === "passed" || (!wasStopped && (tally !== undefined || (!news.any && lines.length >= length)));
  };
  return { isFixed, isWhole: !wasStopped && (tally !== undefined || outcome === "passed"), tally };
};

const NOTHING: RunRecord = { ran: 0, skipped: 0, failures: [] };

/** `rest` is the output without the failures that are as they were. */
export const compareRuns = (analysis: Analysis, command: string, before = NOTHING) => {
  const now = analysis.outcome === "passed" ? [] : failuresOf(analysis);
  const waiting = Map.groupBy(before.failures, ({ name }) => name);
  const sorted = Object.groupBy(now, ({ name, print }) => {
    const earlier = waiting.get(name)?.shift();
    return !earlier ? "new" : earlier.print === print ? "unchanged" : "changed";
  });
  const news = { any: sorted.new !== undefined || now.length === 0, tests: now.filter(({ isTest }) => isTest).length };
  const { isFixed, isWhole, tally } = proofOf(analysis, before, command, news);
  const gone = Object.groupBy([...waiting.values()].flat(), (failure) => (isFixed(failure) ? "fixed" : "notRun"));

  const namesOf = (failures: ReadonlyArray<Failure> = []) => failures.map(({ name }) => name);
  const byMessage = Map.groupBy(sorted.unchanged ?? [], ({ message, name }) => message || name);
  const changes: Changes = {
    new: namesOf(sorted.new),
    changed: namesOf(sorted.changed),
    fixed: namesOf(gone.fixed),
    not_run: namesOf(gone.notRun),
    unchanged: [...byMessage.values()].map((alike) => ({ names: namesOf(alike), message: alike[0]?.message ?? "" })),
  };
  const { ran, skipped } = isWhole || (tally?.ran ?? 0) > before.ran ? (tally ?? NOTHING) : before;
  const failures = [...now, ...(isWhole ? [] : (gone.notRun ?? []))];
  const record: RunRecord = {
    ran,
    skipped,
    failures: failures.map(({ name, message, print, isTest }) => ({ name, message, print, isTest })),
  };

  const isOld = new Uint8Array(analysis.lines.length);
  for (const { from, to } of sorted.unchanged?.flatMap(({ blocks }) => blocks) ?? []) isOld.fill(1, from, to + 1);
  const rest: Skim = { ...analysis, lines: analysis.lines.filter((_, at) => !isOld[at]) };
  return { changes: before.failures.length > 0 ? changes : undefined, record, rest };
};

/** "1 new, 2 fixed, 3 unchanged". */
export const changesInWords = (changes: Changes) =>
  Object.entries({ ...changes, unchanged: changes.unchanged.flatMap(({ names }) => names) })
    .flatMap(([kind, { length }]) => (length > 0 ? `${length} ${kind.replace("_", " ")}` : []))
    .join(", ");

/** Names in a row. A file or suite that one shares with the name before it is not said again. */
const inRow = (names: ReadonlyArray<string>) =>
  names
    .map((name, at) => {
      const suite = /^[^[]*(?:::| [›>] )/.exec(name)?.[0];
      return suite && names[at - 1]?.startsWith(suite) ? name.slice(suite.length) : name;
    })
    .join(", ");

const NAMES_IN_ROW = 20;

/** The changes as a reply has them. What is new or changed is quoted there, so it is named only beside old failures. */
export const changesAsFacts = ({ unchanged, ...changes }: Changes) => ({
  ...changes,
  ...(unchanged.length === 0 && changes.changed.length === 0 && { new: [] }),
  unchanged: unchanged.flatMap(({ names, message }) =>
    Arr.chunksOf([...new Set(names)], NAMES_IN_ROW).map((row) => [inRow(row), message].filter(Boolean).join(": ")),
  ),
});
