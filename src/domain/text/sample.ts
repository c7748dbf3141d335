/** Orders items so that every prefix is spread over the whole: first, last, middle, quarters and so on. */
export const spread = <A>(items: ReadonlyArray<A>) => {
  const order = new Set([0, items.length - 1]);
  for (let parts = 2; parts <= items.length * 2; parts *= 2) {
    for (let part = 1; part < parts; part += 2) order.add(Math.floor((part * items.length) / parts));
  }
  return [...order].flatMap((at) => items.slice(at, at + 1));
};

/** Keeps between `size` and twice as many evenly spaced items of a stream of unknown length. */
export const evenSample = <A>(size: number) => {
  let kept: Array<A> = [];
  let stride = 1;
  let seen = 0;
  return {
    offer(make: () => A) {
      if (seen++ % stride !== 0) return;
      kept.push(make());
      if (kept.length < size * 2) return;
      kept = kept.filter((_, at) => at % 2 === 0);
      stride *= 2;
    },
    items: () => kept,
  };
};
