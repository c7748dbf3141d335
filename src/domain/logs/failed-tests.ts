// Which tests a log says have failed, by name, and how many its runner counted.
import type { Analysis } from "./failure-analysis.ts";
import { isListItem } from "./failure-blocks.ts";
import type { RankedBlock } from "./failure-ranking.ts";
import { bodyOf, type Line } from "./line-grammar.ts";

type Lines = ReadonlyArray<Line>;

/** What runners put before and after a test's name, where it failed and where it passed. */
const BEFORE_NAME =
  /^(?:_+ |-{4} |--- (?:FAIL|PASS|SKIP): |(?:not )?ok \d+ (?:- )?|\[ *(?:FAILED|FAIL|OK|[-+]) *\] |[✕✗✘×✖●✓✔√] +|(?:FAIL(?:ED|URE)?|ERROR|Failed|PASS(?:ED)?|Passed):? +|\d+\) |test (?=.* \.\.\. )|<testcase |\d+\/\d+ Test +#\d+: )/;
const AFTER_NAME =
  /(?: _+| stdout -{4}| \.\.\. ?\w+| (?:FAILED|PASSED)(?: +\[ *\d+%\])?| [([]?(?:< )?[\d.]+ ?m?s[)\]]?| \.{3,}(?:\*{3}| +Passed).*| +(?:--? )?Time elapsed.*| time="[^"]*".*|:)$/;
