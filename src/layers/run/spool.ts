import { readFileSync } from "node:fs";
import { Effect, Layer, Schema } from "effect";
import { Spool } from "../../services/spool.ts";
import { fileSource } from "../node/file-source.ts";
import { filesOf, isPrivate, RUN_ID, shownFileOf, spoolFolders } from "./spool-files.ts";

/** A run's output as a source. It has no path, as inline text has none: it is not a file of the project. */
export const spooledOutput = (file: string) =>
  Effect.map(fileSource(file, "The saved output"), (source) => ({ ...source, path: undefined }));

const decodeShown = Schema.decodeEffect(
  Schema.fromJsonString(
    Schema.Struct({ question: Schema.String, shown: Schema.Array(Schema.String), extra: Schema.Finite }),
  ),
);

const findIn = Effect.fnUntraced(function* (folder: string, id: string) {
  if (!(yield* Effect.try(() => isPrivate(folder)))) return undefined;
  const files = filesOf(folder, id);
  const exitCode = Effect.try(() => Number.parseInt(readFileSync(files.exitCode, "utf8")));
  return {
    output: yield* spooledOutput(files.output),
    exitCode: yield* Effect.orElseSucceed(exitCode, () => undefined),
    digest: yield* Effect.try(() => readFileSync(shownFileOf(files.output), "utf8")).pipe(
      Effect.flatMap(decodeShown),
      Effect.orElseSucceed(() => undefined),
    ),
  };
});

export const spoolLayer = Layer.succeed(Spool, {
  find: Effect.fnUntraced(function* (id) {
    for (const folder of RUN_ID.test(id) ? spoolFolders() : []) {
      const run = yield* Effect.orElseSucceed(findIn(folder, id), () => undefined);
      if (run) return run;
    }
    return undefined;
  }),
});
