import { Effect } from "effect";
import { sameModel } from "../../domain/model/installed.ts";
import { CompanionError, ReportQueue, Reviewer } from "../../services/companion.ts";
import { OllamaService } from "../../services/ollama.ts";

/** Records the user's consent, once Codex is known to run. Gives its version. */
export const optIn = Effect.fnUntraced(function* (given: string | undefined, newThread: boolean) {
  const queue = yield* ReportQueue;
  const codex = given ?? (yield* queue.state).codex ?? "codex";
  const version = yield* Reviewer.use((reviewer) => reviewer.version(codex));
  yield* queue.setState({ codex, ...(newThread && { thread: null, paused: null }) });
  return version;
});

export const optOut = ReportQueue.use((queue) => queue.setState({ codex: null, stop: 1 }));

export const pause = ReportQueue.use((queue) => queue.setState({ paused: "You paused it." }));

export const resume = ReportQueue.use((queue) => queue.setState({ paused: null, wait: 0 }));

/** Asks the worker to stop after the report that it is sending, and says whether there was one. */
export const shutdown = Effect.gen(function* () {
  const queue = yield* ReportQueue;
  yield* queue.setState({ stop: 1 });
  return (yield* queue.leader) !== undefined;
});

/** Pins the model that writes reports; null gives the choice back to routing. The cap holds either way. */
export const selectModel = Effect.fnUntraced(function* (model: string | null) {
  if (model !== null) {
    const installed = yield* OllamaService.use((backend) => backend.installed);
    if (!installed.some(({ name }) => sameModel(name, model))) {
      return yield* new CompanionError({
        message: `${model} is not installed. See: localagentbridge companion inventory`,
      });
    }
  }
  yield* ReportQueue.use((queue) => queue.setState({ model }));
});
