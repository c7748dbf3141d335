import { type Column, textReader } from "../profile/column.ts";
import { readPeriod } from "../cells/dates.ts";
import { readNumber } from "../cells/numbers.ts";
import { isBlank, TableError } from "../row.ts";
import { folded } from "../cells/values.ts";
import { compareValues, type Field, fieldOf, memoized, type Value } from "./fields.ts";
import { alternatives, type Filter } from "./plan.ts";

/** Undefined where the row lacks the number or date to compare. */
type Test = (cells: ReadonlyArray<string>) => boolean | undefined;

const HOLDS = {
  "=": (order: number) => order === 0,
  "!=": (order: number) => order !== 0,
  ">": (order: number) => order > 0,
  ">=": (order: number) => order >= 0,
  "<": (order: number) => order < 0,
  "<=": (order: number) => order <= 0,
};

/** How a cell's value stands to the filter's: below, at or above zero. */
const comparison = ({ name, type, column }: Field, text: string): ((value: NonNullable<Value>) => number) => {
  const wanted =
    type === "number"
      ? readNumber(text, ".")
      : type === "date"
        ? readPeriod(text)
        : folded(textReader(column.format)(text));
  if (wanted === undefined || (typeof wanted === "object" && /^(?:k|m|bn?)$/i.test(wanted.unit ?? ""))) {
    throw new TableError(`${name} holds ${type}s, and ${JSON.stringify(text)} is not one.`);
  }
  if (typeof wanted === "object") return (value) => compareValues(value, wanted);
  const prepare = type === "date" ? (date: string) => `${date}T00:00:00`.slice(0, wanted.length) : folded;
  const compare = memoized((value) => compareValues(prepare(value), wanted));
  return (value) => (typeof value === "string" ? compare(value) : NaN);
};

const testOf = (field: Field, { op, value }: Filter): Test => {
  const text = String(value ?? "").trim();
  if (op === "empty" || op === "not_empty") return (cells) => isBlank(cells[field.column.index]) === (op === "empty");
  if (op === "contains") {
    const part = folded(text);
    const contains = memoized((cell) => folded(cell).includes(part));
    return (cells) => {
      const cell = field.type === "number" ? cells[field.column.index] : field.read(cells);
      return typeof cell === "string" && contains(cell);
    };
  }
  if (field.type === "text" && op !== "=" && op !== "!=") {
    throw new TableError(`${field.name} holds text, which ${op} cannot compare. ${field.column.notes[0] ?? ""}`.trim());
  }
  const [compare, holds] = [comparison(field, text), HOLDS[op]];
  return (cells) => {
    const cell = field.read(cells) ?? (field.type === "text" ? "" : undefined);
    return cell === undefined ? undefined : holds(compare(cell));
  };
};

/** A plan's filters as conditions that must all hold. Each counts the rows that pass it, whatever the others say. */
export const conditionsOf = (columns: ReadonlyArray<Column>, filters: ReadonlyArray<Filter>) => {
  const conditions = alternatives(filters)
    .map((anyOf) => anyOf.map((filter) => ({ filter, field: fieldOf(columns, filter.column) })))
    .map((anyOf) => anyOf.map((one) => ({ ...one, test: testOf(one.field, one.filter), passed: 0 })));

  const test: Test = (cells) => {
    let [fails, isUnknown] = [false, false];
    for (const anyOf of conditions) {
      let verdict: boolean | undefined = false;
      for (const one of anyOf) {
        const own = one.test(cells);
        if (own) one.passed++;
        verdict ||= own;
      }
      fails ||= verdict === false;
      isUnknown ||= verdict === undefined;
    }
    return fails ? false : isUnknown ? undefined : true;
  };

  return { test, unmatched: () => conditions.flat().filter(({ passed }) => passed === 0) };
};
