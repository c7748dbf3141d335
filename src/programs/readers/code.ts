import { Effect } from "effect";
import { isMinified } from "../../domain/code/file-roles.ts";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query } from "../../domain/reply/selection.ts";
import type { Source } from "../../services/fs.ts";
import { Outliner } from "../../services/outliner.ts";
import type { Reader } from "../pipeline/job.ts";
import { readText } from "./sources.ts";
import { reader as asText } from "./text.ts";

/** Outlining holds the text in memory. Beyond these sizes a file is read as a stream of line windows. */
const [MAX_FILE_BYTES, MAX_TOTAL_BYTES] = [4_000_000, 32_000_000];

/** Ranks the passages of all the files as one, so that a call in one can lead to its definition in another. */
const selectAll = Effect.fnUntraced(function* (sources: ReadonlyArray<Source>, query: Query) {
  const files = [];
  const streamed = [];
  let bytes = 0;
  for (const source of sources) {
    const fits =
      source.size <= MAX_FILE_BYTES && (bytes += source.size) <= MAX_TOTAL_BYTES && !source.path?.endsWith(".gz");
    const text = fits ? yield* readText(source) : undefined;
    if (text === undefined || isMinified("", text.length, text.split("\n").length))
      streamed.push(yield* asText.select(source, query));
    else files.push({ path: source.path, text });
  }
  const all = files.length > 0 ? [yield* (yield* Outliner).digest(files, query), ...streamed] : streamed;
  return mergeSelections(all, query);
});

export const reader: Reader = {
  select: (source: Source, query: Query) => selectAll([source], query),
  selectAll,
};
