import { Array as Arrays, Effect, Stream } from "effect";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query, Selection } from "../../domain/reply/selection.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { CodeIndex } from "../../services/code-index.ts";
import { Fs, type Place, type Source } from "../../services/fs.ts";
import type { Input, Read, Reader, Reading } from "../pipeline/job.ts";

/** Up to this many files are each read as their format. More are searched through the index, which has no PDFs or workbooks. */
const MAX_READ_FILES = 60;
const MAX_THOROUGH_FILES = 2000;
const NOT_THOROUGH = `The folder has over ${MAX_THOROUGH_FILES} files, so thorough reads only the best matches.`;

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

const withNote = (selection: Selection, note: string) => ({ ...selection, notes: [note, ...(selection.notes ?? [])] });

/** Source files are read together, so each is tried first. */
const open = Effect.fnUntraced(function* (file: string) {
  const input = { source: yield* Fs.use((fs) => fs.open(file)), format: formatOf(file) };
  if (input.format === "code") yield* Stream.runHead(input.source.text);
  return input;
});

/** One file that cannot be read spoils no other. */
const readEach = Effect.fnUntraced(function* (
  files: ReadonlyArray<string>,
  read: (inputs: ReadonlyArray<Input>) => Read<Reading>,
  query: Query,
) {
  const problems: Array<string> = [];
  const orSkipped = <A>(attempt: Read<A>, count = 1) =>
    Effect.match(attempt, {
      onSuccess: (value) => [value],
      onFailure: ({ message }) => {
        problems.push(...Arrays.replicate(message, count));
        return [];
      },
    });
  const inputs = (yield* Effect.forEach(files, (file) => orSkipped(open(file)))).flat();
  const groups = Map.groupBy(inputs, (input) => (input.format === "code" ? "code" : input)).values();
  const readings = yield* Effect.forEach(groups, (group) => orSkipped(read(group), group.length));
  const merged = mergeSelections(readings.flat(), query);
  if (problems.length === 0) return merged;
  return withNote(merged, `${problems.length} of the files were skipped. The first: ${problems[0]}`);
});

export const folderReader = (readInputs: (inputs: ReadonlyArray<Input>, query: Query) => Read<Reading>): Reader => ({
  select: Effect.fnUntraced(function* (folder, query) {
    const index = yield* CodeIndex;
    const place = yield* Fs.use((fs) => fs.locate(folder.absolute ?? "."));
    const files = yield* index.files(place);
    if (files.length <= (query.thorough ? MAX_THOROUGH_FILES : MAX_READ_FILES)) {
      return yield* readEach(files, (inputs) => readInputs(inputs, query), query);
    }
    const found = yield* index.search(place, query);
    return query.thorough ? withNote(found, NOT_THOROUGH) : found;
  }),
});
