import { Console, Effect, Layer } from "effect";
import { Command } from "effect/cli";
import { resolveLocalWorkerConfig } from "../../../domain/local-worker/settings.ts";
import { settingsLayer } from "../../../layers/node/settings.ts";
import { callLocalWorkerTool } from "../../local-worker/tools.ts";
import { config, json, mainOf } from "../support/cli.ts";
import { toolsLayer } from "../support/layers.ts";
import { file, measureFile, objective } from "./measure-file.ts";

const status = Command.make("status", { config, json }, (flags) =>
  callLocalWorkerTool("local_status", {}).pipe(
    Effect.flatMap((reply) => Console.log(JSON.stringify(reply, null, 2))),
    Effect.provide(
      Layer.provideMerge(toolsLayer, settingsLayer({ file: flags.config, resolver: resolveLocalWorkerConfig })),
    ),
  ),
).pipe(Command.withDescription("Print local_status as JSON."));

const benchmark = Command.make("benchmark", { file, objective, config, json }, (flags) =>
  measureFile(flags, resolveLocalWorkerConfig),
).pipe(Command.withDescription("Delegate one file, and print its size, compression, time and cache state."));

export const main = mainOf(
  Command.make("local-worker").pipe(
    Command.withDescription("Local Worker MCP's commands. With no subcommand, or with serve, it is the stdio server."),
    Command.withSubcommands([status, benchmark]),
  ),
);
