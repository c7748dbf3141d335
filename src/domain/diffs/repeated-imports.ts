// One edit that is made to many import lines, such as a new suffix or package name, is quoted once.
import { plural } from "../text/plural.ts";
import { withoutCommonEnds } from "./edits.ts";
import { IMPORT } from "./hazards.ts";
import { isInLiteral } from "./meaning.ts";
import { isChanged, type Row, type Unit } from "./units.ts";

const MIN_REPEATS = 5;
/** A longer edit makes another import of the line. */
const MAX_EDIT_TOKENS = 8;

interface Pair {
  readonly unit: Unit;
  readonly rows: readonly [Row, Row];
  /** What was taken out and what was put in. */
  readonly edit: string;
}

const editOf = (before: ReadonlyArray<string>, after: ReadonlyArray<string>) => {
  const { old, now } = withoutCommonEnds(before, after);
  return { edit: JSON.stringify([old, now]), size: old.length + now.length };
};

/** Each removed import with the added one that is most like it. */
const pairsIn = (unit: Unit): ReadonlyArray<Pair> => {
  const imports = unit.rows
    .filter((row) => isChanged(row) && IMPORT.test(row.meaning) && !isInLiteral(row))
    .map((row) => ({ row, tokens: row.code.match(/\w+|\W/g) ?? [] }));
  const added = new Set(imports.filter(({ row }) => row.kind === "added"));
  return imports
    .filter(({ row }) => row.kind === "removed")
    .flatMap((old) => {
      const [best] = [...added]
        .map((now) => ({ now, ...editOf(old.tokens, now.tokens) }))
        .sort((a, b) => a.size - b.size);
      if (!best || best.size === 0 || best.size > MAX_EDIT_TOKENS) return [];
      added.delete(best.now);
      return [{ unit, rows: [old.row, best.now.row], edit: best.edit }];
    });
};

/** The units without those lines. The first of each edit becomes a unit of its own, which counts the others. */
export const withImportsOnce = (units: ReadonlyArray<Unit>): ReadonlyArray<Unit> => {
  const repeated = [...Map.groupBy(units.flatMap(pairsIn), ({ edit }) => edit).values()].filter(
    ({ length }) => length >= MIN_REPEATS,
  );
  const folded = new Set(repeated.flat().flatMap(({ rows }) => rows));
  return units.flatMap((unit) => {
    const examples = repeated.flatMap(([first, ...others]) => {
      if (first?.unit !== unit) return [];
      const files = plural(new Set(others.map((pair) => pair.unit.path)).size, "file");
      return [{ ...unit, rows: first.rows, note: `the same edit to ${others.length} more import lines in ${files}` }];
    });
    const rows = unit.rows.filter((row) => !folded.has(row));
    if (rows.length === unit.rows.length) return [unit];
    return rows.some(isChanged) ? [...examples, { ...unit, rows }] : examples;
  });
};
