import { inverseFrequency } from "../text/bm25.ts";
import { partsOf, stem } from "../text/words.ts";
import { type ChunkMatch, highest, matchChunks, memberFit, symbolFit } from "./chunk-ranks.ts";
import type { Document } from "./document.ts";
import type { Definition } from "./outline.ts";
import { type Corpus, Field, namesOf } from "./postings.ts";
import { type Lexicon, matchName } from "./question.ts";
import type { Candidate } from "./shortlist.ts";
import { type Term, termOf, termsOf, wholeTermsOf } from "./terms.ts";
import { FILE_WEIGHTS, scored } from "./weights.ts";

type ReadCandidate = Candidate & { readonly document: Document };

const NAME_WEIGHT = 2;
/** How many of the best files vouch for those that they name, and for their neighbours. */
const [REFERRERS, NEIGHBOURS] = [6, 10];

/** From 1 for a term that no file has in a field, to 0 for one that all have. */
const rarityIn = (corpus: Corpus, wanted: Field, terms: ReadonlyArray<Term>) => {
  let holding = 0;
  for (const term of new Set(terms)) corpus.visit(term, (_, field) => (holding += Number(field === wanted)));
  return inverseFrequency(Math.min(holding, corpus.count), corpus.count) / inverseFrequency(0, corpus.count);
};

const textSignals = ({ trigrams }: Lexicon, matches: ReadonlyArray<ChunkMatch>) => {
  const quoted = highest(matches.map((match) => match.quoted));
  return {
    bestChunk: highest(matches.map(({ words, name }) => words + NAME_WEIGHT * name)),
    bestName: highest(matches.map(({ name }) => name)),
    pairs: highest(matches.map(({ pairs }) => pairs)),
    quoted: Math.log1p(quoted) / 2,
    quotedShare: (quoted / Math.max(trigrams.size, 3)) ** 2,
  };
};

const outlineSignals = (lexicon: Lexicon, { outline }: Document, rarityOf: (name: string) => number) => {
  const types = outline.filter(({ kind }) => kind === "type");
  const bodies = outline.filter(({ kind }) => kind === "function" || kind === "section");
  const given = ({ name }: Definition) => {
    const key = name.toLowerCase().replace(/^\$/, "");
    const weight = lexicon.question.names.get(key);
    return weight ? weight * rarityOf(key) : 0;
  };
  return {
    typeGiven: highest(types.map(given)),
    memberGiven: highest(outline.map((definition) => memberFit(lexicon.question, definition))),
    symbolGiven: highest(outline.map((definition) => symbolFit(lexicon.question, definition))),
    typeName: highest(types.map(({ name }) => matchName(lexicon, name)).map(({ share, worth }) => share * worth)),
    functions: Math.log1p(bodies.length) / 3,
    types: Math.log1p(types.length) / 3,
  };
};

/** The share of a name's parts that hold a word of the task inside them, as `defaultfilters` holds "filter". */
const insideName = ({ question, forms }: Lexicon, name: string) => {
  const roots = question.concepts
    .filter(({ word, weight }) => word.length > 3 && weight > 0.4)
    .map(({ word }) => word.slice(0, Math.max(4, stem(word).length - 1)));
  const parts = partsOf(name);
  const holding = parts.filter(
    (part) => forms.get(termOf(stem(part)))?.weight !== 1 && roots.some((root) => part.includes(root)),
  );
  return holding.length / (parts.length || 1);
};

const folderOf = ({ file: { path } }: Candidate) => path.slice(0, path.lastIndexOf("/") + 1);

/** What the files at the top of the shortlist say of one: whether they use its name, and whether it lies beside them. */
const companySignals = (corpus: Corpus, all: ReadonlyArray<ReadCandidate>, one: ReadCandidate, name: string) => {
  const term = termsOf(name).slice(-1);
  const votes = (count: number, offset: number, counts: (other: ReadCandidate) => boolean) =>
    all
      .slice(0, count)
      .reduce((sum, other, rank) => sum + (other !== one && counts(other) ? 1 / (rank + offset) : 0), 0);
  const references = votes(REFERRERS, 1, ({ document }) => term.some((each) => document.terms.includes(each)));
  return {
    referenced: references && references * rarityIn(corpus, Field.body, term),
    neighbours: votes(NEIGHBOURS, 2, (other) => folderOf(other) === folderOf(one)),
  };
};

/** Orders the shortlist again by what the files' own text shows. A file that has nothing of the question goes. */
export const rerank = <A extends ReadCandidate>(corpus: Corpus, lexicon: Lexicon, shortlist: ReadonlyArray<A>) => {
  const rarities = new Map<string, number>();
  const rarityOf = (name: string) => {
    rarities.set(name, rarities.get(name) ?? rarityIn(corpus, Field.defined, wholeTermsOf(name)));
    return rarities.get(name) ?? 0;
  };
  const candidates = shortlist.flatMap((candidate) => {
    const { name } = namesOf(candidate.file.path);
    const matches = matchChunks(lexicon, candidate.document);
    if (matches.length === 0 && !candidate.signals.path) return [];
    const signals = {
      ...candidate.signals,
      ...textSignals(lexicon, matches),
      ...outlineSignals(lexicon, candidate.document, rarityOf),
      ...(lexicon.question.isLong ? {} : companySignals(corpus, shortlist, candidate, name)),
      insideName: insideName(lexicon, name),
    };
    return [{ ...candidate, signals }];
  });
  return scored(candidates, FILE_WEIGHTS);
};
