import { tableBody } from "./body.ts";
import { type Dialect, delimitedRows } from "./delimited.ts";
import { dialectOf, sampleRows } from "./dialect.ts";
import { columnNames, findHeading } from "./header.ts";
import { isBlank, type RowSink, type TableParser } from "../row.ts";

/** The dialect and the header are told from so much of the start, or so many lines if they are less. */
const [HEAD_CHARS, HEAD_LINES] = [262_144, 500];

const parserFor = (head: string, dialect: Dialect, sink: RowSink): TableParser => {
  const { header, dataAt, notes } = findHeading(sampleRows(head, dialect));
  const body = tableBody(header, sink);
  let leading = dataAt;
  const rows = delimitedRows(dialect, (row) => {
    if (leading === 0) return body.step(row);
    leading--;
    if (row.start !== header?.start && !row.cells.every(isBlank)) sink.aside?.(row);
  });
  return {
    push: rows.push,
    end() {
      const quoteNotes = rows.end();
      const { width, notes: bodyNotes } = body.finish();
      return {
        names: columnNames(header?.cells ?? [], width),
        header,
        likelyMark: dialect.delimiter === ";" ? "," : ".",
        notes: [...quoteNotes, ...bodyNotes, ...notes],
      };
    },
  };
};

/** Delimited text as people and programs save it. Without a dialect, it is told from the text. */
export const csvParser = (sink: RowSink, dialect?: Dialect): TableParser => {
  let head = "";
  let parser: TableParser | undefined;

  const begin = () => {
    const sample = head.slice(0, HEAD_CHARS);
    parser = parserFor(sample, dialect ?? dialectOf(sample), sink);
    parser.push(head);
    head = "";
    return parser;
  };

  return {
    push(chunk) {
      if (parser) return parser.push(chunk);
      head += chunk;
      if (head.length >= HEAD_CHARS || head.split("\n", HEAD_LINES).length === HEAD_LINES) begin();
    },
    end: () => (parser ?? begin()).end(),
  };
};
