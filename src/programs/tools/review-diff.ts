import { Effect, Schema } from "effect";
import { parseGitRange, RANGE_FORMS } from "../../domain/diffs/range.ts";
import { InputError } from "../../services/fs.ts";
import { Git } from "../../services/git.ts";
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
  job: Effect.fnUntraced(function* ({ diff, task = "", file_paths, git_range }) {
    const given = yield* inputsOf(diff, file_paths, () => "diff");
    const git = git_range !== undefined || given.length === 0 ? yield* diffOf(git_range ?? "") : undefined;
    const inputs: ReadonlyArray<Input> = git ? [...given, { source: git.source, format: "diff" }] : given;
    const { readDiffs } = yield* Effect.promise(() => import("../readers/diff.ts"));
    const sources = inputs.map(({ source }) => source);
    return { task, inputs, ask, read: (query) => readDiffs(sources, query, git?.compared) };
  }),
});
