import { areAligned, type Cell, overlap, type Row, type Span } from "./page-layout.ts";
import { endsSentence, isAmount, isCaption } from "./part.ts";

/** A row with one cell for each column of its table. A label such as "Current assets:" has only one. */
export interface GridRow {
  readonly row: Row;
  readonly cells: ReadonlyArray<string>;
}

export interface Grid {
  readonly rows: ReadonlyArray<GridRow>;
  readonly columns: ReadonlyArray<Span>;
  readonly headerRows: number;
}

// Distances are in ems, which are multiples of the font size.
const MAX_ROW_GAP = 4.5;
/** Justified prose has no gap this wide. */
const WIDE_GAP = 1.6;
const LARGER_TYPE = 1.15;
const MAX_LABELS = 4;
const MAX_HEADER_ROWS = 6;
const MAX_COLUMNS = 60;
const PROSE_CHARS = 28;
const LIST_MARKER =
  /^(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+|\[\d+\]|[^\p{L}\p{N}]{1,2}|o)$/iu;

const textOf = ({ runs }: Cell) =>
  runs.reduce((text, run) => text + (text === "" || /[\p{L}\d]-$/u.test(text.slice(-2)) ? "" : " ") + run.text, "");

const hasAmount = ({ cells }: Row) => cells.some((cell, at) => at > 0 && isAmount(textOf(cell)));
const isBold = ({ cells }: Row) => cells.every(({ runs }) => runs[0]?.bold);
const isMostly = <A>(items: ReadonlyArray<A>, test: (item: A) => boolean) =>
  items.filter(test).length * 2 > items.length;

/** A list's number and its text are two cells, but no table. */
const hasColumns = ({ cells }: Row) =>
  cells.length > 2 ||
  (cells.length === 2 &&
    !(LIST_MARKER.test(cells[0]?.runs[0]?.text ?? "") && !isAmount(cells[1]?.runs[0]?.text ?? "")));

/** The index after the last row of the table that starts at `start`. */
const endOfTable = (rows: ReadonlyArray<Row>, start: number) => {
  let [end, lastColumn, pitch] = [start, -Infinity, Infinity];
  let [seenAmount, seenPlain] = [false, false];
  for (let at = start; at - end <= MAX_LABELS; at++) {
    const [row, above] = [rows[at], at > start ? rows[at - 1] : undefined];
    if (!row) break;
    const gap = above ? row.top - above.bottom : 0;
    if (above && (row.bottom <= above.top || gap > row.size * MAX_ROW_GAP)) break;
    if (!hasColumns(row)) {
      const isProse =
        row.right > lastColumn && row.left < (rows[start]?.cells[1]?.left ?? 0) && row.right - row.left > row.size * 20;
      const isHeading = row.size > (rows[start]?.size ?? 0) * LARGER_TYPE;
      if (isProse || isHeading || isCaption(row.cells[0]?.runs[0]?.text ?? "")) break;
      continue;
    }
    const isHeader = !hasAmount(row) && (seenAmount || (seenPlain && isBold(row)));
    if (isHeader && (at > end || gap > pitch * 1.8)) break;
    seenAmount ||= hasAmount(row);
    seenPlain ||= !isBold(row);
    lastColumn = Math.max(lastColumn, row.cells.at(-1)?.left ?? 0);
    if (above) pitch = Math.max(gap, row.size);
    end = at + 1;
  }
  return end;
};

/** The index of the column that a span overlaps most, or else is nearest to. */
export const columnOf = (columns: ReadonlyArray<Span>, span: Span) => {
  const overlaps = columns.map((column) => overlap(column, span));
  return overlaps.indexOf(Math.max(...overlaps));
};

