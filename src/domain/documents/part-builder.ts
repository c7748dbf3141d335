import { clip } from "../reply/cut.ts";
import { lineWindows } from "../text/windows.ts";
import type { Heading, Part } from "./part.ts";

export const PART_CHARS = 700;
/** From this size on, the end of a paragraph ends the part. */
const PARAGRAPH_CHARS = 350;
const MAX_SYMBOL_BYTES = 90;
const MAX_COLUMNS_BYTES = 160;
const SYMBOL_DEPTH = 2;
export const DEEPEST_LEVEL = 7;

/** Reads one format, a line at a time, and hands on each part as it is complete. */
export type PartReader = (onPart: (part: Part) => void) => {
  /** A very long line arrives in pieces, each with the same number. */
  readonly step: (line: string, number: number) => void;
  readonly end: () => void;
};

/** Packs lines of text into parts that keep to their sections, paragraphs and tables. */
export const partBuilder = (onPart: (part: Part) => void) => {
  let trail: Array<{ level: number; title: string }> = [];
  let place: string | undefined;
  let columns: string | undefined;
  let open:
    | {
        lines: Array<string>;
        headings: Array<Heading>;
        size: number;
        start: number;
        end: number;
        note: string | undefined;
      }
    | undefined;

  const symbol = () => {
    const names = [...trail.slice(-SYMBOL_DEPTH).map(({ title }) => title), place].filter(Boolean);
    return names.length === 0
      ? undefined
      : names.map((name = "") => clip(name, MAX_SYMBOL_BYTES / names.length)).join(" > ");
  };

  const flush = () => {
    if (!open) return;
    const { lines, headings, start, end, note } = open;
    onPart({ text: lines.join("\n").trimEnd(), start, end, symbol: symbol(), headings, note });
    open = undefined;
  };

  const addLong = (text: string, start: number, end: number) =>
    lineWindows(undefined, (piece) =>
      onPart({ text: piece.text, start, end, symbol: symbol(), headings: [], note: columns }),
    ).step(text, start);

  /** One line of text, which came from the source's lines `start` to `end`. */
  const add = (text: string, start: number, end = start) => {
    if (text.trim() === "") {
      if (open && open.size >= PARAGRAPH_CHARS) flush();
      if (open) open.size += text.length + 1;
      open?.lines.push(text);
      return;
    }
    if (open && open.size + text.length > PART_CHARS) flush();
    if (text.length > PART_CHARS) return addLong(text, start, end);
    open ??= { lines: [], headings: [], size: 0, start, end, note: columns };
    open.lines.push(text);
    open.size += text.length + 1;
    open.end = end;
  };

  /** Starts a section, at level 1 for a chapter. `text` is the heading as it is quoted. */
  const heading = (level: number, title: string, text: string, start: number, end = start) => {
    const bare = open?.lines.filter((line) => line.trim() !== "").length === open?.headings.length;
    if (!bare) flush();
    trail = [...trail.filter((outer) => outer.level < level), { level, title }];
    add(text, start, end);
    open?.headings.push({ line: open.lines.length - 1, weight: DEEPEST_LEVEL + 1 - level });
  };

  return {
    add,
    heading,
    flush,
    endParagraph: () => void (open && open.size >= PARAGRAPH_CHARS && flush()),
    /** Names the columns of the rows that follow, for parts that begin among them; undefined ends the table. */
    table: (header: string | undefined) => void (columns = header && `columns: ${clip(header, MAX_COLUMNS_BYTES)}`),
    /** Starts a unit that has a name of its own, such as a notebook's cell. */
    enter(name: string) {
      if (name !== place) flush();
      place = name;
    },
  };
};

export type PartBuilder = ReturnType<typeof partBuilder>;
