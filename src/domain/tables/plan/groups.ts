import { detached } from "../../text/lines.ts";
import type { Column } from "../profile/column.ts";
import { type Decimal, decimal, multiply, printable, Totals } from "../cells/decimal.ts";
import { readNumber } from "../cells/numbers.ts";
import { TableError } from "../row.ts";
import { compareValues, type Field, fieldOf, type Value } from "./fields.ts";
import { type Aggregate, labelOf, type Plan } from "./plan.ts";

const MAX_GROUPS = 250_000;
/** Groups times aggregates. */
const MAX_FIGURES = 750_000;
/** Of the groups' names and the remembered values together. */
const MAX_HELD_CHARS = 100_000_000;
/** `distinct` and `median` remember each different value. */
const MAX_REMEMBERED = 2_000_000;

interface Accumulator {
  add(value: NonNullable<Value>): void;
  result(): Value;
}

type Remember = (key: string | number) => void;

const keyOf = (value: Value) => (typeof value === "object" ? printable(value) : (value ?? ""));
const owned = <A>(value: A) => (typeof value === "string" ? detached(value) : value);
const fromDouble = (number: number | string) => readNumber(String(number), ".");

const counter = (): Accumulator => {
  let count = 0;
  return { add: () => void count++, result: () => decimal(count, 0) };
};

const extreme = (sign: number) => (): Accumulator => {
  let best: Value;
  return {
    add(value) {
      if (best === undefined || compareValues(value, best) * sign > 0) best = owned(value);
    },
    result: () => best,
  };
};

const totalling = (figure: (totals: Totals) => Value) => (): Accumulator => {
  const totals = new Totals();
  return {
    add: (value) => typeof value === "object" && totals.add(value),
    result: () => (totals.count === 0 ? undefined : figure(totals)),
  };
};

type Counts = ReadonlyMap<string | number, number>;

const remembering =
  (figure: (counts: Counts) => Value) =>
  (remember: Remember): Accumulator => {
    const counts = new Map<string | number, number>();
    return {
      add(value) {
        const key = keyOf(value);
        const count = counts.get(key) ?? 0;
        if (count === 0) remember(key);
        counts.set(count === 0 ? owned(key) : key, count + 1);
      },
      result: () => figure(counts),
    };
  };

const median = (counts: Counts): Decimal | undefined => {
  const size = counts.values().reduce((sum, count) => sum + count, 0);
  const middles = [(size - 1) >> 1, size >> 1];
  const pair = new Totals();
  let before = 0;
  for (const [key, count] of [...counts].sort(([a], [b]) => Number(a) - Number(b))) {
    const times = middles.filter((at) => at >= before && at < before + count).length;
    const number = times > 0 ? fromDouble(key) : undefined;
    if (number) pair.add(number, times);
    before += count;
  }
  return pair.count === 0 ? undefined : multiply(pair.sum, decimal(5, 1));
};

const ACCUMULATORS: Record<Aggregate["fn"], (remember: Remember) => Accumulator> = {
  count: counter,
  distinct: remembering(({ size }) => decimal(size, 0)),
  sum: totalling(({ sum }) => sum),
  mean: totalling(({ mean }) => fromDouble(mean)),
  median: remembering(median),
  min: extreme(-1),
  max: extreme(1),
};

const inputOf = (columns: ReadonlyArray<Column>, { fn, column }: Aggregate): Field | undefined => {
  const field = column === undefined ? undefined : fieldOf(columns, column);
  if (fn === "count") return field;
  if (!field) throw new TableError(`${fn} needs a column.`);
  if (fn === "distinct" || field.type === "number" || (field.type === "date" && (fn === "min" || fn === "max"))) {
    return field;
  }
  throw new TableError(
    `${field.name} does not hold numbers, so it has no ${fn}. ${field.column.notes[0] ?? ""}`.trim(),
  );
};

/** Folds rows into the groups of a plan. Each group gives its keys, then its aggregates. */
export const grouper = (columns: ReadonlyArray<Column>, plan: Plan) => {
  const aggregates = plan.aggregate.length > 0 ? plan.aggregate : [{ fn: "count" as const }];
  const by = plan.group.map((name) => fieldOf(columns, name));
  const inputs = aggregates.map((aggregate) => inputOf(columns, aggregate));
  const groups = new Map<string | number, { keys: ReadonlyArray<Value>; accumulators: ReadonlyArray<Accumulator> }>();
  const maxGroups = Math.min(MAX_GROUPS, Math.floor(MAX_FIGURES / aggregates.length));
  let [remembered, heldChars] = [0, 0];

  const hold = (key: string | number) => {
    if (typeof key !== "string" || (heldChars += key.length) <= MAX_HELD_CHARS) return;
    throw new TableError(
      `The plan's different values have over ${MAX_HELD_CHARS / 1e6} million characters. Add a filter.`,
    );
  };

  const remember: Remember = (key) => {
    hold(key);
    if (++remembered <= MAX_REMEMBERED) return;
    throw new TableError(`distinct and median take at most ${MAX_REMEMBERED} different values. Add a filter.`);
  };

  const groupOf = (keys: ReadonlyArray<Value>) => {
    const id = keys.length > 1 ? keys.map(keyOf).join("\0") : keyOf(keys[0]);
    const known = groups.get(id);
    if (known) return known;
    if (groups.size >= maxGroups) throw new TableError(`The plan makes more than ${maxGroups} groups. Add a filter.`);
    hold(id);
    const group = { keys: keys.map(owned), accumulators: aggregates.map(({ fn }) => ACCUMULATORS[fn](remember)) };
    groups.set(owned(id), group);
    return group;
  };
  const whole = by.length === 0 ? groupOf([]) : undefined;

  return {
    labels: [...by.map(({ name }) => name), ...aggregates.map(labelOf)],
    /** False if the row lacks a value that an aggregate needs. */
    add(cells: ReadonlyArray<string>) {
      const { accumulators } = whole ?? groupOf(by.map((field) => field.read(cells)));
      let isComplete = true;
      for (let at = 0; at < accumulators.length; at++) {
        const input = inputs[at];
        const value = input ? input.read(cells) : "";
        if (value === undefined) isComplete = false;
        else accumulators[at]?.add(value);
      }
      return isComplete;
    },
    finish: () =>
      [...groups.values()].map(({ keys, accumulators }) => [...keys, ...accumulators.map((one) => one.result())]),
  };
};
