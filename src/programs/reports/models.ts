import { Effect, Result } from "effect";
import { pullCommand } from "../../domain/model/installed.ts";
import { type Candidate, GIB } from "../../domain/routing/candidates.ts";
import {
  blocksOf,
  type Conditions,
  footprint,
  historyOf,
  meanSeconds,
  measuredBytes,
  qualityBlock,
} from "../../domain/routing/eligibility.ts";
import { type Review, RoutedTool, Tier } from "../../domain/routing/vocabulary.ts";
import { survey } from "../pipeline/routing.ts";

const describe = (model: Candidate, conditions: Conditions) => {
  const { installed, registered, name, display_name, roles, strength, enabled, min_tier, quantization, thinking } =
    model;
  const blocks = blocksOf(model, conditions);
  const history = historyOf(conditions, model);
  const reviews = (review: Review) => history.reduce((sum, each) => sum + each.reviews[review], 0);
  return {
    name,
    display_name: display_name ?? name,
    roles,
    strength,
    min_tier: min_tier ?? null,
    quantization: quantization ?? null,
    thinking,
    installed: installed !== undefined,
    registered,
    enabled,
    resource_eligible: blocks.length === 0,
    resource_block: blocks[0]?.reason ?? null,
    /** Each gate that stops it under the present cap, with its fix. */
    blocks,
    exclusions: RoutedTool.literals.flatMap((tool) => {
      const block = qualityBlock(model, conditions, tool);
      return block ? [{ tool, ...block }] : [];
    }),
    install_command: installed || conditions.config.provider !== "ollama" ? null : pullCommand(name),
    footprint_gb: footprint(conditions, model),
    measured_gb: measuredBytes(history) / GIB || null,
    mean_seconds: meanSeconds(history) ?? null,
    reviews: { accepted: reviews("accepted"), corrected: reviews("corrected"), rejected: reviews("rejected") },
  };
};

/** Each model and what stands in its way, by the router's own gates. With the backend down, none is installed. */
export const modelsReport = Effect.map(survey, ({ backend, installed, candidates, conditions }) => {
  const eligibleUnder = (cap: Tier) => {
    const under = cap === conditions.cap ? conditions : { ...conditions, cap, capIsChosen: true };
    return candidates
      .filter((model) => model.installed && blocksOf(model, under).length === 0)
      .filter((model) =>
        RoutedTool.literals.some(
          (tool) => model.roles.includes(under.config.routes[tool]) && !qualityBlock(model, under, tool),
        ),
      )
      .toSorted((a, b) => a.strength - b.strength)
      .map(({ name }) => name);
  };
  return {
    backend: Result.isSuccess(backend)
      ? { reachable: true, reason: null }
      : { reachable: false, reason: backend.failure.message },
    cap: conditions.cap,
    /** The names that each cap would allow, weakest first. */
    tiers: Tier.literals.map((tier) => ({ tier, eligible: eligibleUnder(tier) })),
    models: candidates.map((model) => describe(model, conditions)),
    /** Installed, but neither registered nor named. */
    unused: installed.filter((model) => !candidates.some((candidate) => candidate.installed === model)),
  };
});

export type ModelsReport = Effect.Success<typeof modelsReport>;
