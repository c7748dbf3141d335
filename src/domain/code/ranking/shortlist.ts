import { inverseFrequency, saturation } from "../../text/bm25.ts";
import type { Corpus, IndexedFile } from "../index/corpus.ts";
import { namesOf } from "../index/fields.ts";
import { type Lexicon, lexiconOf, matchName } from "../question/lexicon.ts";
import { definers, mentioned, messages } from "./look-ups.ts";
import { Field } from "../index/postings.ts";
import { isFavoured, type Priors } from "../question/priors.ts";
import type { Concept, Question } from "../question/question.ts";
import { type Signals, scored, SHORTLIST_WEIGHTS } from "./weights.ts";

export interface Candidate<File extends IndexedFile = IndexedFile> {
  readonly file: File;
  readonly prior: number;
  readonly signals: Signals;
  /** The lines that the task gives with its path. */
  readonly lines: ReadonlyArray<number>;
}

/** How many files are read and ranked by their text. */
export const SHORTLIST = 30;
/** How many files get a look at their path. */
const LONGLIST = 200;

/** Turns a prior into a factor on the rough score that picks them. */
const PRIOR_SCALE = 6;
/** Keeps a word that occurs once from making its file all-important. */
const SMOOTHING = 3;
/** The same for a very short file. */
const LENGTH_SMOOTHING = 400;
/** A word that fills the tests and the manual can still be rare in the source. */
const UNFAVOURED_SHARE = 0.1;

/** What the index alone says of each file, summed over the concepts. */
const tally = (corpus: Corpus, concepts: ReadonlyArray<Concept>, priors: Priors) => {
  const { files, count, meanLength } = corpus;
  const column = () => new Float32Array(files.length);
  const sums = {
    share: column(),
    peak: column(),
    likelihood: column(),
    density: column(),
    defined: column(),
    path: column(),
  };
  const [inBody, inDefined, inPath] = [column(), column(), column()];
  const byField = { [Field.body]: inBody, [Field.defined]: inDefined, [Field.name]: inPath, [Field.folder]: inPath };

  const rarity = concepts.map(({ forms, weight }) => {
    const touched: Array<number> = [];
    let [exact, holding, occurrences] = [0, 0, SMOOTHING];
    for (const [term, sureness] of forms) {
      corpus.visit(term, (file, field, times) => {
        if (!inBody[file] && !inDefined[file] && !inPath[file]) touched.push(file);
        if (field === Field.body) {
          holding += Number(!inBody[file]);
          exact += Number(sureness === 1);
          occurrences += times * sureness * (isFavoured(priors[files[file]?.role ?? "source"]) ? 1 : UNFAVOURED_SHARE);
        }
        const counts = byField[field as Field];
        counts[file] = (counts[file] ?? 0) + times * sureness;
      });
    }
    const rare = touched.length > 0 ? inverseFrequency(Math.min(holding, Math.max(exact, holding / 2)), count) : 0;
    const expected = occurrences / (meanLength * count);
    const add = (sum: Float32Array, file: number, value: number) => (sum[file] = (sum[file] ?? 0) + weight * value);
    for (const file of touched) {
      const times = inBody[file] ?? 0;
      const length = files[file]?.length ?? 0;
      const share = Math.min(1, times / occurrences);

      add(sums.share, file, Math.sqrt(share));
      add(sums.likelihood, file, Math.log1p(times / (length + LENGTH_SMOOTHING) / expected));
      add(sums.density, file, (rare * times) / (length + LENGTH_SMOOTHING));
      add(sums.defined, file, rare * saturation(inDefined[file] ?? 0, length / meanLength, 1.2, 0.3));
      add(sums.path, file, rare * Math.min(1, inPath[file] ?? 0));
      sums.peak[file] = Math.max(sums.peak[file] ?? 0, weight * share);
      inBody[file] = inDefined[file] = inPath[file] = 0;
    }
    return rare;
  });
  return { sums, rarity };
};

