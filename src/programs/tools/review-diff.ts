import { Effect, Option, Schema, Stream } from "effect";
import { parseGitRange, RANGE_FORMS } from "../../domain/diffs/git-range.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { formatOf } from "../../domain/text/formats.ts";
import { InputError } from "../../services/fs.ts";
import { Git } from "../../services/git.ts";
import { Settings } from "../../services/settings.ts";
import { explain } from "../pipeline/explain.ts";
import type { Input } from "../pipeline/job.ts";
import { common, inputsOf, readingTool, Text, Texts, Toggle } from "./reading-tool.ts";

const ask = explain({
  manner: "report",
  goal: "The passages are hunks of a diff: + lines are added and - lines removed. Report the faults that the change brings in.",
  suggests: true,
});

const diffOf = (text: string, within: ReadonlyArray<Input>) => {
  const range = parseGitRange(text);
  const paths = within.flatMap(({ source }) => source.absolute ?? []);
  return range
    ? Git.use((git) => git.diff(range, paths))
    : Effect.fail(new InputError({ message: `git_range takes ${RANGE_FORMS}, and never an option.` }));
};

/** A folder says where in the repository to look. Beside a range, so does a file that is no patch. */
const narrowsRange = ({ source, format }: Input, hasRange: boolean) => {
  if (format === "folder") return Effect.succeed(true);
  if (!hasRange || source.absolute === undefined || formatOf(source.path) === "diff") return Effect.succeed(false);
  return Stream.runHead(source.text).pipe(
    Effect.map((head) => !Option.exists(head, (text) => /^@@ -\d/m.test(text))),
    Effect.orElseSucceed(() => true),
  );
};

export const reviewDiff = readingTool({
  name: "review_diff",
  description: "Quotes every change to source, and summarizes the other changes.",
  input: Schema.Struct({ diff: Text, task: Text, file_paths: Texts, git_range: Text, thorough: Toggle, ...common }),
  job: Effect.fnUntraced(function* ({ diff, task = "", file_paths, git_range, use_model, thorough = false }) {
    const given = yield* inputsOf(diff, file_paths, () => "diff");
    const within = yield* Effect.filter(given, (input) => narrowsRange(input, git_range !== undefined));
    const patches = given.filter((input) => !within.includes(input));
    const needsGit = git_range !== undefined || within.length > 0 || patches.length === 0;
    const git = needsGit ? yield* diffOf(git_range ?? "", within) : undefined;
    const inputs: ReadonlyArray<Input> = git ? [...patches, { source: git.source, format: "diff" }] : patches;
    const [{ readDiffs }, { withFunctions }] = yield* Effect.promise(() =>
      Promise.all([import("../diffs/diff-reader.ts"), import("../diffs/whole-files.ts")]),
    );
    const sources = inputs.map(({ source }) => source);
    const forModel = use_model ?? (yield* Settings).use_model;
    const read = (query: Query) =>
      readDiffs(sources, query, git).pipe(
        Effect.flatMap(forModel ? (reading) => withFunctions(reading, git, thorough) : Effect.succeed),
      );
    return { task, inputs, ask, read };
  }),
});
