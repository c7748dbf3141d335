import { textBytes } from "../../reply/cut.ts";
import { entryBytes, type Passage } from "../../reply/passage.ts";
import type { Analysis } from "../failures/analysis.ts";
import type { RankedBlock } from "../failures/rank.ts";
import { withoutTime } from "../lines/clean.ts";
import { LINE_CHARS, shorten } from "../read-line.ts";

/** A line that is no error message is cut shorter. */
const CONTEXT_CHARS = 240;
/** Chosen lines that are nearer than this share an entry, with `…` for those between. */
const JOIN_LINES = 30;
/** Up to so many failures with one cause need no count. */
export const UNCOUNTED = 3;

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
