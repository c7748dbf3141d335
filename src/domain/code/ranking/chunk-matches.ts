import { saturation } from "../../text/bm25.ts";
import type { Chunk } from "../outline/chunks.ts";
import type { Document } from "../outline/document.ts";
import { type Lexicon, matchName, MAY_BE_FORM, MAY_BE_QUOTED, pairKey, SIEVE_MASK } from "../question/lexicon.ts";
import type { Definition } from "../outline/outline.ts";
import type { Question } from "../question/question.ts";
import { trigramAt } from "../index/terms.ts";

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
