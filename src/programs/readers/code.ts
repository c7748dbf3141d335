import { Effect } from "effect";
import { hasLongLines } from "../../domain/code/file-roles.ts";
import type { SourceText } from "../../domain/code/document.ts";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { plural } from "../../domain/text/plural.ts";
import type { Source } from "../../services/fs.ts";
import { Outliner } from "../../services/outliner.ts";
import type { Reader } from "../pipeline/job.ts";
import { isWithin, readText } from "./sources.ts";
import { reader as asText } from "./text.ts";

/** Outlining holds the text in memory. Beyond these sizes a file is read as a stream of line windows. */
const MAX_FILE_BYTES = 4_000_000;
const MAX_TOTAL_BYTES = 32_000_000;
const MAX_TOTAL_LINES = 400_000;

const WHY_PLAIN = `minified, compressed, over ${MAX_FILE_BYTES / 1e6} MB, or past ${MAX_TOTAL_BYTES / 1e6} MB or ${MAX_TOTAL_LINES} lines in all`;

const countLines = (text: string) => {
  let count = 1;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
};

/** The texts that can be outlined, and the sources that cannot. */
const sortOut = Effect.fnUntraced(function* (sources: ReadonlyArray<Source>) {
  const files: Array<SourceText> = [];
  const others: Array<Source> = [];
  const room = { bytes: MAX_TOTAL_BYTES, lines: MAX_TOTAL_LINES };
  for (const source of sources) {
    const isSmall = isWithin(source, Math.min(MAX_FILE_BYTES, room.bytes));
    const text = isSmall ? yield* readText(source) : "";
    const lines = countLines(text);
    if (isSmall && lines <= room.lines && !hasLongLines(text.length, lines)) {
      room.bytes -= source.size;
      room.lines -= lines;
      files.push({ path: source.path, text });
    } else {
      others.push(source);
    }
  }
  return { files, others };
});

/** Ranks the passages of all the files as one, so that a call in one can lead to its definition in another. */
const selectAll = Effect.fnUntraced(function* (sources: ReadonlyArray<Source>, query: Query) {
  const { files, others } = yield* sortOut(sources);
  const outlined = files.length > 0 ? [yield* Outliner.use((outliner) => outliner.digest(files, query))] : [];
  const streamed = yield* Effect.forEach(others, (source) => asText.select(source, query));
  const merged = mergeSelections([...outlined, ...streamed], query);
  if (others.length === 0) return merged;
  const note = `${plural(others.length, "file")} read as plain lines: ${WHY_PLAIN}.`;
  return { ...merged, notes: [...(merged.notes ?? []), note] };
});

export const reader: Reader = {
  select: (source, query) => selectAll([source], query),
  selectAll,
};
