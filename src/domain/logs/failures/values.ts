import { Array as Arr } from "effect";
import { indentOf, isTraceback } from "../lines/classify.ts";
import { type Kind, kindsOf, type Line } from "../lines/kinds.ts";
import { mayHaveFailed } from "../lines/script.ts";
import { DEFINITE, type RankedBlock } from "./rank.ts";
import type { Step } from "./steps.ts";
import type { Weights } from "./weights.ts";

/** Beside the message itself, the value of the user's frame. */
const FRAME_SHARE = 0.9;
/** Where the fade has added up to this, a line is too far from its source to have any of its value. */
const OUT_OF_REACH = 12;
/** A quoted line is cut, so a longer one adds no more depth. */
const QUOTED_CHARS = 240;

const NOISE = kindsOf("testPassed", "progress", "advice", "stepPassed", "jobFailed", "jobPassed");
const BOILERPLATE = kindsOf("echo", "advice", "stepFailed", "jobFailed", "jobPassed", "blank");
/** What stands above one of these belongs to something else. */
const BOUNDARIES = kindsOf("testPassed", "progress", "command", "test", "stepPassed", "stepFailed");

type Lines = ReadonlyArray<Line>;
type Raise = (at: number, value: number) => void;
/** The best block of a step, if it has any. */
type Lead = RankedBlock | undefined;

const explains = (lead: Lead) => lead !== undefined && DEFINITE.has(lead.kind);

/**
 * Gives each line of a walk its share. That falls fast at first and slowly later, so that a long block still beats
 * lines that have nothing to do with it.
 */
const walk = ({ depth }: Weights) => {
  let characters = 0;
  return ({ text, kind }: Line, fade: number) => {
    if (!BOILERPLATE.has(kind)) characters += Math.min(text.length, QUOTED_CHARS);
    return (characters > depth.characters ? depth.beyond : 1) / (1 + fade) ** 1.5;
  };
};

/** The lines from `start` upwards, as far as none between them was skimmed away and they are a program's output. */
function* upwards(lines: Lines, start: number) {
  for (let at = start, line = lines[at]; line; line = lines[--at]) {
    if (line.kind === "script" || ((lines[at + 1]?.number ?? 0) - line.number > 1 && at < start)) return;
    yield [at, line] as const;
  }
}

const fadeOf = (kind: Kind, { fade }: Weights) =>
  kind === "blank" || kind === "frame" || kind === "libraryFrame" || kind === "assertion" ? fade[kind] : fade.plain;

/** A block's lines from its heading on. Python prints the innermost frame last, so its frames go backwards. */
const readingOrder = (lines: Lines, { from, to, cause = from }: RankedBlock) => {
  const order = Arr.range(from, to);
  if (cause <= from || !isTraceback(lines[from]?.text ?? "")) return order;
  return [from, ...order.slice(1, cause - from).reverse(), ...order.slice(cause - from)];
};

const spreadDown = (lines: Lines, block: RankedBlock, weights: Weights, raise: Raise) => {
  const { outdented, plain, leading } = weights.fade;
  const margin = indentOf(lines[block.from]?.text ?? "");
  let [fade, comparisonFade, indented, shareOf] = [0, 0, block.bare, walk(weights)];
  for (const at of readingOrder(lines, block)) {
    const line = lines[at];
    if (!line) return;
    fade += fadeOf(line.kind, weights);
    if (line.kind !== "blank" && at > block.from) {
      const deeper = indentOf(line.text) > margin;
      if (indented && !deeper) fade += outdented;
      indented = deeper;
    }
    if (line.kind === "assertion" || line.kind === "error") fade = Math.min(fade, (comparisonFade += plain));
    if (at === block.from || at === block.cause) [fade, shareOf] = [0, walk(weights)];
    if (fade < OUT_OF_REACH) raise(at, shareOf(line, block.leads && block.kind !== "trouble" ? fade * leading : fade));
  }
};

