/** One record of a table, with its place in the source. */
export interface Row {
  /** Unquoted, not trimmed. A short row has fewer cells than the table has columns. */
  readonly cells: ReadonlyArray<string>;
  readonly start: number;
  readonly end: number;
  /** As the source has it, without its line end. */
  readonly text: string;
  /** A formula in it adds up other rows of its column. */
  readonly sumsRows?: boolean | undefined;
  /** The columns whose number is that of a merged cell above. */
  readonly copies?: ReadonlyArray<number> | undefined;
}

/** A table cannot be read, or a query cannot be run on it. The message is for the user. */
export class TableError extends Error {}

export const MAX_QUERY_SECONDS = 60;
export const TOO_SLOW = `The query took longer than the limit of ${MAX_QUERY_SECONDS} seconds.`;
export const MAX_ROW_CHARS = 16_000_000;

export const rowTooLong = (line: number) =>
  new TableError(`The row at line ${line} is longer than ${MAX_ROW_CHARS} characters. Is a quote left open there?`);

export const isBlank = (cell: string | undefined) => cell === undefined || cell.trim() === "";
export const filledWidth = ({ cells }: Row) => cells.findLastIndex((cell) => !isBlank(cell)) + 1;

/** Something that the reader of a figure should know. */
export interface Remark {
  readonly text: string;
  /** The file can be read in two ways, so the reply's first line says it. */
  readonly isDoubt?: boolean;
}

export const note = (text: string): Remark => ({ text });
export const doubt = (text: string): Remark => ({ text, isDoubt: true });

/** Gathers remarks on single rows, to make each of them once for all its rows. */
export const rowRemarks = () => {
  const found = new Map<Remark, { readonly first: number; more: number }>();
  return {
    add(line: number, remark: Remark) {
      const known = found.get(remark);
      if (known) known.more++;
      else found.set(remark, { first: line, more: 0 });
    },
    all: () =>
      [...found].map(([remark, { first, more }]): Remark => ({
        ...remark,
        text: `Line ${first}${more > 0 ? ` and ${more} more` : ""}: ${remark.text}`,
      })),
  };
};

/** A row that is not a line of text, as one line of CSV. */
export const rowOf = (cells: ReadonlyArray<string>, line: number): Row => ({
  cells,
  start: line,
  end: line,
  get text() {
    const quoted = (cell: string) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
    return cells
      .map(quoted)
      .join(",")
      .replace(/[\r\n]+/g, " ");
  },
});
