/** Counts keys, and says how often each came before. */
export const counter = <Key>() => {
  const counts = new Map<Key, number>();
  return (key: Key) => {
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return earlier;
  };
};
