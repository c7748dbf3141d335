import { inverseFrequency } from "../text/bm25.ts";
import { matcherOf } from "../text/matcher.ts";
import { NOTHING_MATCHED } from "../text/ranker.ts";
import type { Passage } from "./passage.ts";
import type { Facts, Query, Selection } from "./selection.ts";

/** Scores of different selectors cannot be compared, so passages are ranked by their place and the query's words. */
const interleave = (selections: ReadonlyArray<Selection>, query: Query): ReadonlyArray<Passage> => {
  const { weights, hits } = matcherOf(query);
  const ranked = selections.flatMap(({ passages }) =>
    passages.map((passage, place) => ({ passage, place, keys: new Set(hits(passage.text).map(({ key }) => key)) })),
  );
  const rarity = weights.map(
    (weight, key) => weight * inverseFrequency(ranked.filter(({ keys }) => keys.has(key)).length, ranked.length),
  );
  return ranked
    .map(({ passage, place, keys }) => {
      const coverage = [...keys].reduce((sum, key) => sum + (rarity[key] ?? 0), 0.5);
      return { place, passage: { ...passage, score: passage.score > 0 ? coverage / (1 + place / 2) : 0 } };
    })
    .sort((a, b) => b.passage.score - a.passage.score || a.place - b.place)
    .map(({ passage }) => passage);
};

const OUTCOMES_WORST_FIRST = ["failed", "unknown", "passed"];

/**
 * Several logs have the worst of their outcomes. Inputs that have another fact in common, as two tables do, have all
 * their facts listed by file, so that one's result is not read as that of both.
 */
const mergeFacts = (selections: ReadonlyArray<Selection>): Facts => {
  const holders = Map.groupBy(
    selections.flatMap(({ facts = {} }) => Object.keys(facts)),
    (name) => name,
  );
  const isShared = (name: string) => name !== "outcome" && (holders.get(name)?.length ?? 0) > 1;
  const entries = selections.flatMap((selection) => {
    const isAlike = Object.keys(selection.facts ?? {}).some(isShared);
    const path = selection.passages[0]?.path;
    return Object.entries(selection.facts ?? {}).map(([name, value]) => ({ name, value, path, isAlike }));
  });
  return Object.fromEntries(
    [...Map.groupBy(entries, ({ name }) => name)].map(([name, group]) => {
      if (name === "outcome")
        return [name, OUTCOMES_WORST_FIRST.find((worst) => group.some(({ value }) => value === worst))];
      if (!group[0]?.isAlike) return [name, group[0]?.value];
      return [`${name}_by_file`, group.map(({ path, value }) => ({ path, [name]: value }))];
    }),
  );
};

/** One selection from several. A single one is returned as it is, with whatever else it carries. */
export const mergeSelections = (selections: ReadonlyArray<Selection>, query: Query): Selection => {
  if (selections.length === 1 && selections[0]) return selections[0];
  const passages = interleave(selections, query).slice(0, query.limit);
  const anyMatch = passages.some(({ score }) => score > 0);
  const notes = selections.flatMap(({ notes = [], passages: [first] }) =>
    notes.flatMap((note) => {
      if (note === NOTHING_MATCHED) return anyMatch ? [] : [note];
      return [first?.path === undefined || note.includes(first.path) ? note : `${first.path}: ${note}`];
    }),
  );
  const omitted: Record<string, number> = {};
  for (const [name, count] of selections.flatMap((selection) => Object.entries(selection.omitted ?? {}))) {
    omitted[name] = (omitted[name] ?? 0) + count;
  }
  return {
    passages,
    total: selections.reduce((sum, { total }) => sum + total, 0),
    inputBytes: selections.reduce((sum, { inputBytes }) => sum + inputBytes, 0),
    notes: [...new Set(notes)],
    omitted,
    facts: mergeFacts(selections),
    layout: { quoted: Math.min(selections.length, 4), located: Math.min(selections.length, 10) },
  };
};
