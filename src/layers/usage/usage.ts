import { readFileSync } from "node:fs";
import { Effect, Layer } from "effect";
import { CatalogSize } from "../../services/catalog-size.ts";
import { OtlpReceiver } from "../../services/usage.ts";
import { leanHeapLayer } from "../node/lean-heap.ts";
import { assetPath } from "../node/package-files.ts";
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

const catalogSizeLayer = Layer.effect(
  CatalogSize,
  Effect.cached(
    Effect.sync(() => {
      const { bridge } = JSON.parse(readFileSync(assetPath("catalog.json"), "utf8")) as { bridge: unknown };
      return Buffer.byteLength(JSON.stringify(bridge));
    }),
  ),
);

/** All that `statsReport` and `runCollector` need, on top of Settings and Database. */
export const usageLayer = Layer.mergeAll(
  usageStoreLayer,
  rolloutsLayer,
  collectorLockLayer,
  receiverLayer,
  catalogSizeLayer,
  leanHeapLayer,
);
