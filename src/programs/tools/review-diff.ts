import { Effect, Schema } from "effect";
import { explain } from "../pipeline/explain.ts";
import { common, inputsOf, jobOver, readingTool, Text, Texts, Toggle } from "./reading-tool.ts";

const ask = explain(
  "The passages are hunks of a diff: + lines are added and - lines removed. Report the faults that the change brings in.",
);

export const reviewDiff = readingTool({
  name: "review_diff",
  description:
    "The riskiest hunks of a large diff. git_range: working (default), staged, a branch or A..B. thorough reads every hunk.",
  input: Schema.Struct({ diff: Text, task: Text, file_paths: Texts, git_range: Text, thorough: Toggle, ...common }),
  job: Effect.fnUntraced(function* ({ diff, task = "", file_paths }) {
    const inputs = yield* inputsOf(diff, file_paths, () => "diff");
    return yield* jobOver(task, inputs, ask, "diff, file_paths or git_range");
  }),
});
