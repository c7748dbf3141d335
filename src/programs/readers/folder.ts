import { Effect, Stream } from "effect";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { CodeIndex } from "../../services/code-index.ts";
import { Fs, type Place, type Source } from "../../services/fs.ts";
import type { Input, Read, Reader, Reading } from "../pipeline/job.ts";

/** Up to this many files are each read as their format. More are searched through the index, which has no PDFs or workbooks. */
const MAX_READ_FILES = 60;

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

export const folderReader = (readInput: (input: Input, query: Query) => Read<Reading>): Reader => ({
  select: Effect.fnUntraced(function* (folder, query) {
    const fs = yield* Fs;
    const index = yield* CodeIndex;
    const place = yield* fs.locate(folder.absolute ?? ".");
    const files = yield* index.files(place);
    // A query that has room for several passages of every file wants them all read.
    if (files.length > Math.max(MAX_READ_FILES, query.limit / 10)) return yield* index.search(place, query);

    const results = yield* Effect.forEach(files, (file) =>
      Effect.result(
        Effect.flatMap(fs.open(file), (source) => readInput({ source, format: formatOf(source.path) }, query)),
      ),
    );
    const merged = mergeSelections(
      results.flatMap((result) => (result._tag === "Success" ? [result.success] : [])),
      query,
    );
    const problems = results.flatMap((result) => (result._tag === "Failure" ? [result.failure.message] : []));
    const skipped =
      problems.length > 0 ? [`${problems.length} of the files were skipped. The first: ${problems[0]}`] : [];
    return { ...merged, notes: [...skipped, ...(merged.notes ?? [])] };
  }),
});
