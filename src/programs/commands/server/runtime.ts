import { Cause, Effect, Exit, Layer, Logger, ManagedRuntime } from "effect";
import { callerOfClient } from "../../../domain/usage/callers.ts";
import type { Handlers, ToolResult } from "../../../layers/mcp/server.ts";
import { watchConfigFiles } from "../../../layers/node/config-files.ts";
import { settingsLayer, type SettingsOptions } from "../../../layers/node/settings.ts";
import { Background } from "../../../services/background.ts";
import { CalledBy, Client, ClientRoots, Progress } from "../../../services/caller.ts";
import { LeanHeap } from "../../../services/lean-heap.ts";
import type { ToolServices } from "../../tools/tool.ts";
import { toolsLayer } from "../support/layers.ts";

/** Many small calls grow the heap as one long pass does. Not sooner, since code loaded after the change compiles slower. */
const LONG_SESSION_CALLS = 100;
const stayLean = Effect.scoped(LeanHeap.use((hold) => Effect.andThen(hold, Effect.never)));

/** One set of tools, as the server calls it. */
export interface ToolSet {
  call(name: string, args: unknown): Effect.Effect<ToolResult, never, ToolServices>;
  refuse(reason: string): ToolResult;
}

/** The tools' services under the configuration as it is now. */
const startRuntime = (settings: SettingsOptions) => {
  const isOutdated = watchConfigFiles(settings.file);
  const layer = toolsLayer.pipe(
    Layer.provideMerge(settingsLayer(settings)),
    Layer.provideMerge(Layer.succeed(Logger.LogToStderr, true)),
  );
  const runtime = ManagedRuntime.make(layer);
  const running = new Set<Promise<unknown>>();
  let calls = 0;
  return {
    isOutdated,
    run<A>(call: Effect.Effect<A, never, ToolServices>, signal: AbortSignal) {
      if (++calls === LONG_SESSION_CALLS) runtime.runFork(stayLean);
      const exit = runtime.runPromiseExit(call, { signal });
      running.add(exit);
      return exit.finally(() => running.delete(exit));
    },
    /** Waits for its calls, and for the models that work on after a `pending` reply. */
    async drain() {
      await Promise.all(running);
      await runtime.runPromiseExit(Background.use(({ idle }) => idle));
    },
    dispose: () => runtime.dispose(),
  };
};

/**
 * Runs a set of tools. When a config file changes, the next call gets a new runtime, and the old one finishes its work.
 * With a bad configuration each call returns the fix, and reads the files anew.
 */
export const handlersFor = (tools: ToolSet, settings: SettingsOptions): Handlers => {
  let current = startRuntime(settings);
  const open = new Set([current]);

  const replace = (old: typeof current) => {
    if (old !== current) return;
    open.add((current = startRuntime(settings)));
    void old
      .drain()
      .then(old.dispose)
      .finally(() => open.delete(old));
  };

  const explain = (cause: Cause.Cause<{ readonly message: string }>) => {
    const error = Cause.squash(cause) as Error;
    if (Cause.hasDies(cause)) console.error(Cause.pretty(cause));
    return tools.refuse(Cause.hasDies(cause) ? `A fault in LocalAgentBridge: ${error.message}` : error.message);
  };

  return {
    async call({ name, args, client, roots, signal, progress }) {
      if (current.isOutdated()) replace(current);
      const runtime = current;
      const exit = await runtime.run(
        tools.call(name, args).pipe(
          Effect.provideService(Client, client),
          Effect.provideService(CalledBy, callerOfClient(client.name)),
          Effect.provideService(ClientRoots, roots),
          Effect.provideService(Progress, (message) => Effect.sync(() => progress(message))),
        ),
        signal,
      );
      if (Exit.isSuccess(exit)) return exit.value;
      if (Cause.hasFails(exit.cause)) replace(runtime);
      return explain(exit.cause);
    },
    close: async () => void (await Promise.all([...open].map(({ dispose }) => dispose()))),
  };
};
