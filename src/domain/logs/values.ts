import { indentOf } from "./classify.ts";
import { kindsOf, type Line } from "./kinds.ts";
import type { RankedBlock } from "./rank.ts";
import type { Step } from "./steps.ts";
import type { Weights } from "./weights.ts";

/** Beside the message itself, the value of the user's frame. */
const FRAME_SHARE = 0.9;
/** Where the fade has added up to this, a line is too far from its source to have any of its value. */
const OUT_OF_REACH = 12;

const NOISE = kindsOf("progress", "advice", "stepPassed", "jobFailed", "jobPassed");
const BOILERPLATE = kindsOf("echo", "advice", "stepFailed", "jobFailed", "jobPassed", "blank");
const BOUNDARIES = kindsOf("progress", "command", "test", "stepPassed", "stepFailed");

type Raise = (at: number, value: number) => void;

/** Falls fast at first and slowly later, so that a long block still beats lines that have nothing to do with it. */
const shareAt = (fade: number) => 1 / (1 + fade) ** 1.5;

const follows = (line: Line | undefined, above: Line | undefined) =>
  line !== undefined && above !== undefined && line.number - above.number <= 1;

const spreadDown = (lines: ReadonlyArray<Line>, block: RankedBlock, { fade: steps }: Weights, raise: Raise) => {
  const margin = indentOf(lines[block.from]?.text ?? "");
  let [fade, comparisonFade, indented] = [0, 0, block.bare];
  lines.slice(block.from, block.to + 1).forEach(({ kind, text }, offset) => {
    const at = block.from + offset;
    const known = kind === "blank" || kind === "frame" || kind === "libraryFrame" || kind === "assertion";
    fade += known ? steps[kind] : steps.plain;
    if (kind !== "blank" && offset > 0) {
      const deeper = indentOf(text) > margin;
      if (indented && !deeper) fade += steps.outdented;
      indented = deeper;
    }
    if (kind === "assertion" || kind === "error") fade = Math.min(fade, (comparisonFade += steps.plain));
    if (at === block.from || at === block.cause) fade = 0;
    if (fade < OUT_OF_REACH) raise(at, shareAt(fade));
  });
};

const spreadUp = (lines: ReadonlyArray<Line>, from: number, first: number, step: number, raise: Raise) => {
  for (let at = from - 1, fade = 0; fade < OUT_OF_REACH && follows(lines[at + 1], lines[at]); at--, fade += step) {
    raise(at, first * shareAt(fade));
    if (BOUNDARIES.has(lines[at]?.kind ?? "blank")) return;
  }
};

/** A block's value is whole at its heading and its message, and fades over the lines below and above them. */
export const spreadBlock = (lines: ReadonlyArray<Line>, block: RankedBlock, weights: Weights, raise: Raise) => {
  const { above } = weights;
  const weighted: Raise = (at, share) => raise(at, share * block.weight);
  spreadDown(lines, block, weights, weighted);
  if (block.frame !== undefined) weighted(block.frame, FRAME_SHARE);
  if (block.bare) spreadUp(lines, block.from, above.bareFirst, above.bareFade, weighted);
  else
    for (const from of new Set([block.from, block.cause ?? block.from]))
      spreadUp(lines, from, above.first, above.fade, weighted);
};

/** Whatever the tool, its last words before a step fails are likely to say why. */
export const spreadTail = (lines: ReadonlyArray<Line>, step: Step, { tail }: Weights, raise: Raise) => {
  for (let at = step.to, fade = 0; at >= step.from && fade < OUT_OF_REACH; at--) {
    const kind = lines[at]?.kind ?? "blank";
    raise(at, shareAt(fade) * step.weight * tail.last);
    if (!BOILERPLATE.has(kind)) fade += kind === "progress" ? tail.progressFade : tail.fade;
    if (!follows(lines[at], lines[at - 1])) return;
  }
};

/** Output that is no test run, such as a listing, says most at its start. */
export const spreadHead = (lines: ReadonlyArray<Line>, { tail }: Weights, raise: Raise) => {
  for (let at = 0; at < lines.length && at * tail.fade < OUT_OF_REACH; at++)
    raise(at, shareAt(at * tail.fade) * tail.last);
};

/** What a line is worth in itself: little if it is noise, long, or one of many alike. */
export const worthOf = ({ kind, text }: Line, alike: number, { line, power }: Weights) =>
  (NOISE.has(kind) ? line.noise : kind === "echo" ? line.echo : 1) /
  (Math.max(1, text.length / 100) ** power.length * alike ** power.commonness);
