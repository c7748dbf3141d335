import { Clock, Effect } from "effect";
import { describeLocation, identityOf, type Range } from "../../domain/reply/passage.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { Fs, InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { Spool, type SpooledRun } from "../../services/spool.ts";
import type { Job, Read } from "../pipeline/job.ts";
import { queryOf, select } from "../pipeline/pipeline.ts";
import { loadSession, type Session } from "../pipeline/session.ts";
import { sliceInput } from "../readers/readers.ts";
import { readingTools } from "../tools/reading-tools.ts";

/** An earlier reply or run, and the way back to what it read. */
export interface Origin {
  readonly session: Session;
  /** Fails if an input has changed since. */
  readonly job: Read<Pick<Job, "task" | "inputs" | "read">>;
}

const changed = (what: string) =>
  new InputError({ message: `${what} has changed since that reply. Call the tool again to read it as it is now.` });

const ofReply = (session: Session): Origin => ({
  session,
  job: Effect.gen(function* () {
    const tool = readingTools.find(({ name }) => name === session.tool);
    if (!tool) return yield* new InputError({ message: `${session.tool} read nothing that can be expanded.` });
    const job = yield* Effect.mapError(tool.jobFor(session.args), ({ message }) =>
      changed(`The input (${message.replace(/\.$/, "")})`),
    );
    const altered = job.inputs.find(({ source }, at) => source.version !== session.versions[at]);
    if (altered || job.inputs.length !== session.versions.length)
      return yield* changed(altered?.source.path ?? "The input");
    return job;
  }),
});

const ofRun = Effect.fnUntraced(function* (id: string, { output, exitCode }: SpooledRun, saved: Session | undefined) {
  const { readLog } = yield* Effect.promise(() => import("../readers/log.ts"));
  const read: Job["read"] = (query) => readLog(output, query, exitCode);
  const job = Effect.succeed({ task: "", inputs: [{ source: output, format: "log" as const }], read });
  if (saved?.versions[0] === output.version) return { session: saved, job } satisfies Origin;

  // The digest that `run` printed was the first page.
  const { passages, total } = yield* select({ read }, queryOf("", {}, yield* Settings));
  const session: Session = {
    tool: "run",
    args: {},
    taskId: id,
    at: yield* Clock.currentTimeMillis,
    versions: [output.version],
    total,
    selected: passages.map(identityOf),
    rest: { passages: passages.filter(({ score }) => score <= 0), findings: [], facts: {} },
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

/** The input that a range means: one of the call's own, a file inside its diff, or any readable file as it was then. */
const inputFor = Effect.fnUntraced(function* ({ session, job }: Origin, { path }: Range) {
  const { inputs } = yield* job;
  const own =
    inputs.find(({ source }) => source.path === path || source.absolute === path) ??
    inputs.find(({ format }) => format === "diff");
  if (own) return own;
  const [only] = inputs;
  if (only && inputs.length === 1 && path === undefined) return only;
  if (path === undefined) return yield* new InputError({ message: "Pass the path whose lines or page you want." });

  const source = yield* (yield* Fs).open(path);
  if (source.modifiedAt > session.at) return yield* changed(path);
  return inputs.find((input) => input.source.absolute === source.absolute) ?? { source, format: formatOf(source.path) };
});

export const readRange = Effect.fnUntraced(function* (origin: Origin, range: Range) {
  if (range.start !== undefined && range.end !== undefined && range.end < range.start) {
    return yield* new InputError({ message: `end (${range.end}) is before start (${range.start}).` });
  }
  const input = yield* inputFor(origin, range);
  if (range.page !== undefined && input.format !== "document")
    return yield* new InputError({ message: "Only a PDF has pages. Pass start and end." });
  const passages = yield* sliceInput(input, range);
  return {
    passages,
    notes: passages.length === 0 ? [`There is no text at ${describeLocation(range) || "that place"}.`] : [],
  };
});
