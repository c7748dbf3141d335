import { RegExp as Patterns } from "effect";
import type { Query } from "../../reply/selection.ts";
import { inverseFrequency } from "../../text/bm25.ts";
import { detached } from "../../text/lines.ts";
import { type Hit, matcherOf } from "../../text/matcher.ts";
import { evenSample, spread } from "../../text/sample.ts";
import { partsOf, TOKEN } from "../../text/words.ts";
import { subjectOf } from "./mentions.ts";
import type { Row } from "../row.ts";

export interface RankedRow {
  readonly row: Row;
  /** Zero for a sample. */
  readonly score: number;
  readonly focus?: number;
  /** How many lines of a log say the same. */
  readonly count?: number | undefined;
}

/** The rows that have exactly these words of the query. */
interface Bucket {
  readonly keys: ReadonlyArray<number>;
  readonly rows: Map<string | number, { row: Row; hits: ReadonlyArray<Hit>; count: number }>;
}

/** Kept rows may take this many characters; past it, the worst buckets go. */
const MAX_KEPT_CHARS = 8_000_000;
/** Rows so long that a full sample would pass this are left out of it. */
const MAX_SAMPLE_CHARS = 20_000_000;
const MAX_WHOLE_CHARS = 200;
const ROW_OVERHEAD_CHARS = 200;
const SEVERE =
  /"(?:[\w.]{0,8}level(?:name)?|lvl|severity(?:_?text)?)": ?(?:"(?:err|fatal|crit|panic|alert|emerg)|[56]0\b)/i;
const MESSAGE = /"(?:msg|message)": ?"/;

/** Log lines that differ only in times, ids and counts are one event. */
const eventOf = (text: string) => text.replace(/\d[\da-f-]*/gi, "0");

/** `ORD-1042` and `2024-03-09` are searched whole, as well as by their parts. */
const compounds = (task: string) => task.match(/(?<![\w@.:/-])\w+(?:[@.:/-]\w+)+/g) ?? [];

/** A quick test for the parts of a query that still count: single words, and the wholes that add to their words. */
const prefilter = (task: string, terms: ReadonlyArray<string>, liveHits: (text: string) => number) => {
  const tokensOf = (text: string) => text.match(TOKEN) ?? [];
  const partsIn = (text: string) => tokensOf(text).flatMap(partsOf);
  const parts = [...new Set(partsIn([task, ...terms].join(" ")))].filter(liveHits);
  const wholes = [...terms, ...tokensOf([task, ...terms].join(" "))]
    .filter((whole) => whole.length <= MAX_WHOLE_CHARS && liveHits(whole) > 0 && !partsIn(whole).some(liveHits))
    .map((whole) =>
      partsIn(whole).length > 0
        ? partsIn(whole).map(Patterns.escape).join("[^a-z\\d]{0,8}")
        : Patterns.escape(whole.trim()),
    );
  const { hits } = matcherOf({ task: "", terms: parts });
  const anyWhole = new RegExp(wholes.join("|"), "i");
  return (text: string) => (wholes.length > 0 && anyWhole.test(text)) || (parts.length > 0 && hits(text).length > 0);
};

/**
 * Finds the rows with the rarest words of a query, in bounded memory. Once `limit` rows have some set of words, no
 * row with only those can do better, so from then on rows are first searched for the other words alone.
 */
export const rowRanker = (query: Query, { mayBeLog }: { readonly mayBeLog: boolean }) => {
  const task = subjectOf(query.task);
  const terms = [...query.terms, ...compounds(task).filter(({ length }) => length <= MAX_WHOLE_CHARS)];
  const { weights: wordWeights, hits } = matcherOf({ task, terms });
  const severeKey = wordWeights.length;
  const keyCounts = [...wordWeights, 1].map((weight) => ({ weight, holding: 0, searched: Infinity }));
  const sample = evenSample<Row>(query.limit);
  const buckets = new Map<string, Bucket>();
  let retired: ReadonlyArray<number> = [];
  let mayMatch = prefilter(task, terms, (text) => hits(text).length);
  let [total, keptChars] = [0, 0];

  const rarity = (key: number) => {
    const { weight = 0, holding = 0, searched = 0 } = keyCounts[key] ?? {};
    return weight * inverseFrequency(holding, Math.min(searched, total));
  };
  const scoreOf = ({ keys }: Bucket) => keys.reduce((sum, key) => sum + rarity(key), 0);
  const bestFirst = () => [...buckets.values()].sort((a, b) => scoreOf(b) - scoreOf(a));

  const retire = (keys: ReadonlyArray<number>) => {
    if (keys.length <= retired.length || !retired.every((key) => keys.includes(key))) return;
    retired = keys;
    for (const counts of keyCounts.filter((_, key) => keys.includes(key))) {
      counts.searched = Math.min(counts.searched, total);
    }
    mayMatch = prefilter(task, terms, (text) => hits(text).filter(({ key }) => !keys.includes(key)).length);
  };

  const prune = () => {
    keptChars = 0;
    for (const bucket of bestFirst()) {
      for (const [id, { row }] of bucket.rows) {
        if (keptChars > MAX_KEPT_CHARS / 2) bucket.rows.delete(id);
        else keptChars += row.text.length + ROW_OVERHEAD_CHARS;
      }
      if (bucket.rows.size === 0) buckets.delete(bucket.keys.join());
    }
  };

  const keep = (row: Row, found: ReadonlyArray<Hit>) => {
    const keys = [...new Set(found.map(({ key }) => key))].sort((a, b) => a - b);
    for (const key of keys) {
      const counts = keyCounts[key];
      if (counts?.searched === Infinity) counts.holding++;
    }
    const bucket = buckets.get(keys.join()) ?? { keys, rows: new Map() };
    buckets.set(keys.join(), bucket);
    const isEvent = mayBeLog && MESSAGE.test(row.text);
    const id = isEvent ? eventOf(row.text) : row.start;
    const same = bucket.rows.get(id);
    if (same) return void same.count++;
    if (bucket.rows.size >= query.limit) return isEvent ? undefined : retire(keys);
    const firsts = keys.flatMap((key) => found.find((hit) => hit.key === key) ?? []);
    bucket.rows.set(typeof id === "string" ? detached(id) : id, { row: structuredClone(row), hits: firsts, count: 1 });
    keptChars += row.text.length + ROW_OVERHEAD_CHARS;
    if (keptChars > MAX_KEPT_CHARS) prune();
  };

  const add = (row: Row) => {
    total++;
    if (total === 1 || row.text.length * query.limit < MAX_SAMPLE_CHARS) sample.offer(() => structuredClone(row));
    const severeAt = mayBeLog ? row.text.search(SEVERE) : -1;
    const { text } = row;
    if (severeAt === -1 && !mayMatch(text)) return;
    const found = [...hits(text), ...(severeAt === -1 ? [] : [{ key: severeKey, offset: severeAt }])];
    if (found.length > 0) keep(row, found);
  };

  const finish = (): ReadonlyArray<RankedRow> => {
    const matched = bestFirst().flatMap((bucket) =>
      [...bucket.rows.values()].map(({ row, hits: found, count }) => ({
        row,
        score: scoreOf(bucket),
        focus: found.reduce((best, hit) => (rarity(hit.key) > rarity(best.key) ? hit : best)).offset,
        count: count > 1 ? count : undefined,
      })),
    );
    const taken = new Set(matched.map(({ row }) => row.start));
    const others = spread(sample.items().filter(({ start }) => !taken.has(start)));
    return [...matched, ...others.map((row) => ({ row, score: 0 }))].slice(0, query.limit);
  };

  return { add, finish };
};
