import { inverseFrequency, saturation } from "../text/bm25.ts";
import type { Document } from "./document.ts";
import { type Chunk, type Definition, fitsChunk, holds, typeAround } from "./outline.ts";
import { type Lexicon, matchName, MAY_BE_FORM, MAY_BE_QUOTED, pairKey, type Question, SIEVE_MASK } from "./question.ts";
import { trigramAt } from "./terms.ts";
import { CHUNK_WEIGHTS, scored } from "./weights.ts";

/** How a chunk answers a question. */
export interface ChunkMatch {
  readonly chunk: Chunk;
  /** How often it has each concept that it has. */
  readonly counts: ReadonlyMap<number, number>;
  /** BM25 of its text. */
  readonly words: number;
  /** The worth of its definition's name: more if the task says all of that name. */
  readonly name: number;
  /** The worth of the title's neighbouring words that are neighbours here too. */
  readonly pairs: number;
  /** How many runs of three words it shares with the task. */
  readonly quoted: number;
}

const USUAL_CHUNK_TERMS = 120;
const LENGTH_PENALTY = 0.5;
const MAX_PAIR_DISTANCE = 3;

export const wordsScore = (
  { lineTerms }: Document,
  { start, end }: Chunk,
  counts: ChunkMatch["counts"],
  worth: ReadonlyArray<number>,
) => {
  const relativeLength = ((lineTerms[end] ?? 0) - (lineTerms[start - 1] ?? 0)) / USUAL_CHUNK_TERMS;
  let score = 0;
  for (const [concept, count] of counts)
    score += (worth[concept] ?? 0) * saturation(count, relativeLength, 1.2, LENGTH_PENALTY);
  return score;
};

export const matchChunk = (lexicon: Lexicon, document: Document, chunk: Chunk): ChunkMatch | undefined => {
  const { sieve, forms, worth, question } = lexicon;
  const { terms, lineTerms } = document;
  let counts: Map<number, number> | undefined;
  let seen: Set<number> | undefined;
  /** How many terms in a row may be in the task's text. */
  let run = 0;
  let quoted = 0;
  let pairs = 0;
  let lastAt = -Infinity;
  let lastConcept = 0;
  for (let at = lineTerms[chunk.start - 1] ?? 0, end = lineTerms[chunk.end] ?? 0; at < end; at++) {
    const term = terms[at] ?? 0;
    const marks = sieve[term & SIEVE_MASK] ?? 0;
    run = marks & MAY_BE_QUOTED ? run + 1 : 0;
    if (run >= 3) {
      const trigram = trigramAt(terms, at);
      if (lexicon.trigrams.has(trigram) && !seen?.has(trigram)) {
        (seen ??= new Set()).add(trigram);
        quoted++;
      }
    }
    const form = marks & MAY_BE_FORM ? forms.get(term) : undefined;
    if (!form) continue;
    const { concept, weight } = form;
    (counts ??= new Map()).set(concept, (counts.get(concept) ?? 0) + weight);
    if (question.concepts[concept]?.isGuess) continue;
    const pair = pairKey(lastConcept, concept);
    if (at - lastAt <= MAX_PAIR_DISTANCE && concept !== lastConcept && lexicon.pairs.has(pair) && !seen?.has(pair)) {
      (seen ??= new Set()).add(pair);
      pairs += Math.min(worth[concept] ?? 0, worth[lastConcept] ?? 0);
    }
    lastAt = at;
    lastConcept = concept;
  }
  if (!counts) return undefined;
  const named = matchName(lexicon, chunk.owner?.name ?? "");
  return {
    chunk,
    counts,
    words: wordsScore(document, chunk, counts, worth),
    name: named.worth * (0.5 + named.share),
    pairs,
    quoted,
  };
};

const memo = new WeakMap<Lexicon, Map<Document, ReadonlyArray<ChunkMatch>>>();

/** The chunks that have any of the question's words, in order. */
export const matchChunks = (lexicon: Lexicon, document: Document) => {
  const known = memo.get(lexicon) ?? new Map<Document, ReadonlyArray<ChunkMatch>>();
  memo.set(lexicon, known);
  const matches = known.get(document) ?? document.chunks.flatMap((chunk) => matchChunk(lexicon, document, chunk) ?? []);
  known.set(document, matches);
  return matches;
};

/** For each concept, how many of the chunks have it. */
export const chunksHolding = ({ concepts }: Question, matches: ReadonlyArray<ChunkMatch>) => {
  const holding = concepts.map(() => 0);
  for (const { counts } of matches) for (const concept of counts.keys()) holding[concept] = (holding[concept] ?? 0) + 1;
  return holding;
};

export const highest = (values: ReadonlyArray<number>) => values.reduce((a, b) => Math.max(a, b), 0);

/** Without PHP's `$` or Ruby's `?` and `!`. */
const plainName = (name: string) => name.replace(/^\$|[?!]$/, "").toLowerCase();

/** 1 if a definition is a symbol that was asked for, less if only its case or its qualifier differs. */
export const symbolFit = ({ symbols }: Question, { name, symbol, kind, line, end }: Definition) =>
  highest(
    symbols.map((asked) => {
      const [wanted = "", qualifier] = asked.split(".").reverse();
      if (name.length - wanted.length > 1 || plainName(name) !== plainName(wanted)) return 0;
      const isQualified = !qualifier || symbol.toLowerCase().includes(qualifier.toLowerCase());
      // A value of one line is as a rule an import or an alias.
      const isAlias = kind === "value" && end === line && !/^[A-Z\d_]+$/.test(name);
      return (name.includes(wanted) ? 1 : 0.3) * (isQualified ? 1 : 0.5) * (isAlias ? 0.4 : 1);
    }),
  );

