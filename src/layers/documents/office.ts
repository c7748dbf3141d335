import { Effect } from "effect";
import { runWorker } from "../node/worker.ts";
import type { OfficeFormat, OfficeResult } from "../workers/office.ts";

const HEAP_MB = 768;

/** Reads a DOCX or an XLSX file on a thread of its own. Fails with the end of a sentence that starts with its name. */
export const readOffice = <Format extends OfficeFormat>(format: Format, bytes: Uint8Array) =>
  runWorker<OfficeResult<Format>>(
    "office",
    { format, bytes },
    { resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } },
  ).pipe(
    Effect.mapError(({ message }) =>
      message.includes("memory limit")
        ? `needs more than the limit of ${HEAP_MB} MB of memory.`
        : `is damaged: ${message.slice(0, 120)}.`,
    ),
    Effect.flatMap((result) => ("problem" in result ? Effect.fail(result.problem) : Effect.succeed(result.content))),
  );
