import type { Config } from "../config/config.ts";
import { isCloudTag } from "../model/installed.ts";
import { type Candidate, GIB } from "./candidates.ts";
import { type Kind, type Measure, missOf } from "./measure.ts";
import type { ModelHistory } from "./records.ts";
import { Tier, tierRank } from "./vocabulary.ts";

/** Billions of active parameters, GiB of memory, and mean seconds a call. */
const TIER_LIMITS: Record<Tier, readonly [number, number, number]> = {
  Light: [4, 6, 45],
  Medium: [8, 12, 120],
  Large: [16, 24, 300],
  Maximum: [1000, 512, 600],
};

/** All that the gates look at. */
export interface Conditions {
  readonly config: Config;
  readonly cap: Tier;
  /** The user saved or configured the cap, so it also binds a model that is only named. */
  readonly capIsChosen: boolean;
  readonly history: ReadonlyArray<ModelHistory>;
  readonly measures?: ReadonlyArray<Measure>;
}

/** Why a model may not be used, and what the user can do about it. */
export interface Block {
  readonly gate: "disabled" | "cloud" | "cap" | "memory" | "latency" | "quality" | "measure";
  readonly reason: string;
  readonly fix: string;
}

const RESET = "localagentbridge models --reset";

const raiseTo = (tier: Tier) => `Raise the cap with: localagentbridge cap ${tier}`;

/** The fix for needing more of one of a tier's limits: the lowest cap that allows that much, if one does. */
const raiseFor = ({ config }: Conditions, limit: 0 | 1 | 2, needed: number) => {
  const tier = Tier.literals.find((each) => (config.adaptive.limits?.[each] ?? TIER_LIMITS[each])[limit] >= needed);
  return tier ? raiseTo(tier) : "No cap allows that much. Raise adaptive.limits in config.toml";
};

const digestOf = (model: Candidate) => model.installed?.digest ?? model.lastDigest;

const limitsOf = ({ config, cap, capIsChosen }: Conditions, model: Candidate) => {
  const own = config.adaptive.limits?.[cap];
  const [parameters, memory, seconds] =
    own ?? (model.registered || capIsChosen ? TIER_LIMITS[cap] : [Infinity, Infinity, Infinity]);
  return { parameters, memory, seconds };
};

export const historyOf = ({ history }: Pick<Conditions, "history">, model: Candidate) =>
  history.filter(({ digest }) => digest === digestOf(model));

export const measuredBytes = (history: ReadonlyArray<ModelHistory>) =>
  Math.max(0, ...history.map(({ allocationBytes }) => allocationBytes ?? 0));

export const meanSeconds = (history: ReadonlyArray<ModelHistory>) => {
  const timed = history.reduce((sum, { timedAttempts }) => sum + timedAttempts, 0);
  return timed === 0
    ? undefined
    : history.reduce((sum, each) => sum + (each.meanSeconds ?? 0) * each.timedAttempts, 0) / timed;
};

/** The larger of weights plus reserve and the measured allocation, in GiB. */
export const footprint = (conditions: Conditions, model: Candidate) => {
  const weights = model.weight_gb ?? (model.installed?.bytes ?? 0) / GIB;
  return Math.max(
    weights + conditions.config.adaptive.runtime_reserve_gb,
    measuredBytes(historyOf(conditions, model)) / GIB,
  );
};

type Gate = (model: Candidate, conditions: Conditions) => Block | false;

const disabled: Gate = ({ enabled, disabled_reason }) =>
  !enabled && {
    gate: "disabled",
    reason: `is disabled${disabled_reason ? ` (${disabled_reason})` : ""}`,
    fix: "Set enabled = true in its registry entry.",
  };

const cloud: Gate = ({ name, installed }) =>
  (isCloudTag(name) || installed?.remote === true) && {
    gate: "cloud",
    reason: "is cloud-hosted, and is refused",
    fix: "Name a model that runs on the backend itself.",
  };

