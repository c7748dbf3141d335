import { Parser } from "htmlparser2";
import { clip } from "../reply/cut.ts";
import { DEEPEST_LEVEL, PART_CHARS, partBuilder, type PartReader } from "./part-builder.ts";

const tags = (names: string) => new Set(names.split(" "));

const UNSEEN = tags("script style template svg annotation annotation-xml");
const BLOCKS = tags(
  "address article aside blockquote br caption dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table title tr ul",
);
const CELLS = tags("td th");
const BOLD = tags("b strong");
const STRUCK = tags("del s strike");
/** What parts raised or lowered digits from the number before them: unmarked, 10³ would be quoted as 103. */
const SHIFTS = new Map([
  ["sup", "^"],
  ["sub", "_"],
]);
const MAX_BOLD_HEADING_CHARS = 100;
const MAX_ROW_CHARS = 8 * PART_CHARS;
/** A paragraph on one line of the source ends here, so that the limit on a document's text can act. */
const MAX_BLOCK_CHARS = 1_000_000;
/** The parser's work for a tag grows with the depth, so it starts afresh here: only unclosed tags nest this far. */
const MAX_DEPTH = 500;
const MAX_REPEATED_BYTES = 200;
const MAX_HEADER_ROWS = 3;
const STEP_CHARS = 4096;

/** A browser allows no wider span, and no real table needs more. */
const MAX_SPAN = 1000;
/** What stands before each further part of a formula: `mfrac` holds a numerator and then a denominator. */
const FORMULA_SIGNS = new Map(
  Object.entries({
    mfrac: "/",
    msup: "^",
    msub: "_",
    msubsup: "_^",
    mover: "^",
    munder: "_",
    munderover: "_^",
    mtable: ";",
    mtr: ",",
  }),
);
const FORMULA_WORDS = new Map(Object.entries({ msqrt: "√(", mroot: "root(", mfenced: "(" }));

/** Writes MathML on one line, so that one half is not read as twelve. It returns the text for each tag. */
const formulaWriter = () => {
  const open: Array<{ name: string; children: number; closer: string }> = [];
  return {
    open(name: string) {
      const parent = open.at(-1);
      if (!parent && name !== "math") return "";
      const signs =
        parent?.name === "mroot" || parent?.name === "mfenced" ? "," : FORMULA_SIGNS.get(parent?.name ?? "");
      const place = parent ? parent.children++ : 0;
      const sign = signs && place > 0 ? signs.charAt(Math.min(place, signs.length) - 1) : "";
      const isGroup = signs !== undefined && (name === "mrow" || name === "mstyle" || name === "mfrac");
      const opener = FORMULA_WORDS.get(name) ?? (isGroup ? "(" : name === "mfrac" ? " " : "");
      open.push({ name, children: 0, closer: opener.endsWith("(") ? ")" : FORMULA_SIGNS.has(name) ? " " : "" });
      return sign + opener;
    },
    close: () => open.pop()?.closer ?? "",
  };
};

/** What a form shows in a field. */
const fieldText = (
  name: string,
  { type = "text", value, checked, selected }: Readonly<Record<string, string | undefined>>,
) => {
  if (name === "option") return selected === undefined ? "" : "☒ ";
  if (name !== "input" || /^(?:hidden|password)$/i.test(type)) return "";
  if (/^(?:checkbox|radio)$/i.test(type)) return checked === undefined ? " ☐ " : " ☒ ";
  return value ? ` [${value}] ` : "";
};

const spanOf = (attribute = "") => Math.min(MAX_SPAN, Math.max(1, Number.parseInt(attribute) || 1));

/** A cell that spans rows is repeated in each, so that every row makes sense alone. */
interface Merged {
  text: string;
  rowsLeft: number;
}

const emptyBlock = () => ({
  text: "",
  start: 0,
  end: 0,
  bold: true,
  struck: false,
  afterDigit: false,
  level: 0,
  cells: 0,
  hasData: false,
});

