import { words } from "../../text/words.ts";
import type { Mention } from "./mentions.ts";
import type { Scan } from "../scan.ts";
import { ignoredNames } from "../model/doubts.ts";
import type { Aggregate, Filter, Plan } from "../plan/plan.ts";
import { LARGEST, SMALLEST } from "../model/wording.ts";

const FUNCTIONS: ReadonlyArray<readonly [RegExp, Aggregate["fn"]]> = [
  [/\b(?:average|mean|avg)\b/i, "mean"],
  [/\bmedian\b/i, "median"],
  [/\b(?:total|sum|how much)\b/i, "sum"],
];
const COUNTING = /\b(?:how many|count|number of|breakdown|distribution|common(?:est)?|frequent)\b/i;
const DISTINCT = /\b(?:distinct|unique|different)\b/i;
const PERIOD = /\b(?:(?:by|per|each|which|what) (year|month|day)|(year|month)ly)\b/i;
const TOP = /\b(?:top|bottom) (\d{1,3})\b|\b(\d{1,3}) (?:most|least|highest|lowest|largest|smallest|biggest)\b/i;
const YEAR = /\b(?:in|for|during|of) ((?:19|20)\d\d)\b(?!-)/i;
const PICKS_ONE = /^(?!.*\b(?:by|per|each|every)\b).*\b(?:which|what)\b/is;
const GROUPING = new Set(words("by per each every which what"));
/** Conditions that keywords cannot carry. A plan that left one out would answer another question. */
const BEYOND_KEYWORDS = new Set(
  words(`not no non never t without except excluding outside but than over above below under between before after since
    until last percent percentage share ratio empty missing true false quarter week today yesterday times
    january february march april may june july august september october november december`),
);
const DEFAULT_TOP = 5;

const nameOf = ({ column }: Mention) => column.name;

const namedOfType = (mentions: ReadonlyArray<Mention>, type: string) =>
  mentions.filter(({ inFull, column }) => inFull && column.format.type === type);

/** The column that "in 2024" and "by month" are about. */
const dateColumn = (mentions: ReadonlyArray<Mention>) => {
  const [first, second] = mentions.filter(({ column }) => column.format.type === "date");
  return first && (!second || first.inFull) ? first.column.name : undefined;
};

/** The values and the year that the question names; undefined if it has any other condition. */
const filtersIn = (task: string, mentions: ReadonlyArray<Mention>) => {
  const [column, year] = [dateColumn(mentions), YEAR.exec(task)?.[1]];
  const filters = [
    ...mentions.flatMap((mention) => mention.values.map((value) => ({ column: nameOf(mention), value }))),
    ...(column !== undefined && year !== undefined ? [{ column, value: year }] : []),
  ];
  const values = filters.map(({ value }) => value);
  const known = new Set(words([...values, ...mentions.filter(({ inFull }) => inFull).map(nameOf)].join(" ")));
  const rest = words(task.replace(TOP, "")).filter((word) => !known.has(word));
  const isBeyond =
    /[<>%!]|\bat (?:least|most)\b/i.test(task) || rest.some((word) => BEYOND_KEYWORDS.has(word) || /\d/.test(word));
  const isInTwoColumns = new Set(values).size < values.length;
  return isBeyond || isInTwoColumns
    ? undefined
    : filters.map(({ column, value }): Filter => ({ column, op: "=", value }));
};

/** A period, the columns that closely follow "by", "per" or "which", flags, and columns with values to compare. */
const groupsIn = (task: string, mentions: ReadonlyArray<Mention>) => {
  const said = words(task.replace(TOP, "which"));
  const isLed = (mention: Mention) => {
    const at = Math.max(0, said.indexOf(words(nameOf(mention))[0] ?? ""));
    return mention.values.length === 0 && said.slice(Math.max(0, at - 3), at).some((word) => GROUPING.has(word));
  };
  const followsPer = (mention: Mention) =>
    said.some((word, at) => /^(?:per|each)$/.test(word) && said[at + 1] === words(nameOf(mention))[0]);
  const [, unit, adverb] = PERIOD.exec(task) ?? [];
  const [period, date] = [(unit ?? adverb)?.toLowerCase(), dateColumn(mentions)];
  const keys = [
    ...namedOfType(mentions, "text").filter(isLed),
    ...namedOfType(mentions, "number").filter(followsPer),
    ...namedOfType(mentions, "boolean"),
    ...mentions.filter(({ values }) => values.length > 1),
  ];
  return [...new Set([...(period && date ? [`${period}(${date})`] : []), ...keys.map(nameOf)])];
};

const planFrom = (task: string, mentions: ReadonlyArray<Mention>, filter: ReadonlyArray<Filter>): Plan | undefined => {
  const group = groupsIn(task, mentions);
  const numbers = namedOfType(mentions, "number")
    .map(nameOf)
    .filter((name) => !group.includes(name));
  const order = SMALLEST.test(task) ? "asc" : LARGEST.test(task) ? "desc" : undefined;
  const asked = FUNCTIONS.filter(([pattern]) => pattern.test(task)).map(([, fn]) => fn);
  const limit = Number(TOP.exec(task)?.slice(1).find(Boolean)) || undefined;
  const counts = COUNTING.test(task);

  if (DISTINCT.test(task)) {
    const subject = mentions.find((one) => one.inFull && one.values.length === 0 && !group.includes(nameOf(one)));
    return subject && { filter, group, aggregate: [{ fn: "distinct", column: nameOf(subject) }] };
  }
  if (order && numbers[0] !== undefined && group.length + asked.length === 0) {
    return { filter, group, aggregate: [], sort: { by: numbers[0], order }, limit: limit ?? DEFAULT_TOP };
  }
  const computes = order !== undefined || counts || asked.length > 0 || (group.length > 0 && numbers.length > 0);
  const isInProfile = filter.length + group.length === 0 && !asked.includes("median");
  if (!computes || isInProfile) return undefined;
  const implied: ReadonlyArray<Aggregate["fn"]> = order && !counts ? ["sum", order === "asc" ? "min" : "max"] : ["sum"];
  const groupLimit = limit ?? (order && group.length === 1 && PICKS_ONE.test(task) ? DEFAULT_TOP : undefined);
  const figures = numbers
    .slice(0, 2)
    .flatMap((column) => (asked.length > 0 ? asked : implied).map((fn) => ({ fn, column })));
  return {
    filter,
    group,
    aggregate: [...figures, { fn: "count" }],
    ...(order && { sort: { order } }),
    ...(groupLimit && { limit: groupLimit }),
  };
};

/**
 * The plan that a simple question spells out in the table's own words, so that it is answered with no model.
 * Undefined if the question computes nothing, or has a condition that this could miss.
 */
export const keywordPlan = (task: string, { mentions }: Scan) => {
  const filter = filtersIn(task, mentions);
  const plan = filter && planFrom(task, mentions, filter);
  return plan && ignoredNames(plan, task, mentions).length === 0 ? plan : undefined;
};
