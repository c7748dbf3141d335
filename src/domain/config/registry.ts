import { Schema } from "effect";
import { Role, Tier } from "../routing/vocabulary.ts";
import { between, Count, optionalSetting, Positive, setting, Share, Strings } from "./setting-schemas.ts";

const Reliability = Schema.Struct({ reviewed_cases: Count, accepted_rate: Share, rejected_rate: Share });

export const RegistryEntry = Schema.Struct({
  name: Schema.NonEmptyString.annotate({ description: "The backend's exact tag." }),
  display_name: optionalSetting(Schema.String, "For display."),
  min_tier: optionalSetting(Tier, "The lowest cap that admits it. Replaces the tier's limit on parameters."),
  architecture: setting(Schema.Literals(["dense", "moe"]), "dense", "The kind of model."),
  total_parameters_b: optionalSetting(Positive, "Parameters, in billions."),
  active_parameters_b: optionalSetting(Positive, "Parameters used for each token, in billions."),
  weight_gb: optionalSetting(Positive, "The weights' size in GiB, by default the backend's figure."),
  quantization: optionalSetting(Schema.String, "For display."),
  roles: setting(Schema.Array(Role), Role.literals, "The roles that it may take."),
  capabilities: setting(Strings, [], "For display."),
  strength: setting(between(1, 10), 1, "Escalation goes only to a higher strength."),
  enabled: setting(Schema.Boolean, true, "A disabled model is never called."),
  disabled_reason: optionalSetting(Schema.String, "For display."),
  experimental: setting(Schema.Boolean, false, "An experimental model needs the Maximum cap."),
  thinking: setting(
    Schema.Union([Schema.Boolean, Schema.Literals(["low", "medium", "high"])]),
    false,
    "Whether the model thinks first, or how hard: `low`, `medium` or `high`.",
  ),
  reliability: optionalSetting(
    Schema.Record(Schema.String, Reliability),
    "Each tool's `reviewed_cases`, `accepted_rate` and `rejected_rate`, used until you review answers yourself.",
  ),
});
export type RegistryEntry = typeof RegistryEntry.Type;

/** The model of the Starter profile, which is also the registry when no file gives one. */
export const starterModel: RegistryEntry = {
  name: "qwen3:4b-instruct",
  display_name: "Qwen3 4B",
  min_tier: "Light",
  architecture: "dense",
  total_parameters_b: 4,
  active_parameters_b: 4,
  weight_gb: 2.33,
  quantization: "Q4_K_M",
  roles: Role.literals,
  capabilities: [],
  strength: 1,
  enabled: true,
  experimental: false,
  thinking: false,
};