const PYTEST_ITEM = /^(?:FAILED|ERROR) (\S+\.py(?:::[^\s[]+(?:\[.*?\])?)?)(?: - (.*))?$/;

export const testName = (text: string) => {
  const body = bodyOf(text).trimEnd();
  return PYTEST_ITEM.exec(body)?.[1] ?? body.replace(BEFORE_NAME, "").replace(AFTER_NAME, "").trim();
};

/** A name without its file and suites, which one runner writes differently from one place to the next. */
export const lastPart = (name: string) => {
  const [, path = "", parameters = ""] = /^(?:ERROR (?:at \w+ of|collecting) )?([^[]*)(.*)$/s.exec(name) ?? [];
  return `${path.split(/::| [›>] |(?<=^[A-Z]\w*)\./).at(-1)}${parameters}`;
};

export interface FailedTest {
  readonly name: string;
  /** The block that reports it, and then the lines of lists that name it too. */
  readonly blocks: readonly [RankedBlock, ...ReadonlyArray<RankedBlock>];
  /** The indexes of the lines that name it, and of the one with its message. */
  readonly named: ReadonlyArray<number>;
  readonly said: number | undefined;
}

/** Mocha gives each of a test's suites a line of its own, and ends the last with a colon. */
const headingOf = (lines: Lines, { from, title = from, cause = from }: RankedBlock) => {
  const heading = lines.slice(title, cause);
  const isNested = /^\s*\d+\) /.test(heading[0]?.text ?? "") && heading.at(-1)?.text.endsWith(":");
  return isNested ? heading.map((_, offset) => title + offset) : [title];
};

/** A file's name above its failed tests, or a suite's that failed only because its tests did. */
const isGroup = (lines: Lines, { from, cause }: RankedBlock) =>
  cause === undefined
    ? /^(?:FAIL +\S+(?: \(.*\))?|FAILED)$/.test(bodyOf(lines[from]?.text ?? ""))
    : /\d+ subtests? failed/.test(lines[cause]?.text ?? "");

/** `go test -v` prints a test's messages under the line that starts it, which may be far above the one that fails it. */
const goMessages = (lines: Lines) => {
  const messages = new Map<string, number>();
  let running: string | undefined;
  lines.forEach(({ text, kind }, at) => {
    running = /^=== (?:RUN|CONT|NAME) +(\S+)/.exec(text)?.[1] ?? (kind === "test" ? undefined : running);
    if (running && kind === "error") messages.set(running, at);
  });
  return messages;
};

/** Node's runner says above each report where its test is, so two reports of one name are of two tests. */
export const isDeclared = (lines: Lines, { from }: RankedBlock) =>
  bodyOf(lines[from - 1]?.text ?? "").startsWith("test at ");

/** No message stands under its name, so a fuller report may be elsewhere. */
const isNameLast = ({ cause, title }: RankedBlock) => cause === undefined || title !== undefined;

/** Each failed test of one step once, in the log's order, though a runner may name it three times. */
export const failedTestsOf = ({ lines, blocks }: Analysis): ReadonlyArray<FailedTest> => {
  const step = blocks.find((block) => block.kind === "test" && block.step.suspect)?.step;
  const all = blocks
    .filter((block) => block.kind === "test" && block.step === step && !isGroup(lines, block))
    .sort(
      (a, b) => Number(a.listed) - Number(b.listed) || Number(isNameLast(a)) - Number(isNameLast(b)) || a.from - b.from,
    );
  const messages = new Map(all.filter(({ repeat }) => repeat === 0).map(({ group, cause }) => [group, cause]));
  const byLastPart = new Map<string, Array<{ name: string; blocks: [RankedBlock]; named: Array<number> }>>();

  for (const block of all) {
    const named = headingOf(lines, block);
    const name = named.map((at) => testName(lines[at]?.text ?? "")).join(" › ");
    const alike = byLastPart.get(lastPart(name)) ?? [];
    const placeOf = ({ frame }: RankedBlock) => lines[frame ?? -1]?.text.trim();
    const isInList =
      isNameLast(block) || (!isDeclared(lines, block) && (block.listed || isListItem(lines[block.from])));
    const same = isInList
      ? (alike.find((test) => test.name === name) ?? alike.find((test) => !test.name.includes(".py::")))
      : alike.find((test) => test.name === name && placeOf(test.blocks[0]) === placeOf(block));
    same?.blocks.push(block);
    // Only pytest's list says which file a test is in.
    if (same && name.includes(".py::")) same.name = name;
    if (same || (block.listed && !name.includes("::") && !isListItem(lines[block.from]))) continue;
    byLastPart.set(lastPart(name), [...alike, { name, blocks: [block], named }]);
  }
  const [tests, ofGo] = [[...byLastPart.values()].flat(), goMessages(lines)];
  const parents = new Set(tests.map(({ name }) => /^(Test\S*)\/[^/]*$/.exec(name)?.[1]));
  return tests
    .filter(({ name }) => !parents.has(name))
    .map((test) => ({
      ...test,
      said: ofGo.get(test.name) ?? test.blocks[0].cause ?? messages.get(test.blocks[0].group),
    }))
    .sort((a, b) => a.blocks[0].from - b.blocks[0].from);
};

/** One line that says why a test failed, if the log has one. */
export const messageOf = (lines: Lines, { said, named }: FailedTest) =>
  said === undefined
    ? (PYTEST_ITEM.exec(bodyOf(lines[named[0] ?? -1]?.text ?? ""))?.[2] ?? "")
    : bodyOf(lines[said]?.text ?? "").replace(/^E +/, "");

export interface Tally {
  readonly ran: number;
  readonly failed: number;
  readonly skipped: number;
}

const COUNTED_AS: Readonly<Record<string, "passed" | "failed" | "skipped" | "total">> = {
  ...Object.fromEntries(["pass", "passed", "passing"].map((word) => [word, "passed"])),
  ...Object.fromEntries("fail failed failing failure failures error errors".split(" ").map((word) => [word, "failed"])),
  ...Object.fromEntries("skipped pending ignored todo deselected xfailed".split(" ").map((word) => [word, "skipped"])),
  ...Object.fromEntries(["run", "test", "tests", "example", "examples"].map((word) => [word, "total"])),
};
/** Summaries that put a number before its word, and those that put it after. */
const NUMBER_FIRST =
  /^(?:(?:=+ )?\d+ \w+(?:, \d+ \w+)* in [\d.]+ ?s|Tests:? +\d+ [a-z]|test result: |\d+ (?:passing|failing|pending|passed|failed|skipped)(?: \(|$)|Ran \d+ tests? in|\d+ (?:tests?|examples?), \d+ failures?)/;
const WORD_FIRST =
  /^(?:[#ℹ] (?:pass|fail|skipped|todo) +\d+$|Tests run: (?!.*Time elapsed)|(?:FAILED|OK) \([a-z ]+=|(?:Failed|Passed)! +-)/;

/** The sum of the runners' own counts, if they gave any. */
export const tallyOf = (lines: Lines): Tally | undefined => {
  const sums = { passed: 0, failed: 0, skipped: 0, total: 0 };
  const add = (word = "", count = "") => {
    const counted = COUNTED_AS[word.toLowerCase()];
    if (counted) sums[counted] += Number(count);
  };
  for (const { text, isQuoted } of lines) {
    const body = isQuoted ? "" : bodyOf(text);
    if (NUMBER_FIRST.test(body)) for (const [, count, word] of body.matchAll(/(\d+) ([a-z]+)/g)) add(word, count);
    else if (WORD_FIRST.test(body))
      for (const [, word, count] of body.matchAll(/(?<!expected )\b([A-Za-z]+)[:= ] *(\d+)/g)) add(word, count);
  }
  const ran = Math.max(sums.total - sums.skipped, sums.passed + sums.failed);
  return ran > 0 ? { ran, failed: sums.failed, skipped: sums.skipped } : undefined;
};
