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
