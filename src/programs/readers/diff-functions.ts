import { join } from "node:path";
import { Effect } from "effect";
import { withEnclosing } from "../../domain/diffs/enclosing.ts";
import type { Passage } from "../../domain/reply/passage.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { Fs } from "../../services/fs.ts";
import type { GitDiff } from "../../services/git.ts";
import { Outliner } from "../../services/outliner.ts";
import { Settings } from "../../services/settings.ts";
import type { Reading } from "../pipeline/job.ts";
import { readText } from "./sources.ts";

/** As many hunks as one prompt holds with their functions. */
const PROMPT_HUNKS = 8;
const THOROUGH_HUNKS = 2000;

/** Files as they are after the change, where they can be had. */
const newTexts = Effect.fnUntraced(function* (paths: ReadonlyArray<string>, git: GitDiff | undefined) {
  const [fs, { search }] = [yield* Fs, yield* Settings];
  if (git?.stored) return yield* git.stored(paths, search.max_file_bytes);
  return yield* Effect.forEach(paths, (path) =>
    fs.open(git ? join(git.root, path) : path).pipe(
      Effect.flatMap((source) => (source.size <= search.max_file_bytes ? readText(source) : Effect.undefined)),
      Effect.orElseSucceed(() => undefined),
    ),
  );
});

const inFile = Effect.fnUntraced(function* (path: string, hunks: ReadonlyArray<Passage>, git: GitDiff | undefined) {
  const [text] = yield* newTexts([path], git);
  if (text === undefined) return [];
  const outline = yield* Outliner.use((outliner) => outliner.outline(path, text));
  const lines = text.split(/\r?\n/);
  return hunks.map((hunk) => [hunk, withEnclosing(hunk, lines, outline)] as const);
});

/** Gives the hunks that the model will read their enclosing functions, where the new files can be had. */
export const withFunctions = Effect.fnUntraced(function* (
  reading: Reading,
  git: GitDiff | undefined,
  thorough: boolean,
) {
  const hunks = reading.passages.filter(({ text }) => text !== "").slice(0, thorough ? THOROUGH_HUNKS : PROMPT_HUNKS);
  const files = [...Map.groupBy(hunks, ({ path = "" }) => path)].filter(([path]) => formatOf(path) === "code");
  const pairs = yield* Effect.forEach(files, ([path, own]) => inFile(path, own, git), {
    concurrency: 4,
  });
  const enclosed = new Map(pairs.flat());
  return { ...reading, passages: reading.passages.map((passage) => enclosed.get(passage) ?? passage) };
});
