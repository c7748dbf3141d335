// Some lines of a log only quote something: a step's script, or what a test printed. They must not count as failures.
import { bodyOf, indentOf, type Kind, kindsOf, type Line } from "./line-grammar.ts";

type Lines = ReadonlyArray<Line>;
/** Gives the lines from one index to another, both included, a new kind. */
type Mark = (from: number, to: number, kind: Kind) => void;

const SCRIPT = { starts: "##[group]Run ", ends: "##[endgroup]" };
/** Under a step's script GitHub lists its shell, and under an action's name its inputs. A program's own group has neither. */
const SETTINGS = /^(?:shell: \S|with:$)/;
const FAILS_STEP = /\bexit [1-9]|\bsetFailed\(|::error\b/;
/** The fixed start of a quoted string, if it is too long to occur by chance. */
const LITERAL = /(?<=["'`])[^"'`$]{12,}/g;

/** GitHub prints each step's script above its output. */
const markScripts = (lines: Lines, mark: Mark) => {
  let start: number | undefined;
  lines.forEach(({ text, number }, at) => {
    if (number - (lines[at - 1]?.number ?? 0) > 1) start = undefined;
    if (text.startsWith(SCRIPT.starts)) start = at + 1;
    if (text !== SCRIPT.ends || start === undefined) return;
    if (lines.slice(start, at).some((line) => SETTINGS.test(line.text))) mark(start, at, "script");
    start = undefined;
  });
};

/** Whether a line of a script can fail its step, or wrote part of the step's error message. */
export const mayHaveFailed = ({ text }: Line, message: string) =>
  FAILS_STEP.test(text) || (text.match(LITERAL) ?? []).some((literal) => message.includes(literal));

const SESSION_START = /=+ test session starts =+$/;
const PASSES = /^=+ PASSES =+$/;
const SESSION_END = /^(=+ )?(?:no tests ran|\d+ \w+(?:, \d+ \w+)*) in [\d.]+ ?s/;
export const CAPTURED = /^-+ Captured \w+/;
/** No run starts with one of these, so a summary directly above one belongs to a run that a test printed. */
const REPORT_GOES_ON = /^(?:_+ \S.* _+$|-+ Captured |=+ (?:short test summary info|warnings summary) )/;
const STOPPED = /^!+ \S.* !+$/;

/** Whether a line starts or ends a pytest run. A skim keeps all of them, so that they can be paired. */
export const isSessionMark = (text: string) =>
  SESSION_START.test(text) || PASSES.test(bodyOf(text)) || SESSION_END.test(bodyOf(text));

interface Session {
  readonly from: number;
  /** With `-q` a run has no first line, and its summary has no rule of `=`. */
  readonly quiet: boolean;
  /** Where its report of the tests that passed starts. */
  passes?: number;
  readonly inner: Array<readonly [from: number, to: number]>;
}

/** A test of a pytest plugin prints whole runs. They are marked only once the run around them has ended. */
const markInnerRuns = (lines: Lines, mark: Mark) => {
  const open: Array<Session> = [];
  const bodyAt = (at: number) => bodyOf(lines[at]?.text ?? "");
  let captured = 0;

  const close = ({ from, passes, inner }: Session, at: number) => {
    for (const [start, end] of inner) mark(start, end, "plain");
    if (passes !== undefined) {
      let end = Math.max(passes, inner.at(-1)?.[1] ?? 0) + 1;
      while (end < at && !/^(?:[=!]+ |INTERNALERROR|FAIL Required|ERROR: Coverage)/.test(bodyAt(end))) end++;
      mark(passes, end - 1, "progress");
    }
    open.at(-1)?.inner.push([from, at]);
  };

  lines.forEach(({ text }, at) => {
    const [body, session] = [bodyOf(text), open.at(-1)];
    if (SESSION_START.test(body)) open.push({ from: at, quiet: false, inner: [] });
    else if (CAPTURED.test(body)) captured = at;
    else if (PASSES.test(body) && session) session.passes ??= at;
    else if (PASSES.test(body)) open.push({ from: at, quiet: true, passes: at, inner: [] });
    const end = SESSION_END.exec(body);
    if (!end) return;
    if (STOPPED.test(bodyAt(at - 1))) mark(at - 1, at - 1, "summaryFailed");
    if (!session) return;
    const isInner = session.quiet ? REPORT_GOES_ON.test(bodyAt(at + 1)) : end[1] === undefined;
    if (isInner) session.inner.push([Math.max(session.from, captured) + 1, at]);
    else close(open.pop() ?? session, at);
  });
};

/** Jest indents what a test wrote to the console under this heading. */
export const CONSOLE = /^ +console\.\w+ *$/;
const VERDICTS = kindsOf("summaryFailed", "summaryPassed", "echo", "test", "diagnostic", "crash");

const markConsoleOutput = (lines: Lines, mark: Mark) => {
  let margin: number | undefined;
  lines.forEach(({ text, kind, number }, at) => {
    const follows = number - (lines[at - 1]?.number ?? 0) <= 1;
    if (margin !== undefined && (!follows || (kind !== "blank" && indentOf(text) <= margin))) margin = undefined;
    if (CONSOLE.test(text)) margin = indentOf(text);
    else if (margin !== undefined && VERDICTS.has(kind)) mark(at, at, "plain");
  });
};

const PYTEST = { heading: /^_+ \S.* _+$/, message: /^E {3}/, listed: /^(?: {4}|\w+ += )/ };
const HARMLESS = kindsOf("plain", "frame", "libraryFrame");

/** Above a message pytest lists each function's arguments and source, where a docstring may read like an error. */
const markListedSource = (lines: Lines, mark: Mark) => {
  let listed: Array<number> | undefined;
  lines.forEach(({ text, kind }, at) => {
    if (PYTEST.heading.test(text)) listed = kind === "test" ? [] : listed;
    else if (CAPTURED.test(text)) listed = undefined;
    else if (PYTEST.message.test(text)) for (const each of listed?.splice(0) ?? []) mark(each, each, "plain");
    else if (PYTEST.listed.test(text) && !HARMLESS.has(kind)) listed?.push(at);
  });
};

/** The lines, with those that only quote something given a harmless kind. */
export const withQuotesMarked = (lines: Lines): Lines => {
  const marked = [...lines];
  const mark: Mark = (from, to, kind) =>
    lines.slice(from, to + 1).forEach((line, offset) => {
      if (line.kind !== "blank" || kind === "script") marked[from + offset] = { ...line, kind, isQuoted: true };
    });
  for (const markQuotes of [markInnerRuns, markConsoleOutput, markListedSource, markScripts]) markQuotes(lines, mark);
  return marked;
};
