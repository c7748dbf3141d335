import { words } from "../../text/words.ts";
import type { Mention } from "../question/mentions.ts";
import { PERIODS } from "../plan/fields.ts";
import { type Aggregate, listsRows, type Operator, type Plan } from "../plan/plan.ts";

export const LARGEST = /\b(?:top|(?<!at )most|highest|largest|biggest|longest|max(?:imum)?)\b/i;
export const SMALLEST = /\b(?:bottom|(?<!at )least|fewest|lowest|smallest|shortest|cheapest|min(?:imum)?)\b/i;

const COMPARES_GROUPS =
  /\b(?:by|per|each|every|which|who|top|most|least|highest|lowest|across|breakdown|distribution|compare|list|what are)\b/i;

const computes = ({ aggregate }: Plan, ...fns: ReadonlyArray<Aggregate["fn"]>) =>
  aggregate.some(({ fn }) => fns.includes(fn));

const compares = ({ filter }: Plan, ...ops: ReadonlyArray<Operator>) => filter.some(({ op }) => ops.includes(op));

const negates = (plan: Plan) =>
  compares(plan, "!=", "empty", "not_empty", "<", "<=", ">", ">=") ||
  plan.filter.some(({ value }) => /^(?:false|no|n|0)$|^no[tn]/i.test(String(value)));

/** "Total orders" is a count. */
const totals = (plan: Plan) => computes(plan, "sum", "count", "distinct");

const ranks = (plan: Plan, order: "asc" | "desc") =>
  plan.sort
    ? plan.sort.order === order
    : computes(plan, order === "asc" ? "min" : "max") || (order === "desc" && plan.group.length > 0);

/** What a question's words call for, and whether a plan has it. */
const CALLS: ReadonlyArray<readonly [said: RegExp, what: string, has: (plan: Plan) => boolean]> = [
  [/\b(?:average|mean|avg)\b/i, "a mean", (plan) => computes(plan, "mean")],
  [/\bmedian\b/i, "a median", (plan) => computes(plan, "median")],
  [/\bsum\b|\btotal (?!number|count)(?=\w)/i, "a sum", totals],
  [/\bhow many\b/i, "a count", (plan) => listsRows(plan) || computes(plan, "count", "distinct", "sum", "mean")],
  [/\b(?:distinct|unique)\b/i, "distinct values", (plan) => computes(plan, "distinct") || plan.group.length > 0],
  [/\b(?:not|except|excluding|outside|without)\b|n't\b/i, "an exclusion", negates],
  [/\b(?:over|above|more than|greater than|after) \W?\d/i, "a lower bound", (plan) => compares(plan, ">", ">=")],
  [/\b(?:under|below|less than|fewer than|before) \W?\d/i, "an upper bound", (plan) => compares(plan, "<", "<=")],
  [LARGEST, "the largest", (plan) => ranks(plan, "desc")],
  [SMALLEST, "the smallest", (plan) => ranks(plan, "asc")],
];

/** What the question asks for and the plan lacks. A word in a column's name, as in `total_due`, asks for nothing. */
export const unmetCalls = (plan: Plan, task: string, mentions: ReadonlyArray<Mention>) => {
  const names = mentions.filter(({ inFull }) => inFull).map(({ column }) => `${column.name.replaceAll("_", " ")} x`);
  return CALLS.filter(([said, , has]) => said.test(task) && !names.some((name) => said.test(name)) && !has(plan)).map(
    ([, what]) => `The question asks for ${what}, which the plan lacks.`,
  );
};

const mentionOf = (name: string, mentions: ReadonlyArray<Mention>) =>
  mentions.find(({ column }) => column.name === name);

/** A column or a period is grouped by if the question compares groups, and names it or no other. */
export const isAskedGroup = (name: string, task: string, mentions: ReadonlyArray<Mention>) => {
  const said = words(task.replace(/\b(year|month)ly\b/gi, "$1").replace(/\bdaily\b/gi, "day"));
  const mention = mentionOf(name, mentions);
  if (!mention) return said.includes(words(name)[0] ?? "") || /\b(?:when|trend|over time)\b/i.test(task);
  if (mention.values.length > 1) return true;
  if (!COMPARES_GROUPS.test(task)) return false;
  const isKey = ({ column }: Mention) => column.format.type !== "number";
  const follows = said.some((word, at) => /^(?:by|per|each|which)$/.test(word) && said[at + 1] === words(name)[0]);
  const namesKey =
    said.some((word) => Object.hasOwn(PERIODS, word)) ||
    mentions.some((one) => isKey(one) && one.inFull && one.values.length === 0);
  return follows || (isKey(mention) && (mention.named > 0 || !namesKey));
};

/** A question that names one factor of `qty * price` means that column, not the product. */
export const isAskedFigure = (name: string, mentions: ReadonlyArray<Mention>) =>
  mentionOf(name, mentions) !== undefined ||
  name.split(" * ").filter((factor) => mentionOf(factor, mentions)?.inFull).length !== 1;
