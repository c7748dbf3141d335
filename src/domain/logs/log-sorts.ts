// Tells what some text is from its start, where its name does not.
import { plainText } from "./line-cleaning.ts";
import { classify, kindsOf } from "./line-grammar.ts";
import type { Activities } from "./log-activity.ts";
import { entryOf } from "./log-entry.ts";
import { stampReader } from "./log-time.ts";

const HEAD_LINES = 200;
/** Of a service's unindented lines, at least this share has a time. The others are its banners and exceptions. */
const TIMED_SHARE = 0.3;
const VERDICTS = kindsOf("summaryFailed", "summaryPassed", "stepFailed", "jobFailed", "jobPassed");
const OF_A_BUILD = kindsOf(...VERDICTS, "test", "testPassed", "diagnostic", "crash", "error", "frame", "command");
/** Summaries that a service may print as an ordinary word. */
const BARE_WORD = /\b(?:OK|PASS|FAIL)\s*$/;

/** The last line of a head may be cut. */
const linesOf = (head: string) =>
  head.split(/\r?\n/, HEAD_LINES + 1).filter((line, at, all) => line && (at < all.length - 1 || at === 0));

/** Whether a program has put its own time on its lines. That which a CI service adds does not count. */
export const isServiceLog = (head: string) => {
  const stampOf = stampReader();
  const lines = linesOf(head).filter((line) => /^\S/.test(line));
  const isCi = /##\[|travis_|\[Pipeline\]|"Action":"/.test(head);
  const timed = lines.filter((line) => stampOf(line.includes("\x1b") ? plainText(line) : line));
  return !isCi && timed.length > 0 && timed.length >= lines.length * TIMED_SHARE;
};

/** The indexes of the logs that turned out to hold a build's or a test run's verdict. */
export const buildsAmong = ({ families }: Activities) =>
  new Set(
    families
      .flatMap(({ members }) => members)
      .filter(({ data: { samples } }) => {
        const text = samples[0]?.texts[0] ?? "";
        return VERDICTS.has(classify(text)) && !BARE_WORD.test(text);
      })
      .map(({ file }) => file),
  );

/** Rows of data have times too, but no levels, or else a header. */
const isLogOfEvents = (head: string, lines: ReadonlyArray<string>) => {
  const entries = lines.map((line) => entryOf(line, undefined));
  const withLevel = entries.filter(({ level, message }) => level && (message || !head.startsWith("{")));
  return (
    isServiceLog(head) && (withLevel.length >= lines.length * TIMED_SHARE || /^\W?(?:\w{3} +\d|\d{4}-)/.test(head))
  );
};

const separatorOf = (lines: ReadonlyArray<string>) =>
  ["\t", ",", ";"].find((separator) => {
    const rows = lines.map((line) => line.replace(/"[^"]*"/g, "").split(separator));
    const [header = []] = rows;
    const isHeader = header.length > 1 && header.every((name) => !/^ |^\d|[:(]/.test(name));
    return (
      isHeader && rows.length > 2 && rows.filter(({ length }) => length === header.length).length > rows.length * 0.9
    );
  });

/** A command may warn on stderr before it prints its JSON. */
const JSON_START = /^(?:\s*(?:\{\s*"|\[\s*(?:[{["]|-?\d+(?:\.\d+)?\s*,))|(?:warn.*\n){1,3}[{[]\r?\n)/i;
const DIFF_START =
  /^(?:(?:commit|From) [\da-f]{40}[^]*?\n)?(?:diff (?:--git|-\w+) |(?:Index: .*\n=+\n)?--- .*\n\+\+\+ )/;

/** The extension that a file with this start would have. */
export const extensionFor = (head: string) => {
  const lines = linesOf(head);
  if (DIFF_START.test(head)) return "diff";
  if (lines.length > 1 && lines.every((line) => /^\{.*\}\s*$/.test(line)))
    return head.includes('"Action":"') || isLogOfEvents(head, lines) ? "log" : "jsonl";
  if (JSON_START.test(head)) return "json";
  const separator = separatorOf(lines);
  if (separator) return separator === "\t" ? "tsv" : "csv";
  if (isLogOfEvents(head, lines)) return "log";
  if (/^\s*<(?:!doctype html|html)/i.test(head)) return "html";
  return undefined;
};

/** Whether some lines are those of a build or a test run. */
export const looksLikeBuild = (text: string) =>
  linesOf(text).some((line) => OF_A_BUILD.has(classify(plainText(line).slice(0, 600))));
