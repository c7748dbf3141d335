import { type Column, columnOf, provenMark } from "./column.ts";
import type { Row, Shape } from "../row.ts";
import { Tally } from "./tally.ts";

/** What is true of a whole table. */
export interface Profile {
  readonly rows: number;
  readonly columns: ReadonlyArray<Column>;
  readonly header: Row | undefined;
  /** On the table's layout. Each column has its own. */
  readonly notes: ReadonlyArray<string>;
}

/** Distinct values are counted up to this many in a column, and fewer in a wide table, to bound the memory. */
const MAX_DISTINCT = 4000;
const MIN_DISTINCT = 20;
const DISTINCT_BUDGET = 100_000;

/** Folds every row into a profile. */
export const profiler = () => {
  const tallies: Array<Tally> = [];
  let rows = 0;

  const row = ({ cells, start }: Row) => {
    rows++;
    while (tallies.length < cells.length) {
      tallies.push(new Tally(Math.max(MIN_DISTINCT, Math.min(MAX_DISTINCT, DISTINCT_BUDGET / cells.length))));
    }
    for (let at = 0; at < cells.length; at++) tallies[at]?.add(cells[at] ?? "", start);
  };

  const finish = ({ names, header, likelyMark, notes }: Shape): Profile => {
    for (const tally of tallies) tally.settle();
    const numeric = tallies.filter(
      ({ numbers, filled }) => numbers && Math.max(numbers.point.count, numbers.comma.count) * 2 > filled,
    );
    const [mark, rival] = new Set(numeric.flatMap((tally) => provenMark(tally) ?? []));
    const hint = mark && !rival ? { mark, proven: true } : { mark: likelyMark, proven: false };
    const columns = names
      .map((name, index) => columnOf(name, index, tallies[index] ?? new Tally(0), rows, hint))
      // A margin to the left of a sheet's table is not a column.
      .filter(({ name, index, empty }) => empty < rows || name !== `column_${index + 1}`);
    return { rows, columns, header: structuredClone(header), notes };
  };

  return { row, finish };
};
