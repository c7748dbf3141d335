import { sameModel } from "../model/installed.ts";
import type { Candidate } from "./candidates.ts";
import { blockFor, type Conditions } from "./eligibility.ts";
import type { Kind } from "./measure.ts";
import type { Role, RoutedTool, RoutingHints } from "./vocabulary.ts";

const MODERATE_STRENGTH = 2;

export interface RouteRequest {
  readonly tool: RoutedTool;
  readonly kind?: Kind | undefined;
  readonly role: Role;
  readonly roleDefault: string | undefined;
  readonly hints: RoutingHints;
  /** The content and the task together. */
  readonly inputChars: number;
  /** Of the logical task, in every process. */
  readonly attemptsSpent: number;
  /** The strength of the strongest model that has answered the task; 0 for none. */
  readonly strengthTried: number;
}

export interface Handoff {
  readonly kind: "handoff";
  /** For counting. */
  readonly code: string;
  readonly reason: string;
  /** What the user can do about it. */
  readonly fix?: string;
}

export type Decision = Handoff | { readonly kind: "ask"; readonly model: Candidate; readonly why: string };

export const handoff = (code: string, reason: string): Handoff => ({ kind: "handoff", code, reason });

export const attemptLimit = handoff("attempt_limit", "The task has spent its attempts.");

const ask = (model: Candidate, why: string): Decision => ({ kind: "ask", model, why });

const named = (models: ReadonlyArray<Candidate>, name: string | undefined) =>
  models.find((model) => name !== undefined && sameModel(model.name, name));

const weakestFirst = (a: Candidate, b: Candidate) =>
  a.strength - b.strength || (a.weight_gb ?? 0) - (b.weight_gb ?? 0) || (a.name < b.name ? -1 : 1);

const isSmallJob = ({ tool, hints, inputChars }: RouteRequest, { config: { adaptive }, cap }: Conditions) =>
  (tool === "find_relevant_context" || tool === "summarize_context") &&
  hints.complexity !== "moderate" &&
  inputChars <= (cap === "Maximum" ? adaptive.maximum_trivial_max_chars : adaptive.trivial_max_chars);

/** Chooses among eligible models, given weakest first. */
const choose = (
  eligible: readonly [Candidate, ...Array<Candidate>],
  request: RouteRequest,
  conditions: Conditions,
): Decision => {
  const { preferred_model, lightweight_model } = conditions.config.adaptive;
  const byDefault = named(eligible, request.roleDefault);
  if (byDefault && !byDefault.registered) return ask(byDefault, `Named for the ${request.role} role.`);

  if (preferred_model !== undefined) {
    const lightweight = isSmallJob(request, conditions) && named(eligible, lightweight_model);
    if (lightweight) return ask(lightweight, "A small job goes to the lightweight model.");
    const preferred = named(eligible, preferred_model);
    if (preferred) return ask(preferred, "Substantive work goes to the preferred model.");
    return ask(
      eligible.at(-1) ?? eligible[0],
      `The strongest eligible under ${conditions.cap}, as ${preferred_model} is not.`,
    );
  }
  if (request.strengthTried > 0) return ask(eligible[0], "The next stronger eligible model.");
  if (byDefault) return ask(byDefault, `The default of the ${request.role} role.`);
  return ask(eligible[0], `The smallest eligible model for the ${request.role} role.`);
};

/** Which model takes the next attempt, or why none does. Never a retry, a downgrade or a substitute for a missing model. */
export const decide = (
  candidates: ReadonlyArray<Candidate>,
  request: RouteRequest,
  conditions: Conditions,
): Decision => {
  const { adaptive } = conditions.config;
  const { hints, role, tool, kind } = request;
  if (hints.complexity === "complex") return handoff("complex", "Complex work stays with the agent.");
  if (request.attemptsSpent >= adaptive.max_attempts) return attemptLimit;

  const ofRole = candidates.filter((model) => model.roles.includes(role)).toSorted(weakestFirst);
  const fixed = named(candidates, request.roleDefault) ?? ofRole[0];
  const pool = adaptive.enabled ? ofRole : fixed ? [fixed] : [];
  if (pool.length === 0) return handoff("no_model_for_role", `No model is registered for the ${role} role.`);

  // Asked for a stronger model before any has answered: stronger than the one that small jobs get.
  const usual = adaptive.preferred_model === undefined ? fixed : named(candidates, adaptive.lightweight_model);
  const beaten = request.strengthTried || (hints.stronger ? (usual?.strength ?? 0) : 0);
  const needed = Math.max(beaten + 1, hints.complexity === "moderate" ? MODERATE_STRENGTH : 0);
  const strongEnough = pool.filter(({ strength }) => strength >= needed);
  const [first, ...others] = strongEnough.filter((model) => !blockFor(model, conditions, tool, kind));
  if (first) return choose([first, ...others], request, conditions);

  const [nearest] = strongEnough;
  const block = nearest && blockFor(nearest, conditions, tool, kind);
  if (block) return { ...handoff(`${block.gate}_gate`, `${nearest.name} ${block.reason}.`), fix: block.fix };
  return handoff(
    "no_stronger_model",
    beaten > 0 ? "No registered model is stronger." : `Moderate work needs strength ${needed}.`,
  );
};
