import { detached } from "../text/lines.ts";
import { isRed, textsOf } from "./line-cleaning.ts";
import { classify, isSanitizerSummary, type Kind, kindsOf, type Line } from "./line-grammar.ts";
import { hasCue, outlineOf, shapeOf } from "./line-hashes.ts";
import { isSessionMark, withQuotesMarked } from "./quoted-lines.ts";
import { endsTask } from "./unfinished.ts";

/** The start of a log is kept whole, and so is its end. */
const HEAD_LINES = 1000;
const TAIL_LINES = 256;
/** A longer line is reduced at once, so that the lines in waiting take little memory. */
const LONG_LINE_CHARS = 2000;
const MAX_SHAPES = 20_000;
/** Later lines of one shape are only counted. */
const KEPT_REPEATS = 3;
/** Of each kind, so many lines are kept with all their context, and so many more with a little. */
const WIDE_QUOTA = 40;
const NARROW_QUOTA = 400;
const NARROW_CONTEXT = 4;
/** With so many lines kept, only the first of a kind and the end of the log are added. */
const MANY_LINES = 20_000;

/** Tests whose names differ only in a number are different tests. */
const ALWAYS_NEW = kindsOf("stepFailed", "test");

/** The lines to keep before and after one of each kind. */
const CONTEXT: Partial<Record<Kind, readonly [number, number]>> = {
  command: [0, 60],
  stepPassed: [0, 0],
  stepFailed: [TAIL_LINES, 4],
  summaryFailed: [60, 10],
  summaryPassed: [2, 2],
  echo: [60, 4],
  test: [120, 160],
  diagnostic: [30, 30],
  crash: [20, 60],
  error: [30, 40],
  logged: [6, 20],
  assertion: [30, 20],
  trouble: [8, 16],
  warning: [0, 2],
};

/** A runner's list of failed tests must not use up the quota of the reports below it, which start with another mark. */
const quotaOf = (kind: Kind, text: string) =>
  kind === "test" ? (/^\s*([_●\d<-]|FAIL)/.exec(text)?.[1]?.replace(/\d/, "0") ?? kind) : kind;

/** The parts of a log that can matter, in order. */
export interface Skim {
  readonly lines: ReadonlyArray<Line>;
  /** The number of the log's last line. */
  readonly length: number;
  /** How many lines of a shape were kept, and how many more, if it has a cue, were only counted. */
  readonly kept: (shape: number) => number;
  readonly unkept: (shape: number) => number;
}

/** Keeps each new sign of trouble with the lines around it, so that memory does not grow with the log. */
export const skimmer = () => {
  const lines: Array<Line> = [];
  const shapes = new Map<number, { kind: Kind; isMark: boolean; count: number }>();
  const quotaUsed = new Map<string, number>();
  const outlines = new Map<number, "counted" | "dropped">();
  const recent = { raws: Array<string>(TAIL_LINES).fill(""), numbers: new Float64Array(TAIL_LINES) };
  let [seen, keptUpTo, keepUntil] = [0, 0, HEAD_LINES];

  /** Keeps the latest line and up to `before` more that are not kept yet. */
  const keep = (before: number) => {
    for (let at = Math.max(keptUpTo, seen - 1 - before, seen - TAIL_LINES); at < seen; at++) {
      const number = recent.numbers[at % TAIL_LINES] ?? 0;
      const raw = recent.raws[at % TAIL_LINES] ?? "";
      for (const text of textsOf(raw)) {
        lines.push({ number, text: detached(text), shape: shapeOf(text), kind: classify(text), red: isRed(raw) });
      }
    }
    keptUpTo = seen;
  };

  /** Keeps the latest line with its context, and says whether its kind had room for it. */
  const admit = (kind: Kind, text: string) => {
    const context = CONTEXT[kind];
    const quota = quotaOf(kind, text);
    const used = quotaUsed.get(quota) ?? 0;
    if (!context || used >= (lines.length < MANY_LINES ? WIDE_QUOTA + NARROW_QUOTA : 1)) return false;
    quotaUsed.set(quota, used + 1);
    const most = used < WIDE_QUOTA && lines.length < MANY_LINES ? Infinity : NARROW_CONTEXT;
    keep(Math.min(context[0], most));
    keepUntil = Math.max(keepUntil, seen + Math.min(context[1], most));
    return true;
  };

  /** Says whether the line was kept or counted. */
  const notice = (text: string, raw: string) => {
    const shape = shapeOf(text);
    const known = shapes.get(shape) ?? {
      kind: classify(text),
      isMark: isSessionMark(text) || isSanitizerSummary(text) || endsTask(text),
      count: 0,
    };
    if (known.count++ === 0 && shapes.size < MAX_SHAPES) shapes.set(shape, known);
    if (known.count === KEPT_REPEATS + 1) outlines.set(outlineOf(raw), "counted");
    const admitted = (known.count <= KEPT_REPEATS || ALWAYS_NEW.has(known.kind)) && admit(known.kind, text);
    if (known.isMark && !admitted && lines.length < MANY_LINES) keep(1);
    return admitted || known.count > 1;
  };

  /** Where every line is different, cleaning and classifying those that are then dropped would take most of the time. */
  const noticeInFlood = (raw: string) => {
    const outline = outlineOf(raw);
    if (outlines.get(outline) === "dropped") return;
    const anyUse = textsOf(raw).filter((text) => notice(text, raw)).length > 0;
    if (!anyUse && !outlines.has(outline) && outlines.size < MAX_SHAPES) outlines.set(outline, "dropped");
  };

  const take = (raw: string, number: number) => {
    recent.raws[seen % TAIL_LINES] = raw;
    recent.numbers[seen++ % TAIL_LINES] = number;
    if (hasCue(raw)) {
      if (shapes.size >= MAX_SHAPES) noticeInFlood(raw);
      else for (const text of textsOf(raw)) notice(text, raw);
    }
    if (seen <= keepUntil) keep(0);
  };

  return {
    step(raw: string, number: number) {
      if (raw.length <= LONG_LINE_CHARS) take(raw, number);
      else for (const text of textsOf(raw)) take(detached(text), number);
    },
    finish(): Skim {
      keep(TAIL_LINES);
      const byShape = Map.groupBy(lines, ({ shape }) => shape);
      const kept = (shape: number) => byShape.get(shape)?.length ?? 0;
      return {
        lines: withQuotesMarked(lines),
        length: lines.at(-1)?.number ?? 0,
        kept,
        unkept: (shape) => Math.max(0, (shapes.get(shape)?.count ?? 0) - kept(shape)),
      };
    },
  };
};
