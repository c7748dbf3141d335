/** Repeatable randomness for property tests. */
export function seeded(seed: number) {
  const next = () => (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const int = (below: number) => Math.floor(next() * below);
  const pick = <A>(items: readonly A[]) => items[int(items.length)]!;
  const list = <A>(most: number, make: (at: number) => A) => Array.from({ length: int(most + 1) }, (_, at) => make(at));
  return { int, pick, list, chance: (share: number) => next() < share };
}
