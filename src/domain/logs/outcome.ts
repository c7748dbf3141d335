import { bodyOf, FRAMES, isSanitizerReport, isTraceback, kindsOf, type Line } from "./line-grammar.ts";
import { endsTask, isUnfinished } from "./unfinished.ts";

export type Outcome = "failed" | "passed" | "unknown";

type Lines = ReadonlyArray<Line>;

const DECLARED = kindsOf("jobFailed", "stepFailed", "summaryFailed", "echo");
/** After a summary, these mean that more was started, and its end is not in the log. */
const UNFINISHED = kindsOf("testPassed", "progress", "command", "test", "error", "logged", "assertion");
const GOING_ON = kindsOf("progress", "stepPassed");

/** What GitHub, JUnit XML and pytest put before an error that failed the run. */
const ANNOTATION = /^(?:##\[error\]|\s*<failure\b|INTERNALERROR> Traceback)/;
/** Other headings of failed tests are also those of a numbered list, a failed retry or an expected failure. */
const FAILED_TEST = /^(?:--- FAIL|not ok|[✕✗✘×] |✖ .*ms\)$|FAIL(?:ED)?:? +\S*[.:/]\S)|FAILED(?: +\[ *\d+%\]| \*+)?$/;
/** A program may outlive one of its threads, and a test may expect it to. */
const IN_THREAD = /^(?:Exception in thread (?!"main")|thread ')/;
/** Node's last line after an uncaught error. */
const NODE_DIED = /^Node\.js v\d/;
const UNCAUGHT = /^(?:\w*Error|[\w.-]+: error): /;
const RUNNER_START = /^=+ test session starts|^ ?RUN +v\d|^TAP version/;
const TEST_OUTPUT = /^\s*(?:console\.\w+ *$|std(?:err|out) \| |=== RUN |# Subtest: )/;
const COMPLAINT = /(?<!\b(?:0|[Nn]o) )\b(?:fail|error)/i;

/** More lines than a runner prints after its summary, a table of coverage aside. */
const EPILOGUE_LINES = 40;
const COVERAGE_TITLE = /cover|Stmts/i;
const RULE = /^([-=_*~─])\1{9,}$/;
/** A script's heading for its next step. */
const NEXT_STEP = /^\W*(?:Start|Runn|Execut|Launch)ing\b/i;
const COVERAGE_ROW = /\||(?: {2}|\t|: ?)[\d.]+%|\bStmts\b|Coverage summary/;
/** How runners and their wrappers end after a summary. Other last words may be those of a later step that failed. */
const SIGN_OFF = new RegExp(
  [
    /^[#ℹ] \w+ [\d.]+$|^\d+ (?:\w+ )?(?:tasks?|pending|skipped|todo|flaky)\b|\[no test files\]$/u,
    /^(?:Total (?:test )?time|Time|Duration|Wall time|Elapsed|Finished|Done|Ran all test|Snapshots|Randomized with|Force exiting)\b/,
    /^(?:npm notice|Coverage \w+ written|Wrote |Required test coverage .* reached|Configuration cache entry|\d+ Error\(s\))/,
    /^(?:[#ℹ] end of coverage report|% Coverage report from|Start at )/,
    /^(?:g?make\S* Leaving directory|Cached: |(?:Process|Command) .*\bcode 0\b|exit(?: code| status)?[:= ]+0$)/,
    /(?<!\b(?:not|never)\b.*)\b(?:success(?:ful|fully)?|succeeded|congratulations|built in)\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "iu",
);
/** With so many commands the log is a CI job's, and one runner's summary does not speak for it. */
const JOB_COMMANDS = 6;

/** A tool's own word that something failed. Nothing that follows makes such a run a pass. */
const declaresFailure = ({ kind, text }: Line) => DECLARED.has(kind) || (kind !== "progress" && ANNOTATION.test(text));

/** Enough to fail a run that does not go on to pass, and to cast doubt on one that does. */
const showsFailure = ({ kind, text }: Line) =>
  kind === "diagnostic" ||
  (kind === "crash" && !IN_THREAD.test(bodyOf(text))) ||
  (kind === "test" && FAILED_TEST.test(bodyOf(text))) ||
  NODE_DIED.test(text);

/** Any program may print `OK`; Python's unittest prints it under its count. */
const declaresSuccess = ({ kind, text }: Line, at: number, lines: Lines) =>
  kind === "jobPassed" ||
  (kind === "summaryPassed" && (bodyOf(text) !== "OK" || bodyOf(lines[at - 2]?.text ?? "").startsWith("Ran ")));

/** While tests are running, an error may be one that a test provoked and printed. */
const endsInError = (lines: Lines) =>
  !lines.some(({ kind, text }) => kind === "testPassed" || TEST_OUTPUT.test(text)) &&
  lines
    .slice(lines.findLastIndex(({ kind }) => GOING_ON.has(kind)) + 1)
    .filter(({ kind }) => !FRAMES.has(kind))
    .slice(-EPILOGUE_LINES)
    .some(({ kind }) => kind === "error" || kind === "crash");

/** The lines after a summary that say something. Outside a table of coverage, a percentage is another step's progress. */
const epilogueOf = (after: Lines) => {
  const hasTable = after.some(({ text }) => COVERAGE_TITLE.test(text));
  const isFiller = (body: string) => body === "" || RULE.test(body) || (hasTable && COVERAGE_ROW.test(body));
  return after.filter(({ text }) => !isFiller(bodyOf(text)));
};

const signsOff = (after: Lines) => {
  const last = epilogueOf(after).at(-1);
  if (after.some(({ text }) => NEXT_STEP.test(bodyOf(text)))) return false;
  return !last || last.kind === "warning" || SIGN_OFF.test(bodyOf(last.text)) || endsTask(last.text);
};

const endsCleanly = (after: Lines) => {
  const epilogue = epilogueOf(after);
  const isLoose = ({ kind, text }: Line) =>
    UNFINISHED.has(kind) || text.startsWith("> ") || (kind === "trouble" && COMPLAINT.test(text));
  return epilogue.length <= EPILOGUE_LINES && !epilogue.some(isLoose);
};

/** Whether a program died while no tests were running: before a runner began, or after an earlier one's summary. */
const diedOutsideTests = (lines: Lines) => {
  let running = false;
  return lines.some(({ kind, text }, at) => {
    // Node's runner has no first line, and prints what a test wrote above that test's name.
    if (kind === "testPassed" || lines[at + 1]?.text.startsWith("✔ ") || RUNNER_START.test(text)) running = true;
    if (kind === "summaryPassed") running = false;
    return !running && kind !== "progress" && (isTraceback(text) || (kind === "error" && UNCAUGHT.test(text)));
  });
};

/** A runner's summary does not answer for another program's errors, nor for failures that Mocha counts apart. */
const isDoubtful = (lines: Lines, summary: Line) =>
  lines.some(showsFailure) ||
  diedOutsideTests(lines) ||
  (summary.text.includes(" passing") && lines.some(({ kind }) => kind === "test"));

const isJob = (lines: Lines) => {
  const commands = lines.filter(({ kind }) => kind === "command");
  return commands.length >= JOB_COMMANDS || commands.some(({ text }) => text.startsWith("##["));
};

const fromLog = (lines: Lines): Outcome => {
  if (lines.some(declaresFailure)) return "failed";
  const lastSuccess = lines.findLastIndex(declaresSuccess);
  const [summary, after] = [lines[lastSuccess], lines.slice(lastSuccess + 1)];
  if (after.some(showsFailure) || endsInError(after)) return "failed";
  if (summary?.kind === "jobPassed" && endsCleanly(after)) return "passed";
  if (isJob(lines)) {
    const lastStep = lines.slice(lines.findLastIndex(({ kind }) => kind === "command"));
    return lastStep.some(showsFailure) ? "failed" : "unknown";
  }
  const hasEnded = endsCleanly(after) && signsOff(after) && !isUnfinished(lines);
  return summary && hasEnded && !isDoubtful(lines, summary) ? "passed" : "unknown";
};

/** The exit code decides, unless it is 0 and a runner's summary says otherwise, as when a pipe hides the code. */
export const outcomeOf = (lines: Lines, exitCode?: number): Outcome => {
  if (exitCode === undefined) return fromLog(lines);
  if (exitCode !== 0) return "failed";
  const lastFailure = lines.findLastIndex((line) => declaresFailure(line) || isSanitizerReport(line));
  if (lastFailure === -1) return "passed";
  return lines.findLastIndex(declaresSuccess) > lastFailure ? "unknown" : "failed";
};
