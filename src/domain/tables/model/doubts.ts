import { folded } from "../cells/values.ts";
import { countOf } from "../grammar/figures.ts";
import type { Gaps } from "../grammar/readings.ts";
import { misleads } from "../grammar/sentence.ts";
import type { Phrase, Sense } from "../grammar/terms.ts";
import { type Aggregate, type Filter, listsRows, type Operator, type Plan } from "../plan/plan.ts";
import type { Column } from "../profile/column.ts";

const PLACES = /^(?:in|on|at|from|during|with)$/;

const namesUsed = ({ group, aggregate, sort }: Plan) => [
  ...group,
  ...aggregate.flatMap(({ column }) => column ?? []),
  ...(sort?.by === undefined ? [] : [sort.by]),
];

const states = (sense: Sense, { column, value }: Filter) =>
  (sense.kind === "number" || (sense.kind === "value" && sense.column.name === column)) &&
  folded(sense.value) === folded(String(value));

/** Whether a plan has what a word of the question means. */
const keeps = (plan: Plan, sense: Sense) => {
  const computes = (...fns: ReadonlyArray<Aggregate["fn"]>) => plan.aggregate.some(({ fn }) => fns.includes(fn));
  const compares = (op: Operator) => plan.filter.some((filter) => filter.op === op);
  switch (sense.kind) {
    case "value":
    case "number":
      return plan.filter.some((filter) => states(sense, filter)) || String(plan.limit) === sense.value;
    case "key":
    case "measure":
      return namesUsed(plan).includes(sense.name) || plan.filter.some(({ column }) => column === sense.column.name);
    case "function":
      return computes(sense.fn);
    case "count":
      return computes("count", "distinct", "sum");
    case "distinct":
      return computes("distinct");
    case "rank":
      return plan.sort ? plan.sort.order === sense.order : computes(sense.order === "asc" ? "min" : "max");
    case "compare":
      return compares(sense.op);
    case "not":
      return compares("!=");
    case "empty":
      return compares("empty");
    case "by":
      return plan.group.length > 0;
    default:
      return true;
  }
};

/** "Urgent orders", "price increase", "in winter": an unknown word in such a place changes the answer. */
const qualifies = ({ senses, lead }: Phrase, at: number, phrases: ReadonlyArray<Phrase>) => {
  const is = (other: Phrase | undefined, kinds: RegExp) => other?.senses.some(({ kind }) => kinds.test(kind));
  const [before, after] = [phrases[at - 1], phrases[at + 1]];
  const isAttribute = after?.lead.length === 0 && is(after, /rows|key|measure/) && lead.every((word) => word === "the");
  const isSequel = lead.length === 0 && is(before, /measure|function|value/);
  return senses.length === 0 && Boolean(isAttribute || isSequel || lead.some((word) => PLACES.test(word)));
};

/** A sign that a model's own plan is for another question. The arithmetic would be exact all the same. */
export const doubtAbout = (plan: Plan, { phrases, foreign }: Gaps, columns: ReadonlyArray<Column>) => {
  const senses = phrases.flatMap((phrase) => phrase.senses);
  const lost = phrases.find((phrase) => phrase.senses.length > 0 && !phrase.senses.some((sense) => keeps(plan, sense)));
  if (lost) return `The plan ignores ${JSON.stringify(lost.text)}, which the question says.`;

  const unstated = plan.filter.filter((filter) => !senses.some((sense) => states(sense, filter)));
  const unnamed = namesUsed(plan).filter((name) => !senses.some((sense) => "name" in sense && sense.name === name));
  const added = new Set(unstated.map(({ column }) => column)).size + unnamed.length;
  const unknown = phrases.filter((phrase) => phrase.senses.length === 0);
  const negates = plan.filter.some(({ op }) => op === "!=") && !senses.some(({ kind }) => kind === "not");
  if (!foreign && (added > unknown.length || negates))
    return "The plan has a part that the question gives no reason for.";
  const passedOver = foreign ? undefined : phrases.filter(qualifies)[added];
  if (passedOver) return `The plan ignores ${JSON.stringify(passedOver.text)}, which the question says.`;

  const countsRows = plan.aggregate.some(({ fn }) => fn === "count");
  const isEmpty = listsRows(plan) && !plan.sort && plan.filter.length === 0;
  return isEmpty || misleads(plan, columns) || (countsRows && !countOf(undefined, columns))
    ? "The plan's figure would not be what the question asks for."
    : undefined;
};
