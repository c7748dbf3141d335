import { bodyOf } from "../lines/classify.ts";
import { shapeOf } from "../lines/cues.ts";
import type { Line } from "../lines/kinds.ts";
import type { Block } from "./blocks.ts";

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
  return below.flatMap(({ text }, at) => (COMPARED.test(bodyOf(text)) || (goesOn && at === 0) ? [cause + 1 + at] : []));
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
