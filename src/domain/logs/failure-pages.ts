import { textBytes } from "../reply/cut.ts";
import { entryBytes, type Passage } from "../reply/passage.ts";
import type { Analysis } from "./failure-analysis.ts";
import { gistOf } from "./failure-blocks.ts";
import { DEFINITE, type RankedBlock } from "./failure-ranking.ts";
import { newsOf, UNCOUNTED } from "./first-page.ts";
import { LINE_CHARS, shorten } from "./line-cleaning.ts";
import { kindsOf, withoutTime } from "./line-grammar.ts";

/** A line that is no error message is cut shorter. */
const CONTEXT_CHARS = 240;
/** Chosen lines that are nearer than this share an entry, with `…` for those between. */
const JOIN_LINES = 30;

/** An entry without a heading ranks by this share of its best line's value. */
const HEADLESS = 0.15;

const isCounted = (block: RankedBlock | undefined) =>
  block !== undefined && block.count > UNCOUNTED && !block.listed && block.kind !== "trouble";

const countOf = (block: RankedBlock | undefined) => (isCounted(block) && block?.repeat === 0 ? block.count : undefined);

export interface Style {
  readonly path: string | undefined;
  readonly keepTimes: boolean;
}

/** How chosen lines, given as indexes, become the entries of a reply, and what each costs there. */
export const entriesOf = ({ lines, blockAt, ownerAt, values }: Analysis, { path, keepTimes }: Style) => {
  const numberAt = (at: number | undefined) => lines[at ?? 0]?.number ?? 0;
  const textAt = (at: number) => (keepTimes ? (lines[at]?.text ?? "") : withoutTime(lines[at]?.text ?? ""));
  const quote = (at: number) =>
    shorten(textAt(at), blockAt[at]?.cause === at && blockAt[at].leads ? LINE_CHARS : CONTEXT_CHARS);

  /** An entry has one count, and an error does not hide behind the warnings or the script above it. */
  const together = (above: number, below: number) => {
    const [first, second] = [ownerAt[above], ownerAt[below]];
    const isFar = numberAt(below) - numberAt(above) > JOIN_LINES;
    if (lines[above]?.kind === "script" && lines[below]?.kind !== "script") return false;
    if (first && first === second) return true;
    if (isFar) return false;
    if (first?.group === second?.group) return true;
    return !isCounted(first) && !isCounted(second) && !(first?.kind === "warning" && second?.kind === "diagnostic");
  };

  /** What stands between two lines of one entry. */
  const joint = (above: number, below: number) => {
    const distance = numberAt(below) - numberAt(above);
    if (distance === 0) return " … ";
    if (distance > 3 || distance !== below - above) return distance === 1 ? "\n" : "\n…\n";
    const between = lines.slice(above + 1, below);
    const whole = between.every(({ text }) => text.trim().length <= 1 && text.length < 12);
    return whole ? `\n${between.map(({ text }) => `${text}\n`).join("")}` : "\n…\n";
  };

  /** The bytes that `below` costs before its own text, when `above` is the chosen line before it. */
  const linkBytes = (above: number | undefined, below: number | undefined) => {
    if (below === undefined) return 0;
    if (above !== undefined && together(above, below)) return textBytes(joint(above, below));
    // The entry's last line is not known yet, so the log's own stands in for it.
    const start = numberAt(below);
    const owner = ownerAt[below];
    return (
      entryBytes({
        path,
        start,
        end: numberAt(lines.length - 1),
        count: isCounted(owner) ? owner?.count : undefined,
        text: " ",
      }) - 1
    );
  };

  /** A failure's heading ranks its entry. A mere word of trouble is no heading. */
  const rankAt = (at: number) =>
    blockAt[at]?.from === at && blockAt[at].kind !== "trouble" ? blockAt[at].weight : (values[at] ?? 0) * HEADLESS;

  const passageOf = (run: ReadonlyArray<number>): Passage => {
    const best = run.reduce((a, b) => (rankAt(b) > rankAt(a) ? b : a));
    const parts = run.flatMap((at, index) => [index === 0 ? "" : joint(run[index - 1] ?? 0, at), quote(at)]);
    const message = run.indexOf(blockAt[best]?.cause ?? blockAt[best]?.from ?? best);
    const focused = Math.max(message, run.indexOf(best));
    return {
      path,
      start: numberAt(run[0]),
      end: numberAt(run.at(-1)),
      count: message === -1 ? undefined : countOf(blockAt[best]),
      text: parts.join(""),
      score: rankAt(best) + Number.EPSILON,
      focus: parts.slice(0, focused * 2 + 1).join("").length,
    };
  };

  return {
    /** What one more line costs between the chosen lines above and below it. */
    bytesOf: (above: number | undefined, at: number, below: number | undefined) =>
      textBytes(quote(at)) + linkBytes(above, at) + linkBytes(at, below) - linkBytes(above, below),

    bytesOfAll: (run: ReadonlyArray<number>) => entryBytes(passageOf([...new Set(run)].sort((a, b) => a - b))),

    passages(chosen: ReadonlyArray<number>) {
      const runs: Array<Array<number>> = [];
      for (const at of chosen) {
        const run = runs.at(-1);
        if (run && together(run.at(-1) ?? 0, at)) run.push(at);
        else runs.push([at]);
      }
      return runs.map(passageOf).sort((a, b) => b.score - a.score);
    },
  };
};

export type Entries = ReturnType<typeof entriesOf>;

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
