import { jsonBytes } from "../../reply/passage.ts";
import { cellOf, columnField, fieldOf } from "../plan/fields.ts";
import type { Plan } from "../plan/plan.ts";
import type { Mention } from "../question/mentions.ts";
import type { Scan } from "../scan.ts";
import { shortened } from "../cells/values.ts";

/** Up to this many columns fit in a reply in their own order, and a row can be read beside the header. */
const NARROW_COLUMNS = 10;
const COMMON_VALUES = 5;
const COMMON_VALUES_IF_NAMED = 8;
const PICKED_ROWS = 5;
const PICKED_COLUMNS = 6;
const MAX_NOTES = 5;

/** The values that the question names, then the commonest. A column whose values do not repeat has none. */
const commonValues = ({ column: { values, valid }, inFull, values: asked }: Mention) => {
  if (!values || values.length === 0 || (values.length === valid && !inFull)) return undefined;
  const isAsked = ([value]: readonly [string, number]) => asked.includes(value);
  return [...values.filter(isAsked), ...values.filter((entry) => !isAsked(entry))]
    .slice(0, inFull ? COMMON_VALUES_IF_NAMED : COMMON_VALUES)
    .map(([value, count]) => [shortened(value), count]);
};

const columnFact = ({ column: { name, format, empty, invalid, figures, values } }: Mention) => ({
  name,
  type: format.type,
  empty,
  invalid: invalid || undefined,
  unit: format.type === "number" ? format.unit : undefined,
  ...figures,
  distinct: values?.length || undefined,
});

/** Common values never push a column out: they are given while there is room, and where the question asks. */
const columnFacts = (mentions: ReadonlyArray<Mention>, bytes: number) => {
  let room = bytes - jsonBytes(mentions.map(columnFact));
  return mentions.map((mention) => {
    const values = commonValues(mention);
    room -= values ? jsonBytes({ values }) : 0;
    const isShown = room >= 0 || mention.inFull || mention.values.length > 0;
    return { index: mention.column.index, fact: { ...columnFact(mention), values: isShown ? values : undefined } };
  });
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

/** The reply's `table`, which should take about `bytes`. */
export const tableFact = (scan: Scan, sheet: string | undefined, bytes: number) => {
  const { profile, mentions } = scan;
  const isWide = mentions.length > NARROW_COLUMNS;
  const columns = columnFacts(mentions, bytes);
  return {
    sheet,
    rows: profile.rows,
    matches: isWide && profile.header ? pickedCells(scan) : undefined,
    columns: (isWide ? columns : columns.sort((a, b) => a.index - b.index)).map(({ fact }) => fact),
  };
};

/** The profile beside a plan's result, which says more than common values would. The plan's columns come first. */
export const profileBeside = (plan: Plan, { profile, mentions }: Scan, sheet: string | undefined) => {
  const names = [...plan.filter, ...plan.aggregate].flatMap(({ column }) => column ?? []);
  const used = [...names, ...plan.group].map((name) => fieldOf(profile.columns, name).column);
  const isUsed = ({ column }: Mention) => Number(used.includes(column) || column.name === plan.sort?.by);
  const inOrder =
    mentions.length > NARROW_COLUMNS ? mentions : mentions.toSorted((a, b) => a.column.index - b.column.index);
  return { sheet, rows: profile.rows, columns: inOrder.toSorted((a, b) => isUsed(b) - isUsed(a)).map(columnFact) };
};

/** A sheet that the question is not about. Its figures are left for when it is named, unless they are few. */
export const otherSheetFact = (scan: Scan, sheet: string | undefined, bytes: number) => {
  const whole = tableFact(scan, sheet, 0);
  if (jsonBytes(whole) <= bytes && notesOf(scan).length === 0) return whole;
  const names = scan.mentions.slice(0, NARROW_COLUMNS).map(({ column }) => shortened(column.name));
  return { sheet, rows: whole.rows, names };
};

/** What was odd about the table, its most relevant columns first. */
export const notesOf = ({ profile, mentions }: Scan) => {
  const empty = profile.header ? "The table has a header and no rows." : "The table is empty.";
  const notes = [
    ...(profile.rows === 0 ? [empty] : []),
    ...profile.notes,
    ...mentions.flatMap(({ column }) => column.notes),
  ];
  const more = notes.length - MAX_NOTES;
  return more > 0 ? [...notes.slice(0, MAX_NOTES), `${more} more notes; name a column to see its own.`] : notes;
};
