import { Effect } from "effect";
import { Command } from "effect/cli";
import { verifyModels } from "../checks.ts";
import { columns } from "../reports/layout.ts";
import { config, failExit, json, mainOf, report, withLayers } from "./support/cli.ts";
import { routingLayer } from "./support/layers.ts";

export const main = mainOf(
  Command.make("verify-models", { config, json }, (flags) =>
    Effect.gen(function* () {
      const rows = yield* verifyModels;
      yield* report(flags, rows, () =>
        columns(rows.map(({ role, model, status, detail }) => [role, model ?? "-", status, detail])),
      );
      if (rows.some(({ status }) => status === "error")) yield* failExit;
    }).pipe(withLayers(flags, routingLayer)),
  ).pipe(Command.withDescription("Call each role's model, subject to the cap. Exits with 1 if one fails.")),
);
