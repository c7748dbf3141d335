import { Array as Arr } from "effect";
import type { Work } from "../work/work.ts";
import { type Step, stepsOf } from "./failure-blocks.ts";
import { DEFINITE, rankBlocks, type RankedBlock } from "./failure-ranking.ts";
import { type Weights, WEIGHTS } from "./failure-weights.ts";
import { indentOf, isTraceback, type Kind, kindsOf, type Line } from "./line-grammar.ts";
import type { Outcome } from "./outcome.ts";
import { mayHaveFailed } from "./quoted-lines.ts";
import type { Skim } from "./skim.ts";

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

/** What each line of a log is worth to someone who asks why it failed. Arrays are parallel to `lines`. */
export interface Analysis extends Skim {
  readonly outcome: Outcome;
  readonly values: Float64Array;
  readonly blockAt: ReadonlyArray<RankedBlock | undefined>;
  /** The block that a line is shown for, which may be the one below it. */
  readonly ownerAt: ReadonlyArray<RankedBlock | undefined>;
  /** Best first. */
  readonly blocks: ReadonlyArray<RankedBlock>;
  readonly steps: ReadonlyArray<Step>;
  /** The lines that state the result. They are always shown. */
  readonly summary: ReadonlyArray<number>;
}

const SUMMARY_LINES = 3;
const EXIT_CODE = /(?:Error|code|status):? -?\d/;
/** What the errors in a run that passed are worth. */
const HARMLESS = 0.1;

const summaryOf = (lines: ReadonlyArray<Line>, { from, to }: Step) => {
  const lastOf = (kind: Line["kind"], count: number) =>
    lines
      .slice(from, to + 1)
      .flatMap((line, at) => (line.kind === kind ? [from + at] : []))
      .slice(-count);
  const failed = lastOf("summaryFailed", SUMMARY_LINES);
  const ended = lastOf("stepFailed", 1);
  const exited = lastOf("echo", SUMMARY_LINES).filter((at) => EXIT_CODE.test(lines[at]?.text ?? ""));
  if (failed.length + ended.length === 0) return [...exited.slice(-1), ...lastOf("summaryPassed", 2)];
  return [...failed, ...ended, ...(ended.length === 0 ? exited.slice(-1) : [])];
};

export function* analyse(skim: Skim, outcome: Outcome, weights = WEIGHTS): Work<Analysis> {
  const { lines } = skim;
  const steps = stepsOf(lines, weights);
  const blocks: Array<RankedBlock> = [];
  for (const step of steps) {
    blocks.push(...(yield* rankBlocks(skim, outcome === "passed" ? { ...step, weight: HARMLESS } : step, weights)));
  }
  yield;

  const blockAt = Array<RankedBlock | undefined>(lines.length).fill(undefined);
  const [fromBlocks, fromEnds] = [new Float64Array(lines.length), new Float64Array(lines.length)];
  for (const block of blocks) blockAt.fill(block, block.from, block.to + 1);
  const ownerAt = [...blockAt];
  for (const block of blocks) {
    spreadBlock(lines, block, weights, (at, value) => {
      if (value <= (fromBlocks[at] ?? 0)) return;
      fromBlocks[at] = value;
      if (blockAt[at]?.from !== at) ownerAt[at] = block;
    });
  }
  yield;
  const raiseEnd = (at: number, value: number) => void (fromEnds[at] = Math.max(fromEnds[at] ?? 0, value));
  const suspects = steps.filter(({ suspect }) => suspect);
  for (const step of suspects) {
    const lead = blocks.find((block) => block.step === step && block.leads);
    spreadTail(lines, step, lead, weights, raiseEnd);
    if (step === suspects[0] && outcome !== "passed") spreadCommand(lines, step, lead, weights, raiseEnd);
  }
  const summary = suspects[0] ? summaryOf(lines, suspects[0]) : [];
  if (outcome !== "failed" && summary.length === 0) spreadHead(lines, weights, raiseEnd);

  const values = Float64Array.from(lines, (line, at) => {
    const block = blockAt[at];
    const essential = at === block?.cause || at === block?.from || at === block?.title;
    const worth = essential ? 1 : worthOf(line, skim.kept(line.shape), weights);
    const usual = line.isUsual && !DEFINITE.has(block?.kind ?? "blank") ? weights.share.usual : 1;
    return ((fromBlocks[at] ?? 0) + (fromEnds[at] ?? 0)) * worth * usual;
  });
  return {
    ...skim,
    outcome,
    values,
    blockAt,
    ownerAt,
    steps,
    blocks: blocks.toSorted((a, b) => b.weight - a.weight || a.from - b.from),
    summary,
  };
}
