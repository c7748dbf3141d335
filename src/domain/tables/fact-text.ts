// The text form of a reply's `query` and `table`. Names and values come from the file, so their lines start with `>`.
import type { otherTableFact, tableFact } from "./profile.ts";
import type { queryFact } from "./result.ts";

type QueryFact = ReturnType<typeof queryFact>;
type TableFact = ReturnType<typeof tableFact>;
type OtherTableFact = Partial<TableFact & ReturnType<typeof otherTableFact>>;

export interface TableFacts {
  readonly query?: QueryFact | undefined;
  readonly table?: TableFact | undefined;
  readonly other_sheets?: ReadonlyArray<OtherTableFact> | undefined;
}

const cellText = (value: unknown) => {
  if (typeof value !== "string") return value === null ? "NULL" : JSON.stringify(value);
  return /[|\n\r]|^NULL$|^$/.test(value) ? JSON.stringify(value) : value;
};

/** A later page has only `result`. */
export const queryLines = ({ sql, by, result = [] }: Partial<QueryFact>) => {
  const names = Object.keys(result[0] ?? {});
  const rows = result.map((row) => names.map((name) => cellText(row[name])));
  return [
    ...(sql === undefined || by === "caller" ? [] : [`sql${by === "model" ? ", by the local model" : ""}: ${sql}`]),
    ...(rows.length > 0 ? [names, ...rows] : []).map((cells) => `> ${cells.join(" | ")}`),
  ];
};

export const tableLines = ({ name, rows, columns = [], names }: OtherTableFact) => [
  ...(name === undefined ? [] : [`table ${name}, ${rows} rows:`]),
  ...(names ? [`> ${names.join(" | ")}`] : []),
  ...columns.map(({ name: column, type, unit, min, max, sum, mean, distinct, values, empty, invalid }) => {
    const parts = [
      min !== undefined && `${min} to ${max}`,
      sum !== undefined && `sum ${sum}, mean ${Number(Number(mean).toPrecision(8))}`,
      distinct && `${distinct} distinct`,
      values?.map(([value, count]) => `${value} (${count})`).join(" | "),
      empty && `${empty} empty`,
      invalid && `${invalid} invalid`,
    ];
    return [`> ${column}: ${type}${unit ? ` in ${unit}` : ""}`, ...parts.filter(Boolean)].join(", ");
  }),
];
