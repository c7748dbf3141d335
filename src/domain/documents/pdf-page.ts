import { inReadingOrder, joined, onOneLine, type Row, rowsOf, type Run } from "./page-layout.ts";
import { type Grid, withTables } from "./page-tables.ts";
import { endsSentence, type Heading, isCaption, isRow, type Part, rowText, type Table } from "./part.ts";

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

type Line = Pick<Run, "text" | "size" | "bold">;

const MAX_HEADING_CHARS = 120;
const LARGER = 1.12;
/** A font without a map to Unicode gives control and private-use characters. */
const UNREADABLE = /[^\P{Cc}\t\n]|[\p{Co}\uFFFD]/gu;
const GARBLED_SHARE = 0.3;
const MAX_TITLE_LINES = 4;
const MAX_TITLE_CHARS = 90;

const clean = (text: string) =>
  text
    .replace(UNREADABLE, " ")
    .replace(/[^\S ]\s*| \s+/g, " ")
    .trim();

/** The lines of a row that is in no table. */
const linesOf = ({ cells }: Row) => {
  const lines: Array<Run> = [];
  for (const { runs } of cells) {
    for (const run of runs) {
      const last = lines.at(-1);
      if (last && onOneLine(last, run)) lines[lines.length - 1] = joined(last, run);
      else lines.push(run);
    }
  }
  return lines;
};

/** The size and weight in which most of a page is set. */
const bodyStyle = (lines: ReadonlyArray<Line>) => {
  let left = lines.reduce((sum, { text }) => sum + text.length, 0) / 2;
  const bold = lines.reduce((sum, line) => sum + (line.bold ? line.text.length : 0), 0) > left;
  const middle = lines.toSorted((a, b) => a.size - b.size).find(({ text }) => (left -= text.length) <= 0);
  return { size: middle?.size ?? 0, bold };
};

const headingWeight = ({ text, size, ...line }: Line, body: Omit<Line, "text">) => {
  if (text.length > MAX_HEADING_CHARS) return 0;
  const bold = line.bold && !body.bold;
  const capitals = !/\p{Ll}/u.test(text) && /\p{Lu}{4}/u.test(text);
  const standsOut = size > body.size * LARGER || ((bold || capitals) && size * LARGER > body.size);
  if (!standsOut || !/^[^\p{Ll}].*\p{L}\p{L}/u.test(text) || isRow(text)) return 0;
  return Math.round(size * 2) + Number(bold) + Number(capitals);
};

/** Where the lines start that say what a table is: its title, period and unit, or the sentence that introduces it. */
const titleStart = (lines: ReadonlyArray<Line>, head: number, limit: number) => {
  const text = (at: number) => lines[at]?.text ?? "";
  const first = Math.max(limit, head - MAX_TITLE_LINES);
  const caption = lines.slice(first, head).findLastIndex((line) => isCaption(line.text));
  if (caption !== -1) return first + caption;
  let from = head;
  while (from > first && text(from - 1).length <= MAX_TITLE_CHARS && !/[.:]$/.test(text(from - 1))) from--;
  if (from === first || (endsSentence(text(from - 1)) && from < head)) return from;
  from--;
  while (from > first && /^[^\p{Lu}]/u.test(text(from)) && !endsSentence(text(from - 1))) from--;
  return from;
};

const addTable = (lines: Array<Line>, { rows, columns, headerRows }: Grid, limit: number): Table => {
  const head = lines.length;
  for (const { row, cells } of rows) {
    lines.push({ text: rowText(cells), size: row.size, bold: row.cells.every(({ runs }) => runs[0]?.bold) });
  }
  return {
    from: titleStart(lines, head, limit),
    head,
    body: head + headerRows,
    to: lines.length - 1,
    columns: columns.map(({ left, right }) => [Math.floor(left), Math.ceil(right)]),
  };
};

export const failedPage = (page: number): Part => ({ page, text: "", headings: [], problem: "failed" });

/**
 * A page's text in reading order, with its tables and the headings that its typography shows. `asides` follow it: text
 * that is set at an angle, the values of a form, and comments.
 */
export const pageOf = (page: number, runs: ReadonlyArray<Run>, asides: ReadonlyArray<string> = []): Part => {
  const raw = runs.map(({ text }) => text).join("");
  const legible = runs.map((run) => ({ ...run, text: clean(run.text) })).filter(({ text }) => text);
  const lines: Array<Line> = [];
  const tables: Array<Table> = [];
  for (const item of withTables(inReadingOrder(rowsOf(legible)))) {
    if ("columns" in item) tables.push(addTable(lines, item, (tables.at(-1)?.to ?? -1) + 1));
    else lines.push(...linesOf(item));
  }
  const body = bodyStyle(lines);
  const isUnderHeader = (at: number) =>
    lines[at]?.text.includes("|") && tables.some(({ body: first, to }) => at >= first && at <= to);
  const headings = lines
    .map((line, at): Heading => ({ line: at, weight: headingWeight(line, body) }))
    .filter(({ line, weight }) => weight > 0 && !isUnderHeader(line));
  const text = [...lines.map((line) => line.text), ...asides.map(clean).filter(Boolean)].join("\n");
  const garbled = (raw.match(UNREADABLE)?.length ?? 0) > raw.length * GARBLED_SHARE;
  return { page, text, headings, tables, problem: garbled ? "garbled" : text === "" ? "empty" : undefined };
};
