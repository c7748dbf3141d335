import { Effect } from "effect";
import type { DocumentFile } from "./file-receiver.ts";
import type { OfficeFormat, OfficeJobs } from "./office.worker.ts";
import { makeReaders } from "./reader-process.ts";

const HEAP_MB = 768;
const FILE_SECONDS = 120;
/** Long enough for the next file of a folder. */
const IDLE_SECONDS = 2;

/** Reads Office files and mail, one at a time. Fails with the end of a sentence that starts with the file's name. */
export const makeOfficeReader = Effect.gen(function* () {
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_MB };
  const ask = yield* makeReaders<OfficeJobs>("office", {
    workers: 1,
    jobSeconds: FILE_SECONDS,
    idleSeconds: IDLE_SECONDS,
    resourceLimits,
  });
  return (format: OfficeFormat, file: DocumentFile) =>
    ask(file, "read", format).pipe(
      Effect.catchTags({
        JobFailed: ({ message }) => Effect.fail(`is damaged: ${message.slice(0, 120)}.`),
        TimeoutError: () => Effect.fail(`took more than the limit of ${FILE_SECONDS} s to read.`),
        WorkerCrashed: () =>
          Effect.fail(`crashed its reader, or needs more than the limit of ${HEAP_MB} MB of memory.`),
      }),
      Effect.flatMap((result) => ("problem" in result ? Effect.fail(result.problem) : Effect.succeed(result.parts))),
    );
});
