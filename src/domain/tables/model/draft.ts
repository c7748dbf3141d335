import { Array as Arrays, Schema } from "effect";
import { identityOf } from "../grammar/readings.ts";
import { Aggregate, Filter, listsRows, type Plan } from "../plan/plan.ts";

/** A model is shown so many of the most relevant columns, and may plan with no others. */
export const MAX_COLUMNS = 40;

/** A plan as a model writes it: flat, with every key required. Its limit is in the question's words. */
export interface Draft {
  readonly action: "calculate" | "decline";
  readonly filter: ReadonlyArray<Filter>;
  readonly group: ReadonlyArray<string>;
  readonly aggregate: ReadonlyArray<Aggregate>;
  /** The column by which rows are ranked, if they are. */
  readonly rank: ReadonlyArray<string>;
  readonly order: "none" | "desc" | "asc";
}

/** What a model may write in one list of its draft. */
interface Slot<A> {
  readonly items: ReadonlyArray<Schema.Codec<A, unknown>>;
  readonly most: number;
}

/** How a model is asked for a plan, and which of its drafts stand. */
export interface Brief {
  readonly schema: Schema.Codec<Draft, unknown>;
  /** The plan, or why there is none. */
  accept(draft: Draft): Plan | string;
}

/** With no choice, a list of `any` that must stay empty: Ollama refuses the schema of an empty tuple. */
const listOf = <A>(any: Schema.Codec<A, unknown>, { items, most }: Slot<A>) =>
  Schema.Array(items.length === 0 ? any : Schema.Union(items)).check(Schema.isMaxLength(items.length === 0 ? 0 : most));

/** A small model fills every slot that it is offered, so it is offered only what the question gives a reason for. */
export const draftSchema = (
  slots: { filter: Slot<Filter>; group: Slot<string>; aggregate: Slot<Aggregate>; rank: Slot<string> },
  orders: ReadonlyArray<Draft["order"]>,
): Brief["schema"] =>
  Schema.Struct({
    action: Schema.Literals(["calculate", "decline"]),
    filter: listOf(Filter, slots.filter),
    group: listOf(Schema.String, slots.group),
    aggregate: listOf(Aggregate, slots.aggregate),
    rank: listOf(Schema.String, slots.rank),
    order: Schema.Literals(Arrays.dedupe(orders)),
  });

const exactFilter = ({ column, op, value }: Filter) =>
  Schema.Struct({
    column: Schema.Literal(column),
    op: Schema.Literal(op),
    ...(value !== undefined && { value: Schema.Literal(value) }),
  });

const exactFigure = ({ fn, column }: Aggregate) =>
  Schema.Struct({ fn: Schema.Literal(fn), ...(column !== undefined && { column: Schema.Literal(column) }) });

const rankOf = (plan: Plan) => (listsRows(plan) && plan.sort?.by !== undefined ? [plan.sort.by] : []);

const partsOf = ({ filter, group, aggregate }: Plan, rank: ReadonlyArray<string>, figures = Infinity) =>
  new Set(
    [...filter, ...[...group, ...rank].map((name) => ({ name })), ...aggregate.slice(0, figures)].map(identityOf),
  );

/** The model is to write one of a question's readings. It may leave out a second figure, such as a mean beside a sum. */
export const amongReadings = (plans: ReadonlyArray<Plan>): Brief => {
  const slot = <A>(of: (plan: Plan) => ReadonlyArray<A>, exactly: (item: A) => Schema.Top) => ({
    items: Arrays.dedupe(plans.flatMap(of)).map(exactly) as Array<Schema.Codec<A, unknown>>,
    most: Math.max(...plans.map((plan) => of(plan).length)),
  });
  const slots = {
    filter: slot(({ filter }) => filter, exactFilter),
    group: slot(({ group }) => group, Schema.Literal),
    aggregate: slot(({ aggregate }) => aggregate, exactFigure),
    rank: slot(rankOf, Schema.Literal),
  };
  return {
    schema: draftSchema(
      slots,
      plans.map(({ sort }) => sort?.order ?? "none"),
    ),
    accept(draft) {
      const given = partsOf(draft, draft.rank);
      const [only, another] = plans.filter(
        (plan) => given.isSupersetOf(partsOf(plan, rankOf(plan), 1)) && given.isSubsetOf(partsOf(plan, rankOf(plan))),
      );
      return only && !another ? only : "The model's plan is not one that the question's words allow.";
    },
  };
};
