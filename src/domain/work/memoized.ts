/** Makes each key's value once. Keys may be strings as well as objects. */
export const memoized = <Key, Value>(make: (key: Key) => Value) => {
  const known = new Map<Key, Value>();
  return (key: Key) => known.get(key) ?? known.set(key, make(key)).get(key) ?? make(key);
};
