import type { Passage } from "../reply/passage.ts";
import type { Analysis } from "./analysis.ts";
import { type Entries, entriesOf, type Style, UNCOUNTED } from "./entries.ts";
import { kindsOf } from "./kinds.ts";
import { DEFINITE, type RankedBlock } from "./rank.ts";

/** A page is full when so many lines did not fit. */
const MISSES = 12;
/** Lines under a repeated message that belong to it, however its block goes on. */
const FOLDED_LINES = 10;
/** Up to so many failures with one cause are all shown if there is room. */
const FEW = 12;
/** Below this share of the best line's value, a line is not worth a first reply's room. */
const FAINT = 0.002;
const FAINT_ROUTINE = 0.1;
const ROUTINE = kindsOf("testPassed", "progress", "advice");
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

/** Whether a line only repeats a counted failure above it. The names or places of the next two are still news. */
const isRepeat = ({ ownerAt }: Analysis, at: number) => {
  const block = ownerAt[at];
  if (!block || block.repeat === 0) return false;
  if (block.kind !== "test" && at - (block.cause ?? block.from) > FOLDED_LINES) return false;
  if (block.count <= (block.kind === "warning" ? UNCOUNTED : FEW)) return false;
  return block.listed || block.repeat >= UNCOUNTED || (at !== block.from && at !== block.title);
};

/** The result leads a run that passed. After a failure it comes second, where a reply that shrinks still holds it. */
const withResultEarly = ({ lines, summary, outcome }: Analysis, passages: ReadonlyArray<Passage>) => {
  const isResult = ({ start = 0, end = 0 }: Passage) =>
    summary.some((at) => start <= (lines[at]?.number ?? 0) && (lines[at]?.number ?? 0) <= end);
  const fixed = outcome === "passed" ? 0 : 1;
  const others = passages.slice(fixed).sort((a, b) => Number(isResult(b)) - Number(isResult(a)));
  return [...passages.slice(0, fixed), ...others];
};

/** The log's lines by worth, a reply's room at a time. What is faint or a repeat waits until all else is shown. */
export function* pagesOf(analysis: Analysis, style: Style, budget: number) {
  const entries = entriesOf(analysis, style);
  const { lines, values, summary } = analysis;
  const all = byValue(analysis).filter((at) => !summary.includes(at));
  const best = values[all[0] ?? 0] ?? 0;
  const hasErrors = analysis.outcome === "failed" && analysis.blocks.slice(0, 1).some(({ kind }) => DEFINITE.has(kind));
  const isNews = (at: number) =>
    (values[at] ?? 0) > best * (ROUTINE.has(lines[at]?.kind ?? "blank") ? FAINT_ROUTINE : FAINT) &&
    !isRepeat(analysis, at) &&
    !(hasErrors && analysis.blockAt[at]?.kind === "warning");
  const news = all.filter(isNews);
  for (const order of [[...news.slice(0, 1), ...summary, ...news.slice(1)], all.filter((at) => !isNews(at))]) {
    const waiting = new Set(order);
    while (waiting.size > 0) yield withResultEarly(analysis, fill(entries, waiting, budget));
  }
}

/** One failure as one passage. */
export const passageOfBlock = (analysis: Analysis, style: Style, { from, to }: RankedBlock, budget: number) =>
  fill(entriesOf(analysis, style), new Set([from, ...byValue(analysis, from, to)]), budget)[0];
