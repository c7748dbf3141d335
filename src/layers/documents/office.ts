import { Effect, Semaphore } from "effect";
import { workerPath } from "../node/package-files.ts";
import { ask, scopedWorker } from "../threads/ask.ts";
import type { OfficeFormat, OfficeJobs } from "./office.worker.ts";

const HEAP_MB = 768;
/** Long enough for the next file of a folder. */
const IDLE_MS = 2000;

/** Reads Office files and mail, one at a time, on a thread. Fails with the end of a sentence that starts with the file's name. */
export const makeOfficeReader = Effect.gen(function* () {
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_MB };
  const worker = yield* scopedWorker<OfficeJobs>({ script: workerPath("office"), resourceLimits, idleMs: IDLE_MS });
  const turn = yield* Semaphore.make(1);
  return (format: OfficeFormat, bytes: Uint8Array) =>
    ask(worker, "read", { format, bytes }).pipe(
      Effect.onInterrupt(() => Effect.promise(() => worker.stop())),
      turn.withPermit,
      Effect.catchTags({
        JobFailed: ({ message }) => Effect.fail(`is damaged: ${message.slice(0, 120)}.`),
        WorkerCrashed: (crash) =>
          crash.isOutOfMemory
            ? Effect.fail(`needs more than the limit of ${HEAP_MB} MB of memory.`)
            : Effect.die(crash),
      }),
      Effect.flatMap((result) => ("problem" in result ? Effect.fail(result.problem) : Effect.succeed(result.parts))),
    );
});
