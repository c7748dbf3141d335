import { Effect } from "effect";
import type { Reply } from "../../domain/reply/reply.ts";
import type { CallOptions } from "../pipeline/call.ts";
import type { Job, Read } from "../pipeline/job.ts";
import { asReply, runPipeline } from "../pipeline/pipeline.ts";
import { recorded } from "../pipeline/recording.ts";
import { withMaxBytes } from "../pipeline/reply-size.ts";
import { analyzeCode } from "./analyze-code.ts";
import { analyzeTestOutput } from "./analyze-test-output.ts";
import { findRelevantContext } from "./find-relevant-context.ts";
import type { ReadingTool } from "./reading-tool.ts";
import { reviewDiff } from "./review-diff.ts";
import { secondOpinion } from "./second-opinion.ts";
import { summarizeContext } from "./summarize-context.ts";
import { argumentsFor, type Tool } from "./tool.ts";

interface PipelineTool extends Tool<Reply> {
  /** The job of an earlier call, for `expand`. */
  jobFor(args: unknown): Read<Job>;
}

const onPipeline = <Args extends CallOptions>(tool: ReadingTool<Args>): PipelineTool => ({
  ...tool,
  jobFor: (args) => Effect.flatMap(argumentsFor(tool.input, args), (decoded) => tool.job(decoded)),
  run: (given) =>
    recorded(
      tool.name,
      Effect.fnUntraced(function* (id, record) {
        const args = yield* argumentsFor(tool.input, given);
        const call = {
          id,
          name: tool.name,
          tool: tool.name,
          args,
          job: yield* tool.job(args),
          consult: tool.consult?.(args),
        };
        return yield* withMaxBytes(args.max_bytes, runPipeline(call, record, asReply));
      }),
    ),
});

export const readingTools = [
  onPipeline(findRelevantContext),
  onPipeline(summarizeContext),
  onPipeline(analyzeCode),
  onPipeline(analyzeTestOutput),
  onPipeline(reviewDiff),
  onPipeline(secondOpinion),
];
