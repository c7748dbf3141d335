import { isSecretColumn } from "../secrets/names.ts";
import { isCode, isPlaceholder, plainText, readNumber, shortened, UNCOMPUTED } from "./cells.ts";
import { readClock, readDate } from "./dates.ts";
import { filledWidth, isBlank, type Row } from "./row.ts";
import { namer } from "./sql-text.ts";

/** Where a table starts. Rows are counted from 0, blank ones included. */
export interface Heading {
  readonly header: Row | undefined;
  /** A name for each column, from one row or from two. */
  readonly labels: ReadonlyArray<string>;
  /** The first row after the title, the header and a row of units. */
  readonly dataAt: number;
  readonly notes: ReadonlyArray<string>;
}

type Kind = "blank" | "number" | "date" | "label";

interface Sampled {
  readonly row: Row;
  readonly at: number;
  readonly kinds: ReadonlyArray<Kind>;
}

/** Enough columns to tell a header from data. */
export const MAX_TYPED_COLUMNS = 200;
const MAX_LEADING_ROWS = 50;

export const kindOf = (raw: string): Kind => {
  const cell = raw.trim();
  if (cell === "") return "blank";
  if (!/\d/.test(cell)) return cell === UNCOMPUTED ? "number" : "label";
  if (isCode(cell) || readNumber(cell, ".") || readNumber(cell, ",") || readClock(cell) !== undefined) return "number";
  return (readDate(cell, "day_first") ?? readDate(cell, "month_first")) ? "date" : "label";
};

const filled = ({ kinds }: Sampled) => kinds.filter((kind) => kind !== "blank").length;

/** The columns in which most of these rows have one of `kinds`. */
export const columnsOf = (rows: ReadonlyArray<Row>, ...kinds: ReadonlyArray<Kind>) => {
  const width = Math.min(MAX_TYPED_COLUMNS, Math.max(0, ...rows.map(filledWidth)));
  return Array.from({ length: width }, (_, index) => index).filter((index) => {
    const given = rows
      .slice(0, MAX_LEADING_ROWS)
      .flatMap(({ cells }) => (isBlank(cells[index]) ? [] : kindOf(cells[index] ?? "")));
    return given.filter((kind) => kinds.includes(kind)).length * 2 > given.length;
  });
};

/** `2021, 2022, 2023` and `0, 1, 2` are names, although they are numbers. */
const isSeries = ({ row, kinds }: Sampled, next: Sampled | undefined) => {
  const areYears = (cells: ReadonlyArray<string>) => cells.every((cell) => /^ *(?:19|20)\d\d *$/.test(cell));
  const numeric = (cells: ReadonlyArray<string> = []) => cells.filter((_, at) => kinds[at] === "number");
  const numbers = numeric(row.cells);
  if (numbers.length > 0 && areYears(numbers)) return !areYears(numeric(next?.row.cells));
  return numbers.length > 1 && numbers.every((cell, at) => cell === String(at));
};

/** How many columns a row would name. The first often has no name: it is an index. */
const namesIn = ({ row }: Sampled) =>
  new Set(row.cells.slice(1, MAX_TYPED_COLUMNS).filter((cell) => !isBlank(cell))).size;

/** Of the rows above the data, the one that names most columns; of equals, the first of the last block. */
const bestHeader = (candidates: ReadonlyArray<Sampled>) =>
  candidates.reduce<Sampled | undefined>((best, next, index) => {
    const startsBlock = candidates[index - 1]?.at !== next.at - 1;
    return !best || namesIn(next) > namesIn(best) - (startsBlock ? 1 : 0) ? next : best;
  }, undefined);

const isUnitsRow = ({ row, kinds }: Sampled, typed: ReadonlySet<number>, width?: number) => {
  const labels = row.cells
    .slice(0, width)
    .flatMap((cell, at) => (isBlank(cell) || isPlaceholder(cell.trim()) ? [] : [{ cell, at }]));
  const isUnit = ({ cell, at }: (typeof labels)[number]) =>
    kinds[at] === "label" && (typed.has(at) || /^ *[([].*[)\]] *$/.test(cell));
  // One stray word in a column of numbers is a bad cell.
  const isDeliberate = labels.length > 1 || labels.some(({ cell }) => !/^ *\p{L}{4}/u.test(cell));
  return isDeliberate && labels.every(isUnit) && row.cells.length > 1;
};

/** An empty column that parts a table from one beside it. */
export const aisleIn = (labels: ReadonlyArray<string>, rows: ReadonlyArray<Row>) => {
  const [first, last] = [labels.findIndex(Boolean), labels.findLastIndex(Boolean)];
  const aisle = labels.findIndex(
    (label, at) => !label && at > first && at < last && rows.every(({ cells }) => isBlank(cells[at])),
  );
  return aisle === -1 ? undefined : aisle;
};

