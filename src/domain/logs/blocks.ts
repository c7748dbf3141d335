import { bodyOf, indentOf } from "./classify.ts";
import { type Kind, kindsOf, type Line } from "./kinds.ts";
import type { Step } from "./steps.ts";
import type { Weights } from "./weights.ts";

export type BlockKind = keyof Weights["block"];

/** One failure: a heading or a message, and the lines under it. Positions are indexes into the lines. */
export interface Block {
  readonly kind: BlockKind;
  readonly from: number;
  to: number;
  /** The line that says what went wrong. A test's name may have none under it. */
  cause: number | undefined;
  /** The frame in the user's code that is nearest to the error. */
  frame: number | undefined;
}

const MAX_BLOCK_LINES = 300;
/** So far from a heading or a message, and not indented under it, an error is a failure of its own. */
const NEAR_LINES = 10;

const ENDS = kindsOf(
  "command",
  "stepPassed",
  "stepFailed",
  "jobPassed",
  "jobFailed",
  "summaryPassed",
  "summaryFailed",
  "progress",
);
const MESSAGES = kindsOf("error", "crash", "diagnostic", "assertion");
const OPENS = kindsOf("test", "diagnostic", "crash", "error", "logged", "assertion", "trouble", "warning");
const opensBlock = (kind: Kind): kind is BlockKind => OPENS.has(kind);

/** Lines that announce a message and are not one. */
const PREAMBLE = /^(?:Traceback \(|Error Message:$|error: [|>]|Failure\/Error:|thread '.*:\d+:$|>|@@ |E$)/;
/** All up to the next such heading belongs to it, though none of that is indented. */
const BANNER = /^(?:_+ |-{4} |Traceback )/;

const isMessage = ({ kind, text }: Line) => MESSAGES.has(kind) && !PREAMBLE.test(bodyOf(text));

/** Whether a line that could open a block is part of the open one. */
const continues = (block: Block, head: Line, line: Line, at: number) => {
  const { kind } = line;
  if (kind === "test") return false;
  const near = at - (block.cause ?? block.from) <= NEAR_LINES;
  const under = indentOf(line.text) > indentOf(head.text);
  const banner = BANNER.test(bodyOf(head.text));
  if (block.cause === undefined) return near || under || banner;
  if (kind === "diagnostic" || kind === "warning") return false;
  if (block.kind === "test") return near || under || banner;
  if (kind === "error" || kind === "crash") return false;
  if (block.kind === "warning" || block.kind === "trouble") return near && under;
  return under || (kind === "logged" ? at - block.cause <= 3 && block.kind !== "logged" : near);
};

export const blocksOf = (lines: ReadonlyArray<Line>, step: Step): ReadonlyArray<Block> => {
  const blocks: Array<Block> = [];
  let open: Block | undefined;
  for (let at = step.from, line = lines[at]; line && at <= step.to; line = lines[++at]) {
    const skipped = line.number - (lines[at - 1]?.number ?? 0) > 1;
    if (open && (skipped || ENDS.has(line.kind) || at - open.from >= MAX_BLOCK_LINES)) open = undefined;
    if (opensBlock(line.kind) && !(open && continues(open, lines[open.from] ?? line, line, at))) {
      const cause = line.kind === "test" || MESSAGES.has(line.kind) ? undefined : at;
      open = { kind: line.kind, from: at, to: at, cause, frame: undefined };
      blocks.push(open);
    }
    if (!open) continue;
    open.to = at;
    if (open.cause === undefined && isMessage(line)) open.cause = at;
    // Python prints the innermost frame last, above its message; other languages print it first, below.
    if (line.kind === "frame" && (open.cause === undefined || open.frame === undefined)) open.frame = at;
  }
  return blocks;
};

/** A test's name with nothing under it: its details stand above it, elsewhere in the log, or nowhere. */
export const isBare = (lines: ReadonlyArray<Line>, { kind, from, to, cause }: Block) => {
  if (kind !== "test" || cause !== undefined) return false;
  const next = lines.slice(from + 1, Math.min(to + 1, from + 4)).find((line) => line.kind !== "blank");
  return !next || (next.kind === "plain" && indentOf(next.text) <= indentOf(lines[from]?.text ?? ""));
};