const pathSignals = (lexicon: Lexicon, path: string, definesSymbol: boolean) => {
  const { name, folders } = namesOf(path);
  const named = matchName(lexicon, name);
  return {
    nameShare: named.share,
    nameWorth: (named.share * named.worth) / lexicon.totalWorth,
    folderShare: matchName(lexicon, folders.at(-1) ?? "").share,
    isHeader: Number(path.endsWith(".h") ? !definesSymbol : /\.(?:d\.[cm]?ts|pyi)$/.test(path)),
  };
};

/** The indexes of the `size` highest scores above zero. */
const highest = (scores: Float32Array, size: number) => {
  // The scores of a sample give a bar that enough of all will pass.
  const sample = scores.length > size * 16 ? scores.filter((_, at) => at % 8 === 0) : scores;
  const least = Math.max(sample.toSorted().at(-size) ?? 0, Number.MIN_VALUE);
  const found: Array<number> = [];
  scores.forEach((score, at) => score >= least && found.push(at));
  return found.sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0)).slice(0, size);
};

/** The files worth reading for a question, best first, from the index and their paths alone. */
export const shortlist = <File extends IndexedFile>(corpus: Corpus<File>, question: Question, size: number) => {
  const { priors } = question;
  const { sums, rarity } = tally(corpus, question.concepts, priors);
  const defining = definers(corpus, question);
  const lexicon = lexiconOf(question, rarity);
  const quoting = messages(corpus, lexicon);
  const rough = new Float32Array(corpus.files.length);
  for (const sum of [sums.share, sums.likelihood, sums.defined, sums.path]) {
    let most = 1e-9;
    for (let at = 0; at < sum.length; at++) most = Math.max(most, sum[at] ?? 0);
    for (let at = 0; at < sum.length; at++) rough[at] = (rough[at] ?? 0) + (sum[at] ?? 0) / most;
  }
  const factors = new Map(Object.entries(priors).map(([role, prior]) => [role, Math.exp(prior / PRIOR_SCALE)]));
  let matching = 0;
  corpus.files.forEach((file, at) => {
    if (!file || !rough[at]) return;
    matching++;
    rough[at] = (rough[at] + Number(defining.has(at)) + 2 * (quoting.get(at) ?? 0)) * (factors.get(file.role) ?? 1);
  });

  const given = mentioned(corpus, question);
  const candidates = [...new Set([...given.keys(), ...highest(rough, Math.max(size, LONGLIST))])].flatMap((at) => {
    const file = corpus.files[at];
    if (!file) return [];
    const { weight = 0, lines = [] } = given.get(at) ?? {};
    const signals = {
      share: sums.share[at],
      peak: sums.peak[at],
      likelihood: sums.likelihood[at],
      density: Math.sqrt(sums.density[at] ?? 0),
      defined: sums.defined[at],
      path: sums.path[at],
      size: Math.log1p(file.length) / 5,
      symbolDefined: Number(defining.has(at)),
      message: (quoting.get(at) ?? 0) ** 2,
      [question.isLong ? "pathInText" : "pathGiven"]: weight,
      ...pathSignals(lexicon, file.path, defining.has(at)),
    };
    return [{ file, prior: priors[file.role], signals, lines }];
  });
  return { lexicon, matching, candidates: scored(candidates, SHORTLIST_WEIGHTS).slice(0, size) };
};

/** The files that say most about a project as a whole: its README, then large sources near the top. */
export const landmarks = <File extends IndexedFile>({ files }: Corpus<File>, size: number) => {
  const weights = Float32Array.from(files, (file) => {
    if (!file) return 0;
    const kind = /(?:^|\/)readme[^/]*$/i.test(file.path) ? 1.5 : file.role === "source" ? 1 : 0.2;
    return (kind * Math.log1p(file.length)) / (2 + file.path.split("/").length);
  });
  return highest(weights, size).flatMap((at) => (files[at] ? [{ file: files[at] }] : []));
};
