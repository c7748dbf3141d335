import { lineWindows } from "../text/windows.ts";
import { entryBytes, GAP, numbersOf, type Passage } from "./passage.ts";

const MIN_HALF_CHARS = 20;

const isLineForLine = ({ start, end, text }: Passage) =>
  start !== undefined && end === start + text.split("\n").length - 1;

/** A passage too large for one page, as several that each fit. Every line keeps its number. */
export const splitToFit = (passage: Passage, room: number): ReadonlyArray<Passage> => {
  if (entryBytes(passage) <= room) return [passage];
  const numbers = numbersOf(passage);
  const pieces: Array<Passage> = [];
  const windows = lineWindows(
    passage.path,
    ({ start: first = 0, end: last = first, text }) => {
      const lines = numbers.slice(first, last + 1);
      const known = lines.filter((number) => number !== null && number !== GAP);
      const [start, end] = [known[0] ?? passage.start, known.at(-1) ?? passage.end];
      pieces.push({ ...passage, focus: 0, start, end, text, lines });
    },
    true,
  );
  passage.text.split("\n").forEach(windows.step);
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
  const whole = { focus: 0, lines: undefined, brief: undefined };
  return [
    [{ ...only, ...whole, ...(exact ? { text: head, end: lastOfHead } : { text: `${head}…` }) }],
    [{ ...only, ...whole, ...(exact ? { text: tail, start: lastOfHead + 1 } : { text: `…${tail}` }) }],
  ];
};
