import { Schema } from "effect";
import type { Config } from "../config/config.ts";
import { Count } from "../config/setting-schemas.ts";
import { Confidence, confidenceRank } from "../reply/answer.ts";
import { Complexity } from "./vocabulary.ts";

/** The caller's own assessment of a task. */
export const Assessment = Schema.Struct({
  context_chars: Schema.optionalKey(Count),
  file_count: Schema.optionalKey(Count),
  risk: Schema.optionalKey(Schema.Literals(["low", "medium", "high"])),
  complexity: Schema.optionalKey(Complexity),
  ambiguous: Schema.optionalKey(Schema.Boolean),
  confidence: Schema.optionalKey(Confidence),
  capability: Schema.optionalKey(
    Schema.Literals(["analysis", "implementation", "architecture", "orchestration", "disagreement", "execution"]),
  ),
  failed_local_attempts: Schema.optionalKey(Count),
});
export type Assessment = typeof Assessment.Type;

export interface Triage {
  readonly delegation: "codex" | "find_relevant_context_first" | "codex_direct" | "delegate_analysis";
  readonly reason: string;
}

const reasonToKeep = (task: Assessment, { delegation: rules }: Config) => {
  const { capability = "analysis", confidence = "high", failed_local_attempts: failed = 0 } = task;
  if (task.ambiguous) return "The task is ambiguous.";
  if (task.complexity === "complex") return "The task is complex.";
  if (task.risk === "high") return "The risk is high.";
  if (capability !== "analysis" && capability !== "implementation") return `Local models do no ${capability} work.`;
  if (failed >= rules.max_failed_local_attempts) return `${failed} local attempts have failed.`;
  if (confidenceRank(confidence) < confidenceRank(rules.min_confidence))
    return `Confidence is under ${rules.min_confidence}.`;
  return undefined;
};

export const isSmall = ({ context_chars = 0, file_count = 0 }: Assessment, { delegation: rules }: Config) =>
  context_chars < rules.min_context_chars && file_count < rules.min_file_count;

/** Who should do a task. */
export const triage = (task: Assessment, config: Config): Triage => {
  const keep = reasonToKeep(task, config);
  if (keep) return { delegation: "codex", reason: keep };
  if (
    (task.file_count ?? 0) > config.delegation.max_files_for_local_analysis ||
    (task.context_chars ?? 0) > config.max_input_chars
  ) {
    return {
      delegation: "find_relevant_context_first",
      reason: "That is more than fits in one prompt. Narrow it first.",
    };
  }
  if (isSmall(task, config) && !config.delegation.local_first)
    return { delegation: "codex_direct", reason: "The task is small." };
  return {
    delegation: "delegate_analysis",
    reason: "The task is bounded. Call the matching tool, and check its evidence.",
  };
};
