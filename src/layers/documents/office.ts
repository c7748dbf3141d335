import { Effect } from "effect";
import { workerPath } from "../node/package-files.ts";
import { ask, scopedWorker } from "../threads/ask.ts";
import type { OfficeFormat, OfficeJobs, OfficeResult } from "./office.worker.ts";

const HEAP_MB = 768;

/** Reads an Office document on a thread of its own. Fails with the end of a sentence that starts with its name. */
export const readOffice = <Format extends OfficeFormat>(format: Format, bytes: Uint8Array) =>
  scopedWorker<OfficeJobs>({ script: workerPath("office"), resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } }).pipe(
    Effect.flatMap((worker) => ask(worker, "read", { format, bytes })),
    Effect.scoped,
    Effect.catchTags({
      JobFailed: ({ message }) => Effect.fail(`is damaged: ${message.slice(0, 120)}.`),
      WorkerCrashed: (crash) =>
        crash.isOutOfMemory ? Effect.fail(`needs more than the limit of ${HEAP_MB} MB of memory.`) : Effect.die(crash),
    }),
    Effect.map((result) => result as OfficeResult<Format>),
    Effect.flatMap((result) => ("problem" in result ? Effect.fail(result.problem) : Effect.succeed(result.content))),
  );
