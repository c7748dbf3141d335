import { Effect, Layer } from "effect";
import { Command } from "effect/cli";
import { backendsLayer } from "../../layers/setup/backends.ts";
import { checkAgents, checkBackend, checkConfig, checkFolders, checkRuntime, error, type Finding } from "../doctor.ts";
import { columns } from "../reports/layout.ts";
import { config, failExit, json, mainOf, report, withLayers } from "./support/cli.ts";
import { routingLayer } from "./support/layers.ts";
import { machineLayer } from "./support/setup-layers.ts";

const forPerson = (findings: ReadonlyArray<Finding>) =>
  columns(findings.map(({ status, check, detail }) => [status, check, detail]));

export const main = mainOf(
  Command.make("doctor", { config, json }, (flags) =>
    Effect.gen(function* () {
      const configured = yield* Effect.all([checkConfig, checkFolders, checkBackend, checkAgents]).pipe(
        withLayers(flags, Layer.merge(routingLayer, backendsLayer())),
        Effect.catchTag("SettingsError", ({ message }) => Effect.succeed([[error("config", message)]])),
      );
      const findings = [...(yield* checkRuntime), ...configured.flat()];
      yield* report(flags, findings, forPerson);
      if (findings.some(({ status }) => status === "error")) yield* failExit;
    }).pipe(Effect.provide(machineLayer)),
  ).pipe(Command.withDescription("What is wrong, and the exact fix. Exits with 1 on an error, but not on a warning.")),
);
