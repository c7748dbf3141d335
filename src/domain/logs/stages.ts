/** Work that yields every few milliseconds, so that whoever runs it can do other things in between. */
export type Stages<A> = Generator<void, A>;

/** Runs all the stages at once. */
export const finished = <A>(stages: Stages<A>) => {
  while (true) {
    const stage = stages.next();
    if (stage.done) return stage.value;
  }
};
