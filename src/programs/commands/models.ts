import { Effect } from "effect";
import { Command } from "effect/cli";
import type { ModelsReport } from "../../domain/routing/models-report.ts";
import { Store } from "../../services/store.ts";
import { columns } from "../reports/layout.ts";
import { modelsReport } from "../reports/status.ts";
import { config, configFlag, failExit, json, mainOf, report, toggle, withLayers } from "./support/cli.ts";
import { routingLayer } from "./support/layers.ts";

const forPerson = ({ backend, cap, cap_is_chosen, models, unused }: ModelsReport) => {
  const yesNo = (value: boolean) => (value ? "yes" : "no");
  const table = columns([
    [
      "model",
      "roles",
      "strength",
      "installed",
      cap_is_chosen ? `eligible at ${cap}` : "eligible",
      "GiB",
      "accepted/corrected/rejected",
    ],
    ...models.map((model) => [
      model.name,
      model.roles.join(","),
      String(model.strength),
      backend.reachable ? yesNo(model.installed) : "unknown",
      yesNo(model.resource_eligible),
      model.footprint_gb.toFixed(1),
      Object.values(model.reviews).join("/"),
    ]),
  ]);
  const fixes = models.flatMap(({ name, install_command, blocks, exclusions }) => [
    ...(backend.reachable && install_command ? [`${name} is not installed. Run: ${install_command}`] : []),
    ...blocks.map(({ reason, fix }) => `${name} ${reason}. ${fix}`),
    ...exclusions.map(({ tool, reason, fix }) => `${name} ${reason} on ${tool}. ${fix}`),
  ]);
  const others =
    unused.length > 0 && `Installed, and not in the registry: ${unused.map(({ name }) => name).join(", ")}`;
  return [table, [backend.reason, ...fixes, others].filter(Boolean).join("\n")].filter(Boolean).join("\n\n");
};

const reset = toggle("reset", "Forget the reviews and timings that exclude models");

export const main = mainOf(
  Command.make("models", { reset, config, json }, (flags) =>
    Effect.gen(function* () {
      if (flags.reset) yield* (yield* Store).resetHistory;
      const state = yield* modelsReport;
      const flag = flags.config === undefined ? "" : configFlag(flags.config);
      yield* report(flags, state, () => forPerson(state).replaceAll(": localagentbridge", (start) => start + flag));
      if (!flags.reset && state.models.some(({ enabled, installed }) => enabled && !installed)) yield* failExit;
    }).pipe(withLayers(flags, routingLayer)),
  ).pipe(Command.withDescription("The registry and each model's eligibility. Exits with 1 if a model is missing.")),
);
