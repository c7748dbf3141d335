import { Clock, Effect } from "effect";

/** A long computation that yields often, so that whoever runs it can do other things in between. */
export type Work<A> = Generator<void, A>;

/** Runs work to its end with no pause. */
export const finished = <A>(work: Work<A>) => {
  while (true) {
    const step = work.next();
    if (step.done) return step.value;
  }
};

/** `items.map(transform)` as work. */
export function* mapping<A, B>(items: ReadonlyArray<A>, transform: (item: A, at: number) => B): Work<Array<B>> {
  const results: Array<B> = [];
  for (const item of items) if (results.push(transform(item, results.length)) % 8 === 0) yield;
  return results;
}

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
