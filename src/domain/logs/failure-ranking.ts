import type { Work } from "../work/work.ts";
import { type Block, blocksOf, familyKey, groupByCause, isBare, isListItem, type Step } from "./failure-blocks.ts";
import type { Weights } from "./failure-weights.ts";
import { kindsOf, type Line } from "./line-grammar.ts";
import type { Skim } from "./skim.ts";

/** Counts keys, and says how often each came before. */
export const counter = <Key>() => {
  const counts = new Map<Key, number>();
  return (key: Key) => {
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return earlier;
  };
};

export interface RankedBlock extends Block {
  readonly weight: number;
  /** A test's name with nothing under it. */
  readonly bare: boolean;
  /** A line of a runner's list of results, where the log also reports its failures in full. */
  readonly listed: boolean;
  /** The best block of its step, which is shown in more depth than the others. */
  readonly leads: boolean;
  /** An error that the run may have survived, in a step where a test or a compiler failed. */
  readonly bystander: boolean;
  /** Its message differs from an earlier one's only in the names that it quotes. */
  readonly akin: boolean;
  readonly step: Step;
  /** The same for all blocks with one cause. */
  readonly group: number;
  /** How many failures in the log have its cause, and how many of them rank before it. */
  readonly count: number;
  readonly repeat: number;
}

/** Kinds that do not occur in a run that passes, as a rule. */
export const DEFINITE = kindsOf("test", "diagnostic", "crash");

/** A longer step is ranked in several stages. */
const STAGE_LINES = 500;

/** A failed test with its message under its name. */
const isReport = (lines: ReadonlyArray<Line>, { kind, from, cause, frame, title }: Block) =>
  kind === "test" && cause !== undefined && title === undefined && (frame !== undefined || !isListItem(lines[from]));

/** What is left to an error outside any test, which the run may well have survived. */
const looseShare = (lines: ReadonlyArray<Line>, last: Block, step: Step, { share, reach }: Weights) => {
  const distance = (lines[step.to]?.number ?? 0) - (lines[last.from]?.number ?? 0);
  const survived = lines[last.to + 1]?.kind === "testPassed";
  return (share.far + (1 - share.far) * Math.exp(-distance / reach.lines)) * (survived ? share.survived : 1);
};

/** The blocks of one step, weighed by their kind, their place and their novelty. */
export function* rankBlocks({ lines, unkept }: Skim, step: Step, weights: Weights): Work<ReadonlyArray<RankedBlock>> {
  const { share, order, power } = weights;
  const blocks = blocksOf(lines, step);
  const isLong = step.to - step.from > STAGE_LINES;
  if (isLong) yield;
  const groups = groupByCause(lines, blocks);
  if (isLong) yield;
  const anyDefinite = blocks.some(({ kind }) => DEFINITE.has(kind));
  const anyReported = blocks.some((block) => isReport(lines, block));
  // Where a failed test has no message under it, any error may be its message.
  const anyUnexplained = !anyReported && blocks.some((block) => isBare(lines, block));
  const [earlierOfKind, earlierOfFamily, earlierOfShape] = [counter<string>(), counter<number>(), counter<number>()];

  const causes = groups.flatMap((group) => {
    const messages = group.flatMap(({ from, cause }) => lines[cause ?? from] ?? []);
    const [first, last, message] = [group[0], group.at(-1), messages[0]];
    if (!first || !last || !message) return [];
    const { kind, from } = first;
    const count = messages.reduce((sum, { shape }) => sum + 1 + (earlierOfShape(shape) === 0 ? unkept(shape) : 0), 0);
    const bare = isBare(lines, first);
    const listed = anyReported && kind === "test" && (bare || (isListItem(lines[from]) && !isReport(lines, first)));
    const bystander = anyDefinite && !anyUnexplained && !DEFINITE.has(kind);
    const earlierAkin = earlierOfFamily(familyKey(message));

    let weight = (step.weight * weights.block[kind]) / (1 + order.family * earlierAkin);
    if (!message.red && !lines[from]?.red) weight *= share.uncoloured;
    if (message.isUsual && lines[from]?.isUsual) weight *= share.usual;
    if (kind === "error" && first.frame !== undefined) weight *= weights.gain.traced;
    if (listed || bare) weight *= listed ? share.listed : share.bare;
    if (DEFINITE.has(kind)) weight /= 1 + order.kind * earlierOfKind(`${kind} ${listed || bare}`);
    else
      weight *=
        (looseShare(lines, last, step, weights) * (anyDefinite ? share.bystander : 1)) / count ** power.repetition;
    return [{ group, weight, count, listed, bystander, akin: earlierAkin > 0 }];
  });

  const best = causes.reduce((most, { weight }) => Math.max(most, weight), 0);
  return causes.flatMap(({ group, weight, ...cause }) =>
    group.map((block, repeat) => ({
      ...block,
      ...cause,
      step,
      weight: repeat === 0 ? weight : (weight * share.repeat) / Math.sqrt(repeat),
      bare: isBare(lines, block),
      leads: repeat === 0 && weight === best,
      group: group[0]?.from ?? 0,
      repeat,
    })),
  );
}