const countHeaderRows = (rows: ReadonlyArray<Row>) => {
  const first = rows.findIndex(hasAmount);
  const [top, second] = rows;
  // Columns may be named by numbers. Such a header is set in bold, or has no label.
  if (first === 0)
    return Number(!!top && !!second && ((isBold(top) && !isBold(second)) || top.left > (second.cells[0]?.right ?? 0)));
  if (first === -1 || first > MAX_HEADER_ROWS) return 1;
  // A row that has nothing above the amounts is a row of data whose amounts are empty.
  const amounts = rows
    .slice(first, first + MAX_HEADER_ROWS)
    .flatMap(({ cells }) => cells.slice(1).filter((cell) => isAmount(textOf(cell))));
  const namesAmounts = ({ cells }: Row) => cells.some((cell) => amounts.some((amount) => overlap(amount, cell) > 0));
  const isHeader = (row: Row, at: number) =>
    hasColumns(row) ? at === 0 || namesAmounts(row) : row.left > (rows[first]?.cells[0]?.right ?? 0);
  return rows.slice(0, first).findLastIndex(isHeader) + 1;
};

/** The fullest rows of the body set the columns. A cell that spans several of them widens none. */
const columnsOf = (header: ReadonlyArray<Row>, body: ReadonlyArray<Row>) => {
  const columns: Array<Span & { inBody: boolean }> = [];
  const fullestFirst = (rows: ReadonlyArray<Row>) =>
    rows.filter(hasColumns).sort((a, b) => b.cells.length - a.cells.length);
  for (const row of [...fullestFirst(body), ...fullestFirst(header)]) {
    const inBody = !header.includes(row);
    for (const cell of row.cells) {
      const [column, second] = columns.filter((each) => overlap(each, cell) > 0);
      if (!column) columns.push({ left: cell.left, right: cell.right, inBody });
      else if (!second && inBody) {
        column.left = Math.min(column.left, cell.left);
        column.right = Math.max(column.right, cell.right);
      }
    }
    if (columns.length > MAX_COLUMNS) return [];
  }
  columns.sort((a, b) => a.left - b.left);

  // With a name for each column, the order says which is whose, however they are aligned.
  const ofBody = columns.filter(({ inBody }) => inBody);
  const own = header.length === 1 && header[0]?.cells.length === ofBody.length ? header[0].cells : [];
  const isBetween = (cell: Cell, at: number) =>
    cell.left > (ofBody[at - 1]?.right ?? -Infinity) && cell.right < (ofBody[at + 1]?.left ?? Infinity);
  if (own.length > 0 && own.every(isBetween)) {
    return ofBody.map(({ left, right }, at) => ({
      left: Math.min(left, own[at]?.left ?? left),
      right: Math.max(right, own[at]?.right ?? right),
    }));
  }

  // A header set to the left may not reach its figures, which are set to the right. The two are one column.
  const names = header.filter(hasColumns).flatMap(({ cells }) => cells);
  const isNamed = (column: Span) =>
    names.some((cell) => columns.every((each) => overlap(cell, each) > 0 === (each === column)));
  for (let at = 0; at + 1 < columns.length; at++) {
    const [a, b] = [columns[at], columns[at + 1]];
    if (!a || !b || header.length === 0) break;
    const isPair = isNamed(a) !== isNamed(b) && (at > 0 || isNamed(a) || !b.inBody);
    const isShared = () =>
      body.some(({ cells }) => {
        const [inA, inB] = [a, b].map((column) => cells.findIndex((cell) => overlap(cell, column) > 0));
        return inA !== -1 && inB !== -1 && inA !== inB;
      });
    // A name that has no cells under it belongs to the figures on its right, if those have no name.
    // Figures between two such names belong to the nearer.
    const next = columns[at + 2];
    const isNextOnes = b.inBody
      ? !a.inBody && next?.inBody === false && overlap(next, b) > overlap(a, b)
      : next?.inBody && !isNamed(next);
    const isIndent =
      at === 0 &&
      !isNamed(b) &&
      !body.some(({ cells }) => cells.some((cell) => overlap(cell, b) > 0 && isAmount(textOf(cell))));
    if (((isPair && !isNextOnes) || isIndent) && !isShared())
      columns.splice(at--, 2, { left: a.left, right: b.right, inBody: true });
  }
  return columns;
};

const placed = (row: Row, columns: ReadonlyArray<Span>): GridRow => {
  const cells = columns.map(() => "");
  for (const cell of row.cells) {
    // A cell that spans columns is written in the first of them.
    const first = columns.findIndex(
      (column, at) => cells[at] === "" && overlap(column, cell) > Math.min(row.size, (cell.right - cell.left) / 2),
    );
    const at = first === -1 ? columnOf(columns, cell) : first;
    cells[at] = `${cells[at]} ${textOf(cell)}`.trimStart();
  }
  return { row, cells: row.cells.length === 1 && cells[0] !== "" ? cells.slice(0, 1) : cells };
};

