import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Effect, Layer, RcRef, Semaphore } from "effect";
import { TOO_SLOW } from "../../domain/tables/row.ts";
import { InputError, type Source } from "../../services/fs.ts";
import { Tables } from "../../services/tables.ts";
import { workerPath } from "../node/package-files.ts";
import { ask, scopedWorker } from "../threads/ask.ts";
import type { InputOf } from "../threads/connect.ts";
import type { TableFile } from "./table-files.ts";
import type { TableJobs } from "./tables.worker.ts";

/** The loaded columns are kept this long, since the next query is as a rule on the same files. */
const IDLE = "5 minutes";
const MAX_MINUTES = 15;

const fileOf = ({ path, absolute, version, bytes }: Source) =>
  absolute === undefined
    ? Effect.map(bytes, (content): TableFile => ({ path, version, content }))
    : Effect.succeed<TableFile>({ path, version, absolute });

/** The process, and the name of its private folder for what does not fit in its memory. */
const start = Effect.gen(function* () {
  const folder = yield* Effect.acquireRelease(
    Effect.sync(() => join(tmpdir(), `localagentbridge-tables-${crypto.randomUUID()}`)),
    (made) => Effect.ignore(Effect.try(() => rmSync(made, { recursive: true, force: true, maxRetries: 3 }))),
  );
  const env = { ...process.env, LAB_TABLES_FOLDER: folder };
  return yield* scopedWorker<TableJobs>({ script: workerPath("tables"), runsIn: "process", env });
});

export const tablesLayer = Layer.effect(
  Tables,
  Effect.gen(function* () {
    const process = yield* RcRef.make({ acquire: start, idleTimeToLive: IDLE });
    const turn = yield* Semaphore.make(1);

    const run = <Name extends keyof TableJobs>(
      job: Name,
      sources: ReadonlyArray<Source>,
      rest: Omit<InputOf<TableJobs[Name]>, "files">,
    ) =>
      Effect.gen(function* () {
        const [worker, files] = [yield* RcRef.get(process), yield* Effect.forEach(sources, fileOf)];
        return yield* ask(worker, job, { ...rest, files } as InputOf<TableJobs[Name]>).pipe(
          Effect.onInterrupt(() => Effect.promise(worker.stop)),
          // Only the end of the process is sure to stop DuckDB.
          Effect.tapError(({ message }) => (message === TOO_SLOW ? Effect.promise(worker.stop) : Effect.void)),
          Effect.timeout(`${MAX_MINUTES} minutes`),
          Effect.catchTags({
            JobFailed: ({ message, cause }) => new InputError({ message, cause }),
            WorkerCrashed: (cause) =>
              new InputError({
                message: `DuckDB stopped, most likely at its limit of memory. ${cause.message}`,
                cause,
              }),
            TimeoutError: () =>
              new InputError({ message: `Reading the tables took over the limit of ${MAX_MINUTES} minutes.` }),
          }),
        );
      }).pipe(Effect.scoped, turn.withPermit);

    return {
      query: (sources, sql) => run("query", sources, { sql }),
      sketches: (sources) => run("sketches", sources, {}),
      profiles: (sources, question) => run("profiles", sources, { question }),
      search: (sources, query) => run("search", sources, { query }),
      slice: (source, range) => run("slice", [source], { range }),
    };
  }),
);
