import { Context, Effect, type Fiber, Layer } from "effect";

/** Work that outlives the call that began it, such as a `pending` answer. It ends with the process. */
export class Background extends Context.Service<
  Background,
  { fork<A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<Fiber.Fiber<A, E>, never, R> }
>()("lab/Background") {
  static readonly layer = Layer.effect(
    Background,
    Effect.map(Effect.scope, (scope) =>
      Background.of({ fork: (work) => Effect.forkIn(work, scope, { startImmediately: true }) }),
    ),
  );
}
