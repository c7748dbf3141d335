import type { Line } from "./kinds.ts";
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

/** GitHub and Azure mark where a step starts; a `$` prompt may also be a script's own, in the middle of one. */
const STEP_START = /^(?:##\[|Post job)/;

/** Splits a log at its steps. The first that failed holds the cause; most of what follows is echo and clean-up. */
export const stepsOf = (lines: ReadonlyArray<Line>, { step: weights }: Weights): ReadonlyArray<Step> => {
  const marked = lines.some(({ kind, text }) => kind === "command" && STEP_START.test(text));
  const starts = ({ kind, text }: Line) => kind === "command" && (!marked || STEP_START.test(text));
  const fails = ({ kind, text }: Line) => kind === "stepFailed" || (marked && text.startsWith("##[error]"));
  const anyFailed = lines.some(fails);

  const steps: Array<Step> = [];
  let [from, failures] = [0, 0];
  const close = (to: number, weight: number, suspect = false) => {
    if (to >= from) steps.push({ from, to, weight, suspect });
    from = to + 1;
  };
  let lastFailure = -1;
  const closeOpen = (to: number) => {
    if (lastFailure >= from) close(lastFailure, failures++ === 0 ? 1 : weights.failedLater, true);
    close(to, failures > 0 ? weights.after : weights.before);
  };

  lines.forEach((line, at) => {
    if (starts(line) && anyFailed && (marked || isShellStep(lines, at))) closeOpen(at - 1);
    if (fails(line)) lastFailure = at;
    if (line.kind === "stepFailed") closeOpen(at);
    if (line.kind === "stepPassed") close(at, weights.passed);
  });
  if (anyFailed) closeOpen(lines.length - 1);
  else close(lines.length - 1, 1, true);
  return steps;
};

/** Whether a `$` line is the command that the next end of a step names. */
const isShellStep = (lines: ReadonlyArray<Line>, at: number) => {
  const command = lines[at]?.text.trim().slice(2, 60) ?? "";
  return lines.some(({ kind, text }, later) => kind === "stepFailed" && later > at && text.includes(`"${command}`));
};
