import { Array as Arrays, Schema } from "effect";
import { LEADERS } from "../grammar/sentence.ts";
import { periodSenses, senseOf } from "../grammar/names.ts";
import type { Gaps } from "../grammar/readings.ts";
import { type Sense, stemsOf } from "../grammar/terms.ts";
import { PERIODS } from "../plan/fields.ts";
import type { Aggregate, Operator, Plan } from "../plan/plan.ts";
import type { Column } from "../profile/column.ts";
import { doubtAbout } from "./doubts.ts";
import { type Brief, type Draft, draftSchema, MAX_COLUMNS } from "./draft.ts";

/** A column with more values than these offers only those that the question names. */
const MAX_OFFERED_VALUES = 60;
const [TEXT_OPS, ORDER_OPS] = [
  ["=", "!="],
  ["=", "!=", ">", ">=", "<", "<="],
] as const;
const ALIKE_CHARS = 4;
const NAME = /^\p{Lu}/u;

const oneOf = (names: ReadonlyArray<string>) => (names.length > 0 ? [Schema.Literals(Arrays.dedupe(names))] : []);

/**
 * A small model adds any filter that it can. So where code has read a condition, a second one must resemble the
 * question's words, as `rain` does "rainy". With none, or in another language, any real value may be meant.
 */
const mayBeMeant = ({ phrases, foreign }: Gaps) => {
  const hasCondition = phrases.some(({ senses }) => senses.some(({ kind }) => kind === "value" || kind === "compare"));
  const starts = (text: string) => stemsOf(text).map((stem) => stem.slice(0, ALIKE_CHARS));
  const said = new Set(phrases.flatMap(({ text, senses }) => (senses.length === 0 ? starts(text) : [])));
  return (value: string) => foreign || !hasCondition || starts(value).some((start) => said.has(start));
};

const numbersIn = ({ phrases }: Gaps) =>
  phrases.flatMap(({ senses }) => senses.flatMap((sense) => (sense.kind === "number" ? [sense.value] : [])));

const filterChoices = (gaps: Gaps, columns: ReadonlyArray<Column>) => {
  const { phrases } = gaps;
  const senses = phrases.flatMap((phrase) => phrase.senses);
  const numbers = numbersIn(gaps);
  const isPlausible = mayBeMeant(gaps);
  // A name that no cell has gives no figure, but the column's real values.
  const names = phrases
    .filter((one, at) => at > 0 && one.senses.length === 0 && NAME.test(one.text))
    .map(({ text }) => text);
  return columns.flatMap((column) => {
    const said = senses.flatMap((sense) => (sense.kind === "value" && sense.column === column ? [sense.value] : []));
    const real =
      column.values && column.values.length <= MAX_OFFERED_VALUES ? column.values.map(([value]) => value) : [];
    const { type } = column.format;
    const values = [
      ...said,
      ...(type === "number" ? numbers : type === "date" ? [] : [...real.filter(isPlausible), ...names]),
    ];
    const ops: ReadonlyArray<Operator> = type === "number" || type === "date" ? ORDER_OPS : TEXT_OPS;
    return oneOf(values).map((value) =>
      Schema.Struct({ column: Schema.Literal(column.name), op: Schema.Literals(ops), value }),
    );
  });
};

const figureChoices = (fns: ReadonlyArray<Aggregate["fn"]>, names: ReadonlyArray<string>) =>
  oneOf(names).map((column) => Schema.Struct({ fn: Schema.Literals(fns), column }));

const planOf = ({ filter, group, aggregate, rank: [by], order }: Draft, gaps: Gaps): Plan => {
  const parts = { filter: Arrays.dedupe(filter), group: Arrays.dedupe(group), aggregate: Arrays.dedupe(aggregate) };
  const ranksRows = group.length + aggregate.length === 0 && by !== undefined;
  if (order === "none" || !(ranksRows || group.length > 0)) return parts;
  const size = numbersIn(gaps).find(
    (number) => /^[1-9]\d{0,2}$/.test(number) && !filter.some(({ value }) => value === number),
  );
  return { ...parts, sort: ranksRows ? { by, order } : { order }, limit: Number(size ?? LEADERS) };
};

/** The model writes its own plan for a question with words that code cannot place, within what code did read. */
export const ownPlan = (gaps: Gaps, all: ReadonlyArray<Column>): Brief => {
  const columns = all.slice(0, MAX_COLUMNS);
  const said = gaps.phrases.flatMap(({ senses }) => senses);
  const has = (...kinds: ReadonlyArray<Sense["kind"]>) => gaps.foreign || said.some(({ kind }) => kinds.includes(kind));
  const known = [...columns.map(senseOf), ...Object.keys(PERIODS).flatMap((period) => periodSenses(columns, period))];
  const named = (wanted: "key" | "measure") => known.flatMap((sense) => (sense.kind === wanted ? [sense.name] : []));
  const [keys, measures] = [named("key"), named("measure")];
  const figures = [
    Schema.Struct({ fn: Schema.Literal("count") }),
    ...figureChoices(["distinct"], keys),
    ...figureChoices(["sum", "mean", "median", "min", "max"], measures),
  ];
  const ranks = has("rank") || !has("count", "function", "distinct");
  const slots = {
    filter: { items: filterChoices(gaps, columns), most: 4 },
    group: { items: has("by") || ranks ? oneOf(keys) : [], most: 2 },
    aggregate: { items: figures, most: 1 },
    rank: { items: ranks ? oneOf([...measures, ...keys]) : [], most: 1 },
  };
  return {
    schema: draftSchema(slots, ranks ? ["none", "desc", "asc"] : ["none"]),
    accept(draft) {
      const plan = planOf(draft, gaps);
      return doubtAbout(plan, gaps, all) ?? plan;
    },
  };
};
