import { joined, type Run } from "./page-layout.ts";
import type { Part } from "./part.ts";
import { pageOf } from "./pdf-page.ts";

interface Box {
  readonly x0: number;
  readonly y0: number;
  readonly x1: number;
  readonly y1: number;
}

/** A line as Tesseract reports it, in pixels. Confidence is from 0 to 100. */
export interface RecognisedLine {
  readonly confidence: number;
  readonly baseline: Box;
  readonly rowAttributes: { readonly rowHeight: number };
  readonly words: ReadonlyArray<{ readonly text: string; readonly confidence: number; readonly bbox: Box }>;
}

/** Below this, a line is the edge of a photograph or a drawing that was taken for letters. */
const MIN_CONFIDENCE = 30;
/** In heights of the line. */
const CELL_GAP = 1;
/** Heights vary from line to line of one font. Within this factor of the usual one, they are taken for it. */
const SAME_SIZE = 1.25;
/** A table's rule, or a dot leader. */
const NO_WORD = /^(?:[|_=~]+|[.,·]{2,})$/;
const PROSE_CHARS = 28;

const median = (values: ReadonlyArray<number>) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

const isProse = (block: ReadonlyArray<Run>) =>
  block.filter(({ text }) => text.length > PROSE_CHARS && /^\p{Ll}/u.test(text)).length * 3 > block.length;

/** OCR gives a table column by column, as it does prose. This puts all but the prose back into rows. */
const inDrawingOrder = (blocks: ReadonlyArray<ReadonlyArray<Run>>) => {
  const stretches: Array<Array<Array<Run>>> = [[]];
  const rows: Array<Array<Run>> = [];
  for (const block of blocks) {
    if (isProse(block)) {
      stretches.push(
        block.map((run) => [run]),
        [],
      );
      continue;
    }
    for (const run of block) {
      const own = rows.find(([first = run]) => Math.abs(first.y - run.y) < run.size / 2);
      if (own) own.push(run);
      else {
        const row = [run];
        rows.push(row);
        stretches.at(-1)?.push(row);
      }
    }
  }
  const byHeight = ([a]: ReadonlyArray<Run>, [b]: ReadonlyArray<Run>) => (a?.y ?? 0) - (b?.y ?? 0);
  return stretches.flatMap((stretch) => stretch.sort(byHeight).flatMap((row) => row.sort((a, b) => a.left - b.left)));
};

/** A page from what OCR saw on it. `scale` turns pixels into points. */
export const scannedPageOf = (
  page: number,
  recognised: ReadonlyArray<ReadonlyArray<RecognisedLine>>,
  scale: number,
): Part => {
  const blocks = recognised.map((block) => block.filter(({ confidence }) => confidence >= MIN_CONFIDENCE));
  const lines = blocks.flat();
  const usual = median(lines.map(({ rowAttributes }) => rowAttributes.rowHeight));
  // A scan is seldom straight, and its rows must be level to be found.
  const slope = median(
    lines.flatMap(({ baseline: { x0, y0, x1, y1 } }) => (x1 - x0 > usual * 10 ? [(y1 - y0) / (x1 - x0)] : [])),
  );
  const runsOf = ({ baseline, rowAttributes: { rowHeight }, words }: RecognisedLine) => {
    const size = (rowHeight < usual * SAME_SIZE && rowHeight * SAME_SIZE > usual ? usual : rowHeight) * scale;
    const y = (baseline.y0 - slope * baseline.x0) * scale;
    const own: Array<Run> = [];
    for (const { text, bbox } of words.filter((word) => !NO_WORD.test(word.text))) {
      const [left = 0, right = 0] = [bbox.x0, bbox.x1].map((x) => (x + slope * bbox.y1) * scale);
      const [run, last] = [{ text, left, right, y, size, bold: false }, own.at(-1)];
      if (last && left - last.right < size * CELL_GAP) own.splice(-1, 1, joined(last, run));
      else own.push(run);
    }
    return own;
  };
  const part = pageOf(page, inDrawingOrder(blocks.map((block) => block.flatMap(runsOf))));
  return { ...part, ocr: part.text === "" ? undefined : true };
};
