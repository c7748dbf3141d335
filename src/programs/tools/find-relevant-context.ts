import { Effect, Schema } from "effect";
import { pastLimit } from "../../domain/input/limits.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { CodeIndex } from "../../services/code-index.ts";
import { InputError, type Place } from "../../services/fs.ts";
import { acrossPlaces, packageIn, placesOf } from "../code/places.ts";
import { explain } from "../pipeline/explain.ts";
import type { Read, Reading } from "../pipeline/job.ts";
import { pickAmong } from "../pipeline/pick.ts";
import { common, inputsOf, jobOver, readingTool, Text, Texts, Toggle } from "./reading-tool.ts";

const ask = explain({ manner: "point" });

const MAX_SYMBOLS = 20;
const MAX_SYMBOL_CHARS = 300;

const input = Schema.Struct({
  task: Text,
  scope: Text,
  symbols: Texts,
  trace: Toggle,
  history: Toggle,
  package: Text,
  ...common,
});

const problemOf = ({ task = "", terms = [], symbols = [], trace, history, package: name }: typeof input.Type) => {
  if (symbols.some((symbol) => !/[\p{L}\p{N}]/u.test(symbol)))
    return "Each of symbols must be a name, such as Cart.total.";
  if (history && symbols.length === 0) return "history needs symbols: the names whose commits you want.";
  if (history && trace) return "Pass history or trace, not both.";
  if (history && name) return "An installed package has no history here. Leave out history or package.";
  if ([task, ...terms, ...symbols].join("").trim() === "" && !name)
    return "task is empty. Say what to look for, or pass symbols.";
  return (
    pastLimit("symbols", symbols.length, "names", MAX_SYMBOLS) ??
    pastLimit("A symbol", Math.max(0, ...symbols.map(({ length }) => length)), "characters", MAX_SYMBOL_CHARS)
  );
};

export const findRelevantContext = readingTool({
  name: "find_relevant_context",
  description: "Finds code for a question, or a symbol's definition, uses, call chain or history.",
  input,
  job: Effect.fnUntraced(function* (args) {
    const problem = problemOf(args);
    if (problem) return yield* new InputError({ message: problem });
    const { task = "", symbols = [], trace = false } = args;
    const scoped = yield* placesOf(args.scope);
    const { places, notes } = args.package ? yield* packageIn(scoped, args.package) : { places: scoped, notes: [] };
    const isExact = symbols.length > 0 || trace;
    if (!isExact && places.every(({ kind }) => kind === "file")) {
      return yield* jobOver(
        task,
        yield* inputsOf(
          undefined,
          places.map(({ absolute }) => absolute),
        ),
        ask,
        "a scope",
      );
    }

    const index = yield* CodeIndex;
    const searchIn = Effect.fnUntraced(function* (place: Place, query: Query) {
      if (!args.history)
        return yield* index.search(place, query, {
          symbols,
          mode: trace ? "trace" : undefined,
          isPackage: !!args.package,
        });
      const { history } = yield* Effect.promise(() => import("../code/history.ts"));
      return yield* history(place, query, symbols);
    });
    const search = Effect.fnUntraced(function* (query: Query) {
      const found = acrossPlaces(yield* Effect.forEach(places, (place) => searchIn(place, query)), query);
      return { ...found, notes: [...notes, ...(found.notes ?? [])] };
    });
    // The strategy comes with the reading so that it runs even when no word matched: that is when other words help most.
    const pick = (query: Query) => pickAmong((more) => search({ ...query, terms: [...query.terms, ...more] }));
    const read = (query: Query): Read<Reading> =>
      Effect.map(search(query), (found) => (isExact ? { ...found, settled: "" } : { ...found, ask: pick(query) }));
    return { task, inputs: [], folders: places.map(({ absolute }) => absolute), read, ask };
  }),
});
