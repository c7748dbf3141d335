import { Effect } from "effect";
import { diffSelector } from "../../domain/diffs/select.ts";
import { fileSlice, ownSlice } from "../../domain/diffs/slice.ts";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { windowSelector } from "../../domain/text/windows.ts";
import type { InputError, Source } from "../../services/fs.ts";
import type { Reader, Reading } from "../pipeline/job.ts";
import { foldLines } from "./sources.ts";
import { foldInTurns } from "./turns.ts";

/** A few milliseconds of comparing. */
const TURN_CHARS = 8192;

const NOT_A_DIFF = "This is not a unified diff (it has no @@ hunk), so it was read as plain text.";

const asPlainText = (source: Source, query: Query) =>
  Effect.map(foldLines(source, windowSelector(source.path, query)), (selection) => ({
    ...selection,
    notes: [NOT_A_DIFF, ...(selection.notes ?? [])],
  }));

/** Several diffs are read as one, so that their hunks are ranked against each other. */
export const readDiffs = Effect.fnUntraced(function* (
  sources: ReadonlyArray<Source>,
  query: Query,
  compared?: string,
): Effect.fn.Return<Reading, InputError> {
  const selector = diffSelector(query);
  const others: Array<Reading> = [];
  for (const source of sources) {
    const isDiff = yield* foldInTurns(source, selector.next(), TURN_CHARS);
    if (!isDiff) others.push(yield* asPlainText(source, query));
  }
  const [first, ...rest] = others.length < sources.length ? [selector.finish(compared), ...others] : others;
  return first && rest.length === 0 ? first : mergeSelections(first ? [first, ...rest] : [], query);
});

export const reader: Reader = {
  select: (source, query) => readDiffs([source], query),
  slice: (source, range) =>
    foldInTurns(
      source,
      range.path === undefined || range.path === source.path ? ownSlice(source.path, range) : fileSlice(range),
      TURN_CHARS,
    ),
};
