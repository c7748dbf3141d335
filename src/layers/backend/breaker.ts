import { Clock, Context, Effect, Layer } from "effect";
import {
  BackendUnavailable,
  Breaker,
  type BreakerState,
  type ChatError,
  OllamaService,
} from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";

type Kind = "list" | "chat";

/** Fails fast: a deadline on each prompt, and no call at all to a backend that has just failed several in a row. */
export const breakerLayer = Layer.effectContext(
  Effect.gen(function* () {
    const { backend, timeout_seconds } = yield* Settings;
    const inner = yield* OllamaService;
    let failures = 0;
    let openUntil = 0;
    let last: { readonly kind: Kind; readonly error: BackendUnavailable } | undefined;

    const stateAt = (now: number): BreakerState => {
      const remaining = Math.max(0, Math.ceil((openUntil - now) / 1000));
      if (failures < backend.breaker_failures) return { state: "closed", failures, cooldown_remaining_seconds: 0 };
      return { state: remaining > 0 ? "open" : "half_open", failures, cooldown_remaining_seconds: remaining };
    };

    const guard = <A, E extends ChatError>(kind: Kind, call: Effect.Effect<A, E>) =>
      Effect.gen(function* () {
        const now = yield* Clock.currentTimeMillis;
        const { state, cooldown_remaining_seconds: wait } = stateAt(now);
        if (state === "open") {
          const message = `${last?.error.message} The circuit breaker is open for ${wait} s more.`;
          return yield* new BackendUnavailable({ code: "breaker_open", message });
        }
        // A backend whose prompts time out still lists its models, which proves nothing.
        const isProof = kind === "chat" || last?.kind !== "chat";
        // The one trial keeps the others out while it runs.
        if (state === "half_open" && isProof) openUntil = now + backend.breaker_cooldown_seconds * 1000;

        const result = yield* Effect.result(call);
        const error = result._tag === "Failure" ? result.failure : undefined;
        if (error instanceof BackendUnavailable && (error.code === "unreachable" || error.code === "timeout")) {
          failures++;
          last = { kind, error };
          openUntil = (yield* Clock.currentTimeMillis) + backend.breaker_cooldown_seconds * 1000;
        } else if (isProof) failures = 0;
        return yield* Effect.fromResult(result);
      });

    const timedOut = new BackendUnavailable({
      code: "timeout",
      message: `The model did not answer in ${timeout_seconds} s. Raise timeout_seconds, or use a smaller model.`,
    });
    const deadline = Effect.timeoutOrElse({ duration: timeout_seconds * 1000, orElse: () => Effect.fail(timedOut) });

    return Context.make(OllamaService, {
      ...inner,
      installed: guard("list", inner.installed),
      chat: (request) => guard("chat", deadline(inner.chat(request))),
    }).pipe(Context.add(Breaker, { state: Effect.map(Clock.currentTimeMillis, stateAt) }));
  }),
);
