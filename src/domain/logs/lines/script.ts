import type { Line } from "./kinds.ts";

const STARTS = "##[group]Run ";
const ENDS = "##[endgroup]";
/** Under a step's script GitHub lists its shell, and under an action's name its inputs. A program's own group has neither. */
const SETTINGS = /^(?:shell: \S|with:$)/;
const FAILS_STEP = /\bexit [1-9]|\bsetFailed\(|::error\b/;
/** The fixed start of a quoted string, if it is too long to occur by chance. */
const LITERAL = /(?<=["'`])[^"'`$]{12,}/g;

/** Gives the lines that GitHub printed of each step's script their kind. */
export const withScripts = (lines: ReadonlyArray<Line>): ReadonlyArray<Line> => {
  const marked = [...lines];
  let start: number | undefined;
  lines.forEach(({ text, number }, at) => {
    if (number - (lines[at - 1]?.number ?? 0) > 1) start = undefined;
    if (text.startsWith(STARTS)) start = at + 1;
    if (text !== ENDS || start === undefined) return;
    const script = lines.slice(start, at + 1);
    if (script.some((line) => SETTINGS.test(line.text)))
      for (const line of script) marked[start++] = { ...line, kind: "script" };
    start = undefined;
  });
  return marked;
};

/** Whether a line of a script can fail its step, or wrote part of the step's error message. */
export const mayHaveFailed = ({ text }: Line, message: string) =>
  FAILS_STEP.test(text) || (text.match(LITERAL) ?? []).some((literal) => message.includes(literal));
