import { Effect, Fiber, FiberSet, Layer, Semaphore } from "effect";
import { noCounters } from "../../domain/routing/records.ts";
import { type ChatError, type ChatReply, type ChatRequest, OllamaService } from "../../services/ollama.ts";
import { Settings } from "../../services/settings.ts";

interface Shared {
  readonly fiber: Fiber.Fiber<ChatReply, ChatError>;
  waiting: number;
}

/** Prompts reach the backend in the order they came, and identical ones share one inference. */
export const queueLayer = Layer.effect(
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
