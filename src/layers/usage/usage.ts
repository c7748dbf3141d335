import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Array as Arr, Effect, Layer, Option, Schema } from "effect";
import { Connections, OtlpReceiver } from "../../services/usage.ts";
import { Settings } from "../../services/settings.ts";
import { connectionsFolder } from "../node/connections.ts";
import { leanHeapLayer } from "../node/lean-heap.ts";
import { collectorLockLayer } from "../sqlite/collector-lock.ts";
import { usageStoreLayer } from "../sqlite/usage-store.ts";
import { rolloutsLayer } from "./rollouts.ts";

const receiverLayer = Layer.succeed(OtlpReceiver, {
  listen: (port, save) =>
    Effect.flatMap(
      Effect.promise(() => import("./otlp-server.ts")),
      ({ listen }) => listen(port, save),
    ),
});

const SavedConnection = Schema.Struct({
  caller: Schema.TemplateLiteral(["agent:", Schema.String]),
  at: Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: Date.UTC(9999, 0) })),
  listBytes: Schema.Int,
});

const namesIn = Option.liftThrowable((folder: string) => readdirSync(folder));

const connectionIn = Option.liftThrowable((file: string) =>
  Schema.decodeSync(Schema.fromJsonString(SavedConnection))(readFileSync(file, "utf8")),
);

/** The folder is missing until an agent connects, and a file is empty for the moment in which it is rewritten. */
const connectionsLayer = Layer.effect(
  Connections,
  Settings.useSync(({ data_dir }) =>
    Effect.sync(() => {
      const folder = connectionsFolder(data_dir);
      const names = Option.getOrElse(namesIn(folder), () => []);
      return Arr.getSomes(names.map((name) => connectionIn(join(folder, name))));
    }),
  ),
);

/** All that `statsReport` and `runCollector` need, on top of Settings and Database. */
export const usageLayer = Layer.mergeAll(
  usageStoreLayer,
  rolloutsLayer,
  collectorLockLayer,
  receiverLayer,
  connectionsLayer,
  leanHeapLayer,
);
