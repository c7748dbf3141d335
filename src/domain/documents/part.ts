import { Schema } from "effect";

/** What is ranked as one: a page of a PDF, or a few paragraphs, rows or values of any other document. */
export const Part = Schema.Struct({
  text: Schema.String,
  page: Schema.optional(Schema.Int),
  start: Schema.optional(Schema.Int),
  end: Schema.optional(Schema.Int),
  /** The heading, cell or JSON path under which the part begins. */
  symbol: Schema.optional(Schema.String),
  /** Lines of `text`, counted from 0. A more important heading has a larger weight. */
  headings: Schema.Array(Schema.Struct({ line: Schema.Int, weight: Schema.Int })),
  /** What a reader needs beside the text, such as the columns of a table that began earlier. */
  note: Schema.optional(Schema.String),
  /** The text has JSON's escapes, and is searched as it reads without them. */
  escaped: Schema.optional(Schema.Boolean),
  /** The number that is printed on a page, where the PDF declares one. */
  label: Schema.optional(Schema.String),
  /** Why a page has no text that can be used. */
  problem: Schema.optional(Schema.Literals(["empty", "garbled", "failed"])),
});
export type Part = typeof Part.Type;
export type Heading = Part["headings"][number];

const FIGURE = /^[-–—+−±(~<>$€£¥₹]{0,3}\d[\d.,']*(?:[)%xX×*†]|bn?|[kKmMB]|\(\w\)){0,3}$/;
/** What stands among the figures of a row without being one: a currency, a dash for nothing, "n/a". */
const FILLER = /^(?:[-–—$€£¥₹%()*|]{1,3}|n\/?[am]|pts?|bps)$/i;
const YEAR = /^(?:19|20)\d\d$/;
const MAX_CELL_CHARS = 24;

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

/** An entry of a table of contents or an index: words, then one page number; or a Markdown link to a heading. */
export const isContentsEntry = (line: string) =>
  /(?:\p{L}{2}[)?]? |\. ?\. ?|… ?)(?:F-)?\d{1,3}$/u.test(line.slice(-12)) ||
  /^ {0,12}(?:[-*]|\d+\.) \[[^\]]{1,100}\]\(#/.test(line);

export const endsSentence = (line: string) => /[.!?。！？]["”’)]?$/.test(line.slice(-2));
