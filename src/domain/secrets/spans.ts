/** A secret's place in a text. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** `matchAll` copies its pattern, which costs more than a search of a short text. */
export const matchesOf = (pattern: RegExp, text: string) =>
  text.search(pattern) === -1 ? [] : [...text.matchAll(pattern)];

/** The first group of each match that `accept` takes for a secret. */
export const groupSpans = (pattern: RegExp, text: string, accept: (value: string) => boolean): Array<Span> =>
  matchesOf(pattern, text).flatMap(({ 1: value = "", indices }) => {
    const [from = 0, to = 0] = indices?.[1] ?? [];
    return accept(value) ? [{ from, to }] : [];
  });