/** How much it counts that the task names a member with its type, as `Cart.total`. */
export const memberFit = ({ names }: Question, { name, symbol }: Definition) =>
  symbol === name ? 0 : (names.get(symbol.toLowerCase().replace("::", ".")) ?? 0);

export type RankedChunk = Chunk & { readonly score: number };

/** The signals of each chunk that has a word of the question, or that it points at by a line or by its type. */
export const chunkSignals = (lexicon: Lexicon, document: Document, lines: ReadonlyArray<number>) => {
  const { question, worth, trigrams } = lexicon;
  const matches = matchChunks(lexicon, document);
  const holding = chunksHolding(question, matches);
  // The words of a class's name fill its whole file, and say little about where in it to look.
  const localWorth = worth.map((value, at) => value * inverseFrequency(holding[at] ?? 0, document.chunks.length));
  const given = (definition: Definition | undefined) => question.names.get(definition?.name.toLowerCase() ?? "") ?? 0;
  const matched = new Set(matches.map(({ chunk }) => chunk));
  const pointedAt = document.chunks
    .filter(
      (chunk) =>
        !matched.has(chunk) && (lines.some((line) => holds(chunk, line)) || given(typeAround(chunk.owner)) > 0),
    )
    .map((chunk): ChunkMatch => ({ chunk, counts: new Map(), words: 0, name: 0, pairs: 0, quoted: 0 }));

  return [...matches, ...pointedAt].map(({ chunk, counts, words, name, pairs, quoted }) => {
    const { owner } = chunk;
    const declared = owner && holds(chunk, owner.line) ? owner : undefined;
    const signals = {
      words,
      localWords: wordsScore(document, chunk, counts, localWorth),
      name,
      pairs,
      quoted: Math.log1p(quoted) / 2,
      quotedShare: (quoted / Math.max(trigrams.size, 3)) ** 2,
      nameGiven: owner?.kind === "function" ? given(owner) : 0,
      typeGiven: given(typeAround(owner)),
      memberGiven: owner ? memberFit(question, owner) : 0,
      symbolGiven: declared ? symbolFit(question, declared) : 0,
      lineGiven: highest(lines.map((line, at) => (holds(chunk, line) ? 1 / (1 + at) : 0))),
      isLoose: Number(!owner || (owner.kind === "value" && owner.line === owner.end)),
      size: Math.log1p(chunk.end - chunk.start) / 3,
    };
    return { chunk, prior: 0, signals };
  });
};

/** Best first. A file that was found by its path alone gives its first definition. */
export const rankChunks = (
  lexicon: Lexicon,
  document: Document,
  lines: ReadonlyArray<number> = [],
): ReadonlyArray<RankedChunk> => {
  const ranked = scored(chunkSignals(lexicon, document, lines), CHUNK_WEIGHTS);
  if (ranked.length > 0) return ranked.map(({ chunk, score }) => ({ ...chunk, score }));
  const first = document.chunks.find(({ owner }) => owner && owner.kind !== "value") ?? document.chunks[0];
  return first ? [{ ...first, score: 0 }] : [];
};

/** How much a neighbour is wanted: nothing if it is not. */
type Appeal = (neighbour: Chunk) => number | undefined;

/** The places of the first and last chunk of a run that grows from one, by its better neighbour, within a type. */
const runAround = (document: Document, place: number, type: Definition, appealOf: Appeal) => {
  const { chunks } = document;
  const run = { first: place, last: place };
  const appealAt = (at: number) => {
    const [next, from, to] = [chunks[at], chunks[Math.min(at, run.first)], chunks[Math.max(at, run.last)]];
    if (!next || !from || !to || next.start < type.start || next.end > type.end) return -Infinity;
    return (fitsChunk(document, from.start, to.end) ? appealOf(next) : undefined) ?? -Infinity;
  };
  while (true) {
    const [above, below] = [appealAt(run.first - 1), appealAt(run.last + 1)];
    if (Math.max(above, below) === -Infinity) return run;
    if (above > below) run.first--;
    else run.last++;
  }
};

/**
 * Chunks as passages that do not overlap. The head of a type takes in its first members; for a long task, a member
 * takes in those of its neighbours that match too, so that one passage stands where several would.
 */
export const widened = (document: Document, ranked: ReadonlyArray<RankedChunk>, isLong: boolean, limit: number) => {
  const { chunks } = document;
  const scores = new Map(ranked.map(({ start, score }) => [start, score]));
  /** The first lines of the chunks that are in a passage. */
  const taken = new Set<number>();

  const widen = (seed: RankedChunk): RankedChunk => {
    const type = typeAround(seed.owner);
    taken.add(seed.start);
    if (!type) return seed;
    const isHead = type === seed.owner && holds(seed, type.line);
    const appealOf = ({ start }: Chunk) => {
      if (taken.has(start)) return undefined;
      return isHead ? (scores.get(start) ?? 0) : isLong ? scores.get(start) : undefined;
    };
    const place = chunks.findIndex(({ start }) => start === seed.start);
    const { first, last } = runAround(document, place, type, appealOf);
    for (const { start } of chunks.slice(first, last + 1)) taken.add(start);
    const [start, end] = [chunks[first]?.start ?? seed.start, chunks[last]?.end ?? seed.end];
    // The line that closes a type belongs to no chunk.
    const hasAllMembers = start <= type.line && (chunks[last + 1]?.start ?? Infinity) > type.end;
    const isWhole = hasAllMembers && fitsChunk(document, start, type.end);
    return { start, end: isWhole ? type.end : end, owner: first === last ? seed.owner : type, score: seed.score };
  };

  const found: Array<RankedChunk & { seed: Chunk }> = [];
  for (const seed of ranked) if (found.length < limit && !taken.has(seed.start)) found.push({ ...widen(seed), seed });
  return found;
};
