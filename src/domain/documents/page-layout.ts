import { isAmount } from "./part.ts";

/** Words on one baseline with no wide gap between them. Positions are in points, and `y` grows down the page. */
export interface Run {
  readonly text: string;
  readonly left: number;
  readonly right: number;
  readonly y: number;
  readonly size: number;
  readonly bold: boolean;
}

export interface Span {
  left: number;
  right: number;
}

/** `top` and `bottom` are the first and the last baseline. */
interface Box extends Span {
  top: number;
  bottom: number;
}

/** One run, or the several lines of a cell whose text wraps. */
export interface Cell extends Box {
  readonly runs: Array<Run>;
}

/** Cells side by side. A line of prose is a row with one cell. */
export interface Row extends Box {
  readonly cells: Array<Cell>;
  readonly size: number;
}

// Distances are in ems, which are multiples of the font size.
const SAME_LINE = 0.5;
const [TOUCHING, SPACE] = [0.1, 0.33];
/** The lines of a cell follow each other more closely than this. */
const NEXT_LINE = 1.65;
/** A cell that is centred in its row may start this far above its neighbour. */
const CENTRED = 3.2;
const BLOCK_GAP = 5;
const MAX_CELL_LINES = 10;
/** Sorting blocks takes quadratic time. A page with more is a map or a chart, and keeps the order of the file. */
const MAX_BLOCKS = 200;

const OPENS = /^(?:[$€£¥₹§(]|[A-Z]{1,2}\$)$/;
const CLOSES = /^(?:[)%]{1,2}|[*†‡]{1,3}|[€£]|\(\w\))$/;
const BULLET = /^[•●○◦▪■□☐☒☑➢►▶✓·∙]$/;

export const overlap = (a: Span, b: Span) => Math.min(a.right, b.right) - Math.max(a.left, b.left);

export const grow = (box: Box, by: Box) => {
  box.left = Math.min(box.left, by.left);
  box.right = Math.max(box.right, by.right);
  box.top = Math.min(box.top, by.top);
  box.bottom = Math.max(box.bottom, by.bottom);
};

/** Whether two spans share their left edge, their right edge or their centre. */
export const areAligned = (a: Span, b: Span, tolerance: number) =>
  Math.abs(a.left - b.left) < tolerance ||
  Math.abs(a.right - b.right) < tolerance ||
  Math.abs(a.left + a.right - b.left - b.right) < tolerance * 2;

export const onOneLine = (a: Run, b: Run) =>
  b.left > a.left && Math.abs(a.y - b.y) < Math.max(a.size, b.size) * SAME_LINE;

export const joined = (a: Run, b: Run, space = " "): Run => ({
  text: a.text + space + b.text,
  left: a.left,
  right: b.right,
  y: a.size >= b.size ? a.y : b.y,
  size: a.text.length >= b.text.length ? a.size : b.size,
  bold: a.bold && b.bold,
});

/** "Password:" and its value are one cell, so that the value is masked as it would be in any other text. */
const isFieldName = (text: string, next: string) => /[:=]$/.test(text) && !next.endsWith(":") && !isAmount(next);

/** Joins what is no cell of its own to its neighbour: a currency sign, a closing bracket, a bullet, a superscript, a word. */
const withSignsAttached = (runs: ReadonlyArray<Run>) => {
  const result: Array<Run> = [];
  for (const run of runs) {
    const last = result.at(-1);
    if (!last || !onOneLine(last, run)) {
      result.push(run);
      continue;
    }
    const gap = (run.left - last.right) / Math.max(last.size, run.size);
    const isRaised = gap < 0.5 && Math.min(last.size, run.size) < Math.max(last.size, run.size) * 0.85;
    // The engine may take a narrow table for vertical writing, and hand over each letter as a line.
    if (Math.abs(gap) < TOUCHING && !isRaised) result.splice(-1, 1, joined(last, run, ""));
    else if (OPENS.test(last.text) && /^[\d(.—–-]/.test(run.text))
      result.splice(-1, 1, { ...joined(last, run, ""), left: run.left - run.size / 2 });
    else if (CLOSES.test(run.text) && gap < 1 && /[\d)]$/.test(last.text))
      result.splice(-1, 1, { ...joined(last, run, ""), right: last.right });
    else if (
      isRaised ||
      isFieldName(last.text, run.text) ||
      (gap < SPACE && !isAmount(last.text)) ||
      (BULLET.test(last.text) && gap < 3 && /^\p{L}/u.test(run.text))
    )
      result.splice(-1, 1, joined(last, run));
    else result.push(run);
  }
  return result;
};

