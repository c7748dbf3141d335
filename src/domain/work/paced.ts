import { Clock, Effect } from "effect";
import type { Work } from "./work.ts";

const SLICE_MS = 5;

/** Runs work to its end, giving way to other calls every few milliseconds. */
export const paced = <A>(work: Work<A>) =>
  Clock.clockWith(
    Effect.fnUntraced(function* (clock) {
      while (true) {
        const until = clock.currentTimeMillisUnsafe() + SLICE_MS;
        do {
          const step = work.next();
          if (step.done) return step.value;
        } while (clock.currentTimeMillisUnsafe() < until);
        yield* Effect.yieldNow;
      }
    }),
  );
