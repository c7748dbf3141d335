import type { Passage } from "../../reply/passage.ts";
import type { Analysis } from "../failures/analysis.ts";
import { gistOf } from "../failures/causes.ts";
import { DEFINITE, type RankedBlock } from "../failures/rank.ts";
import { kindsOf } from "../lines/kinds.ts";
import { type Entries, entriesOf, type Style } from "./entries.ts";
import { newsOf } from "./news.ts";

/** A page is full when so many lines did not fit. */
const MISSES = 12;
/** The gists of further failures take up to this share of a page, if they have this share of the best one's weight. */
const GISTS = { room: 0.45, weight: 0.15 };
const VAGUE = kindsOf("trouble", "warning");
const SAYS_SOMETHING = /[\p{L}\p{N}^]/u;

/** Takes from `waiting`, best first, the lines that fit in `budget` bytes of evidence. */
const fill = (entries: Entries, waiting: Set<number>, budget: number) => {
  const chosen: Array<number> = [];
  let [left, misses] = [budget, 0];
  for (const at of waiting) {
    const place = chosen.findLastIndex((other) => other < at) + 1;
    const bytes = entries.bytesOf(chosen[place - 1], at, chosen[place]);
    if (bytes > left && chosen.length > 0) {
      if (++misses === MISSES) break;
      continue;
    }
    chosen.splice(place, 0, at);
    waiting.delete(at);
    left -= bytes;
  }
  return entries.passages(chosen);
};

const byValue = ({ lines, values }: Analysis, from = 0, to = lines.length - 1) =>
  Array.from({ length: to - from + 1 }, (_, offset) => from + offset)
    .filter((at) => SAYS_SOMETHING.test(lines[at]?.text ?? ""))
    .sort((a, b) => (values[b] ?? 0) - (values[a] ?? 0) || a - b);

/** The result leads a run that passed. After a failure it comes second, where a reply that shrinks still holds it. */
const withResultEarly = ({ lines, summary, outcome }: Analysis, passages: ReadonlyArray<Passage>) => {
  const isResult = ({ start = 0, end = 0 }: Passage) =>
    summary.some((at) => start <= (lines[at]?.number ?? 0) && (lines[at]?.number ?? 0) <= end);
  if (outcome === "passed" && summary.length === 0) return passages.toSorted((a, b) => (a.start ?? 0) - (b.start ?? 0));
  const fixed = outcome === "passed" ? 0 : 1;
  const others = passages.slice(fixed).sort((a, b) => Number(isResult(b)) - Number(isResult(a)));
  return [...passages.slice(0, fixed), ...others];
};

/** Whether a block is a failure to name before the details of any. Tests that fail alike are one piece of news. */
const isHeadline = ({ kind, cause, repeat, listed, akin }: RankedBlock) =>
  DEFINITE.has(kind) && cause !== undefined && repeat === 0 && !listed && !(akin && kind === "test");

/** The gists of the best failures: the first, and those that fit in their share of a page. */
const headlinesOf = ({ lines, blocks }: Analysis, entries: Entries, budget: number) => {
  const least = (blocks[0]?.weight ?? 0) * GISTS.weight;
  const [first, ...others] = blocks
    .filter((block) => isHeadline(block) && block.weight >= least)
    .map((block) => gistOf(lines, block));
  let room = budget * GISTS.room;
  return { first, further: others.filter((gist) => room > 0 && (room -= entries.bytesOfAll(gist)) >= 0).flat() };
};

/** The log's lines, a reply's room at a time: the news, then the gist of every other failure, then all else by worth. */
export function* pagesOf(analysis: Analysis, style: Style, budget: number) {
  const { lines, blocks, summary } = analysis;
  const entries = entriesOf(analysis, style);
  const all = byValue(analysis);
  const { first = all.slice(0, 1), further } = headlinesOf(analysis, entries, budget);
  const tiers = [
    () => [...first, ...summary, ...further, ...newsOf(analysis, all)],
    () =>
      blocks.filter(({ kind, repeat }) => repeat === 0 && !VAGUE.has(kind)).flatMap((block) => gistOf(lines, block)),
    () => all,
  ];
  let offered = new Set<number>();
  for (const tier of tiers) {
    const waiting = new Set(tier().filter((at) => !offered.has(at)));
    offered = new Set([...offered, ...waiting]);
    while (waiting.size > 0) yield withResultEarly(analysis, fill(entries, waiting, budget));
  }
}

/** One failure as one passage. */
export const passageOfBlock = (analysis: Analysis, style: Style, { from, to }: RankedBlock, budget: number) =>
  fill(entriesOf(analysis, style), new Set([from, ...byValue(analysis, from, to)]), budget)[0];
