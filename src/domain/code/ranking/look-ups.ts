import type { Corpus } from "../index/corpus.ts";
import { definitionTerms, namesOf } from "../index/fields.ts";
import type { Lexicon } from "../question/lexicon.ts";
import { sharedEnding } from "../question/mentions.ts";
import { lastName } from "../outline/outline.ts";
import { Field } from "../index/postings.ts";
import type { Question } from "../question/question.ts";
import { wholeTermsOf } from "../index/terms.ts";

const MAX_FITS = 200;
const [WHOLE_MESSAGE_TRIGRAMS, MAX_TRIGRAMS] = [8, 100];

/** The files that the task gives by their path. A mention that fits several files is shared among them. */
export const mentioned = (corpus: Corpus, { paths }: Question) => {
  const found = new Map<number, { weight: number; lines: Array<number> }>();
  for (const mention of paths) {
    const fits = new Map<number, number>();
    for (const term of wholeTermsOf(namesOf(mention.parts.join("/")).name)) {
      corpus.visit(term, (file, field) => {
        const shared = field === Field.name && sharedEnding(mention, corpus.files[file]?.path ?? "");
        if (shared) fits.set(file, shared);
      });
    }
    const most = fits.values().reduce((a, b) => Math.max(a, b), 0);
    const best = [...fits.keys()].filter((file) => fits.get(file) === most).slice(0, MAX_FITS);
    const weight = 1 / (1 + found.size) / Math.sqrt(best.length);
    for (const file of best) {
      const entry = found.get(file) ?? { weight, lines: [] };
      if (mention.line !== undefined) entry.lines.push(mention.line);
      found.set(file, entry);
    }
  }
  return found;
};

/** The files that define a symbol that the task asks for. */
export const definers = (corpus: Corpus, { symbols }: Question) => {
  const found = new Set<number>();
  for (const term of symbols.flatMap((symbol) => definitionTerms(lastName(symbol)))) {
    corpus.visit(term, (file, field) => field === Field.defined && found.add(file));
  }
  return found;
};

/** The files that have the symbol whose uses the task asks for. */
export const users = (corpus: Corpus, { asksForUses, title }: Question) => {
  const found = new Set<number>();
  for (const term of asksForUses ? wholeTermsOf(title) : []) corpus.visit(term, (file) => found.add(file));
  return found;
};

/** For each file that has a string from the task, how much of the task that string is (0 to 1). */
export const messages = (corpus: Corpus, { trigrams }: Lexicon) => {
  const found = new Map<number, number>();
  const step = 1 / Math.max(2, Math.min(trigrams.size, WHOLE_MESSAGE_TRIGRAMS));
  for (const term of trigrams.values().take(MAX_TRIGRAMS)) {
    corpus.visit(
      term,
      (file, field) => field === Field.defined && found.set(file, Math.min(1, (found.get(file) ?? 0) + step)),
    );
  }
  return found;
};
