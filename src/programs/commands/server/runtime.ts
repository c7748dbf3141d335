import { Cause, Effect, Exit, Layer, Logger, ManagedRuntime } from "effect";
import type { Handlers, ToolResult } from "../../../layers/mcp/server.ts";
import { settingsLayer, type SettingsOptions } from "../../../layers/node/settings.ts";
import { Client, ClientRoots, Progress } from "../../../services/caller.ts";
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

/** Runs a set of tools on one runtime. With a bad configuration each call returns the fix, and reads the file anew. */
export const handlersFor = (tools: ToolSet, settings: SettingsOptions): Handlers => {
  const layer = toolsLayer.pipe(
    Layer.provideMerge(settingsLayer(settings)),
    Layer.provideMerge(Layer.succeed(Logger.LogToStderr, true)),
  );
  let runtime = ManagedRuntime.make(layer);
  let calls = 0;

  const explain = (cause: Cause.Cause<{ readonly message: string }>) => {
    const error = Cause.squash(cause) as Error;
    if (Cause.hasFails(cause)) runtime = ManagedRuntime.make(layer);
    if (Cause.hasDies(cause)) console.error(Cause.pretty(cause));
    return tools.refuse(Cause.hasDies(cause) ? `A fault in LocalAgentBridge: ${error.message}` : error.message);
  };

  return {
    async call({ name, args, client, roots, signal, progress }) {
      if (++calls === LONG_SESSION_CALLS) runtime.runFork(stayLean);
      const exit = await runtime.runPromiseExit(
        tools.call(name, args).pipe(
          Effect.provideService(Client, client),
          Effect.provideService(ClientRoots, roots),
          Effect.provideService(Progress, (message) => Effect.sync(() => progress(message))),
        ),
        { signal },
      );
      return Exit.isSuccess(exit) ? exit.value : explain(exit.cause);
    },
    close: () => runtime.dispose(),
  };
};
