import { Effect } from "effect";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Range } from "../../domain/reply/passage.ts";
import type { Query } from "../../domain/reply/selection.ts";
import type { Format } from "../../domain/text/formats.ts";
import { rangeSelector } from "../../domain/text/windows.ts";
import type { Input, Read, Reader, Reading } from "../pipeline/job.ts";
import { foldLines } from "./sources.ts";

/** Each format's code is loaded when a file of it is first read. */
const readers: Record<Format, () => Promise<{ reader: Reader }>> = {
  text: () => import("./text.ts"),
  code: () => import("./code.ts"),
  log: () => import("./log.ts"),
  diff: () => import("./diff.ts"),
  document: () => import("./document.ts"),
  table: () => import("./table.ts"),
};

const loaded = new Map<Format, Reader>();

const readerOf = (format: Format) =>
  Effect.suspend(() => {
    const known = loaded.get(format);
    if (known) return Effect.succeed(known);
    return Effect.promise(readers[format]).pipe(Effect.map(({ reader }) => (loaded.set(format, reader), reader)));
  });

/** One selection over all of a call's inputs, each read as its format. */
export const readInputs = (inputs: ReadonlyArray<Input>, query: Query): Read<Reading> =>
  Effect.forEach(inputs, ({ source, format }) =>
    Effect.flatMap(readerOf(format), (reader) => reader.select(source, query)),
  ).pipe(
    Effect.map(([first, ...others]) =>
      first && others.length === 0 ? first : mergeSelections(first ? [first, ...others] : [], query),
    ),
  );

export const sliceInput = ({ source, format }: Input, range: Range) =>
  Effect.flatMap(
    readerOf(format),
    (reader) => reader.slice?.(source, range) ?? foldLines(source, rangeSelector(source.path, range)),
  );
