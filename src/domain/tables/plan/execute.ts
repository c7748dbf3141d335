import { distance } from "fastest-levenshtein";
import type { Column } from "../profile/column.ts";
import type { Profile } from "../profile/profile.ts";
import { type Row, TableError } from "../row.ts";
import { folded, shortened } from "../cells/values.ts";
import { type Cell, cellOf, columnField, examplesOf, type Field, fieldOf, orderOf, type Value } from "./fields.ts";
import { conditionsOf } from "./filters.ts";
import { grouper } from "./groups.ts";
import { type Filter, labelOf, listsRows, type Plan } from "./plan.ts";

/** A filter that no row passes, with what its column does hold. */
interface Unmatched {
  readonly filter: Filter;
  readonly values?: ReadonlyArray<string>;
  readonly min?: Cell;
  readonly max?: Cell;
}

export interface Outcome {
  readonly matched: number;
  /** Rows in which a number or date that the plan needs is empty or unreadable. */
  readonly skipped: number;
  readonly labels: ReadonlyArray<string>;
  readonly result: ReadonlyArray<ReadonlyArray<Cell>>;
  /** How many groups or rows the result would have without its limit. */
  readonly size: number;
  /** The first matching rows; of a list, in its order. */
  readonly rows: ReadonlyArray<Row>;
  readonly unmatched: ReadonlyArray<Unmatched>;
  /** The first group would be another if the groups were ranked by their last figure. */
  readonly contested?: boolean;
}

const MAX_RESULT_ROWS = 1000;
/** Of very long rows, fewer are kept. */
const MAX_KEPT_CHARS = 4_000_000;
const EXAMPLE_ROWS = 20;
const LISTED_COLUMNS = 6;
const REAL_VALUES = 20;

/** The best `limit` rows by one field, or the first ones, without holding the others. */
const rowKeeper = (most: number, by?: Field, order: "asc" | "desc" = "desc") => {
  const compare = orderOf(order);
  let kept: Array<{ row: Row; value: Value }> = [];
  let limit = most;
  let worst: { value: Value } | undefined;
  const trim = () => {
    kept = kept.sort((a, b) => compare(a.value, b.value)).slice(0, limit);
    worst = kept[limit - 1];
    return kept.map(({ row }) => row);
  };
  const add = (row: Row) => {
    const value = by?.read(row.cells);
    if (worst && compare(value, worst.value) >= 0) return !by || value !== undefined;
    kept.push(structuredClone({ row, value }));
    limit = Math.min(limit, Math.ceil(MAX_KEPT_CHARS / row.text.length));
    if (kept.length >= limit * 2) trim();
    return !by || value !== undefined;
  };
  return { add, finish: trim };
};

const realValues = (filter: Filter, field: Field, firstRows: ReadonlyArray<Row>): Unmatched => {
  const { figures, values } = field.column;
  if (figures) return { filter, min: figures.min, max: figures.max };
  const wanted = folded(String(filter.value ?? ""));
  const gap = (value: string) => (folded(value).includes(wanted) ? 0 : distance(folded(value), wanted));
  const nearest = (values?.map(([value]) => shortened(value)) ?? examplesOf(field, firstRows))
    .map((value) => ({ value, gap: gap(value) }))
    .sort((a, b) => a.gap - b.gap);
  return { filter, values: nearest.slice(0, REAL_VALUES).map(({ value }) => value) };
};

const listing = (columns: ReadonlyArray<Column>, plan: Plan, limit: number) => {
  const by = plan.sort?.by === undefined ? undefined : fieldOf(columns, plan.sort.by);
  const keeper = rowKeeper(limit, by, plan.sort?.order);
  const first = columns.filter(({ index }) => index === 0);
  const candidates = [
    ...first.map(columnField),
    ...(by ? [by] : []),
    ...columns.slice(0, LISTED_COLUMNS).map(columnField),
  ];
  const shown = [...new Map(candidates.map((field) => [field.name, field])).values()];
  const finish = (matched: number) => {
    const rows = keeper.finish();
    const result = rows.map(({ cells, start }) => [start, ...shown.map((field) => cellOf(field.read(cells)))]);
    return { labels: ["line", ...shown.map(({ name }) => name)], result, size: matched, rows };
  };
  return { add: keeper.add, finish };
};

