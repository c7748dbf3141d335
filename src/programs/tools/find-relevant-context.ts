import { Schema } from "effect";
import { explain } from "../pipeline/explain.ts";
import { common, jobOver, readingTool, Text } from "./reading-tool.ts";

export const findRelevantContext = readingTool({
  name: "find_relevant_context",
  description:
    "Rank a repository's files and lines for a question, symbol, error or issue. Use it when you do not know where to look.",
  input: Schema.Struct({ task: Schema.String, scope: Text, ...common }),
  job: ({ task }) => jobOver(task, [], explain("Say which passages matter for the task."), "a task"),
});
