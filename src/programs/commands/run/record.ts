import { Effect, Layer, References } from "effect";
import type { RunFacts } from "./digest.ts";
import type { Caller } from "../../../domain/usage/callers.ts";
import { settingsLayer } from "../../../layers/node/settings.ts";
import { databaseLayer } from "../../../layers/sqlite/database.ts";
import { storeLayer } from "../../../layers/sqlite/store.ts";
import { recorded } from "../../pipeline/recording.ts";

/** Counts a digest in `stats`. A sandbox may forbid that, which is nothing to tell the command's reader. */
export const recordDigest = (
  { id, bytes }: RunFacts,
  returnedBytes: number,
  config: string | undefined,
  caller: Caller,
) =>
  recorded("run", (_, record) => record({ id, taskId: id, inputBytes: bytes, returnedBytes, caller })).pipe(
    Effect.provide(storeLayer.pipe(Layer.provide(databaseLayer), Layer.provide(settingsLayer({ file: config })))),
    Effect.provideService(References.MinimumLogLevel, "None"),
    Effect.ignoreCause,
    Effect.runPromise,
  );