const cap: Gate = (model, conditions) => {
  const needed = model.experimental ? "Maximum" : model.min_tier;
  if (needed !== undefined) {
    const fix = raiseTo(needed);
    return tierRank(needed) > tierRank(conditions.cap) && { gate: "cap", reason: `needs the ${needed} cap`, fix };
  }
  const active = model.active_parameters_b ?? model.total_parameters_b ?? model.installed?.parametersB ?? 0;
  const { parameters } = limitsOf(conditions, model);
  const reason = `has ${active}B active parameters, and ${conditions.cap} allows ${parameters}B`;
  // A backend reports a "4B" model as 4.0B or 4.3B.
  const counted = model.registered ? active : Math.floor(active);
  return counted > parameters && { gate: "cap", reason, fix: raiseFor(conditions, 0, counted) };
};

const memory: Gate = (model, conditions) => {
  const tier = limitsOf(conditions, model).memory;
  const budget = conditions.config.adaptive.memory_budget_gb ?? Infinity;
  const needed = footprint(conditions, model);
  return (
    needed > Math.min(tier, budget) && {
      gate: "memory",
      reason: `needs ${needed.toFixed(1)} GiB, and the limit is ${Math.min(tier, budget)}`,
      fix: needed > budget ? "Raise adaptive.memory_budget_gb in config.toml." : raiseFor(conditions, 1, needed),
    }
  );
};

const latency: Gate = (model, conditions) => {
  const mean = meanSeconds(historyOf(conditions, model)) ?? 0;
  const { seconds } = limitsOf(conditions, model);
  const reason = `takes ${Math.round(mean)} s a call, and ${conditions.cap} allows ${seconds}`;
  return (
    mean > seconds && {
      gate: "latency",
      reason,
      fix: `${raiseFor(conditions, 2, mean)}, or forget the timings with: ${RESET}`,
    }
  );
};

/** The user's own reviews on a tool, or else the rates that the registry entry brings. */
const ratesOf = (model: Candidate, conditions: Conditions, tool: string) => {
  const {
    accepted = 0,
    corrected = 0,
    rejected = 0,
  } = historyOf(conditions, model).find((each) => each.tool === tool)?.reviews ?? {};
  const cases = accepted + corrected + rejected;
  return cases === 0
    ? model.reliability?.[tool]
    : { reviewed_cases: cases, accepted_rate: accepted / cases, rejected_rate: rejected / cases };
};

export const qualityBlock = (model: Candidate, conditions: Conditions, tool: string): Block | undefined => {
  const { min_reviewed_cases, min_accepted_rate, max_rejected_rate } = conditions.config.adaptive;
  const rates = ratesOf(model, conditions, tool);
  if (!rates || rates.reviewed_cases < min_reviewed_cases) return undefined;
  if (rates.accepted_rate >= min_accepted_rate && rates.rejected_rate <= max_rejected_rate) return undefined;
  const [accepted, rejected] = [rates.accepted_rate, rates.rejected_rate].map((rate) => Math.round(rate * 100));
  const reason = `was ${accepted}% accepted and ${rejected}% rejected in ${rates.reviewed_cases} reviews`;
  const fix =
    rates === model.reliability?.[tool]
      ? `Those rates are in its registry entry. Remove ${tool} from its reliability in config.toml.`
      : `Reviews count for 30 days. Forget them now with: ${RESET}`;
  return { gate: "quality", reason, fix };
};

export const measureBlock = (model: Candidate, { measures }: Conditions, kind: Kind | undefined): Block | undefined => {
  const measure = measures?.find((each) => each.digest === digestOf(model) && each.kind === kind);
  const reason = measure && missOf(measure);
  const fix = `Measure it again with: localagentbridge benchmark --paired, or forget the result with: ${RESET}`;
  return reason === undefined ? undefined : { gate: "measure", reason: `${reason}, when it was measured`, fix };
};

/** Every gate that stops a model, whatever the tool. */
export const blocksOf = (model: Candidate, conditions: Conditions) =>
  [disabled, cloud, cap, memory, latency].flatMap((gate) => gate(model, conditions) || []);

/** The first gate that stops a model from taking a tool's call. Only a call whose prose makes claims has a `kind`. */
export const blockFor = (model: Candidate, conditions: Conditions, tool: string, kind?: Kind) =>
  blocksOf(model, conditions)[0] ?? qualityBlock(model, conditions, tool) ?? measureBlock(model, conditions, kind);
