import { lineWindows } from "../text/windows.ts";
import { entryBytes, type Passage } from "./passage.ts";

const MIN_HALF_CHARS = 20;

const isLineForLine = ({ start, end, text }: Passage) =>
  start !== undefined && end === start + text.split("\n").length - 1;

/** A passage too large for one page, as several that each fit. Pieces keep exact lines where the text has them. */
export const splitToFit = (passage: Passage, room: number): ReadonlyArray<Passage> => {
  if (entryBytes(passage) <= room) return [passage];
  const lines = passage.text.split("\n");
  const pieces: Array<Passage> = [];
  const windows = lineWindows(passage.path, (window) =>
    pieces.push({ ...passage, focus: 0, ...(isLineForLine(passage) ? window : { text: window.text }) }),
  );
  lines.forEach((line, at) => windows.step(line, (passage.start ?? 1) + at));
  windows.flush();
  return pieces;
};

/** Passages as two smaller batches, one passage being split between its lines or words. Nothing if it cannot be. */
export const halve = (batch: ReadonlyArray<Passage>): ReadonlyArray<ReadonlyArray<Passage>> => {
  const [only] = batch;
  if (!only || batch.length > 1) return [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)];
  const { text, start = 1 } = only;
  const at = [text.lastIndexOf("\n", text.length >> 1), text.lastIndexOf(" ", text.length >> 1)].find(
    (cut) => cut > MIN_HALF_CHARS,
  );
  if (at === undefined) return [];
  const [head, tail] = [text.slice(0, at), text.slice(at + 1)];
  const lastOfHead = start + head.split("\n").length - 1;
  const exact = isLineForLine(only) && text[at] === "\n";
  return [
    [{ ...only, focus: 0, ...(exact ? { text: head, end: lastOfHead } : { text: `${head}…` }) }],
    [{ ...only, focus: 0, ...(exact ? { text: tail, start: lastOfHead + 1 } : { text: `…${tail}` }) }],
  ];
};