/** Joins a label that wraps onto several lines to the row that has its figures. */
const withLabelsJoined = (rows: ReadonlyArray<GridRow>) => {
  const result: Array<GridRow> = [];
  for (const current of rows) {
    const [last, label = ""] = [result.at(-1), current.cells[0]];
    const lastLabel = last?.cells[0] ?? "";
    const runsOn = /^\p{Ll}/u.test(label) || /(?:,| (?:and|of|in|to|for|from|on|the))$/.test(lastLabel.slice(-6));
    const isClose = last && current.row.top - last.row.bottom < current.row.size * 1.5;
    if (last?.cells.length === 1 && isClose && runsOn && label !== "" && !lastLabel.endsWith(":")) {
      result.splice(-1, 1, { row: current.row, cells: current.cells.with(0, `${lastLabel} ${label}`) });
    } else result.push(current);
  }
  return result;
};

/** Gaps in justified prose are narrow, and do not line up. */
const looksTabular = (rows: ReadonlyArray<Row>) => {
  const hasWideGap = ({ cells, size }: Row) =>
    cells.some((cell, at) => cell.left - (cells[at - 1]?.right ?? Infinity) > size * WIDE_GAP);
  const linesUp = ({ cells, size }: Row, other: Row | undefined) =>
    other?.cells.length === cells.length &&
    cells.every((cell, at) => areAligned(cell, other.cells[at] ?? cell, size / 5));
  return isMostly(rows, hasWideGap) || rows.filter((row, at) => linesUp(row, rows[at + 1])).length * 2 >= rows.length;
};

/** Columns of prose that the file draws line by line across the page. */
const isColumnsOfProse = (rows: ReadonlyArray<Row>, columns: ReadonlyArray<Span>) =>
  rows.length > 3 &&
  columns.every((column) => {
    const lines = rows.flatMap(({ cells }) =>
      cells.filter((cell) => overlap(cell, column) > 0).map(({ runs }) => runs),
    );
    const isRunning = (text = "") => text.length > PROSE_CHARS && !endsSentence(text);
    const lower = lines.filter(([run]) => /^\p{Ll}/u.test(run?.text ?? "")).length;
    return isMostly(lines, (runs) => runs.length <= 2 && isRunning(runs[0]?.text)) && lower * 3 > lines.length;
  });

const columnByColumn = (rows: ReadonlyArray<Row>, columns: ReadonlyArray<Span>) =>
  rows
    .flatMap(({ cells, size }) => cells.map((cell): Row => ({ ...cell, cells: [cell], size })))
    .sort((a, b) => columnOf(columns, a) - columnOf(columns, b));

/** A page's rows, with those that form tables gathered into grids. */
export const withTables = (rows: ReadonlyArray<Row>) => {
  const result: Array<Row | Grid> = [];
  for (let at = 0; at < rows.length;) {
    const first = rows[at];
    const own = rows.slice(at, Math.max(at + 1, first && hasColumns(first) ? endOfTable(rows, at) : 0));
    at += own.length;
    const full = own.filter(hasColumns);
    // A page may end with a table's header, or begin with its last row.
    const isAtEdge = (at === 1 || at >= rows.length - 1) && (first?.cells.length ?? 0) > 2;
    const isTable =
      full.length > 1 ? looksTabular(full) : isAtEdge || full.some((row) => hasAmount(row) && looksTabular([row]));
    const headerRows = isTable ? countHeaderRows(own) : 0;
    const columns = isTable ? columnsOf(own.slice(0, headerRows), own.slice(headerRows)) : [];
    if (columns.length < 2) result.push(...own);
    else if (isColumnsOfProse(own, columns)) result.push(...columnByColumn(own, columns));
    else {
      const all = own.map((row) => placed(row, columns));
      result.push({
        rows: [...all.slice(0, headerRows), ...withLabelsJoined(all.slice(headerRows))],
        columns,
        headerRows,
      });
    }
  }
  return result;
};
