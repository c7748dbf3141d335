import { Effect } from "effect";
import { limitBytes } from "../../domain/cache/eviction.ts";
import { plural } from "../../domain/text/plural.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { byteSize } from "./layout.ts";

export const cacheReport = Effect.gen(function* () {
  const { cache: rules } = yield* Settings;
  const { entries, expired, bytes } = yield* (yield* CacheFolder).usage;
  const { hits, misses } = yield* (yield* Store).cacheCounts;
  const hit_rate = hits === 0 ? 0 : Math.round((hits / (hits + misses)) * 1000) / 10;
  return {
    enabled: rules.enabled,
    size_bytes: bytes,
    limit_bytes: limitBytes(rules),
    entries,
    hits,
    misses,
    hit_rate,
    expired,
  };
});

export const cacheLine = (cache: Effect.Success<typeof cacheReport>) =>
  `${cache.enabled ? "" : "off; "}${plural(cache.entries, "answer")}, ${byteSize(cache.size_bytes)} of ${byteSize(cache.limit_bytes)}, ${cache.hits} hits and ${cache.misses} misses`;
