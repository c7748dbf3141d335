import { Effect, Layer } from "effect";
import { Rollouts } from "../../services/rollouts.ts";
import { Settings } from "../../services/settings.ts";
import { readRollouts } from "./read-rollouts.ts";
import { describe, listRollouts } from "./rollout-files.ts";

export const rolloutsLayer = Layer.effect(
  Rollouts,
  Settings.useSync(({ codex_home: home }) =>
    Rollouts.of({
      list: listRollouts(home),
      // What cannot be looked at now is reported by the next listing.
      refresh: (rollouts) =>
        Effect.try(() => rollouts.flatMap(({ name }) => describe(home, name) ?? [])).pipe(
          Effect.orElseSucceed(() => []),
        ),
      read: (rollouts) => Effect.promise((signal) => readRollouts(home, rollouts, signal)),
    }),
  ),
);
