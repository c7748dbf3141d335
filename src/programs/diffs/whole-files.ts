// A diff's lines say little of what is around them, so the changed files are read whole wherever they can be had.
import { hash } from "node:crypto";
import { join } from "node:path";
import { Array as Arr, Effect } from "effect";
import { LRUCache } from "lru-cache";
import { withEnclosing } from "../../domain/diffs/enclosing.ts";
import { kindOf, reasonToFold } from "../../domain/diffs/file-kinds.ts";
import { languageOf, lexedSpans } from "../../domain/diffs/languages.ts";
import { bothTexts, type FileSides, type Side, sensesOf } from "../../domain/diffs/meaning.ts";
import type { FileText, soughtAround } from "../../domain/diffs/spare-room.ts";
import { usersIn } from "../../domain/diffs/surroundings.ts";
import { mayFold, type SourceChange } from "../../domain/diffs/survey.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { Fs } from "../../services/fs.ts";
import type { GitDiff } from "../../services/git.ts";
import { Outliner } from "../../services/outliner.ts";
import { Settings } from "../../services/settings.ts";
import type { Reading } from "../pipeline/job.ts";
import { readText } from "../readers/sources.ts";

/** As many hunks as one prompt holds with their functions. */
const PROMPT_HUNKS = 8;
const THOROUGH_HUNKS = 2000;
/** In a diff this small, a file is parsed only if that could fold something. */
const SMALL_DIFF_BYTES = 3000;
const FILES_AT_ONCE = 100;
/** Names that more files have are too common to list their users. */
const MAX_USER_FILES = 100;
/** Of one side of all files. Past the first, files are lexed and not parsed; past the second, only their hunks are. */
const [MAX_PARSED_CHARS, MAX_READ_CHARS] = [1_500_000, 16_000_000];

/** Files as the diff's new side has them, or as they are in the root for a patch. */
const textsOf = Effect.fnUntraced(function* (paths: ReadonlyArray<string>, git: GitDiff | undefined) {
  const [fs, { search }] = [yield* Fs, yield* Settings];
  if (git?.stored) return yield* git.stored(paths, search.max_file_bytes);
  return yield* Effect.forEach(paths, (path) =>
    fs.open(git ? join(git.root, path) : path).pipe(
      Effect.flatMap((source) => (source.size <= search.max_file_bytes ? readText(source) : Effect.undefined)),
      Effect.orElseSucceed(() => undefined),
    ),
  );
});

/** From one review of a working tree to the next, few of its files change. A line takes about 200 bytes. */
const known = new LRUCache<string, Side & { readonly isExact: boolean }>({
  maxSize: 80_000,
  sizeCalculation: ({ senses }) => senses.length + 1,
});

const sideOf = Effect.fnUntraced(function* (path: string, text: string, isParsed: boolean) {
  const key = `${isParsed} ${path} ${hash("sha1", text)}`;
  const kept = known.get(key);
  if (kept) return kept;
  const language = languageOf(path);
  const parse = isParsed && text !== "" && formatOf(path) === "code";
  const { outline = [], spans } = parse ? yield* Outliner.use((outliner) => outliner.syntax(path, text)) : {};
  yield* Effect.yieldNow;
  const trusted = language.isPreprocessed ? undefined : spans;
  const side = {
    lines: text.split("\n"),
    outline,
    isExact: trusted !== undefined || text === "",
    senses: sensesOf(text, trusted ?? lexedSpans(text, language, true), language),
  };
  known.set(key, side);
  return side;
});

/** If the parser fails on one side, the lexer reads both, or every type would seem to have come or gone. */
const sidesOf = Effect.fnUntraced(function* (path: string, texts: Record<keyof FileSides, string>, isParsed: boolean) {
  const [before, after] = [yield* sideOf(path, texts.before, isParsed), yield* sideOf(path, texts.after, isParsed)];
  if (before.isExact === after.isExact) return { before, after };
  const lexed = (text: string, { outline }: Side) =>
    Effect.map(sideOf(path, text, false), (side) => ({ ...side, outline }));
  return { before: yield* lexed(texts.before, before), after: yield* lexed(texts.after, after) };
});

