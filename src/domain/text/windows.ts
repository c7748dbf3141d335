import type { Passage, Range } from "../reply/passage.ts";
import type { LineSelector, Query } from "../reply/selection.ts";
import { wholeCharacters } from "./lines.ts";
import { passageRanker, type Piece } from "./ranker.ts";

const WINDOW_CHARS = 700;
/** From this size on, a blank line ends the window, so that paragraphs stay whole. */
const PARAGRAPH_CHARS = 350;
/** Each entry of `git log` opens a window, or a message would be quoted above the next commit's author and date. */
const COMMIT = /^commit [\da-f]{7,64}\b/;

/** Where to break a line that is longer than a window: between tokens, so that a secret stays whole for masking. */
const breakAt = (line: string, from: number) => {
  const piece = line.slice(from, from + WINDOW_CHARS);
  const gap = [" ", ",", ";", "&"].map((mark) => piece.lastIndexOf(mark)).find((at) => at > PARAGRAPH_CHARS / 2);
  return gap === undefined ? wholeCharacters(line, from + WINDOW_CHARS) : from + gap + 1;
};

/**
 * Cuts lines into windows of a few hundred characters. A longer line becomes several, their cuts marked. The blank lines
 * between windows are left out, unless the windows are to be read one after another.
 */
export const lineWindows = (path: string | undefined, onWindow: (window: Piece) => void, keepsBlanks = false) => {
  let lines: Array<string> = [];
  let [start, size] = [0, 0];

  const flush = () => {
    lines.length = keepsBlanks ? lines.length : lines.findLastIndex((line) => line.trim() !== "") + 1;
    if (lines.some((line) => line !== ""))
      onWindow({ path, start, end: start + lines.length - 1, text: lines.join("\n") });
    lines = [];
    size = 0;
  };

  const step = (line: string, number: number) => {
    if (size + line.length > WINDOW_CHARS || number !== start + lines.length || COMMIT.test(line)) flush();
    if (line.length > WINDOW_CHARS) {
      for (let from = 0, to = 0; from < line.length; from = to) {
        to = line.length - from > WINDOW_CHARS ? breakAt(line, from) : line.length;
        const text = `${from > 0 ? "…" : ""}${line.slice(from, to)}${to < line.length ? "…" : ""}`;
        onWindow({ path, start: number, end: number, text });
      }
    } else if (!keepsBlanks && (size === 0 || size >= PARAGRAPH_CHARS) && line.trim() === "") {
      flush();
    } else {
      if (size === 0) start = number;
      lines.push(line);
      size += line.length + 1;
    }
  };

  return { step, flush };
};

/** The selector for text of no known structure: BM25 over line windows. */
export const windowSelector = (path: string | undefined, query: Query): LineSelector => {
  const ranker = passageRanker(query);
  const windows = lineWindows(path, ranker.add);
  return {
    step: windows.step,
    finish(inputBytes) {
      windows.flush();
      return { ...ranker.finish(), inputBytes };
    },
  };
};

/** A range is read up to this many windows. The last of them then says so. */
const MAX_RANGE_WINDOWS = 2000;

/** The lines of a range as passages, in order. `clean` is a format's own cleaning of a line. */
export const rangeSelector = (
  path: string | undefined,
  { start = 1, end = Infinity }: Range,
  clean = (line: string) => line,
): LineSelector<ReadonlyArray<Passage>> => {
  const passages: Array<Passage> = [];
  const windows = lineWindows(path, (window) => passages.push({ ...window, score: 1 }), true);
  let unread: number | undefined;
  return {
    step(line, number) {
      if (number < start || number > end) return;
      if (passages.length < MAX_RANGE_WINDOWS) windows.step(clean(line), number);
      else unread ??= number;
    },
    finish() {
      windows.flush();
      const last = passages.at(-1);
      if (unread === undefined || !last) return passages;
      return passages.with(-1, { ...last, note: `The range is too long and stops here. Go on from line ${unread}.` });
    },
  };
};
