import { inverseFrequency, saturation } from "../../text/bm25.ts";
import type { Corpus } from "../index/corpus.ts";
import { Field } from "../index/postings.ts";
import { isFavoured, type Priors } from "../question/priors.ts";
import type { Concept, Question } from "../question/question.ts";

/** Keeps a word that occurs once from making its file all-important. */
const SMOOTHING = 3;
/** The same for a very short file. */
const LENGTH_SMOOTHING = 400;
/** A word that fills the tests and the manual can still be rare in the source. */
const UNFAVOURED_SHARE = 0.1;
/** BM25's k1 and b for the names that a file defines. */
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.3;

/** How often each file has one concept, by the file's number. All zero between concepts. */
type Counts = Record<"body" | "defined" | "path", Float32Array>;

/** Fills `counts`. Gives the files that it touched, the concept's rarity, and how often it occurs. */
const look = (corpus: Corpus, { forms }: Concept, priors: Priors, { body, defined, path }: Counts) => {
  const touched: Array<number> = [];
  let holding = 0;
  let holdingExactly = 0;
  let occurrences = SMOOTHING;
  for (const [term, sureness] of forms) {
    corpus.visit(term, (file, field, times) => {
      if (!body[file] && !defined[file] && !path[file]) touched.push(file);
      if (field === Field.body) {
        const role = corpus.files[file]?.role ?? "source";
        holding += Number(!body[file]);
        holdingExactly += Number(sureness === 1);
        occurrences += times * sureness * (isFavoured(priors[role]) ? 1 : UNFAVOURED_SHARE);
      }
      const counts = field === Field.body ? body : field === Field.defined ? defined : path;
      counts[file] = (counts[file] ?? 0) + times * sureness;
    });
  }
  // A common short form must not make a rare word common.
  const frequency = Math.min(holding, Math.max(holdingExactly, holding / 2));
  return { touched, occurrences, rarity: touched.length > 0 ? inverseFrequency(frequency, corpus.count) : 0 };
};

/** What the index alone says of each file, summed over the concepts, and how rare each concept is. */
export const tally = (corpus: Corpus, { concepts, priors }: Question) => {
  const { files, count, meanLength } = corpus;
  const column = () => new Float32Array(files.length);
  const counts = { body: column(), defined: column(), path: column() };
  const sums = {
    share: column(),
    peak: column(),
    likelihood: column(),
    density: column(),
    defined: column(),
    path: column(),
  };

  const rarities = concepts.map((concept) => {
    const { touched, occurrences, rarity } = look(corpus, concept, priors, counts);
    const expected = occurrences / (meanLength * count);
    const add = (sum: Float32Array, file: number, value: number) =>
      (sum[file] = (sum[file] ?? 0) + concept.weight * value);
    for (const file of touched) {
      const times = counts.body[file] ?? 0;
      const length = files[file]?.length ?? 0;
      const share = Math.min(1, times / occurrences);
      const density = times / (length + LENGTH_SMOOTHING);
      const defined = saturation(counts.defined[file] ?? 0, length / meanLength, SATURATION, LENGTH_PENALTY);
      add(sums.share, file, Math.sqrt(share));
      add(sums.likelihood, file, Math.log1p(density / expected));
      add(sums.density, file, rarity * density);
      add(sums.defined, file, rarity * defined);
      add(sums.path, file, rarity * Math.min(1, counts.path[file] ?? 0));
      sums.peak[file] = Math.max(sums.peak[file] ?? 0, concept.weight * share);
      counts.body[file] = counts.defined[file] = counts.path[file] = 0;
    }
    return rarity;
  });
  return { sums, rarities };
};
