import { Predicate } from "effect";
import { clip } from "./cut.ts";
import { jsonBytes } from "./passage.ts";
import type { Counts, Facts } from "./selection.ts";

const MAX_STRING_BYTES = 300;

/** Facts of any name, since all are fitted in the same way. */
type Fields = Readonly<Record<string, unknown>>;

interface List {
  readonly path: ReadonlyArray<string>;
  readonly items: ReadonlyArray<unknown>;
}

const listsIn = (value: unknown, path: ReadonlyArray<string> = []): ReadonlyArray<List> => {
  if (Array.isArray(value)) return value.length > 0 ? [{ path, items: value }] : [];
  return Predicate.isObject(value)
    ? Object.entries(value).flatMap(([key, inner]) => listsIn(inner, [...path, key]))
    : [];
};

const withValue = (facts: Fields, [key = "", ...deeper]: ReadonlyArray<string>, value: unknown): Fields => {
  const inner = facts[key];
  return {
    ...facts,
    [key]: deeper.length === 0 ? value : withValue(Predicate.isObject(inner) ? inner : {}, deeper, value),
  };
};

const withShortStrings = (facts: Facts): Fields =>
  JSON.parse(
    JSON.stringify(facts, (_, value: unknown) => (typeof value === "string" ? clip(value, MAX_STRING_BYTES) : value)),
  );

/** How many items of each list fit: one from each in turn, the list that has had least room first. */
const shares = (lists: ReadonlyArray<List>, room: number) => {
  const taken = lists.map((list) => ({ list, count: 0, bytes: 0 }));
  for (let open = taken; open.length > 0;) {
    const least = open.reduce((a, b) => (b.bytes < a.bytes ? b : a));
    const cost = least.count < least.list.items.length ? jsonBytes(least.list.items[least.count]) + 1 : Infinity;
    if (cost > room) open = open.filter((each) => each !== least);
    else [room, least.bytes, least.count] = [room - cost, least.bytes + cost, least.count + 1];
  }
  return taken;
};

/** Facts in at most `room` bytes. The longest lists lose their tails, which are counted and kept as `rest`. */
export const fitFacts = (given: Facts, room: number): { facts: Facts; rest: Facts; omitted: Counts } => {
  const omitted: Record<string, number> = {};
  if (jsonBytes(given) <= room) return { facts: given, rest: {}, omitted };

  const whole = withShortStrings(given);
  const lists = listsIn(whole);
  let facts = lists.reduce((bare, { path }) => withValue(bare, path, []), whole);
  let rest: Fields = {};
  // What is too large even with no lists is left out whole, the largest first.
  for (const name of Object.keys(facts).toSorted((a, b) => jsonBytes([facts[b]]) - jsonBytes([facts[a]]))) {
    if (jsonBytes(facts) <= room) break;
    [omitted[name], facts, rest] = [1, { ...facts, [name]: undefined }, { ...rest, [name]: whole[name] }];
  }
  const remaining = lists.filter(({ path: [name = ""] }) => facts[name] !== undefined);
  for (const { list, count } of shares(remaining, room - jsonBytes(facts))) {
    facts = withValue(facts, list.path, list.items.slice(0, count));
    if (count === list.items.length) continue;
    const name = list.path.at(-1) ?? "";
    omitted[name] = (omitted[name] ?? 0) + list.items.length - count;
    rest = withValue(rest, list.path, list.items.slice(count));
  }
  return { facts, rest, omitted };
};
