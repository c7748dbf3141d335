import { Effect } from "effect";
import { cleanLine } from "../../domain/logs/read-line.ts";
import { logSelector } from "../../domain/logs/select.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { rangeSelector } from "../../domain/text/windows.ts";
import type { Source } from "../../services/fs.ts";
import type { Reader } from "../pipeline/job.ts";
import { sourceLines } from "./source-lines.ts";
import { foldLines } from "./sources.ts";

/** The most of a reply's evidence that may be source code. */
const SOURCE_SHARE = 0.25;

/** `exitCode` is that of the command that wrote the log, where it is known. */
export const readLog = Effect.fnUntraced(function* (source: Source, query: Query, exitCode?: number) {
  const findings = yield* foldLines(source, logSelector(source.path, query, exitCode));
  return findings.selection(yield* sourceLines(findings.references, query.budget * SOURCE_SHARE));
});

export const reader: Reader = {
  select: (source, query) => readLog(source, query),
  slice: (source, range) => foldLines(source, rangeSelector(source.path, range, cleanLine)),
};
