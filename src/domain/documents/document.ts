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
