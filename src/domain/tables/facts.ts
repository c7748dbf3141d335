import { cellOf, columnField } from "./plan/fields.ts";
import type { Mention } from "./question.ts";
import type { Scan } from "./scan.ts";
import { shortened } from "./values.ts";

/** Up to this many columns fit in a reply in their own order, and a row can be read beside the header. */
const NARROW_COLUMNS = 10;
const COMMON_VALUES = 5;
const COMMON_VALUES_IF_NAMED = 12;
const PICKED_ROWS = 5;
const PICKED_COLUMNS = 6;
const MAX_NOTES = 6;

/** The values that the question names, then the commonest. A column whose values do not repeat has none. */
const commonValues = ({ column: { values, valid }, named, values: asked }: Mention) => {
  if (!values || values.length === 0 || (values.length === valid && named === 0)) return undefined;
  const isAsked = ([value]: readonly [string, number]) => asked.includes(value);
  const common = [...values.filter(isAsked), ...values.filter((entry) => !isAsked(entry))];
  const shown = common.slice(0, named > 0 ? COMMON_VALUES_IF_NAMED : COMMON_VALUES);
  // Values that are cut alike would overwrite each other's counts.
  return Object.fromEntries(
    [...Map.groupBy(shown, ([value]) => shortened(value))].map(([value, [first]]) => [value, first?.[1]]),
  );
};

const columnFact = (mention: Mention) => {
  const { name, format, empty, invalid, figures, values } = mention.column;
  return {
    name,
    type: format.type,
    empty,
    invalid: invalid || undefined,
    unit: format.type === "number" ? format.unit : undefined,
    ...figures,
    distinct: values?.length || undefined,
    values: commonValues(mention),
  };
};

/** Nobody can count fifty commas: the cells that the question names, from the rows that match it. */
const pickedCells = ({ mentions, ranked }: Scan) => {
  const fields = mentions
    .filter(({ named, values }) => named > 0 || values.length > 0)
    .slice(0, PICKED_COLUMNS)
    .map(({ column }) => columnField(column));
  const rows = ranked.filter(({ row, score }) => score > 0 && row.cells.length > 1).slice(0, PICKED_ROWS);
  if (fields.length === 0 || rows.length === 0) return undefined;
  return rows.map(({ row }) => ({
    line: row.start,
    ...Object.fromEntries(fields.map((field) => [field.name, cellOf(field.read(row.cells))])),
  }));
};

/** The reply's `table`. */
export const tableFact = (scan: Scan, sheet: string | undefined) => {
  const { profile, mentions } = scan;
  const isWide = mentions.length > NARROW_COLUMNS;
  const ordered = isWide ? mentions : mentions.toSorted((a, b) => a.column.index - b.column.index);
  return {
    sheet,
    rows: profile.rows,
    matches: isWide && profile.header ? pickedCells(scan) : undefined,
    columns: ordered.map(columnFact),
  };
};

/** What was odd about the table, its most relevant columns first. */
export const notesOf = ({ profile, mentions }: Scan) => {
  const empty =
    profile.rows === 0 ? [profile.header ? "The table has a header and no rows." : "The table is empty."] : [];
  const notes = [...empty, ...profile.notes, ...mentions.flatMap(({ column }) => column.notes)];
  const more = notes.length - MAX_NOTES;
  return more > 0
    ? [...notes.slice(0, MAX_NOTES), `${more} more notes on other columns; name one to see its own.`]
    : notes;
};
