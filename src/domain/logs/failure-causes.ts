// How many causes the failed tests have, and which tests a count stands for.
import { roleOf } from "../code/file-roles.ts";
import { plural } from "../text/plural.ts";
import { type FailedTest, tallyOf } from "./failed-tests.ts";
import type { Analysis } from "./failure-analysis.ts";
import type { RankedBlock } from "./failure-ranking.ts";
import { bodyOf } from "./line-grammar.ts";

type Tests = ReadonlyArray<FailedTest>;

/** Of more than so many tests with one cause, only a few are named. */
const CROWD = { least: 20, named: 3 };
/** With more different messages than this, they are not compared with each other. */
const MAX_COMPARED = 50;
const IS_COMPARISON = /assert|expect|evaluated to a falsy/i;
/** A quoted value, or a message, that is too long for two failures to share by chance. */
const QUOTED_VALUE = /'[^'\s]{10,}'|"[^"\s]{10,}"/g;
const TELLING_CHARS = 30;

/** One block for each message of the tests. */
const reportsOf = ({ blockAt, blocks }: Analysis, tests: Tests) => {
  const groups = new Set(tests.map(({ said = -1 }) => blockAt[said]?.group));
  return blocks.filter(({ group, repeat }) => repeat === 0 && groups.has(group));
};

/** A long log's skim keeps the names of more tests than it keeps reports of. Their counts tell that none is missing. */
const areAllCounted = (reports: ReadonlyArray<RankedBlock>, failed: number) =>
  reports.some(({ count }) => count > CROWD.least) && reports.reduce((sum, { count }) => sum + count, 0) >= failed;

/** What would show another error to have the same cause, and the text in which to look for another's signs. */
const signsOf = ({ lines }: Analysis, { from, to, cause = from, frame = -1 }: RankedBlock) => {
  const message = bodyOf(lines[cause]?.text ?? "");
  const place = bodyOf(lines[frame]?.text ?? "");
  const path = /[^\s("]+\.\w+(?=:\d|", line)/.exec(place)?.[0];
  const words = message.slice(message.indexOf(": ") + 1).trim();
  const signs = [
    ...(path !== undefined && roleOf(path) === "source" ? [place] : []),
    ...(words.length >= TELLING_CHARS ? [words] : []),
    ...(message.match(QUOTED_VALUE) ?? []),
  ];
  const isComparison = IS_COMPARISON.test(message);
  const telling = lines.slice(from, to + 1).filter(({ kind }) => kind === "assertion" || kind === "error");
  return {
    isComparison,
    signs: isComparison ? [] : signs,
    text: [message, place, ...telling.map(({ text }) => text), ""].join("\n"),
    place,
  };
};

/**
 * Errors have one cause if one line raised them, if one quotes the other, or if they are about the same value. One
 * fault can fail any number of assertions, each in other words, so with several of those the count is an upper limit.
 */
export const causesInWords = (analysis: Analysis, tests: Tests, failed: number) => {
  const reports = reportsOf(analysis, tests);
  const areAllKnown = failed === tests.length && tests.every(({ said = -1 }) => analysis.blockAt[said]);
  if (!areAllKnown && !areAllCounted(reports, failed)) return undefined;
  if (reports.length > MAX_COMPARED) return `at most ${plural(reports.length, "cause")}`;
  type Signs = ReturnType<typeof signsOf>;
  const points = (one: Signs, other: Signs) =>
    one.signs.some((sign) => (sign === one.place ? sign === other.place : other.text.includes(sign)));
  let causes: ReadonlyArray<ReadonlyArray<Signs>> = [];
  for (const own of reports.map((report) => signsOf(analysis, report))) {
    const same = causes.filter((cause) => cause.some((other) => points(own, other) || points(other, own)));
    causes = [...causes.filter((cause) => !same.includes(cause)), [own, ...same.flat()]];
  }
  const assertions = causes.filter((cause) => cause.every(({ isComparison }) => isComparison));
  return `${assertions.length > 1 ? "at most " : ""}${plural(causes.length, "cause")}`;
};

/** The tests that need no naming, since a count and a few names stand for them. */
export const countedOnly = (analysis: Analysis, tests: Tests): ReadonlySet<FailedTest> => {
  const areCounted = areAllCounted(reportsOf(analysis, tests), tallyOf(analysis.lines)?.failed || Infinity);
  const byCause = Map.groupBy(tests, ({ said = -1 }) => analysis.blockAt[said]?.group);
  return new Set(
    [...byCause].flatMap(([group, alike]) => {
      if (group === undefined) return areCounted ? alike : [];
      return alike.length > CROWD.least ? alike.slice(CROWD.named) : [];
    }),
  );
};
