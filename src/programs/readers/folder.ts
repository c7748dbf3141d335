import { Effect, Stream } from "effect";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { CodeIndex } from "../../services/code-index.ts";
import { Fs, type Place, type Source } from "../../services/fs.ts";
import type { Input, Read, Reader, Reading } from "../pipeline/job.ts";

/** Up to this many files are each read as their format. More are searched through the index, which has no PDFs or workbooks. */
const MAX_READ_FILES = 60;
const MAX_THOROUGH_FILES = 2000;

/** A folder has no content of its own: its files are listed each time that it is read. */
export const folderSource = ({ path, absolute }: Place): Source => ({
  path: path || ".",
  absolute,
  size: 0,
  version: absolute,
  modifiedAt: 0,
  text: Stream.empty,
  bytes: Effect.succeed(new Uint8Array()),
});

export const folderReader = (readInputs: (inputs: ReadonlyArray<Input>, query: Query) => Read<Reading>): Reader => ({
  select: Effect.fnUntraced(function* (folder, query) {
    const fs = yield* Fs;
    const index = yield* CodeIndex;
    const place = yield* fs.locate(folder.absolute ?? ".");
    const files = yield* index.files(place);
    if (files.length > (query.thorough ? MAX_THOROUGH_FILES : MAX_READ_FILES)) return yield* index.search(place, query);

    // One file that cannot be read spoils no other. Source files are read together, so each is tried first.
    const problems: Array<string> = [];
    const orSkipped = <A>(read: Read<A>) =>
      Effect.match(read, { onSuccess: (value) => [value], onFailure: ({ message }) => (problems.push(message), []) });
    const open = Effect.fnUntraced(function* (file: string) {
      const input = { source: yield* fs.open(file), format: formatOf(file) };
      if (input.format === "code") yield* Stream.runHead(input.source.text);
      return input;
    });
    const inputs = (yield* Effect.forEach(files, (file) => orSkipped(open(file)))).flat();
    const groups = Map.groupBy(inputs, (input) => (input.format === "code" ? "code" : input)).values();
    const merged = mergeSelections(
      (yield* Effect.forEach(groups, (group) => orSkipped(readInputs(group, query)))).flat(),
      query,
    );
    const skipped =
      problems.length > 0 ? [`${problems.length} of the files were skipped. The first: ${problems[0]}`] : [];
    return { ...merged, notes: [...skipped, ...(merged.notes ?? [])] };
  }),
});
