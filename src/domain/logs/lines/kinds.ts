/** What a line of a log is. */
export type Kind =
  /** A CI step or shell command starts, ends well, or ends badly. */
  | "command"
  | "stepPassed"
  | "stepFailed"
  /** A CI service's last word on the whole job. */
  | "jobPassed"
  | "jobFailed"
  /** A runner's or build tool's own count or verdict. */
  | "summaryPassed"
  | "summaryFailed"
  /** A wrapper such as make or npm repeats that something below it failed. */
  | "echo"
  /** Names a test that failed. */
  | "test"
  /** A compiler's or linter's error, with its place. */
  | "diagnostic"
  /** The program died: a panic, a signal, a timeout. */
  | "crash"
  /** An error or exception with its message. A passing run may print these too. */
  | "error"
  /** Logged at the error level, and no more is known. */
  | "logged"
  /** Part of a failed comparison: expected, actual, a diff. */
  | "assertion"
  /** Has a word of trouble, and no more is known. */
  | "trouble"
  | "warning"
  | "frame"
  | "libraryFrame"
  /** A test that passed or was skipped. */
  | "testPassed"
  /** A test that started, a download, a compiled file. */
  | "progress"
  /** A tool's standing advice, which is the same for every failure. */
  | "advice"
  /** A step's own source, which GitHub prints before its output. Whatever it says has not happened. */
  | "script"
  | "blank"
  | "plain";

/** A cleaned line. Several share a number where one line of the file was redrawn, or holds many XML elements. */
export interface Line {
  readonly number: number;
  readonly text: string;
  readonly kind: Kind;
  /** Equal for lines that differ only in their numbers. */
  readonly shape: number;
  /** Part of it was printed in red. */
  readonly red: boolean;
}

export const kindsOf = (...kinds: ReadonlyArray<Kind>): ReadonlySet<Kind> => new Set(kinds);

export const FRAMES = kindsOf("frame", "libraryFrame");
