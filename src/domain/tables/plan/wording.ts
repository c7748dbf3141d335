import { words } from "../../text/words.ts";
import type { Mention } from "../question.ts";
import { type Aggregate, listsRows, type Operator, type Plan } from "./plan.ts";

export const LARGEST = /\b(?:top|(?<!at )most|highest|largest|biggest|longest|max(?:imum)?)\b/i;
export const SMALLEST = /\b(?:bottom|(?<!at )least|fewest|lowest|smallest|shortest|cheapest|min(?:imum)?)\b/i;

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

/** Groups and products that the question gives no reason for. */
export const unaskedParts = ({ group, aggregate }: Plan, task: string, mentions: ReadonlyArray<Mention>) => {
  const said = new Set(words(task.replace(/\b(year|month)ly\b/gi, "$1").replace(/\bdaily\b/gi, "day")));
  const mentionOf = (name: string) => mentions.find(({ column }) => column.name === name);
  const invitesGroups = /\b(?:by|per|each|which|who|top|most|breakdown)\b/i.test(task);
  const isAskedGroup = (name: string) => {
    const mention = mentionOf(name);
    if (!mention) return said.has(words(name)[0] ?? "") || /\b(?:when|trend|over time)\b/i.test(task);
    return mention.named > 0 || mention.values.length > 0 || invitesGroups;
  };
  const isAskedFigure = (name: string) =>
    mentionOf(name) !== undefined || name.split(" * ").filter((factor) => mentionOf(factor)?.inFull).length !== 1;
  return [
    ...group.filter((name) => !isAskedGroup(name)),
    ...aggregate.flatMap(({ column }) => (column === undefined || isAskedFigure(column) ? [] : [column])),
  ].map((name) => `The question does not ask for ${name}.`);
};
