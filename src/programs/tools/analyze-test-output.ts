import { Effect, Schema } from "effect";
import { withLogArguments } from "../logs/log-arguments.ts";
import { explain } from "../pipeline/explain.ts";
import { common, inputsOf, jobOver, readingTool, Text, Texts } from "./reading-tool.ts";

const ask = explain({ manner: "cause", task: "Which error message says what went wrong?", suggests: true });

export const analyzeTestOutput = readingTool({
  name: "analyze_test_output",
  description: "Says why a build, test or CI log failed.",
  input: Schema.Struct({ output: Text, file_paths: Texts, baseline: Text, since: Text, until: Text, ...common }),
  job: Effect.fnUntraced(function* ({ output, file_paths, ...args }) {
    const inputs = yield* inputsOf(output, file_paths, () => "log");
    return yield* withLogArguments(yield* jobOver("", inputs, ask, "output or file_paths"), args);
  }),
});
