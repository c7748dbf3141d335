import { dirname, join, resolve } from "node:path";
import { Console, DateTime, Effect, FileSystem, Layer, Option, Result } from "effect";
import { Argument, Command, Flag } from "effect/cli";
import { benchmarkProject, cases as builtInCases } from "../../domain/benchmark/cases.ts";
import { CaseLine, caseOf } from "../../domain/benchmark/score.ts";
import { decodeStrictly } from "../../domain/input/strict-decoding.ts";
import { decodeText } from "../../layers/node/decode.ts";
import { scratchFolder } from "../../layers/node/scratch-folder.ts";
import { loadSettings } from "../../layers/node/settings.ts";
import { Progress } from "../../services/caller.ts";
import { InputError } from "../../services/fs.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { pairedBenchmark, pairedText } from "../benchmark.ts";
import { config, json, mainOf, optional, report, toggle } from "./support/cli.ts";
import { stateLayer, toolsLayer } from "./support/layers.ts";
import { file, measureFile, objective } from "./local-worker/measure-file.ts";

const options = {
  file: Argument.optional(file),
  objective,
  paired: toggle("paired", "Run the built-in cases through each installed model, and with none"),
  models: Flag.String("model").pipe(
    Flag.withDescription("With --paired, only this model; may be repeated"),
    Flag.atLeast(0),
  ),
  cases: optional(Flag.String("cases"), "With --paired, a JSON-lines file of your own cases"),
  config,
  json,
};

const onOneLine = (message: string) =>
  Effect.sync(() => void (process.stderr.isTTY && process.stderr.write(`\r\u001b[K${message}`)));

/** The cases of a file, whose folder is their project. */
const casesIn = Effect.fnUntraced(function* (file: string) {
  const fs = yield* FileSystem.FileSystem;
  const bytes = yield* Effect.mapError(fs.readFile(file), () => new InputError({ message: `${file} cannot be read.` }));
  const lines = decodeText(bytes)
    .split("\n")
    .flatMap((line, at) => {
      const parsed = Result.try({ try: (): unknown => JSON.parse(line), catch: () => "It is not JSON." });
      const decoded = Result.flatMap(parsed, (value) => decodeStrictly(CaseLine, value));
      return line.trim() === ""
        ? []
        : [Result.mapError(decoded, (why) => new InputError({ message: `${file}:${at + 1}: ${why}` }))];
    });
  return { cases: (yield* Effect.fromResult(Result.all(lines))).map(caseOf), root: dirname(resolve(file)) };
});

const comparePaired = Effect.fnUntraced(function* (flags: {
  readonly models: ReadonlyArray<string>;
  readonly cases: string | undefined;
  readonly config: string | undefined;
  readonly json: boolean;
}) {
  const own = yield* loadSettings({ file: flags.config });
  // Its calls go to a store of their own, so that they never count as the user's.
  const state = yield* scratchFolder();
  const { cases, root } =
    flags.cases === undefined
      ? { cases: builtInCases, root: yield* scratchFolder(benchmarkProject) }
      : yield* casesIn(flags.cases);
  const settings = { ...own, source_root: root, data_dir: state, cache_dir: state };
  const rows = yield* pairedBenchmark(cases, flags.models).pipe(
    Effect.provideService(Progress, onOneLine),
    Effect.ensuring(onOneLine("")),
    Effect.provide(Layer.provideMerge(toolsLayer, Layer.succeed(Settings, settings))),
  );
  yield* report(flags, rows, pairedText);

  const measures = rows.flatMap(({ digest, kinds }) =>
    digest === null ? [] : kinds.map((kind) => ({ ...kind, digest })),
  );
  yield* Store.use((store) => store.saveMeasures(measures)).pipe(
    Effect.provide(Layer.provide(stateLayer, Layer.succeed(Settings, own)), { local: true }),
  );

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
