// What is known of a table's columns, and how a reply says it.
import { clip } from "../reply/cut.ts";
import { jsonBytes } from "../reply/passage.ts";
import { shortened } from "./cells.ts";
import type { Format } from "./column-format.ts";
import type { Mention } from "./question-mentions.ts";
import type { Remark } from "./row.ts";

type Figure = number | string;

export interface Column {
  /** A field of a struct has a dotted name. */
  readonly name: string;
  /** How a query names it. */
  readonly sql: string;
  readonly index: number;
  readonly format: { readonly type: Format["type"]; readonly unit?: string | undefined };
  readonly empty: number;
  /** Cells that are neither empty nor of the column's type. */
  readonly invalid: number;
  /** No two rows have the same cell. */
  readonly unique: boolean;
  readonly figures:
    | { readonly min: Figure; readonly max: Figure; readonly sum?: Figure; readonly mean?: Figure }
    | undefined;
  /** Every value of a text or boolean column with its count, commonest first. Absent if there are too many. */
  readonly values: ReadonlyArray<readonly [value: string, count: number]> | undefined;
  /** The values that the question may have. */
  readonly said: ReadonlyArray<string>;
  readonly remarks: ReadonlyArray<Remark>;
}

/** Where a table comes from. */
export interface Origin {
  readonly name: string;
  readonly path: string | undefined;
  readonly sheet: string | undefined;
  readonly hidden: boolean;
}

export interface Profile extends Origin {
  readonly rows: number;
  readonly columns: ReadonlyArray<Column>;
  readonly remarks: ReadonlyArray<Remark>;
}

/** A table as someone who is to write a query on it needs to know it. */
export interface Sketch extends Origin {
  readonly columns: ReadonlyArray<{
    /** As a query writes it. A struct is listed by its fields. */
    readonly name: string;
    readonly type: string;
    readonly unit: string | undefined;
    readonly hasGaps?: boolean | undefined;
    readonly examples: ReadonlyArray<string>;
  }>;
}

/** Up to this many columns are listed in their own order. In a wider table those that the question names come first. */
const NARROW_COLUMNS = 10;
const [COMMON_VALUES, COMMON_VALUES_IF_NAMED] = [5, 8];
const IS_ID = /(?:^|[ _])(?:id|Id|ID|year|zip)$|[a-z]Id$/;
const MAX_TYPE_CHARS = 300;

/** The values that the question names, then the commonest. A column whose values do not repeat has none. */
const commonValues = ({ column: { values, unique }, inFull, values: asked }: Mention) => {
  if (!values || values.length === 0 || (unique && !inFull)) return undefined;
  const isAsked = ([value]: readonly [string, number]) => Number(asked.includes(value));
  return values
    .toSorted((a, b) => isAsked(b) - isAsked(a))
    .slice(0, inFull ? COMMON_VALUES_IF_NAMED : COMMON_VALUES)
    .map(([value, count]) => [shortened(value), count] as const);
};

const columnFact = ({ column: { name, format, empty, invalid, figures, values } }: Mention) => ({
  name,
  type: ["secret", "nested", "time"].includes(format.type) ? "text" : format.type,
  empty,
  invalid: invalid || undefined,
  unit: format.unit,
  ...figures,
  ...(IS_ID.test(name) && { sum: undefined, mean: undefined }),
  distinct: values?.length || undefined,
});

/** The reply's `table`. Common values never push a column out: they are given while `bytes` last, and where the question asks. */
export const tableFact = ({ name, sheet, rows }: Profile, mentions: ReadonlyArray<Mention>, bytes: number) => {
  let room = bytes - jsonBytes(mentions.map(columnFact));
  const columns = mentions.map((mention) => {
    const values = commonValues(mention);
    room -= values ? jsonBytes({ values }) : 0;
    const isShown = room >= 0 || mention.inFull || mention.values.length > 0;
    return { index: mention.column.index, fact: { ...columnFact(mention), values: isShown ? values : undefined } };
  });
  if (columns.length <= NARROW_COLUMNS) columns.sort((a, b) => a.index - b.index);
  return { name, sheet, rows, columns: columns.map(({ fact }) => fact) };
};

/** Among many, a table has only the names of its columns. */
export const otherTableFact = ({ name, sheet, rows, columns }: Profile) => ({
  name,
  sheet,
  rows,
  names: columns.slice(0, NARROW_COLUMNS).map((column) => shortened(column.name)),
});

export const asWritten = (name: string) => (/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : JSON.stringify(name));

/** The tables with their columns, types and example values. To fit in `bytes` it drops examples, and then types. */
export const sketchText = (tables: ReadonlyArray<Sketch>, bytes: number) => {
  const written = (examples: number) =>
    tables
      .map(({ name, hidden, columns }) => {
        const parts = columns.map((column) => {
          const type = `${shortened(column.type, MAX_TYPE_CHARS)}${column.unit ? ` in ${column.unit}` : ""}`;
          const shown = column.examples.slice(0, column.type === "VARCHAR" ? examples : Math.min(examples, 1));
          const such = shown.length > 0 ? `: ${shown.map((value) => shortened(value, 40)).join(" | ")}` : "";
          return examples < 0 ? column.name : `${column.name} ${type}${column.hasGaps ? ", some empty" : ""}${such}`;
        });
        return `table ${asWritten(name)}${hidden ? " (hidden)" : ""}${examples > 0 ? ["", ...parts].join("\n  ") : `: ${parts.join(", ")}`}`;
      })
      .join("\n");
  return [8, 3, 1, 0].map(written).find((text) => Buffer.byteLength(text) <= bytes) ?? clip(written(-1), bytes);
};
