// Quotes the rows of a table, for a question that computes nothing and for `expand`.
import { cutAround } from "../reply/cut.ts";
import type { Location, Passage, Range } from "../reply/passage.ts";
import type { Query } from "../reply/selection.ts";
import { MASK } from "../secrets/names.ts";
import { passageRanker } from "../text/ranker.ts";
import { lineWindows } from "../text/windows.ts";
import { subjectOf } from "./question-mentions.ts";
import type { Row } from "./row.ts";

/** What it takes to quote the rows of a file or a sheet. */
export interface Quoting {
  /** The file, and the sheet as the `symbol`. */
  readonly origin: Pick<Location, "path" | "symbol">;
  readonly headers: ReadonlyArray<Row>;
  readonly secretColumns: ReadonlyArray<number>;
}

const [MAX_ROW_BYTES, MAX_HEADER_BYTES] = [1200, 400];
const MAX_RANGE_CHARS = 1_400_000;

/** A row's text with LF line ends. The name that gives a secret away is lines above it, where no pattern can see it. */
const quote = ({ headers, secretColumns }: Quoting, { cells, text, start }: Row) =>
  (headers.some((header) => header.start === start) ? [] : secretColumns)
    .map((index) => cells[index]?.trim() ?? "")
    .filter((cell) => cell !== "")
    .flatMap((cell) => [
      cell.replaceAll('"', '""'),
      JSON.stringify(cell).slice(1, -1),
      cell.replace(/[\r\n]+/g, " "),
      cell,
    ])
    .reduce((masked, spelling) => masked.replaceAll(spelling, spelling.replace(/[^\r\n]+/g, MASK)), text)
    .replaceAll("\r\n", "\n");

/** `ORD-1042` and `2024-03-09` are searched whole, as well as by their parts. */
const compounds = (task: string) => task.match(/(?<![\w@.:/-])\w{1,50}(?:[@.:/-]\w{1,50}){1,5}/g)?.slice(0, 20) ?? [];

/** Ranks rows by the words of a query. */
export const rowSearch = (query: Query) => {
  const task = subjectOf(query.task);
  const ranker = passageRanker({ ...query, task, terms: [...query.terms, ...compounds(task)] });
  const headers: Array<Passage> = [];

  const add = (quoting: Quoting, row: Row) => {
    if (row.text === "") return;
    const piece = { ...quoting.origin, start: row.start, end: row.end, text: quote(quoting, row) };
    if (quoting.headers.some(({ start }) => start === row.start)) return void headers.push({ ...piece, score: 0 });
    if (/[^\s,;]/.test(piece.text)) ranker.add(piece);
  };

  const finish = () => {
    const { passages, total, notes } = ranker.finish();
    const cut = (row: Passage, bytes: number) => {
      const text = cutAround({ text: row.text, focus: row.focus ?? 0 }, bytes);
      return { ...row, text, focus: text === row.text ? row.focus : 0 };
    };
    // Each header comes just before the best row that stands under it.
    const used = new Set<Passage>();
    const withHeaders = passages.flatMap((row) => {
      const header = headers.findLast(
        ({ path, symbol, start = 0 }) => path === row.path && symbol === row.symbol && start < (row.start ?? 0),
      );
      const isNew = header && !used.has(header) && used.add(header);
      return [...(isNew ? [cut({ ...header, score: row.score }, MAX_HEADER_BYTES)] : []), cut(row, MAX_ROW_BYTES)];
    });
    return { passages: withHeaders, total: total + headers.length, notes };
  };

  return { add, finish };
};

/** Keeps the rows that touch a range of lines, in order. */
export const rowRange = ({ start = 1, end = Infinity }: Range, quoting: Quoting) => {
  const passages: Array<Passage> = [];
  const windows = lineWindows(quoting.origin.path, (window) =>
    passages.push({ ...window, ...quoting.origin, score: 1 }),
  );
  let [chars, next] = [0, Infinity];
  return {
    add(row: Row) {
      if (row.end < start || row.start > end || chars > MAX_RANGE_CHARS) return;
      chars += row.text.length + 1;
      if (row.start > next) windows.flush();
      for (const [offset, line] of quote(quoting, row).split("\n").entries()) windows.step(line, row.start + offset);
      next = row.end + 1;
    },
    finish: () => (windows.flush(), passages),
  };
};
