// How chosen lines of a log become the entries of a reply, and what each line costs there.
import { textBytes } from "../reply/cut.ts";
import { entryBytes, excerpt, type NumberedLine, type Passage } from "../reply/passage.ts";
import type { Analysis } from "./failure-analysis.ts";
import { DEFINITE, type RankedBlock } from "./failure-ranking.ts";
import { LINE_CHARS, shorten } from "./line-cleaning.ts";
import { withoutTime } from "./line-grammar.ts";

/** Up to so many failures with one cause need no count. */
export const UNCOUNTED = 3;
/** A line that is no error message is cut shorter. */
const CONTEXT_CHARS = 240;
/** Chosen lines that are nearer than this share an entry, with a mark for those between. */
const JOIN_LINES = 30;
/** An entry without a heading ranks by this share of its best line's value. */
const HEADLESS = 0.15;
/** What joins two lines in JSON: a line end, that with the mark of a gap, or the mark within one line. */
const JOINT_BYTES = { plain: 2, gap: 7, redrawn: 5 };

const isCounted = (block: RankedBlock | undefined) =>
  block !== undefined && block.count > UNCOUNTED && !block.listed && block.kind !== "trouble";

const countOf = (block: RankedBlock | undefined) => (isCounted(block) && block?.repeat === 0 ? block.count : undefined);

export interface Style {
  readonly path: string | undefined;
  readonly keepTimes: boolean;
}

/** Lines are given as indexes. An entry that holds one of the `essential` lines is needed, and those are its brief form. */
export const entriesOf = ({ lines, blockAt, ownerAt, values }: Analysis, { path, keepTimes }: Style) => {
  const numberAt = (at: number | undefined) => lines[at ?? 0]?.number ?? 0;
  const textAt = (at: number) => (keepTimes ? (lines[at]?.text ?? "") : withoutTime(lines[at]?.text ?? ""));
  /** A few spaces at a line's end may be the very fault. More are padding. */
  const unpadded = (text: string) => (text.endsWith("    ") ? text.trimEnd() : text);
  const isMessage = (at: number) =>
    blockAt[at]?.cause === at && (blockAt[at].leads || blockAt[at].kind === "diagnostic");
  const quote = (at: number) =>
    shorten(unpadded(textAt(at)), isMessage(at) || lines[at]?.kind === "stepFailed" ? LINE_CHARS : CONTEXT_CHARS);

  /** An entry has one count, and an error does not hide behind the warnings or the script above it. */
  const together = (above: number, below: number) => {
    const [first, second] = [ownerAt[above], ownerAt[below]];
    if (lines[above]?.kind === "script" && lines[below]?.kind !== "script") return false;
    if (first && first.group === second?.group && (first === second || DEFINITE.has(first.kind))) return true;
    const areTests = first?.kind === "test" && second?.kind === "test" && first.step === second.step;
    if (numberAt(below) - numberAt(above) > JOIN_LINES && !areTests) return false;
    if (first?.group === second?.group) return true;
    return !isCounted(first) && !isCounted(second) && !(first?.kind === "warning" && second?.kind === "diagnostic");
  };

  /** The lines between two chosen ones, if they are all but empty and so cost no more than the mark of a gap. */
  const filling = (above: number, below: number) => {
    const distance = numberAt(below) - numberAt(above);
    if (distance > 3 || distance !== below - above) return distance <= 1 ? [] : undefined;
    const between = lines.slice(above + 1, below);
    return between.every(({ text }) => text.trim().length <= 1 && text.length < 12) ? between : undefined;
  };

  /** The bytes that `below` costs before its own text, when `above` is the chosen line before it. */
  const linkBytes = (above: number | undefined, below: number | undefined) => {
    if (below === undefined) return 0;
    if (above !== undefined && together(above, below)) {
      const between = filling(above, below);
      const { plain, gap, redrawn } = JOINT_BYTES;
      if (numberAt(above) === numberAt(below)) return redrawn;
      return between ? between.reduce((sum, { text }) => sum + textBytes(text) + plain, plain) : gap;
    }
    // The entry's last line is not known yet, so the log's own stands in for it.
    const count = isCounted(ownerAt[below]) ? ownerAt[below]?.count : undefined;
    return entryBytes({ path, start: numberAt(below), end: numberAt(lines.length - 1), count, text: " " }) - 1;
  };

  const excerptOf = (run: ReadonlyArray<number>) => {
    const chosen: Array<NumberedLine> = [];
    run.forEach((at, index) => {
      const above = run[index - 1];
      // One line of the file may have been drawn several times.
      const redrawn = numberAt(at) === chosen.at(-1)?.number ? `${chosen.pop()?.text} … ` : "";
      if (above !== undefined && !redrawn) chosen.push(...(filling(above, at) ?? []));
      chosen.push({ number: numberAt(at), text: redrawn + quote(at) });
    });
    return excerpt(chosen);
  };

  /** A failure's heading ranks its entry. A mere word of trouble is no heading. */
  const rankAt = (at: number) =>
    blockAt[at]?.from === at && blockAt[at].kind !== "trouble" ? blockAt[at].weight : (values[at] ?? 0) * HEADLESS;

  const passageOf = (run: ReadonlyArray<number>, essential?: ReadonlySet<number>): Passage => {
    const best = run.reduce((a, b) => (rankAt(b) > rankAt(a) ? b : a));
    const message = run.indexOf(blockAt[best]?.cause ?? blockAt[best]?.from ?? best);
    const quoted = excerptOf(run);
    const focused = quoted.lines.indexOf(numberAt(run[Math.max(message, run.indexOf(best))]));
    const core = run.filter((at) => essential?.has(at));
    return {
      path,
      ...quoted,
      count: message === -1 ? undefined : countOf(blockAt[best]),
      score: rankAt(best) + Number.EPSILON,
      focus: quoted.text.split("\n", focused).reduce((sum, line) => sum + line.length + 1, 0),
      needed: core.length > 0 || undefined,
      brief: core.length > 0 && core.length < run.length ? excerptOf(core) : undefined,
    };
  };

  const inOrder = (chosen: ReadonlyArray<number>) => [...new Set(chosen)].sort((a, b) => a - b);

  return {
    /** What one more line costs between the chosen lines above and below it. */
    bytesOf: (above: number | undefined, at: number, below: number | undefined) =>
      textBytes(quote(at)) + linkBytes(above, at) + linkBytes(at, below) - linkBytes(above, below),

    bytesOfAll: (chosen: ReadonlyArray<number>) =>
      inOrder(chosen).reduce((sum, at, index, all) => sum + textBytes(quote(at)) + linkBytes(all[index - 1], at), 0),

    /** All of the lines as one entry, however far apart. */
    asOne: (chosen: ReadonlyArray<number>) => passageOf(inOrder(chosen), new Set(chosen)),

    passages(chosen: ReadonlyArray<number>, essential?: ReadonlySet<number>) {
      const runs: Array<Array<number>> = [];
      for (const at of chosen) {
        const run = runs.at(-1);
        if (run && together(run.at(-1) ?? 0, at)) run.push(at);
        else runs.push([at]);
      }
      return runs.map((run) => passageOf(run, essential)).sort((a, b) => b.score - a.score);
    },
  };
};

export type Entries = ReturnType<typeof entriesOf>;
