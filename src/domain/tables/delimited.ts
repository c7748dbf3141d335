import { MAX_ROW_CHARS, oddity, type Row, rowTooLong } from "./row.ts";

export interface Dialect {
  readonly delimiter: string;
  /** What line numbers count. LF, CRLF and CR all end a row. */
  readonly newline: "\n" | "\r";
}

const [LF, CR, SPACE, QUOTE] = [10, 13, 32, 34];
const [NEEDS_MORE, NOT_QUOTED] = [-1, -2];

const occurrences = (text: string, character: string) => {
  let count = 0;
  for (let at = text.indexOf(character); at !== -1; at = text.indexOf(character, at + 1)) count++;
  return count;
};

const skipSpaces = (text: string, from: number) => {
  let at = from;
  while (at < text.length && text.charCodeAt(at) === SPACE) at++;
  return at;
};

/** Where `character` next stands, or the text's end. */
const next = (text: string, character: string, from: number) => {
  const at = text.indexOf(character, from);
  return at === -1 ? text.length : at;
};

/** The quote that closes the one at `open`. It must end its cell, so that a stray one cannot swallow later rows. */
const closingQuote = (text: string, open: number, delimiter: number, isLast: boolean) => {
  let close = text.indexOf('"', open + 1);
  while (close !== -1 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
  if (close === -1) return isLast ? NOT_QUOTED : NEEDS_MORE;
  const after = skipSpaces(text, close + 1);
  if (after === text.length) return isLast ? close : NEEDS_MORE;
  const code = text.charCodeAt(after);
  return code === delimiter || code === LF || code === CR ? close : NOT_QUOTED;
};

/**
 * RFC 4180 over chunks of text. Evidence needs each row's lines and source text, and real files mix their line ends
 * and leave quotes open; the CSV libraries give up one or the other, so this one is ours and is tested against theirs.
 */
export const delimitedRows = ({ delimiter: character, newline }: Dialect, onRow: (row: Row) => void) => {
  const delimiter = character.charCodeAt(0);
  const stray = oddity((lines) => `${lines}: a quote does not enclose its cell, and was read as text.`);
  let pending = "";
  let retryAt = 0;
  let line = 1;
  /** A search is much faster than a loop over characters, and what it found holds until the reading passes it. */
  const ahead = { delimiter: -1, lf: -1, cr: -1 };

  /** Where the unquoted cell at `from` ends. */
  const cellEnd = (text: string, from: number) => {
    if (ahead.delimiter < from) ahead.delimiter = next(text, character, from);
    if (ahead.lf < from) ahead.lf = next(text, "\n", from);
    if (ahead.cr < from) ahead.cr = next(text, "\r", from);
    return Math.min(ahead.delimiter, ahead.lf, ahead.cr);
  };

  /** Hands on the row at `start` and returns where the next begins. */
  const readRow = (text: string, start: number, isLast: boolean) => {
    const cells: Array<string> = [];
    let at = start - 1;
    let breaks = 0;
    let hasStray = false;
    do {
      const from = at + 1;
      const open = skipSpaces(text, from);
      const isQuoted = open < text.length && text.charCodeAt(open) === QUOTE;
      const close = isQuoted ? closingQuote(text, open, delimiter, isLast) : NOT_QUOTED;
      if (close === NEEDS_MORE) return NEEDS_MORE;
      if (close === NOT_QUOTED) {
        hasStray ||= isQuoted;
        at = cellEnd(text, open);
        cells.push(text.slice(from, at));
      } else {
        const cell = text.slice(open + 1, close);
        breaks += occurrences(cell, newline);
        cells.push(cell.includes('"') ? cell.replaceAll('""', '"') : cell);
        at = skipSpaces(text, close + 1);
      }
    } while (at < text.length && text.charCodeAt(at) === delimiter);
    // A CR at the very end may be half of a CRLF.
    if (at >= text.length - 1 && !isLast) return NEEDS_MORE;

    if (hasStray) stray.at(line);
    onRow({ cells, start: line, end: line + breaks, text: text.slice(start, at) });
    const isCrlf = text[at] === "\r" && text[at + 1] === "\n";
    line += breaks + (isCrlf || text[at] === newline ? 1 : 0);
    return at + (isCrlf ? 2 : 1);
  };

  const drain = (isLast: boolean) => {
    const text = pending;
    ahead.delimiter = ahead.lf = ahead.cr = -1;
    let at = 0;
    while (at < text.length) {
      const after = readRow(text, at, isLast);
      if (after === NEEDS_MORE) break;
      at = after;
    }
    pending = text.slice(at);
    if (pending.length > MAX_ROW_CHARS) throw rowTooLong(line);
    // An unfinished row is read again only once it has doubled, which keeps a very long one linear.
    retryAt = Math.min(pending.length * 2, MAX_ROW_CHARS);
  };

  return {
    push(chunk: string) {
      // Unlike `+`, `join` gives a flat string, whose characters V8 reads faster.
      pending = pending.length + chunk.length > retryAt ? [pending, chunk].join("") : pending + chunk;
      if (pending.length > retryAt) drain(false);
    },
    end() {
      drain(true);
      return stray.notes();
    },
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
