import { Schema } from "effect";
import { decodeStrictly } from "../input/strict-decoding.ts";

/** For each tool, the arguments that take a request's objective and its content. */
const ARGUMENT_NAMES = {
  find_relevant_context: ["task", undefined],
  summarize_context: ["task", "text"],
  analyze_code: ["task", "text"],
  analyze_test_output: [undefined, "output"],
  review_diff: ["task", "diff"],
  second_opinion: ["question", "context"],
} as const;

export const ReportKind = Schema.Literals([
  "usage",
  "find_relevant_context",
  "summarize_context",
  "analyze_code",
  "analyze_test_output",
  "review_diff",
  "second_opinion",
]);

export const ReportRequest = Schema.Struct({
  task_key: Schema.optionalKey(Schema.String),
  tool: ReportKind,
  objective: Schema.optionalKey(Schema.String),
  content: Schema.optionalKey(Schema.String),
  /** Any other arguments of the tool; for `usage`, `since`. */
  arguments: Schema.optionalKey(Schema.Record(Schema.String, Schema.Unknown)),
});
export type ReportRequest = typeof ReportRequest.Type;

const UsagePeriod = Schema.Struct({ since: Schema.optionalKey(Schema.String) });

export const usagePeriodOf = (request: ReportRequest) => decodeStrictly(UsagePeriod, request.arguments ?? {});

export const argumentsOf = (tool: keyof typeof ARGUMENT_NAMES, request: ReportRequest) => {
  const [objective, content = "content"] = ARGUMENT_NAMES[tool];
  return {
    ...(objective && request.objective && { [objective]: request.objective }),
    ...(request.content && { [content]: request.content }),
    ...request.arguments,
  };
};
