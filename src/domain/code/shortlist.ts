import { inverseFrequency, saturation } from "../text/bm25.ts";
import { isFavoured, type Priors, sharedEnding } from "./mentions.ts";
import { lastName } from "./outline.ts";
import { type Corpus, definitionTerms, Field, type IndexedFile, namesOf } from "./postings.ts";
import { type Concept, type Lexicon, lexiconOf, matchName, type Question } from "./question.ts";
import { wholeTermsOf } from "./terms.ts";
import { scored, SHORTLIST_WEIGHTS, type Signals } from "./weights.ts";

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
const bestOf = (scores: Float32Array, size: number) => {
  // The scores of a sample give a bar that enough of all will pass.
  const sample = scores.length > size * 16 ? scores.filter((_, at) => at % 8 === 0) : scores;
  const least = Math.max(sample.toSorted().at(-size) ?? 0, Number.MIN_VALUE);
  const found: Array<number> = [];
  scores.forEach((score, at) => score >= least && found.push(at));
  return found.sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0)).slice(0, size);
};

/** The columns added up, each divided by its largest value. */
const sumOfScaled = (length: number, columns: ReadonlyArray<Float32Array>) => {
  const sum = new Float32Array(length);
  for (const column of columns) {
    let most = 1e-9;
    for (let at = 0; at < length; at++) most = Math.max(most, column[at] ?? 0);
    for (let at = 0; at < length; at++) sum[at] = (sum[at] ?? 0) + (column[at] ?? 0) / most;
  }
  return sum;
};

/** The files worth reading for a question, best first, from the index and their paths alone. */
export const shortlist = <File extends IndexedFile>(corpus: Corpus<File>, question: Question, size: number) => {
  const { priors } = question;
  const { sums, rarities } = tally(corpus, question);
  const defining = definers(corpus, question);
  const lexicon = lexiconOf(question, rarities);
  const quoting = messages(corpus, lexicon);
  const rough = sumOfScaled(corpus.files.length, [sums.share, sums.likelihood, sums.defined, sums.path]);
  const factors = new Map(Object.entries(priors).map(([role, prior]) => [role, Math.exp(prior / PRIOR_SCALE)]));
  let matching = 0;
  corpus.files.forEach((file, at) => {
    if (!file || !rough[at]) return;
    matching++;
    rough[at] = (rough[at] + Number(defining.has(at)) + 2 * (quoting.get(at) ?? 0)) * (factors.get(file.role) ?? 1);
  });

  const given = mentioned(corpus, question);
  const candidates = [...new Set([...given.keys(), ...bestOf(rough, Math.max(size, LONGLIST))])].flatMap((at) => {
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
  return bestOf(weights, size).flatMap((at) => (files[at] ? [{ file: files[at] }] : []));
};
