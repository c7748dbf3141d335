import { Context, Effect, type Scope } from "effect";

/** While its scope is open, the runtime is told that a long run of short-lived objects is no reason to take more memory. */
export const LeanHeap = Context.Reference<Effect.Effect<void, never, Scope.Scope>>("lab/LeanHeap", {
  defaultValue: () => Effect.void,
});
