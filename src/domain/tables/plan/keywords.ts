import { words } from "../../text/words.ts";
import type { Mention } from "../question.ts";
import type { Scan } from "../scan.ts";
import type { Aggregate, Filter, Plan } from "./plan.ts";

const FUNCTIONS: ReadonlyArray<readonly [RegExp, Aggregate["fn"]]> = [
  [/\b(?:average|mean|avg)\b/i, "mean"],
  [/\bmedian\b/i, "median"],
  [/\b(?:total|sum|how much)\b/i, "sum"],
];
const LARGEST = /\b(?:top|most|highest|largest|biggest|best|longest|max(?:imum)?)\b/i;
const SMALLEST = /\b(?:bottom|least|fewest|lowest|smallest|shortest|cheapest|min(?:imum)?)\b/i;
const COUNTING = /\b(?:how many|count|number of|breakdown|distribution|common(?:est)?|frequent)\b/i;
const DISTINCT = /\b(?:distinct|unique|different)\b/i;
const PERIOD = /\b(?:(?:by|per|each|which|what) (year|month|day)|(year|month)ly)\b/i;
const GROUPING = new Set(words("by per each every which what"));
/** Conditions that keywords cannot carry. A plan that left one out would answer another question. */
const BEYOND_KEYWORDS =
  /[<>=%]|\b(?:not|no|non|never|n't|without|except|excluding|other than|outside|but|than|over|above|below|under|between|before|after|since|until|at least|at most|last|percent(?:age)?|share|ratio|empty|missing|true|false|q[1-4]|quarter|week|jan(?:uary)?|feb(?:ruary)?|march|april|may|june|july|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b|n't/i;
const TOP = /\b(?:top|bottom) (\d{1,3})\b|\b(\d{1,3}) (?:most|least|highest|lowest|largest|smallest|biggest)\b/i;
const YEAR = /\b(?:in|for|during|of) ((?:19|20)\d\d)\b(?!-)/i;
const DEFAULT_TOP = 5;

/** The columns that follow "by", "per" or "which", a word or two apart at most. */
const groupsIn = (task: string, named: ReadonlyArray<Mention>) => {
  const said = words(task.replace(TOP, "which"));
  return named.filter(({ column, values }) => {
    const at = said.indexOf(words(column.name)[0] ?? "");
    const isLed = said.slice(Math.max(0, at - 3), Math.max(0, at)).some((word) => GROUPING.has(word));
    return isLed && column.format.type !== "number" && values.length !== 1;
  });
};

/**
 * The plan that a simple question spells out in the table's own words, for when no model is asked.
 * Undefined if the question computes nothing, or has a condition that this could miss.
 */
export const keywordPlan = (task: string, { mentions }: Scan): Plan | undefined => {
  const named = mentions.filter(({ inFull }) => inFull);
  const valued = mentions.filter(({ values }) => values.length > 0);
  const values = valued.flatMap((mention) => mention.values);
  const dates = mentions.filter(({ column }) => column.format.type === "date");
  const date = dates.length === 1 || dates[0]?.inFull ? dates[0]?.column.name : undefined;
  const year = date === undefined ? undefined : YEAR.exec(task)?.[1];
  const rest = [...values, ...named.map(({ column }) => column.name), year ?? ""].reduce(
    (left, known) => left.replaceAll(known.toLowerCase(), ""),
    task.toLowerCase().replace(TOP, ""),
  );
  if (BEYOND_KEYWORDS.test(rest) || /\d/.test(rest) || new Set(values).size < values.length) return undefined;

  const filter: Array<Filter> = valued.flatMap(({ column, values: own }) =>
    own.map((value) => ({ column: column.name, op: "=" as const, value })),
  );
  if (date !== undefined && year !== undefined) filter.push({ column: date, op: "=", value: year });
  const [, unit, adverb] = PERIOD.exec(task) ?? [];
  const period = date !== undefined && (unit ?? adverb) ? [`${(unit ?? adverb)?.toLowerCase()}(${date})`] : [];
  const flags = named.filter(({ column }) => column.format.type === "boolean");
  const compared = valued.filter((mention) => mention.values.length > 1);
  const keys = [...new Set([...groupsIn(task, named), ...flags, ...compared])].map(({ column }) => column.name);
  const group = [...period, ...keys].slice(0, 2);

  const numbers = named.filter(({ column }) => column.format.type === "number").map(({ column }) => column.name);
  const order = SMALLEST.test(task) ? "asc" : LARGEST.test(task) ? "desc" : undefined;
  const asked = FUNCTIONS.filter(([pattern]) => pattern.test(task)).map(([, fn]) => fn);
  const [, top, leading] = TOP.exec(task) ?? [];
  const limit = Number(top ?? leading) || undefined;
  const [firstNumber] = numbers;
  if (order && firstNumber !== undefined && group.length + asked.length === 0) {
    return { filter, group, aggregate: [], sort: { by: firstNumber, order }, limit: limit ?? DEFAULT_TOP };
  }
  const subject = named.find(({ column, values: own }) => column.format.type === "text" && own.length === 0);
  if (DISTINCT.test(task)) {
    return subject && { filter, group: [], aggregate: [{ fn: "distinct", column: subject.column.name }] };
  }
  if (!order && asked.length === 0 && !COUNTING.test(task) && (group.length === 0 || numbers.length === 0)) {
    return undefined;
  }
  const fallback: Array<Aggregate["fn"]> = order && !COUNTING.test(task) ? ["sum", order === "asc" ? "min" : "max"] : ["sum"];
  const figures = numbers.slice(0, 2).flatMap((column) => (asked.length > 0 ? asked : fallback).map((fn) => ({ fn, column })));
  if (filter.length + group.length === 0 && !asked.includes("median")) return undefined;
  return { filter, group, aggregate: [...figures, { fn: "count" }], ...(order && { sort: { order } }), ...(limit && { limit }) };
};
