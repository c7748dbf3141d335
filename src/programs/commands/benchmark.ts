import { join } from "node:path";
import { Console, DateTime, Effect, FileSystem, Layer, Option } from "effect";
import { Argument, Command, Flag } from "effect/cli";
import { benchmarkProject } from "../../domain/benchmark/cases.ts";
import { scratchFolder } from "../../layers/node/scratch-folder.ts";
import { loadSettings } from "../../layers/node/settings.ts";
import { Progress } from "../../services/caller.ts";
import { InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { pairedBenchmark, pairedText } from "../benchmark.ts";
import { config, json, mainOf, report, toggle } from "./support/cli.ts";
import { toolsLayer } from "./support/layers.ts";
import { file, measureFile, objective } from "./local-worker/measure-file.ts";

const options = {
  file: Argument.optional(file),
  objective,
  paired: toggle("paired", "Run the built-in cases through each installed model, and with none"),
  models: Flag.String("model").pipe(
    Flag.withDescription("With --paired, only this model; may be repeated"),
    Flag.atLeast(0),
  ),
  config,
  json,
};

const onOneLine = (message: string) =>
  Effect.sync(() => void (process.stderr.isTTY && process.stderr.write(`\r\u001b[K${message}`)));

const comparePaired = Effect.fnUntraced(function* (flags: {
  readonly models: ReadonlyArray<string>;
  readonly config: string | undefined;
  readonly json: boolean;
}) {
  const own = yield* loadSettings({ file: flags.config });
  // Its calls go to a store of their own, so that they never count as the user's.
  const state = yield* scratchFolder();
  const settings = { ...own, source_root: yield* scratchFolder(benchmarkProject), data_dir: state, cache_dir: state };
  const rows = yield* pairedBenchmark(flags.models).pipe(
    Effect.provideService(Progress, onOneLine),
    Effect.ensuring(onOneLine("")),
    Effect.provide(Layer.provideMerge(toolsLayer, Layer.succeed(Settings, settings))),
  );
  yield* report(flags, rows, pairedText);

  const fs = yield* FileSystem.FileSystem;
  const folder = join(own.data_dir, "benchmarks");
  const saved = join(folder, `${DateTime.formatIso(yield* DateTime.now).replaceAll(":", "-")}.json`);
  yield* fs.makeDirectory(folder, { recursive: true, mode: 0o700 });
  yield* fs.writeFileString(saved, JSON.stringify(rows, null, 2));
  yield* Console.error(`\nEach case's result is in ${saved}`);
}, Effect.scoped);

export const main = mainOf(
  Command.make(
    "benchmark",
    options,
    Effect.fnUntraced(function* (flags) {
      if (flags.paired === Option.isSome(flags.file))
        return yield* new InputError({ message: "Name a file, or pass --paired." });
      if (Option.isSome(flags.file)) yield* measureFile({ ...flags, file: flags.file.value });
      else yield* comparePaired(flags);
    }),
  ).pipe(
    Command.withDescription(
      "One file's size, compression, time and cache state; or the installed models side by side.",
    ),
  ),
);
