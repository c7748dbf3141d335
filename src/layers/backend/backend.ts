import { Clock, Context, Effect, Fiber, FiberSet, Layer, Semaphore } from "effect";
import { noCounters } from "../../domain/routing/records.ts";
import {
  BackendUnavailable,
  Breaker,
  type BreakerState,
  type ChatError,
  type ChatReply,
  type ChatRequest,
  OllamaService,
} from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";

type Kind = "list" | "chat";

/** Fails fast: a deadline on each prompt, and no call at all to a backend that has just failed several in a row. */
const breakerLayer = Layer.effectContext(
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

interface Shared {
  readonly fiber: Fiber.Fiber<ChatReply, ChatError>;
  waiting: number;
}

/** Prompts reach the backend in the order they came, and identical ones share one inference. */
const queueLayer = Layer.effect(
  OllamaService,
  Effect.gen(function* () {
    const { backend } = yield* Settings;
    const inner = yield* OllamaService;
    const turn = yield* Semaphore.make(backend.concurrency);
    const fork = yield* FiberSet.makeRuntime<never, ChatReply, ChatError>();
    const running = new Map<string, Shared>();

    const chat = (request: ChatRequest) => {
      const key = JSON.stringify(request);
      const join = Effect.sync(() => {
        const shared = running.get(key) ?? { fiber: fork(turn.withPermit(inner.chat(request))), waiting: 0 };
        running.set(key, shared);
        return { shared, isFirst: shared.waiting++ === 0 };
      });
      return Effect.acquireUseRelease(
        join,
        // The tokens were spent once, so they are reported once.
        ({ shared, isFirst }) =>
          Effect.map(Fiber.join(shared.fiber), (reply) => (isFirst ? reply : { ...reply, counters: noCounters })),
        // The generation stops when the last caller has gone.
        ({ shared }) => (--shared.waiting === 0 && running.delete(key) ? Fiber.interrupt(shared.fiber) : Effect.void),
      );
    };

    return { ...inner, chat };
  }),
);

/** Puts the queue, the deadline and the breaker in front of any backend. */
export const guarded = <E, R>(backend: Layer.Layer<OllamaService, E, R>) =>
  queueLayer.pipe(Layer.provideMerge(breakerLayer), Layer.provide(backend));

/** The HTTP client is loaded by the first call that needs a model. */
const onFirstUse = Layer.effect(
  OllamaService,
  Effect.gen(function* () {
    const scope = yield* Effect.scope;
    const context = yield* Effect.context<Settings>();
    const backend = yield* Effect.promise(() => import("./connect.ts")).pipe(
      Effect.flatMap(({ overHttp }) => Layer.buildWithScope(overHttp, scope)),
      Effect.map(Context.get(OllamaService)),
      Effect.provide(context),
      Effect.cached,
    );
    const use = <A, E>(call: (live: OllamaService["Service"]) => Effect.Effect<A, E>) =>
      Effect.flatMap(Effect.uninterruptible(backend), call);
    return OllamaService.of({
      installed: use((live) => live.installed),
      version: use((live) => live.version),
      describe: (model) => use((live) => live.describe(model)),
      allocation: (model) => use((live) => live.allocation(model)),
      setLoaded: (model, loaded) => use((live) => live.setLoaded(model, loaded)),
      chat: (request) => use((live) => live.chat(request)),
    });
  }),
);

export const backendLayer = guarded(onFirstUse);
