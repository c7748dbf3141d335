import { doubt, MAX_ROW_CHARS, type Row, rowRemarks, rowTooLong } from "./row.ts";

export interface Dialect {
  readonly delimiter: string;
  /** What line numbers count. LF, CRLF and CR all end a row. */
  readonly newline: "\n" | "\r";
}

const STRAY_QUOTE = doubt("a quote does not enclose its cell, and was read as text.");

/** Where a sticky pattern's match at `from` ends, or 0 if there is none. */
const endOf = (pattern: RegExp, text: string, from: number) => {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : 0;
};

/**
 * RFC 4180 over chunks of text. Evidence needs each row's lines and source text, and real files mix their line ends
 * and leave quotes open; the CSV libraries give up one or the other, so this one is ours and is tested against theirs.
 */
export const delimitedRows = ({ delimiter, newline }: Dialect, onRow: (row: Row) => void) => {
  const remarks = rowRemarks();
  const ends = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}\\r\\n`;
  const [unquotedRow, unquotedCell] = [/[^"\r\n]*/y, new RegExp(`[^${ends}]*`, "y")];
  /** A closing quote must end its cell, so that a stray one cannot swallow later rows. */
  const [opening, closing] = [/ *"/y, new RegExp(`" *(?![^${ends}])`, "y")];
  let [pending, retryAt, line] = ["", 0, 1];

  /** The cells of the row at `start`, and where it ends. That is the end of the text if a quote may yet be closed. */
  const rowAt = (start: number, isLast: boolean) => {
    const plainEnd = endOf(unquotedRow, pending, start);
    if (pending[plainEnd] !== '"')
      return { cells: plainEnd > start ? pending.slice(start, plainEnd).split(delimiter) : [""], end: plainEnd };
    const cells: Array<string> = [];
    let [end, hasStray] = [start - 1, false];
    do {
      const [from, inside] = [end + 1, endOf(opening, pending, end + 1)];
      let close = inside ? pending.indexOf('"', inside) : -1;
      while (close !== -1 && pending[close + 1] === '"') close = pending.indexOf('"', close + 2);
      if (inside && close === -1 && !isLast) return { cells, end: pending.length };
      const after = close === -1 ? 0 : endOf(closing, pending, close);
      end = after || endOf(unquotedCell, pending, from);
      cells.push(after ? pending.slice(inside, close).replaceAll('""', '"') : pending.slice(from, end));
      hasStray ||= inside > 0 && !after;
    } while (pending[end] === delimiter);
    return { cells, end, hasStray };
  };

  const drain = (isLast: boolean) => {
    let at = 0;
    while (at < pending.length) {
      const { cells, end, hasStray } = rowAt(at, isLast);
      // A CR at the very end may be half of a CRLF.
      if (end >= pending.length - 1 && !isLast) break;
      const text = pending.slice(at, end);
      const breaks = text.includes(newline) ? text.split(newline).length - 1 : 0;
      if (hasStray) remarks.add(line, STRAY_QUOTE);
      onRow({ cells, start: line, end: line + breaks, text });
      const isCrlf = pending.startsWith("\r\n", end);
      line += breaks + Number(isCrlf || pending[end] === newline);
      at = end + (isCrlf ? 2 : 1);
    }
    pending = pending.slice(at);
    if (pending.length > MAX_ROW_CHARS) throw rowTooLong(line);
    // An unfinished row is read again only once it has doubled, which keeps a very long one linear.
    retryAt = Math.min(pending.length * 2, MAX_ROW_CHARS);
  };

  return {
    push: (chunk: string) => void ((pending += chunk).length > retryAt && drain(false)),
    end: () => (drain(true), remarks.all()),
  };
};

/** In order of trust: a steady count of tabs or semicolons is rarely chance, while commas also mark decimals. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 200;
const RAGGED_WORTH = 0.999;

/** Excel's way to name the delimiter. */
const SEPARATOR_LINE = /^"?sep=(.)"?\r?$/im;

/** The first rows of a table, blank ones included. The last may be cut short. */
const sampleRows = (head: string, dialect: Dialect) => {
  const rows: Array<Row> = [];
  const parser = delimitedRows(dialect, (row) => rows.push(row));
  const step = 4096;
  for (let at = 0; at < head.length && rows.length < SAMPLE_ROWS; at += step) parser.push(head.slice(at, at + step));
  if (rows.length < SAMPLE_ROWS) parser.end();
  return rows.slice(0, SAMPLE_ROWS);
};

/** The share of the rows that have the commonest width; zero if the text has one column with this delimiter in it. */
const steadiness = (sample: ReadonlyArray<Row>) => {
  const rows = sample.filter(({ text }) => text.trim() !== "");
  const titleRows = rows.findIndex(({ cells }) => cells.length > 1);
  const widths = Map.groupBy(rows, ({ cells }) => cells.length);
  widths.delete(1);
  const commonest = [...widths.values()].reduce((most, next) => (next.length > most.length ? next : most), []);
  // Neither `amount` over `1,5` and `2,5`, nor `name` over `Smith, Ann` and `Lee`, is a title over a table.
  const isTable =
    commonest.length > Math.max(1, (rows.length - titleRows) / 2) &&
    !commonest.every(({ text }) => /^-?[\d.]+,\d+$/.test(text));
  // Rows of different widths may still all have it, which decimal commas in most rows should not outweigh.
  const spread = (RAGGED_WORTH * rows.filter(({ cells }) => cells.length > 2).length) / rows.length;
  return titleRows === 0 || isTable ? Math.max(commonest.length / rows.length, spread) : 0;
};

/** The delimiter is the one that gives the steadiest width, whatever the file's extension says. */
export const dialectOf = (head: string): Dialect => {
  const newline = head.split(/\r(?![\r\n])/).length > head.split("\n").length ? "\r" : "\n";
  const named = SEPARATOR_LINE.exec(head.slice(0, 10))?.[1];
  if (named !== undefined) return { delimiter: named, newline };
  const [best] = DELIMITERS.map((delimiter) => ({
    delimiter,
    score: steadiness(sampleRows(head, { delimiter, newline })),
  })).sort((a, b) => b.score - a.score);
  // A single column is split at a character that text does not have.
  return { delimiter: best && best.score > 0 ? best.delimiter : "\u001f", newline };
};
