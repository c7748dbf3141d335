import { Effect } from "effect";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Range } from "../../domain/reply/passage.ts";
import type { Query } from "../../domain/reply/selection.ts";
import type { Format } from "../../domain/text/formats.ts";
import { rangeSelector } from "../../domain/text/windows.ts";
import type { Input, Read, Reader, Reading } from "../pipeline/job.ts";
import { folderReader } from "./folder.ts";
import { foldLines } from "./sources.ts";

/** Each format's code is loaded when a file of it is first read. */
const readers: Record<Format, () => Promise<{ reader: Reader }>> = {
  text: () => import("./text.ts"),
  code: () => import("./code.ts"),
  log: () => import("./log.ts"),
  diff: () => import("./diff.ts"),
  document: () => import("./document.ts"),
  table: () => import("./table.ts"),
  folder: async () => ({ reader: folderReader(readInput) }),
};

const loaded: Partial<Record<Format, Promise<{ reader: Reader }>>> = {};

const withReader = <A>(format: Format, use: (reader: Reader) => Read<A>) =>
  Effect.flatMap(
    Effect.promise(() => (loaded[format] ??= readers[format]())),
    ({ reader }) => use(reader),
  );

const readInput = ({ source, format }: Input, query: Query): Read<Reading> =>
  withReader(format, (reader) => reader.select(source, query));

/** One selection over all of a call's inputs, each read as its format. */
export const readInputs = (inputs: ReadonlyArray<Input>, query: Query): Read<Reading> =>
  Effect.map(
    Effect.forEach(inputs, (input) => readInput(input, query)),
    (readings) => (readings.length === 1 && readings[0]) || mergeSelections(readings, query),
  );

export const sliceInput = ({ source, format }: Input, range: Range) =>
  withReader(format, (reader) => reader.slice?.(source, range) ?? foldLines(source, rangeSelector(source.path, range)));
