import { Effect } from "effect";
import { cleanLine } from "../../domain/logs/read-line.ts";
import { logSelector } from "../../domain/logs/select.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { rangeSelector } from "../../domain/text/windows.ts";
import { paced } from "../../domain/work/paced.ts";
import type { Source } from "../../services/fs.ts";
import type { Reader } from "../pipeline/job.ts";
import { sourceLines } from "./source-lines.ts";
import { foldInTurns } from "./turns.ts";

/** The most of a reply's evidence that may be source code. */
const SOURCE_SHARE = 0.25;
/** A few milliseconds of skimming. */
const TURN_CHARS = 32_768;

/** `exitCode` is that of the command that wrote the log, where it is known. */
export const readLog = Effect.fnUntraced(function* (source: Source, query: Query, exitCode?: number) {
  const stages = yield* foldInTurns(source, logSelector(source.path, query, exitCode), TURN_CHARS);
  const findings = yield* paced(stages);
  return findings.selection(yield* sourceLines(findings.references, query.budget * SOURCE_SHARE));
});

export const reader: Reader = {
  select: (source, query) => readLog(source, query),
  slice: (source, range) => foldInTurns(source, rangeSelector(source.path, range, cleanLine), TURN_CHARS),
};
