import type { Outcome } from "../plan/execute.ts";
import { alternatives, type Filter, listsRows, type Plan } from "../plan/plan.ts";

export type Author = "model" | "caller" | "keywords";

const SAID_GROUPS = 3;

const conditionOf = ({ column, op, value }: Filter) =>
  op === "empty" || op === "not_empty" ? `${column} is ${op.replace("_", " ")}` : `${column} ${op} ${value}`;

const whereClause = (filters: ReadonlyArray<Filter>) => {
  const all = alternatives(filters).map((anyOf) => anyOf.map(conditionOf).join(" or "));
  const grouped = all.map((text) => (all.length > 1 && text.includes(" or ") ? `(${text})` : text));
  return all.length === 0 ? "" : ` where ${grouped.join(" and ")}`;
};

/** The answer in words. It repeats the plan, so that a reader sees which question was answered. */
export const sentenceOf = (plan: Plan, { labels, result, matched, size }: Outcome) => {
  const where = whereClause(plan.filter);
  if (matched === 0) return `No row${where}.`;
  if (listsRows(plan)) {
    const order = plan.sort?.by === undefined ? "" : `, by ${plan.sort.by} ${plan.sort.order}`;
    const first = labels.map((label, at) => `${label} ${result[0]?.[at] ?? "empty"}`).join(", ");
    return `${matched} ${matched === 1 ? "row" : "rows"}${where}${order}. First: ${first}.`;
  }
  const keys = plan.group.length;
  const heading = `${labels.slice(keys).join(", ")}${keys > 0 ? ` by ${plan.group.join(", ")}` : ""}${where}`;
  const groups = result.slice(0, SAID_GROUPS).map((cells) => {
    const figures = cells.slice(keys).map((cell) => cell ?? "none");
    const name = cells.slice(0, keys).map((cell) => cell ?? "(empty)");
    return `${keys > 0 ? `${name.join(" / ")} ` : ""}${figures.join(", ")}`;
  });
  return `${heading}: ${groups.join("; ")}${size > groups.length ? ` (of ${size} groups)` : ""}.`;
};

/** The reply's `query`: the plan as it was run, and what came of it. */
export const queryFact = (plan: Plan, author: Author, outcome: Outcome) => {
  const { matched, skipped, labels, result, size, unmatched } = outcome;
  return {
    by: author,
    plan: Object.fromEntries(Object.entries(plan).filter(([, part]) => !Array.isArray(part) || part.length > 0)),
    matched,
    skipped,
    ...(plan.group.length > 0 && { groups: size }),
    ...(unmatched.length > 0 && {
      unmatched: unmatched.map(({ filter, ...real }) => ({ filter: conditionOf(filter), ...real })),
    }),
    // Nothing is known of a name that the table may spell in another way, so its count is not zero.
    result: (author === "model" && matched === 0 && unmatched.length > 0 ? [] : result).map((cells) =>
      Object.fromEntries(labels.map((label, at) => [label, cells[at]])),
    ),
  };
};

const PLAN_FORM =
  '{"filter":[{"column":"a","op":"=","value":"x"}],"group":["b"],"aggregate":[{"fn":"sum","column":"c"}]}';

/** Tells a caller whose question code could not settle how to get an exact figure. */
export const unsettledNote = (why: string) => `${why} For an exact figure, pass a plan as the task: ${PLAN_FORM}`;
