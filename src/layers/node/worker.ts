import { Worker, type WorkerOptions } from "node:worker_threads";
import { Effect, Queue, Schema } from "effect";
import { Progress } from "../../services/caller.ts";
import { CODE_RANGE_MB } from "./code-range.ts";
import { workerPath } from "./package-files.ts";
import type { WorkerMessage } from "./worker-job.ts";

/** The job threw, or its thread died. */
export class WorkerFailed extends Schema.TaggedError<WorkerFailed>()("WorkerFailed", { message: Schema.String }) {}

/**
 * Runs src/layers/workers/NAME.ts (see `workerJob`) on a thread of its own and passes on its progress.
 * The thread ends with the effect, interrupted or not.
 */
export const runWorker = Effect.fnUntraced(function* <A>(
  name: string,
  input: unknown,
  options: Pick<WorkerOptions, "resourceLimits" | "transferList"> = {},
) {
  const resourceLimits = { codeRangeSizeMb: CODE_RANGE_MB, ...options.resourceLimits };
  const report = yield* Progress;
  const messages = yield* Queue.unbounded<WorkerMessage<A>>();
  const worker = yield* Effect.acquireRelease(
    // Its stdout is kept apart: the server's carries the protocol.
    Effect.sync(() => new Worker(workerPath(name), { ...options, resourceLimits, workerData: input, stdout: true })),
    (thread) => Effect.sync(() => void thread.terminate()),
  );
  worker
    .on("message", (message: WorkerMessage<A>) => Queue.offerUnsafe(messages, message))
    .on("error", (error: Error) => Queue.offerUnsafe(messages, { failure: error.message }))
    .on("exit", () => Queue.offerUnsafe(messages, { failure: "the worker stopped without an answer" }));
  while (true) {
    const message = yield* Queue.take(messages);
    if ("result" in message) return message.result;
    if ("failure" in message) return yield* new WorkerFailed({ message: message.failure });
    yield* report(message.progress);
  }
}, Effect.scoped);
