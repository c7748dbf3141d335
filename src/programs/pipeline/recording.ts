import { randomInt } from "node:crypto";
import { Cause, Clock, Effect, Exit, Option, Predicate } from "effect";
import type { CallRecord } from "../../domain/routing/records.ts";
import { refusalKind } from "../../domain/usage/callers.ts";
import { CalledBy } from "../../services/caller.ts";
import { Store } from "../../services/store.ts";

export type Recorder = (fields: Partial<CallRecord>) => Effect.Effect<void>;

/** Ten letters and digits. An agent pays for each, and a million calls share one with a chance of 1 in 7,000. */
const shortId = () => Array.from({ length: 10 }, () => randomInt(36).toString(36)).join("");

const endOf = (cause: Cause.Cause<unknown>): Partial<CallRecord> => {
  if (Cause.hasInterrupts(cause)) return { status: "cancelled" };
  const error = Option.getOrUndefined(Cause.findErrorOption(cause));
  return { status: "error", explanation: (Predicate.isError(error) && refusalKind(error.message)) || null };
};

/**
 * Gives a call its id and a way to record its end. One that fails or is cancelled first is recorded as such.
 * `begun` is what is known of it however it ends.
 */
export const recorded = Effect.fnUntraced(function* <A, E, R>(
  tool: string,
  run: (id: string, record: Recorder) => Effect.Effect<A, E, R>,
  begun: Partial<CallRecord> = {},
) {
  const store = yield* Store;
  const id = shortId();
  const at = yield* Clock.currentTimeMillis;
  let known: CallRecord | undefined;

  const record: Recorder = Effect.fnUntraced(function* (fields) {
    const blank = {
      parentId: null,
      reason: null,
      explanation: null,
      model: null,
      digest: null,
      cache: null,
      answerId: null,
      inputBytes: 0,
      returnedBytes: 0,
    };
    const first = known ?? {
      ...blank,
      id,
      taskId: id,
      kind: "task",
      caller: yield* CalledBy,
      at,
      tool,
      status: "ok",
      cap: fields.cap ?? (yield* store.cap),
      ...begun,
    };
    known = { ...first, ...fields, durationMs: (yield* Clock.currentTimeMillis) - at };
    yield* store.recordCall(known);
  });

  return yield* Effect.onExit(run(id, record), (exit) =>
    Exit.isSuccess(exit) || known ? Effect.void : record(endOf(exit.cause)),
  );
});
