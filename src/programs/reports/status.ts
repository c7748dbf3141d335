import { Duration, Effect, Result } from "effect";
import { isLoopback } from "../../domain/config/endpoint.ts";
import { modelOfRole } from "../../domain/routing/candidates.ts";
import { findInstalled } from "../../domain/model/installed.ts";
import { Breaker, missingModel, OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";
import { survey } from "../pipeline/routing.ts";
import { cacheReport } from "./cache.ts";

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
