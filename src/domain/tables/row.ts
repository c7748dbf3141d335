/** One record of a table, with its place in the source. */
export interface Row {
  /** Unquoted, not trimmed. A short row has fewer cells than the table has columns. */
  readonly cells: ReadonlyArray<string>;
  readonly start: number;
  readonly end: number;
  /** As the source has it, without its line end. */
  readonly text: string;
}

export interface RowSink {
  row(row: Row): void;
  /** A line that is not data, such as a title or a total. It may still be what the question is about. */
  aside?(row: Row): void;
}

export type DecimalMark = "." | ",";

/** What a parser knows of a table once it has read all of it. */
export interface Shape {
  readonly names: ReadonlyArray<string>;
  readonly header: Row | undefined;
  /** How to read `1.234` when no cell settles it. */
  readonly likelyMark: DecimalMark;
  readonly notes: ReadonlyArray<string>;
}

/** Turns chunks of text into rows. */
export interface TableParser {
  push(chunk: string): void;
  end(): Shape;
}

/** The table is past a limit, or a plan cannot be run on it. Thrown from hot loops; the message is for the user. */
export class TableError extends Error {}

export const MAX_ROW_CHARS = 16_000_000;

export const rowTooLong = (line: number) =>
  new TableError(`The row at line ${line} is longer than ${MAX_ROW_CHARS} characters. Is a quote left open there?`);

export const isBlank = (cell: string | undefined) => cell === undefined || cell.trim() === "";

/** Counts the rows that have one oddity, for a single note on all of them. */
export const oddity = (describe: (lines: string) => string) => {
  let [count, first] = [0, 0];
  return {
    at(line: number) {
      if (count++ === 0) first = line;
    },
    notes: () => (count === 0 ? [] : [describe(count === 1 ? `Line ${first}` : `Line ${first} and ${count - 1} more`)]),
  };
};