/** In a narrow column a figure wraps. Its end stands just under it, and lower than the cell on one side. */
const withFiguresMended = (runs: ReadonlyArray<Run>) => {
  const isEnd = (at: number) => {
    const [before, start, end, next] = [runs[at - 2], runs[at - 1], runs[at], runs[at + 1]];
    if (!start || !end || !/^[\d.,%]{1,3}$/.test(end.text) || !/\d[.,]?$/.test(start.text)) return false;
    const isAbove = (run: Run, other: Run) => run.y < other.y - end.size / 4;
    const isBackUp = next && next.left > start.right && isAbove(next, end) && next.y > start.y - end.size * CENTRED;
    const isCentred = before && before.right < start.left && isAbove(start, before) && isAbove(before, end);
    const isShorter = end.text.length < start.text.length;
    return (isBackUp || isCentred) && isShorter && isJustUnder(cellOf(start), cellOf(end), end.size);
  };
  return runs.flatMap((run, at) => {
    const end = isEnd(at + 1) ? runs[at + 1] : undefined;
    return isEnd(at) ? [] : end ? { ...run, text: run.text + end.text, y: (run.y + end.y) / 2 } : run;
  });
};

const cellOf = (run: Run): Cell => ({ runs: [run], left: run.left, right: run.right, top: run.y, bottom: run.y });

const isJustUnder = (upper: Box, lower: Box, size: number) =>
  lower.top - upper.bottom > size * SAME_LINE &&
  lower.top - upper.bottom < size * NEXT_LINE &&
  overlap(upper, lower) > 0;

/** Whether a run is the next line of a row's last cell. */
const wraps = (row: Row, run: Run, cell: Cell) => {
  const [before, last] = [row.cells.at(-2), row.cells.at(-1)];
  if (!before || !last || last.runs.length >= MAX_CELL_LINES || cell.left < before.right) return false;
  if (!isJustUnder(last, cell, run.size) || !areAligned(last, cell, run.size)) return false;
  return !last.runs.every(({ text }) => isAmount(text));
};

/** How many of the rows before the last are earlier lines of its first cell, given where the cell beside it starts. */
const linesBeside = (rows: ReadonlyArray<Row>, row: Row, beside: Cell) => {
  let count = 0;
  for (let lower = row; count < MAX_CELL_LINES; count++) {
    const upper = rows.at(-2 - count);
    if (upper?.cells.length !== 1 || upper.right > beside.left || !isJustUnder(upper, lower, row.size)) break;
    const isLevel = lower.top - beside.top > row.size * 0.3;
    // A centred cell has as many of its neighbour's lines above it as below it.
    const isCentred = Math.abs(upper.top + row.bottom - 2 * beside.top) < row.size * SAME_LINE;
    if (!isLevel && !isCentred) break;
    lower = upper;
  }
  return count;
};

/** Adds a cell to the right of the last row, if it stands there. */
const addBeside = (rows: Array<Row>, row: Row, cell: Cell) => {
  const em = row.size;
  if (cell.left < row.right - em * 0.2) return false;
  const isStacked = row.cells.length > 1 && cell.top - row.bottom < em * 0.9;
  if (cell.top - row.bottom > em * 0.7 && !isStacked) return false;
  const count = row.cells.length === 1 ? linesBeside(rows, row, cell) : 0;
  const top = rows.at(-1 - count)?.top ?? row.top;
  if (top - cell.top > em * (count === MAX_CELL_LINES ? 0 : CENTRED)) return false;
  const [first] = row.cells;
  for (const upper of rows.splice(-1 - count, count).toReversed()) {
    first?.runs.unshift(...upper.cells.flatMap(({ runs }) => runs));
    if (first) grow(first, upper);
    grow(row, upper);
  }
  row.cells.push(cell);
  grow(row, cell);
  return true;
};

