// Reads the project's files that a log's failures point to. What is out of reach is left out.
import { Effect } from "effect";
import { type Document, documentOf } from "../../domain/code/document.ts";
import { roleOf } from "../../domain/code/file-roles.ts";
import { lastName, lineCount } from "../../domain/code/outline.ts";
import { lackIn } from "../../domain/logs/missing-names.ts";
import {
  calledIn,
  functionAt,
  limitsOf,
  type Located,
  namesOf,
  onwardNames,
  sourceQuotes,
  type Spot,
} from "../../domain/logs/source-quotes.ts";
import type { Reference, Trace } from "../../domain/logs/source-references.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { CodeIndex } from "../../services/code-index.ts";
import { Fs } from "../../services/fs.ts";
import { readText } from "../readers/sources.ts";

/** A larger file is generated, and its lines would not help. */
const MAX_FILE_BYTES = 2 ** 20;
/** A failure's report does not wait longer for a project's first index. */
const LOOKUP_TIME = "15 seconds";
const LOOKUP = { task: "", terms: [], limit: 50, budget: 2000 };

/** Finds the definitions of some names. */
export type LookUp<R> = (names: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<Passage>, unknown, R>;

export const inCodeIndex = Effect.fnUntraced(function* (symbols: ReadonlyArray<string>) {
  const [fs, index] = [yield* Fs, yield* CodeIndex];
  return (yield* index.search(yield* fs.searchable("."), LOOKUP, { symbols, mode: "definitions" })).passages;
});

const readDocument = Effect.fnUntraced(
  function* (path: string) {
    const source = yield* (yield* Fs).open(path);
    if (source.size > MAX_FILE_BYTES || formatOf(source.path) === "log") return undefined;
    return documentOf(source.path, yield* readText(source));
  },
  Effect.orElseSucceed(() => undefined),
);

/** The source that explains some failures. The result quotes it in any number of bytes. */
export const sourceLines = Effect.fnUntraced(function* <R>(traces: ReadonlyArray<Trace>, lookUp: LookUp<R>) {
  const documents = new Map<string, Document | undefined>();
  const open = Effect.fnUntraced(function* (path: string) {
    if (!documents.has(path)) documents.set(path, yield* readDocument(path));
    return documents.get(path);
  });

  const spotOf = Effect.fnUntraced(function* ({ paths, line, frame }: Reference) {
    for (const [at, path] of paths.entries()) {
      const document = yield* open(path);
      if (!document) continue;
      const spot: Spot = { document, line };
      // A name without its folders may be another file's, unless the frame also names the function at that line.
      const isSure = at === 0 || path.includes("/") || frame.split(/[^\w$]+/).includes(functionAt(spot)?.name ?? "/");
      return isSure && line >= 1 && line <= lineCount(document) ? [spot] : [];
    }
    return [];
  });

  const located = yield* Effect.forEach(traces, ({ stacks, ...trace }) =>
    Effect.map(
      Effect.forEach(stacks, (stack) => Effect.map(Effect.forEach(stack, spotOf), (spots) => spots.flat())),
      (found) => ({ ...trace, stacks: found }),
    ),
  );
  const failures = located.filter(({ stacks }) => stacks.flat().length > 0);
  const defined = new Map<string, ReadonlyArray<Spot>>();
  const define = Effect.fnUntraced(function* (wanted: ReadonlyArray<string>) {
    const names = [...new Set(wanted)].filter((name) => !defined.has(name));
    if (names.length === 0) return;
    const found = yield* lookUp(names).pipe(
      Effect.timeout(LOOKUP_TIME),
      Effect.catchCause(() => Effect.succeed([])),
    );
    for (const name of names) {
      const paths = new Set(
        found.flatMap(({ path = "", symbol = "" }) =>
          lastName(symbol) === name && roleOf(path) === "source" ? path : [],
        ),
      );
      // Of several files that define a name, only one that a frame is in can be told to be meant.
      const [path, other] = [...paths].filter((each) => paths.size === 1 || documents.get(each));
      const document = path !== undefined && other === undefined ? yield* open(path) : undefined;
      defined.set(name, document ? calledIn(document, name) : []);
    }
  });
  const spotsOf = (names: ReadonlyArray<string>) => names.flatMap((name) => defined.get(name) ?? []);
  const onwardOf = (failure: Located) => onwardNames(failure, spotsOf(namesOf(failure)));

  const lacks = failures.flatMap(({ message }) => lackIn(message) ?? []);
  const classes = lacks.flatMap(({ owner, paths }) => (paths ? [] : owner));
  const modulesOf = ({ message }: Located) =>
    (lackIn(message)?.paths ?? []).flatMap((path) => documents.get(path) ?? []);

  yield* Effect.forEach(
    lacks.flatMap(({ paths = [] }) => paths),
    open,
  );
  yield* define([...failures.flatMap(namesOf), ...failures.flatMap(limitsOf), ...classes]);
  yield* define(failures.flatMap(onwardOf));
  const named = failures.map((each) => ({
    ...each,
    modules: modulesOf(each),
    named: spotsOf([...namesOf(each), ...onwardOf(each)]),
  }));
  const opened = [...documents.values()].filter((document) => document !== undefined);
  return (budget: number) => sourceQuotes(named, opened, budget);
});
