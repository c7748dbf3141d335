import { Context, Effect, type Fiber, FiberSet, Layer } from "effect";

/** Work that outlives the call that began it, such as a `pending` answer. It ends with the process. */
export class Background extends Context.Service<
  Background,
  {
    fork<A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<Fiber.Fiber<A, E>, never, R>;
    /** Waits until no such work is left. */
    readonly idle: Effect.Effect<void>;
  }
>()("lab/Background") {
  static readonly layer = Layer.effect(
    Background,
    Effect.map(FiberSet.make(), (fibers) =>
      Background.of({ fork: (work) => FiberSet.run(fibers, work), idle: FiberSet.awaitEmpty(fibers) }),
    ),
  );
}
