import { Parser } from "htmlparser2";
import { DEEPEST_LEVEL, PART_CHARS, partBuilder, type PartReader } from "./part-builder.ts";

const tags = (names: string) => new Set(names.split(" "));

const UNSEEN = tags("script style template svg");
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
const STEP_CHARS = 4096;

const emptyBlock = () => ({
  text: "",
  start: 0,
  end: 0,
  bold: true,
  struck: false,
  afterDigit: false,
  level: 0,
  cells: 0,
});

/** The text that a browser would show, a line for each paragraph, item or table row, at the file's own lines. */
export const readHtml: PartReader = (onPart) => {
  const builder = partBuilder(onPart);
  const inside = { any: 0, unseen: 0, pre: 0, row: 0, bold: 0, struck: 0 };
  let block = emptyBlock();
  let [line, hasHeader, shift] = [1, false, ""];

  /** Struck text is quoted as Markdown writes it, so that it is not taken for what holds. */
  const strike = (struck: boolean) => {
    if (struck !== block.struck) block.text += "~~";
    block.struck = struck;
  };

  const endBlock = () => {
    strike(false);
    const { start, end, bold, level, cells } = block;
    const text = inside.pre > 0 ? block.text.trimEnd() : block.text.replace(/\s+/g, " ").trim();
    block = emptyBlock();
    if (start === 0) return;
    // Writers often make a heading by setting a short paragraph in bold.
    const heading = level || (bold && cells === 0 && text.length <= MAX_BOLD_HEADING_CHARS ? DEEPEST_LEVEL : 0);
    if (heading) return builder.heading(heading, text, text, start, end);
    builder.add(text, start, end);
    if (cells > 1 && !hasHeader) builder.table(text);
    if (cells > 1) hasHeader = true;
    else if (inside.pre === 0) builder.endParagraph();
  };

  const append = (text: string) => {
    if (inside.unseen > 0) return;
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
    hasHeader = false;
  };

  const parser = new Parser({
    ontext: append,
    onclosetag: (name) => cross(name, -1),
    onopentag(name, { alt }) {
      cross(name, 1);
      if (CELLS.has(name) && block.cells++ > 0) block.text += " | ";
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
