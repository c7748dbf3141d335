import { Effect, Schema } from "effect";
import { parseGitRange, RANGE_FORMS } from "../../domain/diffs/range.ts";
import type { Query } from "../../domain/reply/selection.ts";
import { InputError } from "../../services/fs.ts";
import { Git } from "../../services/git.ts";
import { Settings } from "../../services/settings.ts";
import { explain } from "../pipeline/explain.ts";
import type { Input } from "../pipeline/job.ts";
import { common, inputsOf, readingTool, Text, Texts, Toggle } from "./reading-tool.ts";

const ask = explain(
  "The passages are hunks of a diff: + lines are added and - lines removed. Report the faults that the change brings in.",
);

const diffOf = (text: string) => {
  const range = parseGitRange(text);
  return range
    ? Git.use((git) => git.diff(range))
    : Effect.fail(new InputError({ message: `git_range takes ${RANGE_FORMS}, and never an option.` }));
};

export const reviewDiff = readingTool({
  name: "review_diff",
  description:
    "The riskiest hunks of a large diff. git_range: working (default), staged, a branch or A..B. thorough reads every hunk.",
  input: Schema.Struct({ diff: Text, task: Text, file_paths: Texts, git_range: Text, thorough: Toggle, ...common }),
  job: Effect.fnUntraced(function* ({ diff, task = "", file_paths, git_range, use_model, thorough = false }) {
    const given = yield* inputsOf(diff, file_paths, () => "diff");
    const git = git_range !== undefined || given.length === 0 ? yield* diffOf(git_range ?? "") : undefined;
    const inputs: ReadonlyArray<Input> = git ? [...given, { source: git.source, format: "diff" }] : given;
    const [{ readDiffs }, { withFunctions }] = yield* Effect.promise(() =>
      Promise.all([import("../readers/diff.ts"), import("../readers/diff-functions.ts")]),
    );
    const sources = inputs.map(({ source }) => source);
    const forModel = use_model ?? (yield* Settings).use_model;
    const read = (query: Query) =>
      readDiffs(sources, query, git?.compared).pipe(
        Effect.flatMap(forModel ? (reading) => withFunctions(reading, git, thorough) : Effect.succeed),
      );
    return { task, inputs, ask, read };
  }),
});
