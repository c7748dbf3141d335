export const inverseFrequency = (holding: number, total: number) =>
  Math.log(1 + (total - holding + 0.5) / (holding + 0.5));

/** BM25's weight for `count` occurrences in a text that is `relativeLength` times as long as the mean. */
export const saturation = (count: number, relativeLength: number, k1 = 1.2, b = 0.75) =>
  (count * (k1 + 1)) / (count + k1 * (1 - b + b * relativeLength));
