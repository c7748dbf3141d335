import { Context, Effect, Layer } from "effect";
import { InputError } from "../../services/fs.ts";
import { ask } from "../threads/ask.ts";
import type { InputOf, ResultOf } from "../threads/connect.ts";
import type { Requests } from "./requests.ts";
import { takeCodeThread } from "./thread.ts";

/** The thread that lists, indexes, parses and ranks. It starts on first use and keeps what it knows between calls. */
export class CodeWorker extends Context.Service<
  CodeWorker,
  <Name extends keyof Requests>(
    name: Name,
    input: InputOf<Requests[Name]>,
  ) => Effect.Effect<ResultOf<Requests[Name]>, InputError>
>()("lab/CodeWorker") {}

export const codeWorkerLayer = Layer.effect(
  CodeWorker,
  Effect.gen(function* () {
    const thread = yield* Effect.acquireRelease(Effect.sync(takeCodeThread), ({ stop }) =>
      Effect.sync(() => void stop()),
    );
    return <Name extends keyof Requests>(name: Name, input: InputOf<Requests[Name]>) =>
      ask(thread, name, input).pipe(
        Effect.catchTag("WorkerCrashed", Effect.die),
        Effect.mapError((cause) => new InputError({ message: cause.message, cause })),
      );
  }),
);