/** By the first aggregate, largest first; periods in their own order. */
const groupOrder = (columns: ReadonlyArray<Column>, { sort, group }: Plan, labels: ReadonlyArray<string>) => {
  const isTimeline = group[0] !== undefined && fieldOf(columns, group[0]).type === "date";
  if (!sort && isTimeline) return { at: 0, compare: orderOf("asc") };
  const at =
    sort?.by === undefined ? group.length : labels.findIndex((label) => folded(label) === folded(sort.by ?? ""));
  if (at === -1) throw new TableError(`The result can be sorted by ${labels.join(", ")}, not by ${sort?.by}.`);
  return { at, compare: orderOf(sort?.order ?? "desc") };
};

const aggregating = (columns: ReadonlyArray<Column>, plan: Plan, limit: number) => {
  const { labels, add, finish: groups } = grouper(columns, plan);
  const { at, compare } = groupOrder(columns, plan, labels);
  // The evidence for an extreme is the row that has it.
  const { fn, column } = plan.aggregate.find((one) => one.fn === "min" || one.fn === "max") ?? {};
  const by = column === undefined ? undefined : fieldOf(columns, column);
  const examples = rowKeeper(EXAMPLE_ROWS, by, fn === "min" ? "asc" : "desc");
  const finish = () => {
    const all = groups().sort((a, b) => compare(a[at], b[at]));
    const result = all.slice(0, limit).map((group) => group.map(cellOf));
    const contested = all.some((group) => compare(group.at(-1), all[0]?.at(-1)) < 0);
    return { labels, result, size: all.length, rows: examples.finish(), contested };
  };
  return { add: (row: Row) => (examples.add(row), add(row.cells)), finish };
};

/** Runs a plan over every row. A list shows the first of `columns`. Throws a TableError if the plan does not fit. */
export const executor = (columns: ReadonlyArray<Column>, plan: Plan) => {
  const conditions = conditionsOf(columns, plan.filter);
  const limit = Math.min(plan.limit ?? Infinity, MAX_RESULT_ROWS);
  const fold = listsRows(plan) ? listing(columns, plan, limit) : aggregating(columns, plan, limit);
  const firstRows = rowKeeper(EXAMPLE_ROWS);
  let [matched, skipped] = [0, 0];

  const row = (next: Row) => {
    firstRows.add(next);
    const passes = conditions.test(next.cells);
    if (passes) matched++;
    if (passes === undefined || (passes && !fold.add(next))) skipped++;
  };

  const finish = (): Outcome => ({
    ...fold.finish(matched),
    matched,
    skipped,
    unmatched: conditions.unmatched().map(({ filter, field }) => realValues(filter, field, firstRows.finish())),
  });

  return { row, finish };
};

/** The outcome of a plan for the whole table's count, sum or mean, which its profile has already. */
export const knownOutcome = ({ rows, columns }: Profile, { filter, group, aggregate }: Plan): Outcome | undefined => {
  const [{ fn, column: name } = {}, another] = aggregate;
  if (filter.length + group.length > 0 || another) return undefined;
  const column = columns.find((one) => one.name === name);
  const figure = fn === "count" && name === undefined ? rows : (fn === "sum" || fn === "mean") && column?.figures?.[fn];
  if (figure === undefined || figure === false) return undefined;
  const skipped = rows - (column?.valid ?? rows);
  return {
    matched: rows,
    skipped,
    labels: aggregate.map(labelOf),
    result: [[figure]],
    size: 1,
    rows: [],
    unmatched: [],
  };
};
