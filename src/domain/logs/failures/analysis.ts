import type { Work } from "../../work/work.ts";
import type { Line } from "../lines/kinds.ts";
import type { Skim } from "../lines/skim.ts";
import type { Outcome } from "../outcome.ts";
import { rankBlocks, type RankedBlock } from "./rank.ts";
import { type Step, stepsOf } from "./steps.ts";
import { spreadBlock, spreadCommand, spreadHead, spreadTail, worthOf } from "./values.ts";
import { WEIGHTS } from "./weights.ts";

/** What each line of a log is worth to someone who asks why it failed. Arrays are parallel to `lines`. */
export interface Analysis extends Skim {
  readonly outcome: Outcome;
  readonly values: Float64Array;
  readonly blockAt: ReadonlyArray<RankedBlock | undefined>;
  /** The block that a line is shown for, which may be the one below it. */
  readonly ownerAt: ReadonlyArray<RankedBlock | undefined>;
  /** Best first. */
  readonly blocks: ReadonlyArray<RankedBlock>;
  /** The lines that state the result. They are always shown. */
  readonly summary: ReadonlyArray<number>;
}

const SUMMARY_LINES = 3;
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
  return [...failed, ...ended, ...(failed.length + ended.length === 0 ? lastOf("summaryPassed", 2) : [])];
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
    return ((fromBlocks[at] ?? 0) + (fromEnds[at] ?? 0)) * worth;
  });
  return {
    ...skim,
    outcome,
    values,
    blockAt,
    ownerAt,
    blocks: blocks.toSorted((a, b) => b.weight - a.weight || a.from - b.from),
    summary,
  };
}