/** Finds the header below any title, export details or group names. */
export const findHeading = (sample: ReadonlyArray<Row>): Heading => {
  const all = sample.map((row, at) => ({ row, at, kinds: row.cells.slice(0, MAX_TYPED_COLUMNS).map(kindOf) }));
  const rows = all.filter((row) => filled(row) > 0 && !row.row.text.startsWith("```"));
  const counts = rows.map(filled).sort((a, b) => a - b);
  const usual = counts[Math.floor(counts.length * 0.75)] ?? 0;
  const wide = rows.filter((row) => filled(row) * 2 > usual || (usual === 2 && isIndexHeader(row)));
  const [first, second] = wide;
  if (!first) return { header: undefined, labels: [], dataAt: sample.length, notes: [] };

  const others = wide.slice(1).map(({ row }) => row);
  const typed = (["number", "date"] as const).flatMap((kind) =>
    columnsOf(others, kind).map((column) => ({ column, kind })),
  );
  const isData = ({ kinds }: Sampled) => {
    const given = typed.filter(({ column }) => (kinds[column] ?? "blank") !== "blank");
    return given.filter(({ column, kind }) => kinds[column] === kind).length > given.length / 2;
  };
  const firstData = wide.slice(0, MAX_LEADING_ROWS).findIndex(isData);
  const hasLabelOverValues = typed.some(({ column }) => first.kinds[column] === "label");
  if (firstData === 0 && !hasLabelOverValues && !isSeries(first, second) && !isIndexHeader(first)) {
    const note = `Line ${first.row.start} looks like data, not a header, so the columns are named by position.`;
    return { header: undefined, labels: [], dataAt: first.at, notes: [note] };
  }

  // In a table of text alone, only a much fuller second row can take the first one's place.
  const isGroupNames =
    second !== undefined && namesIn(second) >= namesIn(first) + 2 && !second.kinds.includes("number");
  const chosen = bestHeader(wide.slice(0, firstData > 0 ? firstData : isGroupNames ? 2 : 1)) ?? first;
  const below = all[chosen.at + 1];
  const aisle = aisleIn(chosen.row.cells, sample.slice(chosen.at + 1));
  const hasUnits = below !== undefined && isUnitsRow(below, new Set(typed.map(({ column }) => column)), aisle);
  const above = all[chosen.at - 1];
  const hasIndexNames = below !== undefined && !hasUnits && fillsGaps(below, chosen, all[chosen.at + 2]);
  const labels = withGroupNames(chosen.row.cells, above && filled(above) > 1 ? above.row.cells : []);
  return {
    header: chosen.row,
    labels: labels.map((label, at) => label || (hasIndexNames ? (below.row.cells[at] ?? "") : "")),
    dataAt: chosen.at + (hasUnits || hasIndexNames ? 2 : 1),
    notes: hasUnits ? [`Line ${below.row.start} holds units and is not counted: ${shortened(below.row.text)}`] : [],
  };
};

/** Under a header of two rows, pandas names the index in a third. */
const fillsGaps = (row: Sampled, header: Sampled, next: Sampled | undefined) =>
  filled(row) > 0 &&
  row.kinds.every((kind, at) => kind === "blank" || (kind === "label" && header.kinds[at] === "blank")) &&
  next !== undefined &&
  filled(next) > filled(row);

/** `Sales` under `Q1` and under `Q2` are `Q1 Sales` and `Q2 Sales`. A column with no name takes the one above. */
const withGroupNames = (cells: ReadonlyArray<string>, above: ReadonlyArray<string>) => {
  const names = cells.map((cell) => cell.trim());
  const repeats = names.some((name, at) => name !== "" && names.indexOf(name) < at);
  let group = "";
  return names.map((name, at) => {
    const own = above[at]?.trim() ?? "";
    group = own || group;
    if (name === "" || name === own) return own;
    return repeats ? `${group} ${name}`.trim() : name;
  });
};

/** As pandas writes one: an index with no name, then the columns. */
const isIndexHeader = ({ at, kinds }: Sampled) => at === 0 && kinds[0] === "blank" && !kinds.includes("blank", 1);

export const columnNames = (cells: ReadonlyArray<string>, width: number) =>
  Array.from({ length: width }, (_, at) => plainText(cells[at] ?? "").replace(/\s+/g, " ") || `column_${at + 1}`).map(
    namer(),
  );

/** In a table of settings, the name that gives a secret away stands in the cell beside it. These are the two columns. */
export const settingColumns = (labels: ReadonlyArray<string>, sample: ReadonlyArray<Row> = []) => {
  const place = (pattern: RegExp) => labels.findIndex((label) => pattern.test(label.trim()));
  const [key, value] = [place(/(?:name|key|setting|parameter|variable|property|option)$/i), place(/val(?:ue)?$/i)];
  if (key !== -1 && value !== -1) return { key, value };
  const isPair = ({ cells: [name = "", text = "", more] }: Row) =>
    !more && isSecretColumn(name) && kindOf(text) === "label";
  return labels.length <= 2 && sample.some(isPair) ? { key: 0, value: 1 } : undefined;
};
