import { Console, Effect } from "effect";
import type { Agent } from "../../domain/setup/agents.ts";
import { addPolicy } from "../../domain/setup/policy.ts";
import type { Launch } from "../../domain/setup/registration.ts";
import type { SetupError } from "../../services/host.ts";
import { hookCommand, policyFileOf, throughProgram } from "./agents.ts";
import { applyReversibly, type Change, isNeeded, offer, planChange } from "./changes.ts";
import type { SetupOptions } from "./options.ts";

const registration = Effect.fnUntraced(function* (agent: Agent, launch: Launch) {
  const title = `Register with ${agent.title}`;
  const change = yield* planChange(title, agent.file, (text) => agent.registration.add(text, launch));
  return { ...change, commands: yield* throughProgram(agent, agent.addCommands?.(change.before ?? "", launch)) };
});

const policy = Effect.fnUntraced(function* (agent: Agent) {
  const file = yield* policyFileOf(agent);
  return file === undefined ? undefined : yield* planChange(`Tell ${agent.title} when to use it`, file, addPolicy);
});

const hook = Effect.fnUntraced(function* ({ id, title, hook }: Agent) {
  if (!hook) return undefined;
  const command = yield* hookCommand(id, hook.shell);
  return yield* planChange(`Shorten ${title}'s test and build output`, hook.file, (text) =>
    hook.format.add(text, command),
  );
});

/** Registers the server with one agent, then offers its policy and hook. `install` runs before anything relies on it. */
export const register = Effect.fnUntraced(function* (
  agent: Agent,
  launch: Launch,
  options: SetupOptions,
  install: Effect.Effect<void, SetupError>,
) {
  const settle = Effect.fnUntraced(function* (change: Change) {
    const accepted = !isNeeded(change) || (yield* offer(change, options.yes));
    if (accepted) yield* install;
    if (accepted && isNeeded(change)) yield* applyReversibly(change);
    return accepted;
  });

  const entry = yield* registration(agent, launch);
  if (!(yield* settle(entry))) return;
  const lines = options.policy ? yield* policy(agent) : undefined;
  if (lines) yield* settle(lines);
  const rewriting = options.hooks ? yield* hook(agent) : undefined;
  const hooked = rewriting !== undefined && (yield* settle(rewriting)) && isNeeded(rewriting);

  const state = isNeeded(entry) ? "registered. Restart it to load the tools." : "already registered.";
  yield* Console.log(`${agent.title}: ${state}`);
  if (hooked && agent.hook?.note) yield* Console.log(agent.hook.note);
  if (options.hooks && !agent.hook) yield* Console.log(`There is no hook for ${agent.title}.`);
});
