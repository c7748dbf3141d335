// A command's saved output, read as whatever it is: JSON, a table, a diff, a service's log or a build's.
import { Effect } from "effect";
import { extensionFor } from "../../domain/logs/log-sorts.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { formatOf } from "../../domain/text/formats.ts";
import type { Source } from "../../services/fs.ts";
import type { Input, Read, Reading } from "../pipeline/job.ts";
import { readInputs } from "../readers/readers.ts";
import { headOf } from "../readers/sources.ts";
import { scanLog, selectFailures } from "./log-reader.ts";
import { inCodeIndex } from "./source-lines.ts";

export const SUMMARY = "Summarize this";

/** `extra` is the room that failures with their source may take beyond the budget. */
export const commandOutput = Effect.fnUntraced(function* (saved: Source, exitCode: number | undefined, extra = 0) {
  const extension = extensionFor(yield* headOf(saved));
  const isLog = extension === undefined || extension === "log";
  // The other readers tell their formats apart by a name.
  const source = isLog ? saved : { ...saved, path: `output.${extension}` };
  const input: Input = { source, format: isLog ? "log" : formatOf(source.path) };
  const read = (query: Query): Read<Reading> =>
    extension === undefined || (isLog && query.task === "")
      ? Effect.flatMap(scanLog(saved, query, exitCode), (scanned) =>
          selectFailures(scanned, query, inCodeIndex, 0, extra),
        )
      : readInputs([input], { ...query, task: query.task || (extension === "diff" ? "" : SUMMARY) });
  return { input, read, extension };
});
