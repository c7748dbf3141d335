import { Effect, Schema } from "effect";

export const Operator = Schema.Literals(["=", "!=", ">", ">=", "<", "<=", "contains", "empty", "not_empty"]);
export type Operator = typeof Operator.Type;

export const Filter = Schema.Struct({
  column: Schema.String,
  op: Operator,
  value: Schema.optionalKey(Schema.Union([Schema.String, Schema.Finite, Schema.Boolean])),
});
export type Filter = typeof Filter.Type;

export const Aggregate = Schema.Struct({
  fn: Schema.Literals(["count", "distinct", "sum", "mean", "median", "min", "max"]),
  /** Without one, `count` counts rows. */
  column: Schema.optionalKey(Schema.String),
});
export type Aggregate = typeof Aggregate.Type;

const list = <S extends Schema.Top>(item: S) =>
  Schema.Array(item).pipe(Schema.withDecodingDefaultKey(Effect.succeed([])));

/** What to compute. With neither `group` nor `aggregate`, it lists rows. */
export const Plan = Schema.Struct({
  /** All must hold, but several `=` on one column mean any of them. */
  filter: list(Filter),
  group: list(Schema.String),
  aggregate: list(Aggregate),
  /** `by` is a column or an aggregate's label; the first aggregate by default. */
  sort: Schema.optionalKey(
    Schema.Struct({ by: Schema.optionalKey(Schema.String), order: Schema.Literals(["asc", "desc"]) }),
  ),
  limit: Schema.optionalKey(Schema.Int.check(Schema.isGreaterThan(0))),
});
export type Plan = typeof Plan.Type;

export const listsRows = ({ group, aggregate }: Plan) => group.length + aggregate.length === 0;

/** `sum(price)`, or `count`. */
export const labelOf = ({ fn, column }: Aggregate) => (column === undefined ? fn : `${fn}(${column})`);

/** Filters of which any may hold are in one list. */
export const alternatives = (filters: ReadonlyArray<Filter>) => [
  ...Map.groupBy(filters, (filter) => (filter.op === "=" ? filter.column : filter)).values(),
];

/** A task that is itself a plan in JSON is run as it is. */
export const looksLikePlan = (task: string) => /^\s*\{\s*"(?:filter|group|aggregate|sort|limit)"/.test(task);

export const decodePlan = Schema.decodeEffect(Schema.fromJsonString(Plan), { onExcessProperty: "error" });
