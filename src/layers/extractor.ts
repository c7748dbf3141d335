import { Effect, Layer, type Scope } from "effect";
import type { CacheFolder } from "../services/cache-folder.ts";
import { Extractor } from "../services/extractor.ts";
import type { Settings } from "../services/settings.ts";
import { recentIndexes } from "./documents/recent-indexes.ts";
import { cacheFolderLayer } from "./node/cache-folder.ts";

export const extractorLayer = Layer.effect(
  Extractor,
  Effect.gen(function* () {
    const services = yield* Effect.context<Settings | CacheFolder | Scope.Scope>();
    const extraction = yield* Effect.promise(() => import("./documents/extraction.ts")).pipe(
      Effect.flatMap(({ makeExtraction }) => Effect.provide(makeExtraction, services)),
      Effect.cached,
    );
    return {
      extract: (source, format) =>
        Effect.flatMap(Effect.uninterruptible(extraction), (extract) => extract(source, format)),
      remember: recentIndexes(),
    };
  }),
).pipe(Layer.provide(cacheFolderLayer));
