import type { Analysis } from "./failure-analysis.ts";
import { UNCOUNTED } from "./failure-entries.ts";
import { counter, DEFINITE } from "./failure-ranking.ts";
import { FRAMES, indentOf, kindsOf, type Line, withoutTime } from "./line-grammar.ts";
import { CAPTURED, CONSOLE } from "./quoted-lines.ts";

/** The share of the best line's value that makes a line news: as a rule, and if it is beside the point. */
const LEAST = { usual: 0.01, aside: 0.1 };
export const ROUTINE = kindsOf("testPassed", "progress", "advice");
/** Lines under a repeated message that belong to it, however its block goes on. */
const FOLDED_LINES = 10;
/** Up to so many failures with one cause are all shown if there is room. */
const FEW = 12;
/** A shorter line, such as a brace, may mean something else each time. */
const SENTENCE_CHARS = 12;
/** Of so many lines that differ only in their numbers, a few show what the others say. */
const CHATTER = { least: 50, captured: 8, shown: 3 };
/** The lines above a passing summary that go with it. */
const LEAD_IN_LINES = 8;
const LIBRARY_FRAMES = 8;
const PRINTED_LINES = 40;
const CYCLE_LINES = 8;

type Lines = ReadonlyArray<Line>;

/** Whether a line only repeats a counted failure above it. The next few tests' names or errors' places are still news. */
const isRepeat = ({ ownerAt }: Analysis, at: number) => {
  const block = ownerAt[at];
  if (!block || block.repeat === 0) return false;
  if (block.kind !== "test" && at - (block.cause ?? block.from) > FOLDED_LINES) return false;
  if (block.count <= (block.kind === "warning" || block.kind === "logged" ? UNCOUNTED : FEW)) return false;
  // Each of a compiler's errors needs a fix of its own.
  const named = block.kind === "diagnostic" ? FEW : UNCOUNTED;
  return block.listed || block.repeat >= named || (at !== block.from && at !== block.title);
};

/** A recursion repeats one frame, or a few, a thousand times. */
const isRecursion = (lines: Lines, at: number) =>
  FRAMES.has(lines[at]?.kind ?? "blank") &&
  lines.slice(Math.max(0, at - CYCLE_LINES), at).filter(({ text }) => text === lines[at]?.text).length > 1;

/** Whether a line is under Jest's heading for what a test wrote to the console. */
const isPrinted = (lines: Lines, at: number) => {
  const above = lines.slice(Math.max(0, at - PRINTED_LINES), at + 1);
  const heading = above.findLastIndex(({ text }) => CONSOLE.test(text));
  const margin = indentOf(above[heading]?.text ?? "");
  return (
    heading !== -1 && above.slice(heading + 1).every(({ kind, text }) => kind === "blank" || indentOf(text) > margin)
  );
};

/** Whether a line is under pytest's heading for what a test printed. */
const isCaptured = (lines: Lines, at: number) =>
  CAPTURED.test(
    lines.slice(Math.max(0, at - PRINTED_LINES), at).findLast(({ text }) => /^[-_=]{3}/.test(text))?.text ?? "",
  );

/** Whether a frame is far down in a library's part of a stack. */
const isDeep = (lines: Lines, at: number) =>
  at >= LIBRARY_FRAMES && lines.slice(at - LIBRARY_FRAMES, at + 1).every(({ kind }) => kind === "libraryFrame");

/** Whether a line is routine, only precedes a failure, or belongs to an error that did not end the run. */
const isAside = ({ lines, ownerAt }: Analysis, at: number, explained: boolean) => {
  const block = ownerAt[at];
  if (ROUTINE.has(lines[at]?.kind ?? "blank")) return true;
  if (lines[at]?.isUsual && !DEFINITE.has(block?.kind ?? "blank")) return true;
  if (!block) return false;
  if (at < block.from && !block.bare) return true;
  return block.step.suspect ? block.bystander : explained || !DEFINITE.has(block.kind);
};

/**
 * Leaves out each line that a better one says word for word, and the chatter that several say in other numbers. The
 * best failure is read whole, and in any failure the numbers may be the point.
 */
const withoutEchoes = ({ lines, blockAt, ownerAt, blocks, outcome, kept }: Analysis, ranked: ReadonlyArray<number>) => {
  const [earlierOfText, earlierOfShape] = [counter<string>(), counter<number>()];
  return ranked.filter((at) => {
    const { text = "", kind, shape = 0 } = lines[at] ?? {};
    const said = withoutTime(text).trim();
    const isEcho = earlierOfText(said) > 0 && said.length >= SENTENCE_CHARS;
    const isLoose = outcome === "failed" && kind === "plain" && !DEFINITE.has(ownerAt[at]?.kind ?? kind);
    const least = isLoose ? CHATTER.least : kind === "plain" && isCaptured(lines, at) ? CHATTER.captured : Infinity;
    const isChatter = kept(shape) >= least && earlierOfShape(shape) >= CHATTER.shown;
    const opens = blockAt[at]?.from === at && blockAt[at].cause !== at && blockAt[at].repeat === 0;
    return !isChatter && (!isEcho || opens || blockAt[at] === blocks[0]);
  });
};

/** Of a run that passed, only its end and one line of each error or warning. */
const newsOfPass = ({ lines, blockAt, summary }: Analysis, ranked: ReadonlyArray<number>) =>
  ranked.filter(
    (at) =>
      at >= (summary[0] ?? 0) - LEAD_IN_LINES ||
      (blockAt[at]?.cause === at && blockAt[at].repeat === 0 && lines[at]?.kind !== "trouble"),
  );

/** Those of the `ranked` lines that belong in a first reply. It ends with them, though there be room for more. */
export const newsOf = (analysis: Analysis, ranked: ReadonlyArray<number>) => {
  const { lines, values, blockAt, ownerAt, blocks, outcome, summary } = analysis;
  if (outcome === "passed" && summary.length > 0) return newsOfPass(analysis, ranked);
  const best = values[ranked[0] ?? 0] ?? 0;
  const explained = outcome === "failed" && blocks.slice(0, 1).some(({ kind }) => DEFINITE.has(kind));
  // The details above a failed test's name may start with a warning.
  const isWarning = (at: number) => blockAt[at]?.kind === "warning" && !ownerAt[at]?.bare;
  const isNews = (at: number) =>
    (values[at] ?? 0) > best * (isAside(analysis, at, explained) ? LEAST.aside : LEAST.usual) &&
    !(explained && (isWarning(at) || isPrinted(lines, at))) &&
    !isDeep(lines, at) &&
    !isRepeat(analysis, at) &&
    !isRecursion(lines, at);
  return withoutEchoes(analysis, ranked.filter(isNews));
};
