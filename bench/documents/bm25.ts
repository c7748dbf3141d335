import { inverseFrequency, saturation } from "../../src/domain/text/bm25.ts";

const plainWords = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The baseline: BM25 over whole pages, where a term of several words counts as one more word. */
export function bm25Pages(pages: ReadonlyArray<string>, question: string, terms: ReadonlyArray<string>) {
  const texts = pages.map((page) => ` ${plainWords(page).join("  ")} `);
  const lengths = pages.map((page) => plainWords(page).length);
  const mean = lengths.reduce((sum, length) => sum + length, 0) / pages.length;
  const scores = pages.map((_, at) => ({ page: at + 1, score: 0 }));
  const phrases = terms.map((term) => plainWords(term).join("  "));
  for (const sought of new Set([...plainWords([question, ...terms].join(" ")), ...phrases])) {
    const counts = texts.map((text) => text.split(` ${sought} `).length - 1);
    const rarity = inverseFrequency(counts.filter(Boolean).length, pages.length);
    counts.forEach((count, at) => (scores[at]!.score += rarity * saturation(count, lengths[at]! / mean)));
  }
  return scores.sort((a, b) => b.score - a.score).map(({ page }) => page);
}
