import { Context, Effect, Layer } from "effect";
import { OllamaService } from "../../services/ollama.ts";
import type { Settings } from "../../services/settings.ts";
import { breakerLayer } from "./breaker.ts";
import { queueLayer } from "./queue.ts";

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
