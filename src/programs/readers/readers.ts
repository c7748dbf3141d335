import { Effect } from "effect";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Range } from "../../domain/reply/passage.ts";
import type { Query } from "../../domain/reply/selection.ts";
import type { Format } from "../../domain/text/formats.ts";
import { rangeSelector } from "../../domain/text/windows.ts";
import type { Input, Read, Reader, Reading } from "../pipeline/job.ts";
import { folderReader } from "../documents/folder-reader.ts";
import { foldLines } from "./sources.ts";

/** Each format's code is loaded when a file of it is first read. */
const readers: Record<Format, () => Promise<{ reader: Reader }>> = {
  text: () => import("./text.ts"),
  code: () => import("./code.ts"),
  log: () => import("../logs/log-reader.ts"),
  diff: () => import("../diffs/diff-reader.ts"),
  document: () => import("../documents/document-reader.ts"),
  table: () => import("../tables/table-reader.ts"),
  folder: async () => ({ reader: folderReader(readInputs) }),
};

const loaded: Partial<Record<Format, Promise<{ reader: Reader }>>> = {};

const withReader = <A>(format: Format, use: (reader: Reader) => Read<A>) =>
  Effect.flatMap(
    Effect.promise(() => (loaded[format] ??= readers[format]())),
    ({ reader }) => use(reader),
  );

const readFormat = ([format, inputs]: [Format, ReadonlyArray<Input>], query: Query) =>
  withReader(format, (reader) => {
    const sources = inputs.map(({ source }) => source);
    return Effect.all(
      reader.selectAll ? [reader.selectAll(sources, query)] : sources.map((source) => reader.select(source, query)),
    );
  });

/** Names the files whose encoding had to be guessed. */
const withDoubts = (reading: Reading, inputs: ReadonlyArray<Input>): Reading => {
  const doubts = inputs.flatMap(({ source }) => source.doubt?.() ?? []);
  return doubts.length === 0 ? reading : { ...reading, notes: [...(reading.notes ?? []), ...doubts] };
};

/** One selection over all of a call's inputs, each read as its format. */
export const readInputs = (inputs: ReadonlyArray<Input>, query: Query): Read<Reading> =>
  Effect.forEach(
    Map.groupBy(inputs, ({ format }) => format),
    (group) => readFormat(group, query),
  ).pipe(Effect.map((groups) => withDoubts(mergeSelections(groups.flat(), query), inputs)));

export const sliceInput = ({ source, format }: Input, range: Range) =>
  withReader(format, (reader) => reader.slice?.(source, range) ?? foldLines(source, rangeSelector(source.path, range)));
