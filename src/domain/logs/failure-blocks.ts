import type { Weights } from "./failure-weights.ts";
import {
  bodyOf,
  indentOf,
  isSanitizerReport,
  isTraceback,
  type Kind,
  kindsOf,
  type Line,
  withoutTime,
} from "./line-grammar.ts";
import { shapeOf } from "./line-hashes.ts";

/** The lines of one CI step, as indexes. A log without steps is one. */
export interface Step {
  readonly from: number;
  /** Its last line. */
  readonly to: number;
  /** How likely it is to hold the cause. */
  readonly weight: number;
  /** It failed, or it is where a log without a failed step ends. */
  readonly suspect: boolean;
}

/** How GitHub and Azure mark the start of a step. */
const MARKED_START = /^(?:##\[|Post job)/;
const COMMAND_CHARS = 50;

/** The commands that the ends of failed steps name. Any other `$` line may be a script's own, inside a step. */
const failedCommands = (lines: ReadonlyArray<Line>) =>
  new Set(
    lines
      .filter(({ kind }) => kind === "stepFailed")
      .map(({ text }) => /"(.*)" (?:failed and )?exited/.exec(text)?.[1]?.slice(0, COMMAND_CHARS)),
  );

/** Splits a log at its steps. The first that failed holds the cause; most of what follows is echo and clean-up. */
export const stepsOf = (lines: ReadonlyArray<Line>, { step: weights }: Weights): ReadonlyArray<Step> => {
  const marked = lines.some(({ kind, text }) => kind === "command" && MARKED_START.test(withoutTime(text)));
  const failed = failedCommands(lines);
  const starts = ({ kind, text }: Line) =>
    kind === "command" &&
    (marked ? MARKED_START.test(withoutTime(text)) : failed.has(text.trim().slice(2, 2 + COMMAND_CHARS)));
  const fails = ({ kind, text }: Line) =>
    kind === "stepFailed" || (marked && withoutTime(text).startsWith("##[error]"));
  const anyFailed = lines.some(fails);

  const steps: Array<Step> = [];
  let [from, failures, lastFailure] = [0, 0, -1];
  const close = (to: number, weight: number, suspect = false) => {
    if (to >= from) steps.push({ from, to, weight, suspect });
    from = to + 1;
  };
  const closeOpen = (to: number) => {
    if (lastFailure >= from) close(lastFailure, failures++ === 0 ? 1 : weights.failedLater, true);
    close(to, failures > 0 ? weights.after : weights.before);
  };

  lines.forEach((line, at) => {
    if (anyFailed && starts(line)) closeOpen(at - 1);
    if (fails(line)) lastFailure = at;
    if (line.kind === "stepFailed") closeOpen(at);
    if (line.kind === "stepPassed") close(at, weights.passed);
  });
  if (anyFailed) closeOpen(lines.length - 1);
  else close(lines.length - 1, 1, true);
  return steps;
};

export type BlockKind = keyof Weights["block"];

/** One failure: a heading or a message, and the lines under it. Positions are indexes into the lines. */
export interface Block {
  readonly kind: BlockKind;
  readonly from: number;
  to: number;
  /** The line that names what failed, where that is not the first: a test's name below, a linted file's above. */
  title?: number | undefined;
  /** The line that says what went wrong. A test's name may have none under it. */
  cause: number | undefined;
  /** The frame in the user's code that is nearest to the error. */
  frame: number | undefined;
}

const MAX_BLOCK_LINES = 300;
/** So far from a heading or a message, and not indented under it, an error is a failure of its own. */
const NEAR_LINES = 10;
/** sbt and Maven log the source line and the caret under an error as errors too. */
const EXCERPT_LINES = 3;

const ENDS = kindsOf(
  "command",
  "stepPassed",
  "stepFailed",
  "jobPassed",
  "jobFailed",
  "summaryPassed",
  "summaryFailed",
  "testPassed",
  "progress",
);
const MESSAGES = kindsOf("error", "crash", "diagnostic", "assertion");
const OPENS = kindsOf("test", "diagnostic", "crash", "error", "logged", "assertion", "trouble", "warning");
const opensBlock = (kind: Kind): kind is BlockKind => OPENS.has(kind);

/** Lines that announce a message and are not one. */
const PREAMBLE = /^(?:Traceback(?: \(|:$)|Error Message:$|\* What went wrong:|error: [|>]|Failure\/Error:|>|@@ |E$)/;
/** All up to the next such heading belongs to it, though none of that is indented. */
const BANNER = /^(?:_+ |-{4} |Traceback |<testcase )/;

const LIST_ITEM = /^(?:[✕×✖] |(?:FAILED|ERROR) \S+\.py\b|\S+\.py::.* FAILED)/;
/** `line:column`, under the name of a file. */
const LINT_FINDING = /^ +\d+:\d+ /;
/** How pytest ends a traceback. */
const RAISED_HERE = /:\d+: [A-Z]\w+ *$/;

const isMessage = ({ kind, text }: Line) => MESSAGES.has(kind) && !PREAMBLE.test(bodyOf(text));

/** Whether a line that could open a block is part of the open one. */
const continues = (lines: ReadonlyArray<Line>, block: Block, line: Line, at: number) => {
  const head = lines[block.from] ?? line;
  const { kind } = line;
  if (kind === "test") return false;
  const near = at - (block.cause ?? block.from) <= NEAR_LINES;
  const under = indentOf(line.text) > indentOf(head.text);
  const banner = BANNER.test(bodyOf(head.text));
  // unittest draws a rule under a test's name, and its message comes after a traceback of any length.
  if (block.cause === undefined && isTraceback(lines[block.from + 2]?.text ?? "")) return true;
  // Vitest indents a heading by one space more than its message.
  if (block.cause === undefined) return under || banner || (near && indentOf(line.text) >= indentOf(head.text) - 1);
  if (kind === "diagnostic" || kind === "warning" || isSanitizerReport(line)) return false;
  if (block.kind === "test") return near || under || banner;
  if (kind === "error" || kind === "crash") return false;
  if (block.kind === "warning" || block.kind === "trouble") return near && under;
  return under || (kind === "logged" ? at - block.cause <= EXCERPT_LINES && block.kind !== "logged" : near);
};

/** A message in no known words is the line under a test's name, if that is indented or the name is numbered. */
const withPlainMessage = (lines: ReadonlyArray<Line>, block: Block): Block => {
  const [head, next] = [lines[block.from]?.text ?? "", lines[block.from + 1]];
  if (block.kind !== "test" || block.cause !== undefined || block.to === block.from || next?.kind !== "plain")
    return block;
  return indentOf(next.text) > indentOf(head) || /^\d+\) /.test(head) ? { ...block, cause: block.from + 1 } : block;
};

/** In JUnit XML a test that passed has the same heading as one that failed. */
const isPassingCase = (lines: ReadonlyArray<Line>, { from, cause }: Block) =>
  lines[from]?.text.trimStart().startsWith("<testcase ") &&
  !/^\s*<(?:failure|error)\b/.test(lines[cause ?? -1]?.text ?? "");

/** A test's name with nothing under it: its details stand above it, elsewhere in the log, or nowhere. */
export const isBare = (lines: ReadonlyArray<Line>, { kind, from, to, cause }: Block) => {
  if (kind !== "test" || cause !== undefined || BANNER.test(bodyOf(lines[from]?.text ?? ""))) return false;
  const next = lines.slice(from + 1, Math.min(to + 1, from + 4)).find((line) => line.kind !== "blank");
  return !next || (next.kind === "plain" && indentOf(next.text) <= indentOf(lines[from]?.text ?? ""));
};

/** A line of a runner's list of results, which a full report follows. */
export const isListItem = (line: Line | undefined) => LIST_ITEM.test(bodyOf(line?.text ?? ""));

/** ESLint and its kin name a file once, above its indented findings. */
const lintedFile = (lines: ReadonlyArray<Line>, at: number) => {
  if (lines[at]?.kind !== "diagnostic" || !LINT_FINDING.test(lines[at].text)) return undefined;
  const above = lines.slice(Math.max(0, at - MAX_BLOCK_LINES), at);
  const found = above.findLastIndex(({ text }) => /^\S/.test(text));
  return found === -1 ? undefined : at - above.length + found;
};

/** Some runners, `go test -v` among them, print a test's messages first and its name after. */
const joinTrailingNames = (lines: ReadonlyArray<Line>, blocks: ReadonlyArray<Block>) => {
  const joined: Array<Block> = [];
  for (const block of blocks) {
    const above = joined.at(-1);
    const adjacent =
      above && above.kind !== "test" && above.to === block.from - 1 && block.from - above.from <= 2 * NEAR_LINES;
    const headsList = lines[block.from + 1]?.kind === "test";
    if (adjacent && isBare(lines, block) && !headsList && !isListItem(lines[block.from])) {
      joined.splice(-1, 1, {
        ...above,
        kind: "test",
        to: block.from,
        title: block.from,
        cause: above.cause ?? above.from,
      });
    } else joined.push(block);
  }
  return joined;
};

export const blocksOf = (lines: ReadonlyArray<Line>, step: Step): ReadonlyArray<Block> => {
  const blocks: Array<Block> = [];
  let open: Block | undefined;
  for (let at = step.from, line = lines[at]; line && at <= step.to; line = lines[++at]) {
    const skipped = line.number - (lines[at - 1]?.number ?? 0) > 1;
    if (open?.kind === "warning" && line.kind === "echo") open = undefined;
    if (open && (skipped || ENDS.has(line.kind) || at - open.from >= MAX_BLOCK_LINES)) open = undefined;
    if (opensBlock(line.kind) && !(open && continues(lines, open, line, at))) {
      const cause = line.kind === "test" || MESSAGES.has(line.kind) ? undefined : at;
      open = { kind: line.kind, from: at, to: at, cause, frame: undefined, title: lintedFile(lines, at) };
      blocks.push(open);
    }
    if (!open) continue;
    open.to = at;
    if (open.cause === undefined && isMessage(line)) open.cause = at;
    // Python prints the innermost frame last, above its message; other languages print it first, below.
    const nearer = open.cause === undefined || open.frame === undefined || RAISED_HERE.test(line.text);
    if (line.kind === "frame" && nearer) open.frame = at;
  }
  return joinTrailingNames(
    lines,
    blocks.filter((block) => !isPassingCase(lines, block)).map((block) => withPlainMessage(lines, block)),
  );
};

/** A file with a line number, a linter's `line:column`, or the name of the test or thread that failed. */
const PLACE = /(?<!\S)\S*\.\w+[:(]\[?\d+(?:[:,]\d+)?[)\]]?|^\d+:\d+|^(?:FAILED|ERROR) \S+ - |^thread '[^']*'/g;
const QUOTED = /'[^']*'|"[^"]*"|`[^`']*[`']|‘[^’]*’|(?<!\S)\S*[/\\]\S*/g;
/** A line of a diff, or a value that an assertion compared. */
const COMPARED = /^(?:(?:E +)?[-+] |(?:Expected|Received|Actual|left|right)\b)/;
const MESSAGE_LINES = 20;
const GIST_LINES = 6;

/** One line may not be all of a message: every `toBe` that fails in Jest starts with the same. */
const restOfMessage = (lines: ReadonlyArray<Line>, { from, to, cause = from }: Block) => {
  const below = lines.slice(cause + 1, Math.min(to, cause + MESSAGE_LINES) + 1);
  const goesOn = lines[cause]?.text.trimEnd().endsWith(":");
  const next = goesOn ? below.findIndex(({ kind }) => kind !== "blank") : -1;
  return below.flatMap(({ text }, at) => (COMPARED.test(bodyOf(text)) || at === next ? [cause + 1 + at] : []));
};

/** The lines without which a failure cannot be understood: its name, its message, what was compared, and where. */
export const gistOf = (lines: ReadonlyArray<Line>, block: Block) => {
  const { from, title, cause, frame } = block;
  return [title, from, cause, ...restOfMessage(lines, block).slice(0, GIST_LINES), frame].filter(
    (at) => at !== undefined,
  );
};

const keyOf = (text: string) => shapeOf(text.replace(PLACE, "").replace(/\s+/g, " "), false);

/** Equal for one message at different places and with different numbers. */
const causeKey = (lines: ReadonlyArray<Line>, block: Block) =>
  keyOf(
    [block.cause ?? block.from, ...restOfMessage(lines, block)].map((at) => bodyOf(lines[at]?.text ?? "")).join(" "),
  );

/** Equal for messages that differ only in the names that they quote. */
export const familyKey = ({ text }: Line) => keyOf(bodyOf(text).replace(QUOTED, ""));

/** Vitest stacks the names of the tests that share an error above one copy of it. */
const STACKED = /^ FAIL {2}/;

/** The blocks by cause, in order of first occurrence. A group starts with a block that has the message. */
export const groupByCause = (lines: ReadonlyArray<Line>, blocks: ReadonlyArray<Block>) => {
  const groups = new Map<string, Array<Block>>();
  let stack: Array<Block> = [];
  blocks.forEach((block, at) => {
    const stacked = (each: Block | undefined) => STACKED.test(lines[each?.from ?? -1]?.text ?? "");
    if (block.from === block.to && stacked(block) && stacked(blocks[at + 1])) return void stack.push(block);
    const cause = causeKey(lines, block);
    // The skim may have kept a test's message without its name.
    const beheaded = (lines[block.from]?.number ?? 0) - (lines[block.from - 1]?.number ?? 0) > 1;
    const key = `${beheaded && groups.has(`test ${cause}`) ? "test" : block.kind} ${cause}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(block, ...stack);
    stack = [];
  });
  return [...groups.values()];
};
