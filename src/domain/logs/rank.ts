import { type Block, blocksOf, isBare } from "./blocks.ts";
import { causeKey, familyKey } from "./causes.ts";
import { kindsOf, type Line } from "./kinds.ts";
import type { Skim } from "./skim.ts";
import type { Step } from "./steps.ts";
import type { Weights } from "./weights.ts";

export interface RankedBlock extends Block {
  readonly weight: number;
  readonly bare: boolean;
  /** How many failures in the log have its cause. */
  readonly count: number;
  /** How many of them come before it. */
  readonly repeat: number;
}

/** Kinds that do not occur in a run that passes, as a rule. */
export const DEFINITE = kindsOf("test", "diagnostic", "crash");

/** Counts keys, and says how often each came before. */
const counter = <Key>() => {
  const counts = new Map<Key, number>();
  return (key: Key) => {
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return earlier;
  };
};

/** The blocks of one step, weighed by their kind, their place and their novelty. */
export const rankBlocks = ({ lines, unkept }: Skim, step: Step, weights: Weights): ReadonlyArray<RankedBlock> => {
  const { share, order, power } = weights;
  const found = blocksOf(lines, step).flatMap((block) => {
    const line = lines[block.cause ?? block.from];
    return line ? [{ block, line, bare: isBare(lines, block), definite: DEFINITE.has(block.kind) }] : [];
  });
  const anyDefinite = found.some(({ definite }) => definite);
  const anyDetailed = found.some(({ block }) => block.kind === "test" && block.cause !== undefined);
  const [earlierOfKind, earlierOfFamily] = [counter<string>(), counter<number>()];

  const nearness = ({ number }: Line) =>
    share.far + (1 - share.far) * Math.exp((number - (lines[step.to]?.number ?? 0)) / weights.reach);

  const groups = Map.groupBy(found, ({ line, definite }) => `${definite} ${causeKey(line.text)}`);
  return [...groups.values()].flatMap((group) => {
    const [first, last] = [group[0], group.at(-1)];
    if (!first || !last) return [];
    const shapes = new Set(group.map(({ line }) => line.shape));
    const count = [...shapes].reduce((sum, shape) => sum + unkept(shape), group.length);
    const { kind, from } = first.block;

    let weight = (step.weight * weights.block[kind]) / (1 + order.family * earlierOfFamily(familyKey(first.line.text)));
    if (!first.line.red && !lines[from]?.red) weight *= share.uncoloured;
    if (first.bare) weight *= anyDetailed ? share.listed : share.bare;
    if (first.definite) weight /= 1 + order.kind * earlierOfKind(`${kind} ${first.bare}`);
    else weight *= (nearness(last.line) * (anyDefinite ? share.bystander : 1)) / count ** power.repetition;

    return group.map(({ block, bare }, repeat) => ({
      ...block,
      weight: repeat === 0 ? weight : (weight * share.repeat) / Math.sqrt(repeat),
      bare,
      count,
      repeat,
    }));
  });
};
