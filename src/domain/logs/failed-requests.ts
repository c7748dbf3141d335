// Which requests a pattern of HTTP errors is about, and whether the same requests also succeeded while it lasted.
import type { Activity } from "./log-activity.ts";
import { statusOf } from "./log-entry.ts";
import type { Episode, Span } from "./log-episodes.ts";
import { BLANK, type Pattern } from "./log-patterns.ts";

type Patterns = ReadonlyArray<Pattern<Activity>>;

const NAMED = 5;
const METHOD = /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;
const PATH_KEY = /(?:path|url|uri|route)=$/i;

const statusIn = ({ data }: Pattern<Activity>) => statusOf(data.samples[0]?.texts[0] ?? "");

/** The method and path of all of a pattern's lines. Nothing, if they have none or too many. */
const requestOf = ({ words }: Pattern<Activity>) => {
  const method = words.findIndex((word) => METHOD.test(word));
  const before = words.findIndex((word) => PATH_KEY.test(word));
  const path = Math.max(before, method) === -1 ? undefined : words[(before === -1 ? method : before) + 1];
  return path?.startsWith("/") ? `${words[method] ?? ""} ${path.replaceAll(BLANK, "*")}`.trim() : undefined;
};

/** Times are kept in slots, so the count is exact only if no slot lies across an end of the span. */
const successesIn = (patterns: Patterns, { first, last }: Span) => {
  const slots = patterns.flatMap(({ data }) => data.slots).filter((slot) => slot.last >= first && slot.first <= last);
  const inside = slots.filter((slot) => slot.first >= first && slot.last <= last);
  const count = inside.reduce((sum, slot) => sum + slot.count, 0);
  if (inside.length === slots.length) return `${count || "no"} such requests succeeded meanwhile`;
  return count > 0 ? `at least ${count} such requests succeeded meanwhile` : undefined;
};

/** Such as "all are POST /pay, and no such requests succeeded meanwhile". `all` are the patterns of every log that was read. */
export const failedRequests = ({ variants, course }: Episode, all: Patterns) => {
  const file = variants[0]?.file;
  if (!variants.every((each) => each.file === file && statusIn(each) >= 400 && requestOf(each))) return undefined;
  const succeeded = Map.groupBy(
    all.filter((each) => each.file === file && statusIn(each) >= 200 && statusIn(each) < 400),
    requestOf,
  );
  // A pattern of many paths may hide the successes of any of them, and some logs do not record a request's successes.
  const successesOf = (request: string | undefined) => (succeeded.has(undefined) ? undefined : succeeded.get(request));
  const requests = [...Map.groupBy(variants, requestOf)]
    .map(([request, own]) => ({ request, count: own.reduce((sum, { data }) => sum + data.count, 0) }))
    .sort((a, b) => b.count - a.count);
  const named = requests.slice(0, NAMED).map(({ request, count }) => {
    const own = successesOf(request);
    const successes = own && successesIn(own, course.surge ?? course);
    return `${requests.length === 1 ? "all" : count} are ${request}${successes ? `, and ${successes}` : ""}`;
  });
  return [...named, ...(requests.length > NAMED ? [`${requests.length - NAMED} more paths`] : [])].join("; ");
};
