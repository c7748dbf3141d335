import type { Line } from "../lines/kinds.ts";
import type { Weights } from "./weights.ts";

/** The lines of one CI step, as indexes. A log without steps is one. */
export interface Step {
  readonly from: number;
  /** Its last line. */
  readonly to: number;
  /** How likely it is to hold the cause. */
  readonly weight: number;
  /** It failed, or it is where a log without a failed step ends. */
  readonly suspect: boolean;
}

/** How GitHub and Azure mark the start of a step. */
const MARKED_START = /^(?:##\[|Post job)/;
const COMMAND_CHARS = 50;

/** The commands that the ends of failed steps name. Any other `$` line may be a script's own, inside a step. */
const failedCommands = (lines: ReadonlyArray<Line>) =>
  new Set(
    lines
      .filter(({ kind }) => kind === "stepFailed")
      .map(({ text }) => /"(.*)" (?:failed and )?exited/.exec(text)?.[1]?.slice(0, COMMAND_CHARS)),
  );

/** Splits a log at its steps. The first that failed holds the cause; most of what follows is echo and clean-up. */
export const stepsOf = (lines: ReadonlyArray<Line>, { step: weights }: Weights): ReadonlyArray<Step> => {
  const marked = lines.some(({ kind, text }) => kind === "command" && MARKED_START.test(text));
  const failed = failedCommands(lines);
  const starts = ({ kind, text }: Line) =>
    kind === "command" && (marked ? MARKED_START.test(text) : failed.has(text.trim().slice(2, 2 + COMMAND_CHARS)));
  const fails = ({ kind, text }: Line) => kind === "stepFailed" || (marked && text.startsWith("##[error]"));
  const anyFailed = lines.some(fails);

  const steps: Array<Step> = [];
  let [from, failures, lastFailure] = [0, 0, -1];
  const close = (to: number, weight: number, suspect = false) => {
    if (to >= from) steps.push({ from, to, weight, suspect });
    from = to + 1;
  };
  const closeOpen = (to: number) => {
    if (lastFailure >= from) close(lastFailure, failures++ === 0 ? 1 : weights.failedLater, true);
    close(to, failures > 0 ? weights.after : weights.before);
  };

  lines.forEach((line, at) => {
    if (anyFailed && starts(line)) closeOpen(at - 1);
    if (fails(line)) lastFailure = at;
    if (line.kind === "stepFailed") closeOpen(at);
    if (line.kind === "stepPassed") close(at, weights.passed);
  });
  if (anyFailed) closeOpen(lines.length - 1);
  else close(lines.length - 1, 1, true);
  return steps;
};
