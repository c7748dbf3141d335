import { Effect, Layer, Option } from "effect";
import { Command, Flag } from "effect/cli";
import { AGENT_IDS, agentIdOf } from "../../domain/setup/agents.ts";
import { PROFILES } from "../../domain/setup/proposal.ts";
import { backendsLayer } from "../../layers/setup/backends.ts";
import { dialogLayer } from "../../layers/setup/dialog.ts";
import { trialLayer } from "../../layers/setup/trial.ts";
import { setup } from "../setup/setup.ts";
import { config, mainOf, optional, toggle } from "./support/cli.ts";
import { machineLayer } from "./support/setup-layers.ts";

const agents = AGENT_IDS.join(", ");

const flags = {
  client: Flag.String("client").pipe(
    Flag.withDescription(`Only this agent, installed or not: ${agents}. May be repeated`),
    Flag.filterMap(
      (name) => Option.fromUndefinedOr(agentIdOf(name)),
      () => `one of ${agents}`,
    ),
    Flag.atLeast(0),
  ),
  profile: optional(Flag.Literals("profile", PROFILES), "Use this set of models"),
  endpoint: optional(Flag.String("endpoint"), "The backend's URL. Naming another machine is consent to send it text"),
  model: optional(Flag.String("model"), "Use this model. If config.toml lists models, add it to them"),
  allow: Flag.String("allow").pipe(
    Flag.withDescription("Let the tools read this folder too. Given alone, nothing else is done. May be repeated"),
    Flag.atLeast(0),
  ),
  hooks: toggle("hooks", "Give the agent digests of test runs, and of results that it would cut"),
  policy: Flag.Boolean("policy").pipe(
    Flag.withDescription("Offer a few lines for the agent's instructions; --no-policy leaves them out"),
    Flag.withDefault(true),
  ),
  pull: toggle("pull", "Download the missing models without asking"),
  yes: toggle("yes", "Make every change without asking. Downloads need --pull").pipe(Flag.withAlias("y")),
  undo: toggle("undo", "Take out the registration, the hook and the policy"),
  purge: toggle("purge", "With --undo, also delete the configuration, the records and the cache"),
  config,
};

const layers = Layer.mergeAll(machineLayer, backendsLayer(), dialogLayer, trialLayer);

export const main = mainOf(
  Command.make("setup", flags, (options) => Effect.provide(setup(options), layers)).pipe(
    Command.withDescription(
      "Find your agents and backend, register the server, and try it. Each change is shown first.",
    ),
  ),
);
