// The result of a query, what may be wrong with it, and how a reply says both.
import { plural } from "../text/plural.ts";
import { isCurrency, shortened } from "./cells.ts";
import type { Format, Seen } from "./column-format.ts";
import { ROLL_UP } from "./question-words.ts";
import { doubt, note, type Remark } from "./row.ts";
import type { Inspected } from "./sql-uses.ts";

export interface Result {
  /** As it was run. */
  readonly sql: string;
  readonly tables: ReadonlyArray<string>;
  readonly rows: ReadonlyArray<Readonly<Record<string, unknown>>>;
  /** How many rows the result has, of which `rows` are the first. */
  readonly size: number;
  /** How many rows passed `WHERE`, and how many of those lack a value that is added up. */
  readonly matched?: number | undefined;
  readonly skipped?: number | undefined;
  /** The columns that are added up, each with the number of matching rows that lack it. */
  readonly addends?: ReadonlyArray<{ name: string; isNumber: boolean; invalid: number; missing: number }>;
  readonly hasNoDuplicates: boolean;
  readonly remarks: ReadonlyArray<Remark>;
}

export type Author = "caller" | "keywords" | "model";

/** A column as far as doubts go. */
export interface Doubted {
  readonly name: string;
  readonly format: Format;
  readonly seen: ReadonlyMap<string, Seen>;
  readonly remarks: ReadonlyArray<Remark>;
  /** How many of its cells could not be read. */
  readonly invalid: number;
  /** Some of its numbers were copied down from a merged cell. */
  readonly hasCopies?: boolean;
  /** Some cells of its first rows are empty. */
  readonly hasGaps?: boolean;
}

const MAX_REMARKS = 6;
const UNIT_NAME = /^(?:units?|uom|currency|ccy)$|[ _](?:unit|currency)$/i;

let currencies: ReadonlySet<string> | undefined;
const isMoney = (cell: string) =>
  isCurrency(cell) || (currencies ??= new Set(Intl.supportedValuesOf("currency"))).has(cell.toUpperCase());

/** What a column that the query does not name may do to its sums. */
const sumDoubts = ({ name, format, seen }: Doubted): ReadonlyArray<Remark> => {
  if (format.type !== "text" || !format.isCategory || seen.size < 2) return [];
  const values = [...seen.keys()];
  if (UNIT_NAME.test(name) || values.every(isMoney))
    return [
      doubt(
        `The rows differ in ${name} (${values
          .slice(0, 5)
          .map((value) => shortened(value, 12))
          .join(", ")}), and the query does not tell them apart.`,
      ),
    ];
  const whole = values.find((value) => ROLL_UP.test(value));
  return whole
    ? [doubt(`The rows whose ${name} is "${shortened(whole)}" are counted, and may include the others.`)]
    : [];
};

/** What bears on a query's figures, of all that is known of a table's columns. */
export const remarksOn = (
  columns: ReadonlyArray<Doubted>,
  { names, added, usesAll, hasFractions, testedForNull }: Inspected,
): ReadonlyArray<Remark> =>
  columns.flatMap((column) => {
    const { name, format, remarks, hasCopies, invalid } = column;
    const key = name.toLowerCase();
    if (!names.has(key))
      return [...(usesAll ? remarks.map(({ text }) => note(text)) : []), ...(added.size > 0 ? sumDoubts(column) : [])];
    return [
      ...remarks,
      ...(testedForNull.has(key) && format.type === "number" && invalid === 0 && remarks.length === 0
        ? [note(`Each cell of ${name} is a number or empty: none is unreadable or a placeholder such as n/a.`)]
        : []),
      ...(hasCopies && added.has(key)
        ? [doubt(`${name} has merged cells, and their number counts once for each row.`)]
        : []),
      ...(format.unit
        ? [
            (format.unit === "%" && hasFractions ? doubt : note)(
              `${name} is in ${format.unit === "%" ? "percent: 15% is 15" : format.unit}.`,
            ),
          ]
        : []),
      ...(format.type === "secret" ? [doubt(`${name} holds secrets, so each of its cells is masked alike.`)] : []),
    ];
  });

/** The texts of some remarks, the doubts first. */
export const remarkTexts = (remarks: ReadonlyArray<Remark>) => {
  const texts = [
    ...new Set(remarks.toSorted((a, b) => Number(!!b.isDoubt) - Number(!!a.isDoubt)).map(({ text }) => text)),
  ];
  return texts.length > MAX_REMARKS + 1
    ? [...texts.slice(0, MAX_REMARKS), `There are ${texts.length - MAX_REMARKS} more notes, on other columns.`]
    : texts;
};

export const queryFact = ({ sql, rows, size, matched, skipped }: Result, by: Author) => ({
  sql,
  by,
  matched,
  skipped,
  /** How many rows the result has, if `result` is only the first of them. */
  rows: size > rows.length ? size : undefined,
  result: rows,
});

/** `added` is how many more rows match because of the duplicates, if that is known. */
export const duplicateNote = (table: string, count?: number, added = 0) =>
  note(
    count === undefined
      ? `${table} is too large to be searched for duplicate rows.`
      : `${table} has ${plural(count, "duplicate row")} (like an earlier one in every cell), ${added > 0 ? `counted as ${added} of the matching rows` : "which may bear on the result"}.`,
  );

export const headlineOf = ({ tables, size, rows, matched, addends = [], hasNoDuplicates, remarks }: Result) => {
  // A text that the query casts may lack a value that is not counted here.
  const hasAllValues = addends.length > 0 && addends.every(({ isNumber, missing }) => isNumber && missing === 0);
  const from = matched === undefined ? "" : ` from ${plural(matched, "matching row")}`;
  const counts = [
    `${size === 0 ? "no rows" : plural(size, "row")}${size > 0 ? from : ""}${tables.length > 0 ? ` of ${tables.join(", ")}` : ""}`,
    ...addends
      .filter(({ missing }) => missing > 0)
      .slice(0, MAX_REMARKS)
      .map(
        ({ name, invalid, missing }) =>
          `${missing} with ${invalid ? "an empty or unreadable" : "an empty"} ${name} left out of its figure`,
      ),
    hasAllValues && matched && "no value empty or unreadable",
    hasNoDuplicates && matched && "no duplicate rows",
    size > rows.length && `only the first ${rows.length} are kept`,
  ]
    .filter(Boolean)
    .join(", ");
  const first = remarks.find(({ isDoubt }) => isDoubt);
  return first
    ? `in doubt: ${first.text} Result: ${counts}`
    : `${matched === 0 ? "nothing matched" : "computed"}: ${counts}`;
};