/** The text that a browser would show, a line for each paragraph, item or table row, at the file's own lines. */
export const readHtml: PartReader = (onPart) => {
  const builder = partBuilder(onPart);
  const inside = { any: 0, unseen: 0, pre: 0, row: 0, bold: 0, struck: 0 };
  let block = emptyBlock();
  let [line, shift] = [1, ""];
  /** The header's rows so far, until a row of data ends it. */
  let header: { rows: Array<string>; isOpen: boolean } | undefined;
  /** For each open table, by column, the cells that reach down from earlier rows. */
  const tables: Array<Array<Merged | undefined>> = [];
  let cell: { column: number; offset: number; rows: number; columns: number } | undefined;
  const formula = formulaWriter();

  /** Struck text is quoted as Markdown writes it, so that it is not taken for what holds. */
  const strike = (struck: boolean) => {
    if (struck !== block.struck) block.text += "~~";
    block.struck = struck;
  };

  const endBlock = () => {
    strike(false);
    const { start, end, bold, level, cells, hasData } = block;
    const text = inside.pre > 0 ? block.text.trimEnd() : block.text.replace(/\s+/g, " ").trim();
    block = emptyBlock();
    if (start === 0) return;
    // Writers often make a heading by setting a short paragraph in bold.
    const heading = level || (bold && cells === 0 && text.length <= MAX_BOLD_HEADING_CHARS ? DEEPEST_LEVEL : 0);
    if (heading) return builder.heading(heading, text, text, start, end);
    builder.add(text, start, end);
    if (cells <= 1) return void (inside.pre === 0 && builder.endParagraph());
    if (header && (!header.isOpen || hasData)) return void (header.isOpen = false);
    const rows = [...(header?.rows ?? []), text];
    header = { rows, isOpen: !hasData && rows.length < MAX_HEADER_ROWS };
    builder.table(rows.join(" / "));
  };

  const append = (text: string) => {
    if (inside.unseen > 0 || text === "") return;
    if (inside.pre > 0 && inside.row === 0 && text === "\n") return endBlock();
    const blank = !/\S/.test(text);
    if (!blank) strike(inside.struck > 0);
    block.text += block.afterDigit && /^[\d+−–-]/.test(text) ? shift + text : text;
    block.afterDigit = /\d/.test(text.slice(-1));
    shift = "";
    if (blank) return;
    block.start ||= line;
    block.end = line;
    block.bold &&= inside.bold > 0;
  };

  const cross = (name: string, step: 1 | -1) => {
    inside.any += step;
    if (UNSEEN.has(name)) inside.unseen += step;
    if (BOLD.has(name)) inside.bold += step;
    if (STRUCK.has(name) && (inside.struck += step) === 0) strike(false);
    if (SHIFTS.has(name)) shift = step === 1 ? (SHIFTS.get(name) ?? "") : " ";
    // A row stays one line whatever its cells hold, unless the table lays out a whole page.
    const inRow = inside.row > 0 && name !== "tr" && name !== "table" && block.text.length < PART_CHARS;
    if (BLOCKS.has(name) && inRow) append(" ");
    else if (BLOCKS.has(name)) endBlock();
    if (name === "pre") inside.pre += step;
    if (name === "tr") inside.row += step;
    if (name !== "table") return;
    builder.table(undefined);
    header = undefined;
    if (step === 1) tables.push([]);
    else tables.pop();
  };

  const startCell = (text = "") => {
    if (block.cells++ > 0) block.text += " | ";
    block.text += text;
    block.afterDigit = false;
  };

  /** Writes the merged cells that stand at the next column, or at all the columns left. */
  const addMerged = (toEnd: boolean) => {
    const merged = tables.at(-1) ?? [];
    const end = toEnd ? merged.findLastIndex((each) => each?.rowsLeft) + 1 : 0;
    for (let above = merged[block.cells]; above?.rowsLeft || block.cells < end; above = merged[block.cells]) {
      startCell(above?.rowsLeft ? above.text : "");
      if (above?.rowsLeft) above.rowsLeft--;
    }
  };

  const endCell = () => {
    const [merged, own] = [tables.at(-1), cell];
    cell = undefined;
    if (!own) return;
    const text = clip(block.text.slice(own.offset), MAX_REPEATED_BYTES);
    for (let at = 0; at < own.columns && own.column + at < MAX_SPAN; at++) {
      if (at > 0) startCell();
      if (merged && own.rows > 1) merged[own.column + at] = { text: at === 0 ? text : "", rowsLeft: own.rows - 1 };
    }
  };

  const parser = new Parser({
    ontext: append,
    onclosetag(name) {
      if (CELLS.has(name)) endCell();
      if (name === "tr") addMerged(true);
      append(formula.close());
      cross(name, -1);
    },
    onopentag(name, attributes) {
      const { alt, rowspan, colspan } = attributes;
      cross(name, 1);
      append(formula.open(name) + fieldText(name, attributes));
      if (CELLS.has(name)) {
        addMerged(false);
        startCell();
        block.hasData ||= name === "td";
        cell = { column: block.cells - 1, offset: block.text.length, rows: spanOf(rowspan), columns: spanOf(colspan) };
      }
      if (name === "img" && alt) append(` ${alt} `);
      if (inside.row === 0 && /^(?:h[1-6]|title)$/.test(name)) block.level = Number(name[1]) || 1;
    },
  });

  return {
    step(text, number) {
      if (number !== line) parser.write("\n");
      // A long paragraph is divided where the source's lines are, so that its parts have lines of their own.
      const isLong = block.text.length > (inside.row > 0 ? MAX_ROW_CHARS : PART_CHARS * 0.75);
      if (isLong && number !== line && block.end > block.start) endBlock();
      line = number;
      for (let at = 0; at < text.length; at += STEP_CHARS) {
        parser.write(text.slice(at, at + STEP_CHARS));
        if (block.text.length > MAX_BLOCK_CHARS) endBlock();
        if (inside.any <= MAX_DEPTH) continue;
        parser.end();
        parser.reset();
      }
    },
    end() {
      parser.end();
      endBlock();
      builder.flush();
    },
  };
};
