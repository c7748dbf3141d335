import { type Heading, isContentsEntry, isRow, type Part } from "./part.ts";

/** A number of two digits or more, with the sign that an exponent may have. */
const NUMBER = /\d(?:[.,−–-]?\d)+/g;
/** Superscripts are set at 55 to 75 % of the text's size. */
const SMALLER = 0.8;

/**
 * Marks where a number goes on in smaller type: an exponent, a footnote's mark or a price's cents. Unmarked, 10³ would
 * be quoted as 103. `sizeAt` gives the size of the character at an offset of `line`.
 */
export const withRaisedDigits = (line: string, sizeAt: (offset: number) => number) =>
  line.replace(NUMBER, (number, start: number) => {
    const small = sizeAt(start) * SMALLER;
    if (sizeAt(start + number.length - 1) >= small) return number;
    const from = Array.from(number).findIndex((_, at) => sizeAt(start + at) < small);
    return `${number.slice(0, from)}^${number.slice(from)}`;
  });

/** How a character is set. Positions and sizes are in points. */
export interface Glyph {
  readonly x: number;
  readonly y: number;
  readonly size: number;
  readonly bold: boolean;
}

/** A line as the PDF engine broke it, with its first and last visible character. */
export interface SetLine {
  readonly text: string;
  readonly first: Glyph;
  readonly last: Glyph;
}

const MAX_HEADING_CHARS = 120;
const LARGER = 1.12;
/** A font without a map to Unicode gives control and private-use characters. */
const UNREADABLE = /[^\P{Cc}\t\n]|[\p{Co}\uFFFD]/gu;
const GARBLED_SHARE = 0.3;

/** The engine writes a hyphen and the line end after it as U+FFFE. */
const clean = (text: string) =>
  text
    .replace(UNREADABLE, " ")
    .replace(/[^\S ]\s*| \s+/g, " ")
    .trim()
    .replaceAll(/ ?\uFFFE ?/g, "-\n")
    .trimEnd();

const continues = ({ last }: SetLine, { first }: SetLine) =>
  first.x > last.x && Math.abs(first.y - last.y) < Math.max(first.size, last.size) / 2;

/** Puts back on one line what stands on one baseline: the cells of a row, or text around a superscript. */
const joinBaselines = (lines: ReadonlyArray<SetLine>) => {
  const joined: Array<SetLine> = [];
  for (const line of lines) {
    const previous = joined.at(-1);
    if (previous && continues(previous, line)) {
      joined[joined.length - 1] = { ...previous, text: `${previous.text} ${line.text}`, last: line.last };
    } else joined.push(line);
  }
  return joined;
};

/** The size and weight in which most of a page is set. */
const bodyStyle = (lines: ReadonlyArray<SetLine>) => {
  let left = lines.reduce((sum, { text }) => sum + text.length, 0) / 2;
  const bold =
    lines.reduce((sum, { text, first, last }) => sum + (first.bold && last.bold ? text.length : 0), 0) > left;
  const middle = lines.toSorted((a, b) => a.first.size - b.first.size).find(({ text }) => (left -= text.length) <= 0);
  return { size: middle?.first.size ?? 0, bold };
};

const headingWeight = ({ text, first, last }: SetLine, body: Pick<Glyph, "size" | "bold">) => {
  if (text.length > MAX_HEADING_CHARS) return 0;
  const size = Math.min(first.size, last.size);
  const bold = first.bold && last.bold && !body.bold;
  const capitals = !/\p{Ll}/u.test(text) && /\p{Lu}{4}/u.test(text);
  const standsOut = size > body.size * LARGER || ((bold || capitals) && size * LARGER > body.size);
  if (!standsOut || !/^[^\p{Ll}].*\p{L}\p{L}/u.test(text) || isRow(text)) return 0;
  if (isContentsEntry(text) && text.includes("..")) return 0;
  return Math.round(size * 2) + Number(bold) + Number(capitals);
};

export const failedPage = (page: number): Part => ({ page, text: "", headings: [], problem: "failed" });

/** A page's text, a line for each line on the page, with the headings that its typography shows, and then its form's `entries`. */
export const pageOf = (page: number, setLines: ReadonlyArray<SetLine>, entries: ReadonlyArray<string> = []): Part => {
  const raw = setLines.map(({ text }) => text).join("");
  const lines = joinBaselines(setLines.map((line) => ({ ...line, text: clean(line.text) })).filter(({ text }) => text));
  const body = bodyStyle(lines);
  const headings: Array<Heading> = [];
  let at = 0;
  for (const line of lines) {
    const weight = headingWeight(line, body);
    if (weight > 0) headings.push({ line: at, weight });
    at += line.text.split("\n").length;
  }
  const text = [...lines.map((line) => line.text), ...entries.map(clean).filter(Boolean)].join("\n");
  const garbled = (raw.match(UNREADABLE)?.length ?? 0) > raw.length * GARBLED_SHARE;
  return { page, text, headings, problem: garbled ? "garbled" : text === "" ? "empty" : undefined };
};
