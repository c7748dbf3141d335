import type { Corpus, IndexedFile } from "../index/corpus.ts";
import { namesOf } from "../index/fields.ts";
import { type Lexicon, lexiconOf, matchName } from "../question/lexicon.ts";
import { definers, mentioned, messages, users } from "./look-ups.ts";
import type { Question } from "../question/question.ts";
import { tally } from "./tally.ts";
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
  const using = users(corpus, question);
  let matching = 0;
  corpus.files.forEach((file, at) => {
    if (using.size > 0 && !using.has(at)) rough[at] = 0;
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
