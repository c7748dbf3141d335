import { cutAround } from "../../reply/cut.ts";
import type { Location, Passage, Range } from "../../reply/passage.ts";
import { lineWindows } from "../../text/windows.ts";
import type { Row, Shape } from "../row.ts";
import type { RankedRow } from "../question/row-ranker.ts";
import type { Scan } from "../scan.ts";
import { rowQuoter } from "../secret-columns.ts";

/** The file, and the sheet as the `symbol`. */
export type Origin = Pick<Location, "path" | "symbol">;

const MAX_ROW_BYTES = 1200;
const MAX_HEADER_BYTES = 400;
/** With no matching row, this many show what a row looks like. */
const SAMPLE_ROWS = 3;
const MAX_RANGE_CHARS = 1_400_000;

/** The header, kept in view at the most relevant column, then the rows. */
export const passagesOf = (
  { profile, mentions }: Scan,
  ranked: ReadonlyArray<RankedRow>,
  origin: Origin,
  { samples = true } = {},
) => {
  const quote = rowQuoter(profile.columns);
  const sampled = samples && !ranked.some(({ score }) => score > 0) ? SAMPLE_ROWS : 0;
  const passage = ({ row, score, focus = 0, count }: RankedRow, text: string, bytes: number): Passage => {
    const cut = cutAround({ text, focus: Math.min(focus, text.length) }, bytes);
    const shifted = cut === text ? focus : cut.indexOf(text.slice(focus, focus + 20));
    return {
      ...origin,
      start: row.start,
      end: row.end,
      count,
      text: cut,
      score,
      focus: Math.max(0, Math.min(shifted, cut.length)),
    };
  };
  const rows = ranked.map((one, at) =>
    passage(at < sampled ? { ...one, score: 1 } : one, quote(one.row), MAX_ROW_BYTES),
  );
  const { header } = profile;
  if (!header) return rows;
  const text = header.text.replaceAll("\r\n", "\n");
  const focus = Math.max(0, text.indexOf(header.cells[mentions[0]?.column.index ?? 0] ?? ""));
  return [passage({ row: header, score: (rows[0]?.score ?? 0) + 1, focus }, text, MAX_HEADER_BYTES), ...rows];
};

/** The header and the rows that touch a range of lines, in order. */
export const rangeKeeper = ({ start = 1, end = Infinity }: Range, origin: Origin) => {
  const rows: Array<Row> = [];
  let chars = 0;
  const keep = (row: Row) => {
    if (row.end < start || row.start > end || chars > MAX_RANGE_CHARS) return;
    chars += row.text.length + 1;
    rows.push(structuredClone(row));
  };
  const finish = ({ names, header }: Shape) => {
    const quote = rowQuoter(names.map((name, index) => ({ name, index })));
    const passages: Array<Passage> = [];
    const windows = lineWindows(origin.path, (window) => passages.push({ ...window, ...origin, score: 1 }));
    const inRange = header && header.end >= start && header.start <= end ? [{ ...header, cells: [] }] : [];
    for (const row of [...inRange, ...rows].sort((a, b) => a.start - b.start)) {
      for (const [offset, line] of quote(row).split("\n").entries()) windows.step(line, row.start + offset);
    }
    windows.flush();
    return passages;
  };
  return { row: keep, aside: keep, finish };
};
