import { lineWindows } from "../text/windows.ts";
import { entryBytes, type Passage } from "./passage.ts";

/** A passage too large for one page, as several that each fit. Pieces keep exact lines where the text has them. */
export const splitToFit = (passage: Passage, room: number): ReadonlyArray<Passage> => {
  if (entryBytes(passage) <= room) return [passage];
  const lines = passage.text.split("\n");
  const { start, end } = passage;
  const isLineForLine = start !== undefined && end === start + lines.length - 1;
  const pieces: Array<Passage> = [];
  const windows = lineWindows(passage.path, (window) =>
    pieces.push({ ...passage, focus: 0, ...(isLineForLine ? window : { text: window.text }) }),
  );
  lines.forEach((line, at) => windows.step(line, (start ?? 1) + at));
  windows.flush();
  return pieces;
};
