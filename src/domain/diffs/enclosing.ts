import { enclosing, type Outline } from "../code/outline.ts";
import { cutAround } from "../reply/cut.ts";
import type { Passage } from "../reply/passage.ts";

const FUNCTION_BYTES = 1000;

/** A patch need not be of the files at hand, so a file is used only if it has the hunk's lines where the hunk says. */
const isIn = (lines: ReadonlyArray<string>, { text, start = 0, end }: Passage) => {
  const there = lines.slice(start - 1, end).map((line) => line.trim());
  const kept = text.split("\n").filter((line) => /^[+ ]/.test(line) && !line.includes("…"));
  return kept.length > 0 && kept.every((line) => there.includes(line.slice(1).trim()));
};

/** A hunk with the function around it, as that stands after the change. */
export const withEnclosing = (passage: Passage, lines: ReadonlyArray<string>, outline: Outline): Passage => {
  const { start, end, text, focus } = passage;
  if (start === undefined || end === undefined || !isIn(lines, passage)) return passage;
  const before = text.slice(0, focus).split("\n").slice(0, -1);
  const at = Math.min(end, start + before.filter((line) => /^[+ ]/.test(line)).length);
  const around = enclosing(outline, at);
  if (!around) return passage;
  const { symbol, line: first, end: last } = around;
  if (first >= start && last <= end) return { ...passage, symbol };
  const body = lines.slice(first - 1, last);
  const offset = body.slice(0, Math.max(0, at - first)).reduce((sum, line) => sum + line.length + 1, 0);
  const quoted = cutAround({ text: body.join("\n"), focus: offset }, FUNCTION_BYTES);
  const signature = quoted.startsWith("…") ? `${body[0]?.slice(0, FUNCTION_BYTES / 4)}\n` : "";
  return { ...passage, symbol, context: signature + quoted };
};
