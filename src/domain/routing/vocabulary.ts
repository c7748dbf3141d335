import { Schema } from "effect";

export const Tier = Schema.Literals(["Light", "Medium", "Large", "Maximum"]);
export type Tier = typeof Tier.Type;

export const tierRank = (tier: Tier) => Tier.literals.indexOf(tier);

export const Role = Schema.Literals(["general", "coding", "reasoning"]);
export type Role = typeof Role.Type;

/** The tools that have a route to a model. */
export const RoutedTool = Schema.Literals([
  "find_relevant_context",
  "summarize_context",
  "analyze_code",
  "analyze_test_output",
  "review_diff",
  "triage_task",
  "second_opinion",
]);
export type RoutedTool = typeof RoutedTool.Type;

export const Complexity = Schema.Literals(["simple", "moderate", "complex"]);
export type Complexity = typeof Complexity.Type;

export const Review = Schema.Literals(["accepted", "corrected", "rejected"]);
export type Review = typeof Review.Type;

export const RoutingHints = Schema.Struct({
  complexity: Schema.optionalKey(Complexity),
  stronger: Schema.optionalKey(Schema.Boolean),
  previous_request_id: Schema.optionalKey(Schema.String),
  auto_escalate: Schema.optionalKey(Schema.Boolean),
  reason: Schema.optionalKey(
    Schema.Literals([
      "previous_attempt_failed",
      "contradictory_evidence",
      "unsupported_capability",
      "explicit_stronger",
    ]),
  ),
});
export type RoutingHints = typeof RoutingHints.Type;