/** Details above a test's name are one report, which says most at its start. */
const spreadFromStart = (lines: Lines, start: number, end: number, weights: Weights, raise: Raise) => {
  const { bareFirst, bareFade } = weights.above;
  const shareOf = walk(weights);
  lines
    .slice(start, end)
    .forEach((line, offset) => raise(start + offset, bareFirst * shareOf(line, offset * bareFade)));
};

const spreadUp = (lines: Lines, block: RankedBlock, from: number, weights: Weights, raise: Raise) => {
  const { above } = weights;
  const detailsAbove = block.bare || (block.title ?? 0) > block.from;
  const [first, step] = detailsAbove ? [above.bareFirst, above.bareFade] : [above.first, above.fade];
  const shareOf = walk(weights);
  for (const [at, line] of upwards(lines, from)) {
    const fade = (from - at - 1) * step;
    const anothersFrame = line.kind === "libraryFrame" && at < block.from && !detailsAbove;
    if (at === from) continue;
    if (fade > OUT_OF_REACH || anothersFrame) return;
    raise(at, first * shareOf(line, fade));
    if (BOUNDARIES.has(line.kind) && detailsAbove) spreadFromStart(lines, at + 1, from, weights, raise);
    if (BOUNDARIES.has(line.kind)) return;
  }
};

/** A block's value is whole at its heading and its message, and fades over the lines below and above them. */
export const spreadBlock = (lines: Lines, block: RankedBlock, weights: Weights, raise: Raise) => {
  const weighted: Raise = (at, share) => raise(at, share * block.weight);
  spreadDown(lines, block, weights, weighted);
  if (block.frame !== undefined) weighted(block.frame, FRAME_SHARE);
  if (block.title !== undefined) weighted(block.title, 1);
  if (block.listed) return;
  for (const from of new Set([block.from, block.cause ?? block.from])) spreadUp(lines, block, from, weights, weighted);
};

/** Whatever the tool, its last words before a step fails are likely to say why. */
export const spreadTail = (lines: Lines, step: Step, lead: Lead, weights: Weights, raise: Raise) => {
  const { tail } = weights;
  const shareOf = walk(weights);
  let fade = 0;
  for (const [at, line] of upwards(lines, step.to)) {
    if (at < step.from || fade > OUT_OF_REACH || (line.kind === "testPassed" && explains(lead))) return;
    raise(at, shareOf(line, fade) * step.weight * tail.last);
    if (!BOILERPLATE.has(line.kind)) fade += NOISE.has(line.kind) ? tail.progressFade : tail.fade;
  }
};

/** What a failed step ran, so that it can be run again. A tool that was called wrongly says so in its first line. */
export const spreadCommand = (lines: Lines, step: Step, lead: Lead, { start }: Weights, raise: Raise) => {
  const above = lines.slice(step.from, lead?.from ?? step.to);
  const nearest = above.findLastIndex(({ kind }) => kind === "command");
  if (nearest === -1) return;
  const give = (offset: number, share: number) => raise(step.from + offset, share * (lead?.weight ?? step.weight));
  const isNamedAtEnd = lines[step.to]?.text.startsWith("The command ");
  if (above[0]?.kind === "command" && !isNamedAtEnd) give(0, start.command);
  if (nearest > 0) give(nearest, start.command);
  if (!explains(lead) && above[nearest + 1]?.kind !== "script") give(nearest + 1, start.output);
  const message = lines[lead?.cause ?? -1]?.text ?? "";
  above.forEach((line, at) => line.kind === "script" && mayHaveFailed(line, message) && give(at, start.script));
};

/** Output that is no test run, such as a listing, says most at its start. */
export const spreadHead = (lines: Lines, weights: Weights, raise: Raise) => {
  const { fade, last } = weights.tail;
  const shareOf = walk(weights);
  lines.slice(0, OUT_OF_REACH / fade).forEach((line, at) => raise(at, shareOf(line, at * fade) * last));
};

/** What a line is worth in itself: little if it is noise, long, or one of many alike. */
export const worthOf = ({ kind, text }: Line, alike: number, { line, power }: Weights) =>
  (NOISE.has(kind) ? line.noise : kind === "echo" ? line.echo : 1) /
  (Math.max(1, text.length / 100) ** power.length * alike ** power.commonness);
