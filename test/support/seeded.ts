/** Repeatable randomness for property tests. */
export function seeded(seed: number) {
  const next = () => (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const int = (below: number) => Math.floor(next() * below);
  const pick = <A>(items: readonly A[]) => items[int(items.length)]!;
  const list = <A>(most: number, make: (at: number) => A) => Array.from({ length: int(most + 1) }, (_, at) => make(at));
  return { int, pick, list, chance: (share: number) => next() < share };
}

type Random = ReturnType<typeof seeded>;

/** Some pieces in any order, as one text. */
export const soupOf = ({ list, pick }: Random, most: number, pieces: readonly string[]) =>
  list(most, () => pick(pieces)).join("");

/** Any JSON value with these keys and strings. */
export function anyJson(random: Random, keys: readonly string[], strings: readonly string[], depth = 3): unknown {
  const { int, pick, list } = random;
  const inner = () => anyJson(random, keys, strings, depth - 1);
  const kind = depth === 0 ? 0 : int(4);
  if (kind === 0) return pick([null, true, 0, -1.5, ...strings]);
  return kind === 1 ? list(3, inner) : Object.fromEntries(list(4, () => [pick(keys), inner()]));
}

/** A file with a few bytes changed, and perhaps cut short. */
export function damaged({ int, chance }: Random, whole: Uint8Array) {
  const bytes = Uint8Array.from(whole);
  for (let left = int(8); left >= 0; left--)
    bytes[int(bytes.length)] = chance(0.5) ? int(256) : bytes[int(bytes.length)]!;
  return chance(0.2) ? bytes.subarray(0, int(bytes.length)) : bytes;
}