/** The changed source files before and after, by their place in the diff. */
export const wholeFiles = Effect.fnUntraced(function* (
  changes: ReadonlyArray<SourceChange>,
  diffBytes: number,
  git: GitDiff | undefined,
) {
  const sides = new Map<number, FileSides>();
  let chars = 0;
  for (const batch of Arr.chunksOf(changes, FILES_AT_ONCE)) {
    const texts = yield* textsOf(
      batch.map(({ path }) => path),
      git,
    );
    for (const [at, change] of batch.entries()) {
      const { place, path, isNew, lines } = change;
      // A new file is all in the diff, and its old side is empty.
      const text = isNew ? "" : texts[at];
      const both = text === undefined ? undefined : bothTexts(text, lines);
      if (!both) continue;
      if ((chars += both.after.length) > MAX_READ_CHARS) return sides;
      const lexed = diffBytes <= SMALL_DIFF_BYTES ? yield* sidesOf(path, both, false) : undefined;
      sides.set(
        place,
        lexed && !mayFold(change, lexed) ? lexed : yield* sidesOf(path, both, chars <= MAX_PARSED_CHARS),
      );
    }
  }
  return sides;
});

/** The new side's source files that have one of some names. None if they are many. */
const sourcesNaming = Effect.fnUntraced(function* (names: ReadonlyArray<string>, git: GitDiff | undefined) {
  if (!git || names.length === 0) return [];
  const isSource = (path: string) =>
    formatOf(path) === "code" && kindOf(path) === "source" && !reasonToFold({ path, status: "modified" });
  const paths = (yield* git.filesNaming(names)).filter(isSource);
  return paths.length > MAX_USER_FILES ? [] : paths;
});

const filesAt = Effect.fnUntraced(function* (paths: ReadonlyArray<string>, git: GitDiff | undefined) {
  const texts = paths.length > 0 ? yield* textsOf(paths, git) : [];
  return paths.flatMap((path, at) => (texts[at] ? [{ path, text: texts[at] }] : []));
});

/** The definitions in the new side's source that name some functions. */
export const usersOf = Effect.fnUntraced(function* (names: ReadonlyArray<string>, git: GitDiff | undefined) {
  return usersIn(names, yield* filesAt(yield* sourcesNaming(names, git), git));
});

/** Some changed files, and the source files that may define what they use. */
export const filesAround = Effect.fnUntraced(function* (
  { paths, names }: ReturnType<typeof soughtAround>,
  diffBytes: number,
  git: GitDiff | undefined,
) {
  const files = yield* filesAt([...new Set([...paths, ...(yield* sourcesNaming(names, git))])], git);
  return yield* Effect.forEach(files, (file): Effect.Effect<FileText, never, Outliner> =>
    paths.includes(file.path)
      ? Effect.map(sideOf(file.path, file.text, diffBytes > SMALL_DIFF_BYTES), ({ senses }) => ({ ...file, senses }))
      : Effect.succeed(file),
  );
});

/** Gives the hunks that the model will read their enclosing functions. */
export const withFunctions = Effect.fnUntraced(function* (
  reading: Reading,
  git: GitDiff | undefined,
  thorough: boolean,
) {
  const outliner = yield* Outliner;
  const hunks = reading.passages.filter(({ text }) => text !== "").slice(0, thorough ? THOROUGH_HUNKS : PROMPT_HUNKS);
  const files = [...Map.groupBy(hunks, ({ path = "" }) => path)].filter(([path]) => formatOf(path) === "code");
  const enclosed = new Map<Passage, Passage>();
  for (const batch of Arr.chunksOf(files, FILES_AT_ONCE)) {
    const texts = yield* textsOf(
      batch.map(([path]) => path),
      git,
    );
    for (const [at, [path, own]] of batch.entries()) {
      const text = texts[at];
      if (text === undefined) continue;
      const [lines, outline] = [text.split(/\r?\n/), yield* outliner.outline(path, text)];
      for (const hunk of own) enclosed.set(hunk, withEnclosing(hunk, lines, outline));
    }
  }
  return { ...reading, passages: reading.passages.map((passage) => enclosed.get(passage) ?? passage) };
});
