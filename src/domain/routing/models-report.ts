import { type InstalledModel, pullCommand } from "../model/installed.ts";
import { isForChat } from "../setup/proposal.ts";
import { type Candidate, GIB } from "./candidates.ts";
import {
  blocksOf,
  type Conditions,
  footprint,
  historyOf,
  meanSeconds,
  measureBlock,
  measuredBytes,
  qualityBlock,
} from "./eligibility.ts";
import { Kind } from "./measure.ts";
import { type Review, RoutedTool, Tier } from "./vocabulary.ts";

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
    /** The tools that reviews keep it from, and the kinds of task that its measure keeps it from. */
    exclusions: [
      ...RoutedTool.literals.map((tool) => ({ tool, block: qualityBlock(model, conditions, tool) })),
      ...Kind.literals.map((kind) => ({ tool: kind, block: measureBlock(model, conditions, kind) })),
    ].flatMap(({ tool, block }) => (block ? [{ tool, ...block }] : [])),
    install_command: installed || conditions.config.provider !== "ollama" ? null : pullCommand(name),
    footprint_gb: footprint(conditions, model),
    measured_gb: measuredBytes(history) / GIB || null,
    mean_seconds: meanSeconds(history) ?? null,
    reviews: { accepted: reviews("accepted"), corrected: reviews("corrected"), rejected: reviews("rejected") },
  };
};

const takesSomeTool = (model: Candidate, conditions: Conditions) =>
  RoutedTool.literals.some(
    (tool) => model.roles.includes(conditions.config.routes[tool]) && !qualityBlock(model, conditions, tool),
  );

const eligibleUnder = (conditions: Conditions, candidates: ReadonlyArray<Candidate>) =>
  candidates
    .filter((model) => model.installed && blocksOf(model, conditions).length === 0 && takesSomeTool(model, conditions))
    .toSorted((a, b) => a.strength - b.strength)
    .map(({ name }) => name);

/** Each model and what stands in its way, by the router's own gates. `outage` says why the backend gave no list. */
export const reportModels = (
  candidates: ReadonlyArray<Candidate>,
  installed: ReadonlyArray<InstalledModel>,
  conditions: Conditions,
  outage: string | undefined,
) => ({
  backend: { reachable: outage === undefined, reason: outage ?? null },
  use_model: conditions.config.use_model,
  cap: conditions.cap,
  cap_is_chosen: conditions.capIsChosen,
  /** The names that each cap would allow, weakest first. */
  tiers: Tier.literals.map((tier) => ({
    tier,
    eligible: eligibleUnder({ ...conditions, cap: tier, capIsChosen: true }, candidates),
  })),
  /** The same with no cap saved. Null where config.toml sets `default_cap`, so that one is always chosen. */
  without_cap: conditions.config.cap_is_set
    ? null
    : eligibleUnder({ ...conditions, cap: conditions.config.adaptive.default_cap, capIsChosen: false }, candidates),
  models: candidates.map((model) => describe(model, conditions)),
  /** Installed, but neither registered nor named. */
  unused: installed
    .filter((model) => !candidates.some((candidate) => candidate.installed === model))
    .map((model) => ({ ...model, for_chat: isForChat(model.name) })),
});

export type ModelsReport = ReturnType<typeof reportModels>;
