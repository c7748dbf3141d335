// Reads the project's files that a log's failures point to. What is out of reach is left out.
import { basename, join, sep } from "node:path";
import { Effect } from "effect";
import { type Document, documentOf } from "../../domain/code/document.ts";
import { roleOf } from "../../domain/code/file-roles.ts";
import { lastName, lineCount } from "../../domain/code/outline.ts";
import { definitionsIn } from "../../domain/code/symbols.ts";
import type { GitRange } from "../../domain/diffs/git-range.ts";
import { diffParser } from "../../domain/diffs/parser.ts";
import { lackIn } from "../../domain/logs/missing-names.ts";
import { limitsOf, type Located, namesOf, sourceQuotes } from "../../domain/logs/source-quotes.ts";
import type { Reference, Trace } from "../../domain/logs/source-references.ts";
import { type Failures, functionAt, type Report, type Spot } from "../../domain/logs/source-tests.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { CodeIndex, type Lookup } from "../../services/code-index.ts";
import { Fs, type InputError } from "../../services/fs.ts";
import { Git } from "../../services/git.ts";
import { foldLines, readText } from "../readers/sources.ts";

/** A larger file is generated, and its lines would not help. */
const MAX_FILE_BYTES = 2 ** 20;
/** A failure's report does not wait longer for a project's first index, nor for git. */
const [LOOKUP_TIME, GIT_TIME] = ["15 seconds", "3 seconds"] as const;
const LOOKUP = { task: "", terms: [], limit: 50, budget: 2000 };

type Passages = ReadonlyArray<Passage>;

/** What is asked of the project's index. */
export interface LookUp<R> {
  /** The absolute paths of its files. */
  readonly files: Effect.Effect<ReadonlyArray<string>, InputError, R>;
  /** Finds the definitions of some names, and the functions that may be at fault for some failures. */
  code(
    symbols: ReadonlyArray<string>,
    reports: Failures["reports"],
  ): Effect.Effect<{ readonly definitions: Passages; readonly suspects: Passages }, InputError, R>;
}

/** The lines of each file that a range changes. Outside a repository there are none. */
const changedLines = Effect.fnUntraced(
  function* (range: GitRange) {
    const changed = new Map<string, Array<number>>();
    const parser = diffParser(({ path = "" }) => {
      const lines: Array<number> = [];
      changed.set(path, lines);
      return { hunk() {}, line: ({ kind, at }) => void (kind !== "context" && lines.push(at)), end() {} };
    });
    yield* foldLines((yield* (yield* Git).diff(range, [])).source, { ...parser, finish: parser.end });
    return changed;
  },
  Effect.timeout(GIT_TIME),
  Effect.orElseSucceed(() => new Map<string, Array<number>>()),
);

/** Both ranges end in the working tree, so that their line numbers are those of the files. */
const recentChanges = Effect.forEach(
  [
    { age: "uncommitted", range: { kind: "working" } },
    { age: "lastCommit", range: { kind: "branch", name: "HEAD^" } },
  ] as const,
  ({ age, range }) => Effect.map(changedLines(range), (lines) => ({ age, lines })),
  { concurrency: "unbounded" },
);

const project = Fs.use((fs) => fs.searchable("."));

export const inCodeIndex: LookUp<Fs | CodeIndex | Git> = {
  files: Effect.flatMap(project, (place) => CodeIndex.use((index) => index.files(place))),
  code: Effect.fnUntraced(function* (symbols, reports) {
    const [place, index] = [yield* project, yield* CodeIndex];
    const find = (lookup: Lookup) => Effect.map(index.search(place, LOOKUP, lookup), ({ passages }) => passages);
    return {
      definitions: symbols.length > 0 ? yield* find({ symbols, mode: "definitions" }) : [],
      suspects: reports.length > 0 ? yield* find({ failures: { reports, changes: yield* recentChanges } }) : [],
    };
  }),
};

const readDocument = Effect.fnUntraced(
  function* (path: string) {
    const source = yield* (yield* Fs).open(path);
    if (source.size > MAX_FILE_BYTES || formatOf(source.path) === "log") return undefined;
    return documentOf(source.path, yield* readText(source));
  },
  Effect.orElseSucceed(() => undefined),
);

