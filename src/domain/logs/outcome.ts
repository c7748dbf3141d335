import { bodyOf } from "./classify.ts";
import { kindsOf, type Line } from "./kinds.ts";

export type Outcome = "failed" | "passed" | "unknown";

const DECLARED = kindsOf("jobFailed", "stepFailed", "summaryFailed", "echo");
const SUCCESS = kindsOf("jobPassed", "summaryPassed");
/** After a summary, these mean that more was started, and its end is not in the log. */
const UNFINISHED = kindsOf("testPassed", "progress", "command", "error", "logged", "assertion");
const GOING_ON = kindsOf("testPassed", "progress", "stepPassed");

/** Other headings of failed tests are also those of a numbered list, a failed retry or an expected failure. */
const FAILED_TEST = /^(?:--- FAIL|not ok|[✕✗✘×] |FAIL(?:ED)?:? +\S*[.:/]\S)|FAILED(?: +\[ *\d+%\]| \*+)?$/;
/** A program may outlive one of its threads, and a test may expect it to. */
const IN_THREAD = /^(?:Exception in thread|thread ')/;

const TEST_OUTPUT = /^\s*(?:console\.\w+$|std(?:err|out) \| |=== RUN |# Subtest: )/;

/** More lines than a runner prints after its summary, a table of coverage aside. */
const EPILOGUE_LINES = 40;
const COVERAGE_ROW = /\||\d%/;
/** With so many commands the log is a CI job's, and one runner's summary does not speak for it. */
const JOB_COMMANDS = 6;

/** A tool's own word that something failed. Nothing that follows makes such a run a pass. */
const declaresFailure = ({ kind, text }: Line) => DECLARED.has(kind) || /^(?:##\[error\]|\s*<failure\b)/.test(text);

const showsFailure = ({ kind, text }: Line) =>
  kind === "diagnostic" ||
  (kind === "crash" && !IN_THREAD.test(bodyOf(text))) ||
  (kind === "test" && FAILED_TEST.test(bodyOf(text)));

/** While tests are running, an error may be one that a test provoked and printed. */
const endsInError = (lines: ReadonlyArray<Line>) => {
  const testing = lines.some(({ kind, text }) => kind === "testPassed" || TEST_OUTPUT.test(text));
  return (
    !testing &&
    lines
      .slice(lines.findLastIndex(({ kind }) => GOING_ON.has(kind)) + 1)
      .slice(-EPILOGUE_LINES)
      .some(({ kind }) => kind === "error" || kind === "crash")
  );
};

const endsCleanly = (after: ReadonlyArray<Line>) => {
  const epilogue = after.filter(({ kind, text }) => kind !== "blank" && !COVERAGE_ROW.test(text));
  return epilogue.length <= EPILOGUE_LINES && !epilogue.some(({ kind }) => UNFINISHED.has(kind));
};

const fromLog = (lines: ReadonlyArray<Line>): Outcome => {
  if (lines.some(declaresFailure)) return "failed";
  const lastSuccess = lines.findLastIndex(({ kind }) => SUCCESS.has(kind));
  const after = lines.slice(lastSuccess + 1);
  if (after.some(showsFailure) || endsInError(after)) return "failed";
  if (lines[lastSuccess]?.kind === "jobPassed" && endsCleanly(after)) return "passed";

  if (lines.filter(({ kind }) => kind === "command").length >= JOB_COMMANDS) {
    const lastStep = lines.slice(lines.findLastIndex(({ kind }) => kind === "command"));
    return lastStep.some(showsFailure) ? "failed" : "unknown";
  }
  return lastSuccess !== -1 && endsCleanly(after) && !lines.some(showsFailure) ? "passed" : "unknown";
};

/** The exit code decides, unless it is 0 and a runner's summary says otherwise, as when a pipe hides the code. */
export const outcomeOf = (lines: ReadonlyArray<Line>, exitCode?: number): Outcome => {
  if (exitCode === undefined) return fromLog(lines);
  if (exitCode !== 0) return "failed";
  const lastFailure = lines.findLastIndex(declaresFailure);
  if (lastFailure === -1) return "passed";
  return lines.slice(lastFailure).some(({ kind }) => SUCCESS.has(kind)) ? "unknown" : "failed";
};
