/** Where a sought word or phrase comes from. Each origin is scored apart, so that none drowns another. */
export const ORIGINS = ["word", "pair", "termWord", "term", "concept", "statement", "caption"] as const;
export type Origin = (typeof ORIGINS)[number];

export interface Sought {
  readonly words: ReadonlyArray<string>;
  readonly origin: Origin;
  readonly weight: number;
}