/** Programs draw a table cell by cell and prose column by column, so the order of the runs tells the two apart. */
export const rowsOf = (runs: ReadonlyArray<Run>) => {
  const rows: Array<Row> = [];
  const attached = withFiguresMended(withSignsAttached(runs));
  const amountLines = new Set(
    attached.flatMap(({ text, y }, at) =>
      isAmount(text) && !attached[at - 1]?.text.endsWith("-") ? Math.round(y) : [],
    ),
  );
  // A label with an amount on its own line does not take one from the line above.
  const isOfEarlierRow = ({ cells, top, size }: Row, { text, y }: Run) =>
    cells.length === 1 && top - y > size * SAME_LINE && amountLines.has(Math.round(top)) && isAmount(text);
  for (const run of attached) {
    const [row, cell] = [rows.at(-1), cellOf(run)];
    const last = row?.cells.at(-1);
    if (row && last && wraps(row, run, cell)) {
      last.runs.push(run);
      grow(last, cell);
      grow(row, cell);
    } else if (!row || isOfEarlierRow(row, run) || !addBeside(rows, row, cell)) {
      rows.push({ cells: [cell], left: run.left, right: run.right, top: run.y, bottom: run.y, size: run.size });
    }
  }
  return rows;
};

/** Rows that the file draws one under the other. */
interface Block extends Box {
  readonly rows: Array<Row>;
}

const blocksOf = (rows: ReadonlyArray<Row>) => {
  const blocks: Array<Block> = [];
  for (const row of rows) {
    const block = blocks.at(-1);
    const above = block?.rows.at(-1);
    if (block && above && row.bottom > above.top && row.top - above.bottom < row.size * BLOCK_GAP) {
      block.rows.push(row);
      grow(block, row);
    } else blocks.push({ rows: [row], left: row.left, right: row.right, top: row.top, bottom: row.bottom });
  }
  return blocks;
};

/** The row of a block that has room for all of a stray row's cells on its own line. */
const homeIn = (block: Block, stray: Row) =>
  block.rows.find(
    (row) =>
      stray.top < row.bottom + row.size * 0.2 &&
      stray.bottom > row.top - row.size * 0.2 &&
      stray.cells.every((cell) => row.cells.every((own) => overlap(own, cell) <= 0)),
  );

/** Some programs draw a table column by column, or fill in its figures last. Such cells are put back in their rows. */
const withStrayCellsReturned = (blocks: ReadonlyArray<Block>) => {
  const kept: Array<Block> = [];
  for (const block of blocks) {
    const amounts = block.rows.filter(({ cells }) => isAmount(cells[0]?.runs[0]?.text ?? "")).length;
    const isFigures = amounts * 2 >= block.rows.length;
    const host = kept.findLast((other) => {
      const isInside = block.left > other.left && block.right < other.right;
      if (other.rows.length < 2 || !(isInside || (isFigures && block.left > other.left))) return false;
      return block.rows.every((row) => homeIn(other, row));
    });
    if (!host) kept.push(block);
    for (const stray of host ? block.rows : []) {
      const home = host && homeIn(host, stray);
      if (!home) {
        kept.push({ ...stray, rows: [stray] });
        continue;
      }
      home.cells.push(...stray.cells);
      home.cells.sort((a, b) => a.left - b.left);
      grow(home, stray);
      grow(host, stray);
    }
  }
  return kept;
};

/** Divides blocks wherever a straight line passes between them. */
const divided = (blocks: ReadonlyArray<Block>, start: "top" | "left", end: "bottom" | "right") => {
  const groups: Array<Set<Block>> = [];
  let reach = -Infinity;
  for (const block of blocks.toSorted((a, b) => a[start] - b[start])) {
    if (block[start] > reach + 1) groups.push(new Set());
    groups.at(-1)?.add(block);
    reach = Math.max(reach, block[end]);
  }
  return groups.map((group) => blocks.filter((block) => group.has(block)));
};

/** From top to bottom, and columns from left to right. Blocks that no line divides keep the order of the file. */
const ordered = (blocks: ReadonlyArray<Block>): ReadonlyArray<Block> => {
  if (blocks.length < 2) return blocks;
  const bands = divided(blocks, "top", "bottom");
  const groups = bands.length > 1 ? bands : divided(blocks, "left", "right");
  return groups.length > 1 ? groups.flatMap(ordered) : blocks;
};

export const inReadingOrder = (rows: ReadonlyArray<Row>) => {
  const blocks = blocksOf(rows);
  return blocks.length > MAX_BLOCKS ? rows : ordered(withStrayCellsReturned(blocks)).flatMap((block) => block.rows);
};
