import { Effect, Latch, Semaphore } from "effect";

const MAX_WAITING = 100_000;
const PAUSE_MS = 2;
const MAX_PAUSES = 10;
const RETRY_AFTER = "5 seconds";

/**
 * Takes items at once and writes them in order, in batches, after the reply has gone. A batch that fails waits for
 * the next try, and what is left is written when the scope closes.
 */
export const writeBehind = Effect.fnUntraced(function* <A, E extends { readonly message: string }>(
  write: (batch: ReadonlyArray<A>) => Effect.Effect<unknown, E>,
) {
  const waiting: Array<A> = [];
  const hasWork = yield* Latch.make(false);
  const oneWriter = yield* Semaphore.make(1);
  let warned = "";

  const flush = oneWriter.withPermit(
    Effect.suspend(() => {
      const batch = waiting.slice();
      // Uninterruptible, so that a batch is never written and then kept as well.
      return batch.length === 0
        ? Effect.void
        : Effect.uninterruptible(Effect.map(write(batch), () => void waiting.splice(0, batch.length)));
    }),
  );

  const warn = ({ message }: E) => (message === warned ? Effect.void : Effect.logWarning((warned = message)));

  /** Calls that follow each other closely are not kept waiting for the records of those before them. */
  const lull = Effect.gen(function* () {
    for (let [pauses, before] = [0, -1]; pauses < MAX_PAUSES && waiting.length > before; pauses++) {
      before = waiting.length;
      yield* Effect.sleep(PAUSE_MS);
    }
  });

  yield* Effect.addFinalizer(() => Effect.catch(flush, warn));
  yield* hasWork.await.pipe(
    Effect.andThen(lull),
    Effect.andThen(hasWork.close),
    Effect.andThen(flush),
    Effect.catch((error) => warn(error).pipe(Effect.andThen(Effect.sleep(RETRY_AFTER)), Effect.andThen(hasWork.open))),
    Effect.forever,
    Effect.forkScoped,
  );

  return {
    add: (item: A) =>
      Effect.suspend(() =>
        waiting.length < MAX_WAITING && waiting.push(item) ? Effect.asVoid(hasWork.open) : Effect.void,
      ),
    /** For a reader that must see this process's own writes. */
    flush,
  };
});