/** The source that explains some failures. The result quotes it in any number of bytes. */
export const sourceLines = Effect.fnUntraced(function* <R>(
  traces: ReadonlyArray<Trace>,
  reportsOf: () => ReadonlyArray<Report<Reference>>,
  lookUp: LookUp<R>,
) {
  const documents = new Map<string, Document | undefined>();
  const open = Effect.fnUntraced(function* (path: string) {
    if (!documents.has(path)) documents.set(path, yield* readDocument(path));
    return documents.get(path);
  });

  const filesByName = yield* lookUp.files.pipe(
    Effect.timeout(LOOKUP_TIME),
    Effect.catchCause(() => Effect.succeed([])),
    Effect.map((files) => Map.groupBy(files, (file) => basename(file))),
    Effect.cached,
  );

  /** The one file whose path ends so. */
  const openByEnding = Effect.fnUntraced(function* (ending: string) {
    const namesakes = (yield* filesByName).get(basename(ending)) ?? [];
    const [only, other] = namesakes.filter((file) => file.endsWith(join(sep, ending)));
    return only && !other ? yield* open(only) : undefined;
  });

  const documentAt = Effect.fnUntraced(function* ({ paths, ending, line, frame }: Reference) {
    for (const [at, path] of paths.entries()) {
      const document = yield* open(path);
      if (!document) continue;
      // A name without its folders may be another file's, unless the frame also names the function at that line.
      const named = () => frame.split(/[^\w$]+/).includes(functionAt({ document, line })?.name ?? "/");
      if (at === 0 || path.includes("/") || named()) return document;
    }
    return ending === undefined ? undefined : yield* openByEnding(ending);
  });

  const spotOf = Effect.fnUntraced(function* (reference: Reference) {
    const [document, { line }] = [yield* documentAt(reference), reference];
    return document && line >= 1 && line <= lineCount(document) ? [{ document, line } satisfies Spot] : [];
  });

  const spotsOf = (stack: ReadonlyArray<Reference>) =>
    Effect.map(Effect.forEach(stack, spotOf), (spots) => spots.flat());

  const located = yield* Effect.forEach(traces, (trace) =>
    Effect.map(Effect.forEach(trace.stacks, spotsOf), (stacks) => ({ ...trace, stacks })),
  );
  const failures = located.filter(({ stacks }) => stacks.flat().length > 0);
  const reports = yield* Effect.forEach(failures.some(({ isStatic }) => !isStatic) ? reportsOf() : [], (report) =>
    Effect.map(spotsOf(report.stack), (spots) => ({
      ...report,
      stack: spots.map(({ document: { path = "" }, line }) => ({ path, line })),
    })),
  );
  const lacks = failures.flatMap(({ message }) => lackIn(message) ?? []);
  const classes = lacks.flatMap(({ owner, paths }) => (paths ? [] : owner));
  const names = [...new Set([...failures.flatMap(namesOf), ...failures.flatMap(limitsOf), ...classes])];
  const nothing = Effect.succeed({ definitions: [], suspects: [] });
  const { definitions, suspects } = yield* names.length + reports.length === 0
    ? nothing
    : lookUp.code(names, reports).pipe(
        Effect.timeout(LOOKUP_TIME),
        Effect.catchCause(() => nothing),
      );

  const defined = new Map<string, ReadonlyArray<Spot>>();
  for (const name of names) {
    const paths = new Set(
      definitions.flatMap(({ path = "", symbol = "" }) =>
        lastName(symbol) === name && roleOf(path) === "source" ? path : [],
      ),
    );
    // Of several files that define a name, only one that a frame is in can be told to be meant.
    const [path, other] = [...paths].filter((each) => paths.size === 1 || documents.get(each));
    const document = path !== undefined && other === undefined ? yield* open(path) : undefined;
    const [only, namesake] = document ? definitionsIn(document, name) : [];
    if (document && only && !namesake) defined.set(name, [{ document, line: only.line }]);
  }
  for (const path of lacks.flatMap(({ paths = [] }) => paths)) yield* open(path);
  const known = failures.map((failure: Located) => ({
    ...failure,
    modules: (lackIn(failure.message)?.paths ?? []).flatMap((path) => documents.get(path) ?? []),
    named: namesOf(failure).flatMap((name) => defined.get(name) ?? []),
  }));
  const opened = [...documents.values()].filter((document) => document !== undefined);
  return (budget: number) => sourceQuotes(known, suspects, opened, budget);
});
