// Where a search looks: in its scope, in every root, or in an installed dependency.
import { Effect } from "effect";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { CodeIndex } from "../../services/code-index.ts";
import { Fs, InputError, type Place } from "../../services/fs.ts";

/** The scope, or all the roots. A scope that is a whole root must be a project too. */
export const placesOf = Effect.fnUntraced(function* (scope: string | undefined) {
  const fs = yield* Fs;
  const place = scope === undefined ? undefined : yield* fs.searchable(scope);
  if (place && place.path !== "") return [place];
  const roots = yield* fs.roots;
  return place ? [place] : yield* Effect.forEach(roots, (root) => fs.locate(root));
});

const PACKAGE_NAME = /^@?\w[\w.+-]{0,200}(?:\/\w[\w.+-]{0,200}){0,8}$/;
/** A Python distribution may install several folders and modules. */
const MAX_PACKAGE_PATHS = 4;

/** The places of the nearest installed copy of a dependency, and a note that says which copy that is. */
export const packageIn = Effect.fnUntraced(function* (places: ReadonlyArray<Place>, name: string) {
  if (!PACKAGE_NAME.test(name)) {
    return yield* new InputError({
      message: "package must be a dependency's name, such as zod, @scope/name or requests. For a path, use scope.",
    });
  }
  const index = yield* CodeIndex;
  const [nearest, ...others] = (yield* Effect.forEach(places, (place) => index.installed(place, name))).flat();
  if (!nearest) {
    return yield* new InputError({
      message: `${name} is not installed in a node_modules, a Python environment or a vendor folder of this project. If it is elsewhere, pass its folder as scope.`,
    });
  }
  const fs = yield* Fs;
  const found = yield* Effect.forEach(nearest.paths.slice(0, MAX_PACKAGE_PATHS), (path) => fs.searchable(path));
  const versions = [
    ...new Set(others.flatMap(({ version }) => (version && version !== nearest.version ? [version] : []))),
  ];
  const elsewhere = versions.length > 0 ? ` Other folders have ${versions.join(", ")}; scope chooses among them.` : "";
  return { places: found, notes: nearest.version ? [`This is ${name} ${nearest.version}.${elsewhere}`] : [] };
});

/** One selection from those of several places. Where the order has a meaning, one place follows another. */
export const acrossPlaces = (found: ReadonlyArray<Selection>, query: Query): Selection => {
  const matching = found.filter(({ passages }) => passages.length > 0);
  const shown = matching.length > 0 ? matching : found;
  const [first] = shown;
  if (first && found.length === 1) return first;
  const symbols = shown.flatMap(({ facts }) => facts?.symbols ?? []);
  const facts = { searched: found.flatMap(({ facts }) => facts?.searched ?? []), symbols };
  const merged = { ...mergeSelections(shown, query), layout: first?.layout, facts };
  if (!first?.layout?.inSequence) return merged;
  const headline = [...new Set(shown.flatMap(({ headline }) => headline ?? []))].join("; and ");
  return { ...merged, headline, whenComplete: first.whenComplete, passages: shown.flatMap(({ passages }) => passages) };
};
