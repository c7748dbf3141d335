import { Duration, Effect, Result } from "effect";
import { limitBytes } from "../../domain/cache-folder.ts";
import { isLoopback } from "../../domain/config/endpoint.ts";
import { findInstalled } from "../../domain/model/installed.ts";
import { modelOfRole } from "../../domain/routing/candidates.ts";
import { reportModels } from "../../domain/routing/models-report.ts";
import { plural } from "../../domain/text/plural.ts";
import { CacheFolder } from "../../services/cache-folder.ts";
import { Breaker, missingModel, OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { survey } from "../pipeline/routing.ts";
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

/** The models as they stand now. With the backend down none is installed, and each keeps its reviews and timings. */
export const modelsReport = Effect.gen(function* () {
  const { backend, installed, candidates, conditions } = yield* survey;
  if (Result.isSuccess(backend)) return reportModels(candidates, installed, conditions, undefined);
  const store = yield* Store;
  const known = yield* Effect.forEach(candidates, (model) =>
    Effect.map(store.lastDigest(model.name), (lastDigest) => ({ ...model, lastDigest })),
  );
  const history = yield* store.history([...new Set(known.flatMap(({ lastDigest }) => lastDigest ?? []))]);
  const remembered = { ...conditions, history, measures: yield* store.measures };
  return reportModels(known, installed, remembered, backend.failure.message);
});

/** The backend, the general role's model, the cap and the cache. The probe counts for the breaker, as any call does. */
export const statusReport = Effect.gen(function* () {
  const config = yield* Settings;
  const [elapsed, { backend, installed, candidates, conditions }] = yield* Effect.timed(survey);
  const model = modelOfRole(candidates, config, installed, "general")?.name ?? "";
  const found = findInstalled(installed, model);
  const details =
    found && !found.remote
      ? yield* (yield* OllamaService).describe(model).pipe(Effect.orElseSucceed(() => undefined))
      : undefined;
  const { breaker_failures: failure_threshold, breaker_cooldown_seconds: cooldown_seconds } = config.backend;
  return {
    provider: config.provider,
    endpoint: config.endpoint,
    endpoint_kind: isLoopback(config.endpoint) ? "local" : "lan",
    reachable: Result.isSuccess(backend),
    latency_ms: Result.isSuccess(backend) ? Math.round(Duration.toMillis(elapsed)) : null,
    model,
    model_available: found !== undefined && !found.remote,
    context_length: details?.contextLength ?? null,
    capabilities: details?.capabilities ?? [],
    cap: conditions.cap,
    circuit_breaker: { ...(yield* (yield* Breaker).state), failure_threshold, cooldown_seconds },
    cache: yield* cacheReport,
    error: Result.isFailure(backend)
      ? backend.failure.message
      : found
        ? null
        : missingModel(model, config.provider).message,
  };
});
