import { Schema } from "effect";

/** A table of a page. Its lines are counted from 0 in the page's text. */
export const Table = Schema.Struct({
  /** The first line of its title, or of its header if it has no title. */
  from: Schema.Int,
  /** The first line of its header. */
  head: Schema.Int,
  /** Its first row under the header, and its last row. */
  body: Schema.Int,
  to: Schema.Int,
  /** The left and right edge of each column, in points. */
  columns: Schema.Array(Schema.Tuple([Schema.Finite, Schema.Finite])),
  /** For a table that began on an earlier page and does not repeat its header: that page, and the header's lines. */
  began: Schema.optional(Schema.Struct({ page: Schema.Int, header: Schema.Array(Schema.String) })),
  /** It goes on at the top of the next page. */
  continues: Schema.optional(Schema.Boolean),
});
export type Table = typeof Table.Type;

/** What is ranked as one: a page or a slide, or a few paragraphs, rows or values of any other document. */
export const Part = Schema.Struct({
  text: Schema.String,
  /** Where parts of several files are ranked together: this one's file, and words that say which document it is. */
  path: Schema.optional(Schema.String),
  title: Schema.optional(Schema.String),
  page: Schema.optional(Schema.Int),
  /** In a JSON file, the offset at which it begins. */
  offset: Schema.optional(Schema.Int),
  start: Schema.optional(Schema.Int),
  end: Schema.optional(Schema.Int),
  /** The heading, cell or JSON path under which the part begins. */
  symbol: Schema.optional(Schema.String),
  /** Lines of `text`, counted from 0. A more important heading has a larger weight. */
  headings: Schema.Array(Schema.Struct({ line: Schema.Int, weight: Schema.Int })),
  tables: Schema.optional(Schema.Array(Table)),
  /** The lines that many pages repeat, such as a running head or a watermark. */
  stamps: Schema.optional(Schema.Array(Schema.Int)),
  /** What a reader needs beside the text, such as the columns of a table that began earlier. */
  note: Schema.optional(Schema.String),
  /** The text has JSON's escapes, and is searched as it reads without them. */
  escaped: Schema.optional(Schema.Boolean),
  /** The number that is printed on a page, if that is not its position. */
  label: Schema.optional(Schema.String),
  /** Why a page's text is missing. A `scan` is a picture of text, which OCR has not read yet. */
  problem: Schema.optional(Schema.Literals(["empty", "scan", "garbled", "failed"])),
  /** The text was read from a picture. */
  ocr: Schema.optional(Schema.Boolean),
});
export type Part = typeof Part.Type;
export type Heading = Part["headings"][number];

/** A table's row as it is quoted. An empty cell stays empty, so that each value is under its header. */
export const rowText = (cells: ReadonlyArray<string>) =>
  cells
    .map((cell) => cell.replaceAll("|", "\\|"))
    .join(" | ")
    .replaceAll("|  ", "| ")
    .trim();

export const cellsOf = (row: string) => row.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));

const FIGURE = /^[-–—+−±(~<>$€£¥₹]{0,3}\d[\d.,']*(?:[)%xX×*†]|bn?|[kKmMB]|\(\w\)){0,3}$/;
/** What stands among the figures of a row without being one: a currency, a dash for nothing, "n/a". */
const FILLER = /^(?:[-–—$€£¥₹%()*|]{1,3}|n\/?[am]|pts?|bps)$/i;
const YEAR = /^(?:19|20)\d\d$/;
const MAX_CELL_CHARS = 24;

/** Whether a cell holds an amount. A year does not count, because years name columns. */
export const isAmount = (cell: string) =>
  cell.length <= MAX_CELL_CHARS &&
  FIGURE.test(cell.replace(/ (?=\D|\d{3}\b)|(?<=\D) |[$€£¥₹]$/g, "")) &&
  !YEAR.test(cell);

/** The figures that end a line, last first. */
const trailingFigures = (line: string) => {
  const figures: Array<string> = [];
  for (let end = line.length; end > 0;) {
    const start = line.lastIndexOf(" ", end - 1) + 1;
    if (end - start > MAX_CELL_CHARS) break;
    const cell = line.slice(start, end);
    if (FIGURE.test(cell) && !/[.,]$/.test(cell)) figures.push(cell);
    else if (!FILLER.test(cell)) break;
    end = start - 1;
  }
  return figures;
};

/** A row of a table: it ends in several figures, and they are not the years of a header. */
export const isRow = (line: string) => {
  const figures = trailingFigures(line);
  return figures.length >= 2 && !figures.every((figure) => YEAR.test(figure));
};

/** An entry of a table of contents or an index: words, then page numbers; or a Markdown link to a heading. */
export const isContentsEntry = (line: string) =>
  /(?:\p{L}{2}[)?]?,? (?:\| )?|\d, |\. ?\. ?|… ?)(?:F-)?\d{1,3}$/u.test(line.slice(-12)) ||
  /^ {0,12}(?:[-*]|\d+\.) \[[^\]]{1,100}\]\(#/.test(line);

export const endsSentence = (line: string) => /[.!?。！？]["”’)]?$/.test(line.slice(-2));

/** "Table 2: Yields", as opposed to a sentence that starts with "Table 2 shows". */
export const isCaption = (line: string) =>
  /^(?:Tab(?:le|\.)|TABLE|Exhibit) [\dA-Z][\d.IVX-]{0,5}(?:[:.]|$| [^a-z])/.test(line);
