import { Command } from "effect/cli";
import { config, json, mainOf } from "./cli.ts";
import { file, measureFile, objective } from "./measure-file.ts";

export const main = mainOf(
  Command.make("benchmark", { file, objective, config, json }, (flags) => measureFile(flags, "bridge")).pipe(
    Command.withDescription("One file's size, compression, time and cache state."),
  ),
);
