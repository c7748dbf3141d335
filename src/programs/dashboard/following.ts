// The dashboard runs for days, so the services that depend on the configuration are made anew when it changes.
import { Context, Effect, Layer, RcRef, Result, Schedule, Scope } from "effect";
import type { Config } from "../../domain/config/config.ts";
import type { ConfigState } from "../../domain/dashboard/live.ts";
import type { Activity } from "../../services/dashboard.ts";
import type { OllamaService } from "../../services/ollama.ts";
import { Settings, type SettingsError } from "../../services/settings.ts";
import type { Store } from "../../services/store.ts";
import type { CollectorLock, Connections, OtlpReceiver, Rollouts, UsageStore } from "../../services/usage.ts";

type Configured = Store | OllamaService | Activity | UsageStore | Rollouts | Connections | CollectorLock | OtlpReceiver;

export class Following extends Context.Service<
  Following,
  {
    /** Looks at the config files, and takes up a change. A configuration that cannot be used leaves the last in force. */
    readonly state: Effect.Effect<ConfigState>;
    /** The services of that configuration. They stay open for as long as the scope does. */
    readonly services: Effect.Effect<Context.Context<Configured | Settings>, never, Scope.Scope>;
  }
>()("lab/Following") {}

export interface ConfigSource {
  /** Gives a check of whether the files have changed since. */
  readonly watch: () => () => boolean;
  readonly load: Effect.Effect<Config, SettingsError>;
  readonly flag: ConfigState["flag"];
}

export const followingLayer = ({ watch, load, flag }: ConfigSource, layer: Layer.Layer<Configured, never, Settings>) =>
  Layer.effect(
    Following,
    Effect.gen(function* () {
      let hasChanged = watch();
      let config = yield* load;
      let known: ConfigState = { version: 0, problem: null, flag };
      const built = yield* RcRef.make({
        acquire: Effect.suspend(() =>
          Layer.build(Layer.fresh(Layer.provideMerge(layer, Layer.succeed(Settings, config)))),
        ),
        idleTimeToLive: "Infinity",
      });

      const reload = Effect.gen(function* () {
        hasChanged = watch();
        const loaded = yield* Effect.result(load);
        if (Result.isFailure(loaded)) return (known = { ...known, problem: loaded.failure.message });
        config = loaded.success;
        known = { version: known.version + 1, problem: null, flag };
        yield* RcRef.invalidate(built);
        return known;
      });

      const state = Effect.suspend(() => (hasChanged() ? Effect.uninterruptible(reload) : Effect.succeed(known)));
      return Following.of({ state, services: Effect.andThen(state, RcRef.get(built)) });
    }),
  );

/** Runs work under the configuration as it is now. */
export const configured = <A, E, R>(work: Effect.Effect<A, E, R>) =>
  Following.use(({ services }) =>
    Effect.scopedWith((scope) =>
      Effect.flatMap(Scope.provide(services, scope), (context) => Effect.provideContext(work, context)),
    ),
  );

/** Runs work that has no end, and starts it again whenever the configuration changes. */
export const restartedOnChange = <E, R>(work: Effect.Effect<never, E, R>) =>
  Effect.gen(function* () {
    const { state } = yield* Following;
    const { version } = yield* state;
    const change = Effect.repeat(state, {
      while: (now) => now.version === version,
      schedule: Schedule.spaced("1 second"),
    });
    yield* Effect.raceFirst(configured(work), change);
  }).pipe(Effect.forever);
