import { inverseFrequency } from "../../text/bm25.ts";
import { type Chunk, holds } from "../outline/chunks.ts";
import type { Document } from "../outline/document.ts";
import { type Definition, typeAround } from "../outline/outline.ts";
import type { Lexicon } from "../question/lexicon.ts";
import {
  type ChunkMatch,
  chunksHolding,
  highest,
  matchChunks,
  memberFit,
  symbolFit,
  wordsScore,
} from "./chunk-matches.ts";
import { CHUNK_WEIGHTS, scored } from "./weights.ts";

export type RankedChunk = Chunk & { readonly score: number };

/** The signals of each chunk that has a word of the question, or one of the `lines` that it gives. */
export const chunkSignals = (lexicon: Lexicon, document: Document, lines: ReadonlyArray<number>) => {
  const { question, worth, trigrams } = lexicon;
  const matches = matchChunks(lexicon, document);
  const holding = chunksHolding(question, matches);
  // The words of a class's name fill its whole file, and say little about where in it to look.
  const localWorth = worth.map((value, at) => value * inverseFrequency(holding[at] ?? 0, document.chunks.length));
  const given = (definition: Definition | undefined) => question.names.get(definition?.name.toLowerCase() ?? "") ?? 0;
  const pointedAt = document.chunks
    .filter((chunk) => lines.some((line) => holds(chunk, line)) && !matches.some((match) => match.chunk === chunk))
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
