import type { Passage } from "../reply/passage.ts";
import type { Analysis } from "./analysis.ts";
import { gistOf } from "./causes.ts";
import { indentOf } from "./classify.ts";
import { type Entries, entriesOf, type Style, UNCOUNTED } from "./entries.ts";
import { FRAMES, kindsOf, type Line } from "./kinds.ts";
import { DEFINITE, type RankedBlock } from "./rank.ts";

/** A page is full when so many lines did not fit. */
const MISSES = 12;
/** Lines under a repeated message that belong to it, however its block goes on. */
const FOLDED_LINES = 10;
/** Up to so many failures with one cause are all shown if there is room. */
const FEW = 12;
/** Below this share of the best line's value, a line is not worth a first reply's room. */
const FAINT = 0.005;
const FAINT_ROUTINE = 0.1;
const ROUTINE = kindsOf("testPassed", "progress", "advice");
/** The gists of further failures take up to this share of a page, if they have this share of the best one's weight. */
const GISTS = { room: 0.45, weight: 0.15 };
/** The lines above a passing summary that go with it. */
const LEAD_IN_LINES = 8;
const LIBRARY_FRAMES = 8;
const CONSOLE = /^ +console\.\w+$/;
const PRINTED_LINES = 40;
const CYCLE_LINES = 8;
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

/** A recursion repeats one frame, or a few, a thousand times. */
const isRecursion = ({ lines }: Analysis, at: number) =>
  FRAMES.has(lines[at]?.kind ?? "blank") &&
  lines.slice(Math.max(0, at - CYCLE_LINES), at).filter(({ text }) => text === lines[at]?.text).length > 1;

/** Whether a line is under Jest's heading for what a test wrote to the console. */
const isPrinted = (lines: ReadonlyArray<Line>, at: number) => {
  const above = lines.slice(Math.max(0, at - PRINTED_LINES), at + 1);
  const heading = above.findLastIndex(({ text }) => CONSOLE.test(text));
  const margin = indentOf(above[heading]?.text ?? "");
  return (
    heading !== -1 && above.slice(heading + 1).every(({ kind, text }) => kind === "blank" || indentOf(text) > margin)
  );
};

/** Whether a frame is far down in a library's part of a stack. */
const isDeep = (lines: ReadonlyArray<Line>, at: number) =>
  at >= LIBRARY_FRAMES && lines.slice(at - LIBRARY_FRAMES, at + 1).every(({ kind }) => kind === "libraryFrame");

/** The result leads a run that passed. After a failure it comes second, where a reply that shrinks still holds it. */
const withResultEarly = ({ lines, summary, outcome }: Analysis, passages: ReadonlyArray<Passage>) => {
  const isResult = ({ start = 0, end = 0 }: Passage) =>
    summary.some((at) => start <= (lines[at]?.number ?? 0) && (lines[at]?.number ?? 0) <= end);
  if (outcome === "passed" && summary.length === 0) return passages.toSorted((a, b) => (a.start ?? 0) - (b.start ?? 0));
  const fixed = outcome === "passed" ? 0 : 1;
  const others = passages.slice(fixed).sort((a, b) => Number(isResult(b)) - Number(isResult(a)));
  return [...passages.slice(0, fixed), ...others];
};

/**
 * Whether a line belongs on the first pages. Beside a compiler's error or a failed test, no warning does. Of a run that
 * passed, only its end and one line of each error or warning do.
 */
const newsFilter = (analysis: Analysis) => {
  const { lines, values, blockAt, ownerAt, blocks, outcome, summary } = analysis;
  if (outcome === "passed" && summary.length > 0) {
    const isMessage = (at: number) =>
      blockAt[at]?.cause === at && blockAt[at].repeat === 0 && lines[at]?.kind !== "trouble";
    return (at: number) => at >= (summary[0] ?? 0) - LEAD_IN_LINES || isMessage(at);
  }
  const best = values.reduce((most, value) => Math.max(most, value), 0);
  // The details above a failed test's name may start with a warning.
  const isWarning = (at: number) => blockAt[at]?.kind === "warning" && !ownerAt[at]?.bare;
  const explained = outcome === "failed" && blocks.slice(0, 1).some(({ kind }) => DEFINITE.has(kind));
  return (at: number) =>
    (values[at] ?? 0) > best * (ROUTINE.has(lines[at]?.kind ?? "blank") ? FAINT_ROUTINE : FAINT) &&
    !(explained && (isWarning(at) || isPrinted(lines, at))) &&
    !isDeep(lines, at) &&
    !isRepeat(analysis, at) &&
    !isRecursion(analysis, at);
};

/** The gist of each of the best failures, which comes before the details of any. */
const gistsOf = ({ lines, blocks }: Analysis) => {
  const least = (blocks[0]?.weight ?? 0) * GISTS.weight;
  return blocks
    .filter(
      ({ kind, cause, repeat, listed, weight }) =>
        DEFINITE.has(kind) && cause !== undefined && repeat === 0 && !listed && weight >= least,
    )
    .map((block) => gistOf(lines, block));
};

/** The log's lines by worth, a reply's room at a time. What is faint or a repeat waits until all else is shown. */
export function* pagesOf(analysis: Analysis, style: Style, budget: number) {
  const entries = entriesOf(analysis, style);
  const isNews = newsFilter(analysis);
  const all = byValue(analysis);
  const [firstGist = all.slice(0, 1), ...gists] = gistsOf(analysis);
  let room = budget * GISTS.room;
  const fitting = gists.filter((gist) => room > 0 && (room -= entries.bytesOfAll(gist)) >= 0);
  const news = new Set([...firstGist, ...analysis.summary, ...fitting.flat(), ...all.filter(isNews)]);
  for (const waiting of [news, new Set(all.filter((at) => !news.has(at)))]) {
    while (waiting.size > 0) yield withResultEarly(analysis, fill(entries, waiting, budget));
  }
}

/** One failure as one passage. */
export const passageOfBlock = (analysis: Analysis, style: Style, { from, to }: RankedBlock, budget: number) =>
  fill(entriesOf(analysis, style), new Set([from, ...byValue(analysis, from, to)]), budget)[0];
