import { Effect, Schema } from "effect";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { CodeIndex } from "../../services/code-index.ts";
import { Fs, InputError } from "../../services/fs.ts";
import { explain } from "../pipeline/explain.ts";
import type { Read, Reading } from "../pipeline/job.ts";
import { pickAmong } from "../pipeline/pick.ts";

import { common, inputsOf, jobOver, readingTool, Text } from "./reading-tool.ts";

const ask = explain("Say which passages matter for the task.");

/** The folders to search: the scope, or all the roots. A scope that is a whole root must be a project too. */
const placesOf = Effect.fnUntraced(function* (scope: string | undefined) {
  const fs = yield* Fs;
  const place = scope === undefined ? undefined : yield* fs.searchable(scope);
  if (place && place.path !== "") return [place];
  const roots = yield* fs.roots;
  return place ? [place] : yield* Effect.forEach(roots, (root) => fs.locate(root));
});

const acrossRoots = (found: ReadonlyArray<Selection>, query: Query): Selection => {
  const [first] = found;
  if (first && found.length === 1) return first;
  const matching = found.filter(({ passages }) => passages.length > 0);
  const merged = mergeSelections(matching.length > 0 ? matching : found, query);
  return { ...merged, layout: matching[0]?.layout, facts: { searched: found.map(({ facts }) => facts?.["searched"]) } };
};

export const findRelevantContext = readingTool({
  name: "find_relevant_context",
  description:
    "Rank a repository's files and lines for a question, symbol, error or issue. Use it when you do not know where to look.",
  input: Schema.Struct({ task: Schema.String, scope: Text, ...common }),
  job: Effect.fnUntraced(function* ({ task, scope, terms = [] }) {
    if ([task, ...terms].join("").trim() === "") {
      return yield* new InputError({ message: "task is empty. Say what to look for." });
    }
    const index = yield* CodeIndex;
    const places = yield* placesOf(scope);
    const inputs = yield* inputsOf(
      undefined,
      places.flatMap(({ kind, absolute }) => (kind === "file" ? [absolute] : [])),
    );

    if (inputs.length > 0) return yield* jobOver(task, inputs, ask, "a scope");

    const search = (query: Query): Read<Reading> =>
      Effect.map(
        Effect.forEach(places, (place) => index.search(place, query)),
        (found) => acrossRoots(found, query),
      );
    // The strategy comes with the reading so that it runs even when no word matched: that is when other words help most.
    const read = (query: Query) =>
      Effect.map(search(query), (found) => ({
        ...found,
        ask: pickAmong((more) => search({ ...query, terms: [...query.terms, ...more] })),
      }));
    return { task, inputs, folders: places.map(({ absolute }) => absolute), read, ask };
  }),
});
