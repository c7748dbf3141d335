import { Effect, Schema } from "effect";
import { explain } from "../pipeline/explain.ts";
import { common, inputsOf, jobOver, readingTool, Text, Texts } from "./reading-tool.ts";

const ask = explain({ manner: "point", suggests: true });

export const analyzeCode = readingTool({
  name: "analyze_code",
  description: "Outlines long source files, and quotes the definitions that matter for a task.",
  input: Schema.Struct({ task: Text, text: Text, file_paths: Texts, ...common }),
  job: Effect.fnUntraced(function* ({ task = "", text, file_paths }) {
    const inputs = yield* inputsOf(text, file_paths, (format) => (format === "text" ? "code" : format));
    return yield* jobOver(task, inputs, ask, "text or file_paths");
  }),
});
