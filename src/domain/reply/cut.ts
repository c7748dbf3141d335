import { wholeCharacters } from "../text/lines.ts";
import { GAP, jsonBytes, numbersOf, type Passage, type Quote } from "./passage.ts";

/** What text costs inside a JSON string. */
export const textBytes = (text: string) => jsonBytes(text) - 2;

/** The items from the start that fit in `room`. */
export const leading = <A>(items: ReadonlyArray<A>, room: number, bytesOf: (item: A) => number) => {
  const end = items.findIndex((item) => (room -= bytesOf(item) + 1) < 0);
  return end === -1 ? items : items.slice(0, end);
};

/** `…` and the escaped line end beside it. */
const MARK_BYTES = 5;

/** A slice of one line, holding `focus` near its start, with its cuts marked. */
const cutLine = (line: string, focus: number, bytes: number) => {
  for (let size = bytes; size > 0;) {
    const from = wholeCharacters(line, Math.max(0, Math.min(focus - (size >> 2), line.length - size)));
    const to = wholeCharacters(line, Math.min(line.length, from + size));
    const cut = `${from > 0 ? "…" : ""}${line.slice(from, to)}${to < line.length ? "…" : ""}`;
    const cost = textBytes(cut);
    if (cost <= bytes) return cut;
    size = Math.min(size - 1, Math.floor((size * bytes) / cost));
  }
  return "";
};

/** The start of some prose, in at most `bytes` of JSON. */
export const clip = (text: string, bytes: number) => (textBytes(text) <= bytes ? text : cutLine(text, 0, bytes));

type Focused = Pick<Passage, "text" | "focus" | "lines" | "start" | "end" | "page">;

/** The whole lines around a passage's focus that fit in `bytes` of JSON, or a part of its focus line. */
export const quoteAround = (passage: Focused, bytes: number): Quote => {
  const { text, focus = 0 } = passage;
  if (textBytes(text) <= bytes) return { text, lines: passage.lines };
  const lines = text.split("\n");
  const before = text.slice(0, focus).split("\n");
  const centre = Math.min(before.length, lines.length) - 1;
  const cost = (at: number) => (lines[at] === undefined ? Infinity : textBytes(lines[at]) + 2);
  const marks = MARK_BYTES * (Number(centre > 0) + Number(centre < lines.length - 1));
  let left = bytes - marks - cost(centre) + 2;
  let [first, last] = [centre, centre];
  if (left < 0) lines[centre] = cutLine(lines[centre] ?? "", before.at(-1)?.length ?? 0, bytes - marks);
  // Two lines after for each one before: what follows a match tends to explain it.
  while (cost(first - 1) <= left || cost(last + 1) <= left) {
    const upwards = cost(last + 1) > left || (cost(first - 1) <= left && last - centre >= 2 * (centre - first + 1));
    left -= upwards ? cost(--first) : cost(++last);
  }
  // A paragraph may be one long line, which is better begun than left out.
  if (left > bytes / 2 && last < lines.length - 1) lines[++last] = cutLine(lines[last] ?? "", 0, left - 2);
  const kept = lines.slice(first, last + 1).join("\n");
  if (kept === "") return { text: "" };
  const [above, below] = [first > 0 && !kept.startsWith("…"), last < lines.length - 1 && !kept.endsWith("…")];
  return {
    text: `${above ? "…\n" : ""}${kept}${below ? "\n…" : ""}`,
    lines: [...(above ? [GAP] : []), ...numbersOf(passage).slice(first, last + 1), ...(below ? [GAP] : [])],
  };
};

export const cutAround = (passage: Focused, bytes: number) => quoteAround(passage, bytes).text;

/** A line of over `chars` characters without its middle, since a message tends to end with what matters. */
export const withoutMiddle = (line: string, chars: number) =>
  line.length <= chars
    ? line
    : `${line.slice(0, wholeCharacters(line, Math.ceil(chars * 0.6)))}…${line.slice(wholeCharacters(line, line.length - Math.floor(chars * 0.4)))}`;

const LONG_LINE_CHARS = 300;

/** Every line of a passage, with the long ones shortened. The line that holds the focus is left as it is. */
export const withShortLines = ({ text, focus, lines }: Focused): Quote => {
  const centre = focus ? text.slice(0, focus).split("\n").length - 1 : -1;
  const all = text.split("\n");
  const keeps = (at: number) => at === centre || all.length === 1;
  return { text: all.map((line, at) => (keeps(at) ? line : withoutMiddle(line, LONG_LINE_CHARS))).join("\n"), lines };
};
