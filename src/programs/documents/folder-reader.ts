import { relative, sep } from "node:path";
import { Clock, Effect, Stream } from "effect";
import { isBinaryPath, isMediaPath } from "../../domain/code/file-roles.ts";
import { packedFormatOf, refusalOf } from "../../domain/documents/document-formats.ts";
import { unreadFacts, type UnreadFile } from "../../domain/documents/unread.ts";
import { mergeSelections } from "../../domain/reply/merge.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { plural } from "../../domain/text/plural.ts";
import { CodeIndex } from "../../services/code-index.ts";
import { Fs, type Place, type Source } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import type { Input, Read, Reader, Reading } from "../pipeline/job.ts";
import { isWithin } from "../readers/sources.ts";
import type { Unread } from "./several-documents.ts";

/** A folder with more source files is a repository, and its text is searched through the code index. */
const MAX_SOURCE_FILES = 60;
const MAX_THOROUGH_FILES = 2000;
const MAX_NOTE_BYTES = 1_000_000;
const MAX_FILES = 5000;
const NOT_THOROUGH = `The folder has over ${MAX_THOROUGH_FILES} source files, so thorough reads only the best matches.`;
/** Times `wait_seconds`. It ends before the minute after which agents give up on a call. */
const PATIENCE = 1.5;
const NO_TIME = "was not reached in time. Ask again, since what has been read is kept.";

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

/** Source files are read together, so each is tried first. */
const open = Effect.fnUntraced(function* (file: string) {
  const input = { source: yield* Fs.use((fs) => fs.open(file)), format: formatOf(file) };
  if (input.format === "code") yield* Stream.runHead(input.source.text);
  return input;
});

/** Notes in plain text are ranked together with the documents. A long text is streamed instead. */
const isDocument = ({ source, format }: Input) =>
  format === "document" || (format === "text" && isWithin(source, MAX_NOTE_BYTES));

const unreadUntil = (deadline: number, list: Array<UnreadFile>): Unread => {
  const add = (path: string, message: string) =>
    void list.push({ path, reason: message.startsWith(`${path} `) ? message.slice(path.length + 1) : message });
  return {
    add,
    attempt: (path, read) =>
      Effect.flatMap(Clock.currentTimeMillis, (now) =>
        now > deadline
          ? Effect.sync(() => add(path, NO_TIME))
          : Effect.catch(read, ({ message }) => Effect.sync(() => add(path, message))),
      ),
  };
};

/** Why a file of a folder is not opened, if it is not. The code index reads the text of a large one, and nothing else. */
const reasonToSkip = (file: string, isLarge: boolean) => {
  if (isMediaPath(file)) return refusalOf(file) ?? "is binary, in a format that is not read.";
  const needsName = packedFormatOf(file) === "picture" || (formatOf(file) === "table" && isBinaryPath(file));
  return isLarge && needsName ? "is read only when it, or a smaller folder, is named." : undefined;
};

export const folderReader = (readInputs: (inputs: ReadonlyArray<Input>, query: Query) => Read<Reading>): Reader => ({
  select: Effect.fnUntraced(function* (folder, query) {
    const index = yield* CodeIndex;
    const place = yield* Fs.use((fs) => fs.locate(folder.absolute ?? "."));
    const files = yield* index.files(place);
    const nameOf = (file: string) => relative(place.root, file).replaceAll(sep, "/");
    const sourceFiles = files.filter((file) => formatOf(file) === "code").length;
    const isLarge = files.length > MAX_FILES || sourceFiles > (query.thorough ? MAX_THOROUGH_FILES : MAX_SOURCE_FILES);
    const skipped: Array<UnreadFile> = [];
    const deadline = (yield* Clock.currentTimeMillis) + (yield* Settings).wait_seconds * PATIENCE * 1000;
    const unread = unreadUntil(deadline, skipped);

    const selections: Array<Reading | undefined> = isLarge ? [yield* index.search(place, query)] : [];
    const inputs: Array<Input> = [];
    for (const file of files) {
      const reason = reasonToSkip(file, isLarge);
      if (reason) unread.add(nameOf(file), reason);
      const input = !reason && (!isLarge || packedFormatOf(file)) && (yield* unread.attempt(nameOf(file), open(file)));
      if (input) inputs.push(input);
    }
    const documents = inputs.filter(isDocument).map(({ source }) => source);
    // Logs tell one story together. If one of them cannot be read, each is tried alone.
    const logs = inputs.filter(({ format }) => format === "log");
    const story = logs.length > 1 ? yield* Effect.orElseSucceed(readInputs(logs, query), () => undefined) : undefined;
    selections.push(story);
    const others = inputs.filter((input) => !isDocument(input) && !(story && input.format === "log"));
    for (const group of Map.groupBy(others, (input) => (input.format === "code" ? "code" : input)).values()) {
      const name = group.length > 1 ? plural(group.length, "source file") : (group[0]?.source.path ?? "");
      selections.push(yield* unread.attempt(name, readInputs(group, query)));
    }
    if (documents.length > 0) {
      const { selectAll } = yield* Effect.promise(() => import("./document-reader.ts"));
      selections.push(yield* selectAll(documents, query, unread));
    }

    const merged = mergeSelections(
      selections.filter((selection) => selection !== undefined),
      query,
    );
    const doubts = documents.flatMap((source) => source.doubt?.() ?? []);
    const isCut = skipped.some(({ reason }) => reason === NO_TIME);
    return {
      ...merged,
      headline: isCut ? "partial: the time ran out before all files were read" : merged.headline,
      notes: [...(isLarge && query.thorough ? [NOT_THOROUGH] : []), ...(merged.notes ?? []), ...doubts],
      facts: { ...merged.facts, ...unreadFacts(skipped, query.budget) },
    };
  }),
});
