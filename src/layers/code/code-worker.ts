import type { Worker } from "node:worker_threads";
import { Context, Effect, Layer, Queue } from "effect";
import { Progress } from "../../services/caller.ts";
import { InputError } from "../../services/fs.ts";
import type { WorkerMessage } from "../node/worker-job.ts";
import type { Request, RequestName, Requests } from "./requests.ts";
import { takeCodeThread } from "./thread.ts";

type Message = WorkerMessage<unknown>;

/** After this long unused, the thread gives back its memory. The index stays in the cache. */
const IDLE_MS = 15 * 60_000;

/** The thread that lists, indexes, parses and ranks. It starts on first use and keeps what it knows between calls. */
export class CodeWorker extends Context.Service<
  CodeWorker,
  <Name extends RequestName>(
    name: Name,
    input: Parameters<Requests[Name]>[0],
  ) => Effect.Effect<Awaited<ReturnType<Requests[Name]>>, InputError>
>()("lab/CodeWorker") {}

const connection = () => {
  const listeners = new Map<number, (message: Message) => void>();
  let worker: Worker | undefined;
  let idle: NodeJS.Timeout | undefined;
  let lastId = 0;

  const stop = (failure = "it stopped") => {
    clearTimeout(idle);
    void worker?.terminate();
    worker = undefined;
    for (const listen of listeners.values()) listen({ failure: `The search thread failed: ${failure}.` });
  };

  const start = () => {
    const thread = takeCodeThread();
    return thread
      .on("message", (message: Message & Request) => listeners.get(message.id)?.(message))
      .on("error", (error: Error) => thread === worker && stop(error.message))
      .on("exit", () => thread === worker && stop());
  };

  const open = (name: RequestName, input: unknown, listen: (message: Message) => void) => {
    clearTimeout(idle);
    listeners.set(++lastId, listen);
    (worker ??= start()).ref();
    worker.postMessage({ id: lastId, name, input } satisfies Request);
    return lastId;
  };

  const close = (id: number) => {
    worker?.postMessage({ id } satisfies Request);
    listeners.delete(id);
    if (listeners.size > 0) return;
    worker?.unref();
    idle = setTimeout(stop, IDLE_MS).unref();
  };

  return { open, close, stop };
};

export const codeWorkerLayer = Layer.effect(
  CodeWorker,
  Effect.gen(function* () {
    const { open, close } = yield* Effect.acquireRelease(Effect.sync(connection), ({ stop }) => Effect.sync(stop));
    return Effect.fnUntraced(function* (name: RequestName, input: unknown) {
      const report = yield* Progress;
      const messages = yield* Queue.unbounded<Message>();
      yield* Effect.acquireRelease(
        Effect.sync(() => open(name, input, (message) => Queue.offerUnsafe(messages, message))),
        (id) => Effect.sync(() => close(id)),
      );
      while (true) {
        const message = yield* Queue.take(messages);
        if ("result" in message) return message.result as never;
        if ("failure" in message) return yield* new InputError({ message: message.failure });
        yield* report(message.progress);
      }
    }, Effect.scoped);
  }),
);
