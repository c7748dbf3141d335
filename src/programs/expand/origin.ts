import { isAbsolute, resolve } from "node:path";
import { Array as Arr, Clock, Effect } from "effect";
import { describeLocation, identityOf, type Range } from "../../domain/reply/passage.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { Client, NamedPaths } from "../../services/caller.ts";
import { Fs, InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { Spool, type SpooledRun } from "../../services/spool.ts";
import type { Input, Job, Read } from "../pipeline/job.ts";
import { queryOf, select } from "../pipeline/pipeline.ts";
import { loadSession, type Session } from "../pipeline/session.ts";
import { sliceInput } from "../readers/readers.ts";
import { readingTools } from "../tools/reading-tools.ts";

/** An earlier reply or run, and the way back to what it read. */
export interface Origin {
  readonly session: Session;
  /** Fails if an input has changed since. */
  readonly job: Read<Omit<Job, "ask">>;
}

const changed = (what: string) =>
  new InputError({ message: `${what} has changed since that reply. Call the tool again to read it as it is now.` });

/** At a terminal, what the first call read may be read again, though it lies outside the roots. */
export const withPathsOf = <A, E, R>({ session }: Origin, effect: Effect.Effect<A, E, R>) => {
  const { file_paths = [] }: { readonly file_paths?: ReadonlyArray<string> } = session.args;
  return Client.use((client) => Effect.provideService(effect, NamedPaths, client ? [] : file_paths.filter(isAbsolute)));
};

const ofReply = (session: Session): Origin => ({
  session,
  job: Effect.gen(function* () {
    const tool = readingTools.find(({ name }) => name === session.tool);
    if (!tool) return yield* new InputError({ message: `${session.tool} read nothing that can be expanded.` });
    const here = yield* (yield* Fs).origins;
    if (here.join() !== session.roots.join()) {
      return yield* new InputError({
        message: `That reply read from ${session.roots.join(" and ")}. Expand it from there.`,
      });
    }
    const job = yield* Effect.mapError(tool.jobFor(session.args), ({ message }) =>
      changed(`The input (${message.replace(/\.$/, "")})`),
    );
    const altered = job.inputs.find(({ source }, at) => source.version !== session.versions[at]);
    if (altered || job.inputs.length !== session.versions.length)
      return yield* changed(altered?.source.path ?? "The input");
    return job;
  }),
});

const ofRun = Effect.fnUntraced(function* (id: string, run: SpooledRun, saved: Session | undefined) {
  const { output, exitCode, digest } = run;
  const { commandOutput } = yield* Effect.promise(() => import("../logs/command-output.ts"));
  const { input, read } = yield* commandOutput(output, exitCode, digest?.extra);
  const task = digest?.question ?? "";
  const job = Effect.succeed({ task, inputs: [input], read });
  if (saved?.versions[0] === output.version) return { session: saved, job } satisfies Origin;

  // The digest that `run` printed was the first page.
  const query = queryOf(task, {}, yield* Settings);
  const shown = new Set(digest?.shown);
  const { passages, total } = yield* select(yield* job, query);
  const session: Session = {
    tool: "run",
    args: {},
    taskId: id,
    at: yield* Clock.currentTimeMillis,
    versions: [output.version],
    roots: [],
    total,
    limit: query.limit,
    selected: passages.map(identityOf),
    rest: { passages: passages.filter((passage) => !shown.has(identityOf(passage))), findings: [], facts: {} },
  };
  return { session, job } satisfies Origin;
});

export const originOf = Effect.fnUntraced(function* (id: string) {
  const saved = yield* loadSession(id);
  if (saved && saved.tool !== "run") return ofReply(saved);
  const run = yield* (yield* Spool).find(id);
  if (!run)
    return yield* new InputError({ message: `"${id.slice(0, 60)}" is unknown or has expired. Call the tool again.` });

  return yield* ofRun(id, run, saved);
});

/** A readable file that was not one of the call's own inputs, if it is as it was then. */
const otherFile = Effect.fnUntraced(function* ({ session, job }: Origin, path: string) {
  const fs = yield* Fs;
  // Evidence names a file by its path within its own root, which for a folder that was named need not be the first.
  const { inputs, folders = [] } = yield* job;
  const named = [...folders, ...inputs.flatMap(({ source }) => source.absolute ?? [])];
  const roots = yield* Effect.forEach(named, (each) => Effect.option(Effect.map(fs.locate(each), ({ root }) => root)));
  const tries = [...new Set(Arr.getSomes(roots))].map((root) => fs.open(resolve(root, path)));
  const source = yield* Effect.firstSuccessOf([...tries, fs.open(path)]);
  return source.modifiedAt > session.at ? yield* changed(path) : { source, format: formatOf(source.path) };
});

const slice = (input: Input, range: Range) =>
  range.page !== undefined && input.format !== "document" && input.format !== "table"
    ? Effect.fail(
        new InputError({ message: "Only a PDF, a presentation or a workbook has pages. Pass start and end." }),
      )
    : sliceInput(input, range);

const ownInput = (all: ReadonlyArray<Input>, path: string | undefined) => {
  const inputs = all.filter(({ format }) => format !== "folder");
  return inputs.find(
    ({ source }) => source.path === path || (path === undefined ? inputs.length === 1 : source.absolute === path),
  );
};

/** A range of one of the call's own inputs, else of a file inside its diffs, else of any readable file. */
const passagesAt = Effect.fnUntraced(function* (origin: Origin, range: Range) {
  const { path } = range;
  const inputs = (yield* origin.job).inputs;
  const own = ownInput(inputs, path);
  if (own) return yield* slice(own, range);
  if (path === undefined) return yield* new InputError({ message: "Pass the path whose lines or page you want." });

  const inDiffs = yield* Effect.forEach(
    inputs.filter(({ format }) => format === "diff"),
    (diff) => slice(diff, range),
  );
  return inDiffs.some((found) => found.length > 0)
    ? inDiffs.flat()
    : yield* slice(yield* otherFile(origin, path), range);
});

/** A page of the call's only input, or of the file that `path` names, as a PNG file. */
export const readPicture = Effect.fnUntraced(function* (origin: Origin, path: string | undefined, page: number) {
  const own = ownInput((yield* origin.job).inputs, path);
  const input = own ?? (path === undefined ? undefined : yield* otherFile(origin, path));
  if (!input) return yield* new InputError({ message: "Pass the path whose page you want." });
  const { pictureOf } = yield* Effect.promise(() => import("../documents/document-reader.ts"));
  return { path: input.source.path, png: yield* pictureOf(input.source, page) };
});

export const readRange = Effect.fnUntraced(function* (origin: Origin, range: Range) {
  if (range.start !== undefined && range.end !== undefined && range.end < range.start) {
    return yield* new InputError({ message: `end (${range.end}) is before start (${range.start}).` });
  }
  const passages = yield* passagesAt(origin, range);
  return {
    passages,
    notes: passages.length === 0 ? [`There is no text at ${describeLocation(range) || "that place"}.`] : [],
  };
});
