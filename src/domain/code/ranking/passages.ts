import type { Passage } from "../../reply/passage.ts";
import { inverseFrequency } from "../../text/bm25.ts";
import { stem } from "../../text/words.ts";
import {
  type ChunkMatch,
  highest,
  matchChunk,
  matchChunks,
  memberFit,
  symbolFit,
  wordsScore,
} from "./chunk-matches.ts";
import { type Chunk, fitsChunk } from "../outline/chunks.ts";
import type { Document } from "../outline/document.ts";
import type { Lexicon } from "../question/lexicon.ts";
import { type Definition, textOfLines } from "../outline/outline.ts";
import { CHUNK_WEIGHTS, scored } from "./weights.ts";

export type RankedChunk = Chunk & { readonly score: number };

const NEAR_LINES = 12;
const LONG_LINE_CHARS = 200;

const holds = ({ start, end }: Chunk, line: number) => start <= line && line <= end;

const typeAround = (inner: Definition | undefined) => (inner?.kind === "type" ? inner : inner?.memberOf);

/** The signals of each chunk that has a word of the question, or one of the `lines` that it gives. */
export const chunkSignals = (lexicon: Lexicon, document: Document, lines: ReadonlyArray<number>) => {
  const { question, worth, trigrams } = lexicon;
  const matches = matchChunks(lexicon, document);
  const holding = worth.map(() => 0);
  for (const { counts } of matches) for (const concept of counts.keys()) holding[concept] = (holding[concept] ?? 0) + 1;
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

/** The line to keep in view when a quote is cut: one that the task gives, else the one that has most of it. */
const focusLine = (lexicon: Lexicon, document: Document, chunk: Chunk, lines: ReadonlyArray<number>) => {
  const { owner, start, end } = chunk;
  const given = lines.find((line) => holds(chunk, line));
  const declared = owner && holds(chunk, owner.line) ? owner.line : undefined;
  if (given !== undefined) return given;
  if (owner && declared && symbolFit(lexicon.question, owner) > 0) return declared;
  let [best, most] = [declared ?? start, 0];
  for (let line = start; line <= end; line++) {
    const match = matchChunk(lexicon, document, { start: line, end: line, owner: undefined });
    const found = match ? match.words * (1 + match.quoted) * (line === declared ? 2 : 1) : 0;
    if (found > most) [best, most] = [line, found];
  }
  // A comment above a definition is best read with the definition.
  return declared && best < declared && declared - best < NEAR_LINES ? declared : best;
};

const focusColumn = ({ question, worth }: Lexicon, line: string) => {
  if (line.length < LONG_LINE_CHARS) return 0;
  const lower = line.toLowerCase();
  const columns = question.concepts.map(({ word }, at) => ({
    column: lower.indexOf(stem(word).slice(0, -1) || word),
    worth: worth[at] ?? 0,
  }));
  return columns.filter(({ column }) => column >= 0).sort((a, b) => b.worth - a.worth)[0]?.column ?? 0;
};

/** `seed` is the part of a widened chunk that matched best. */
export const passageOf = (
  lexicon: Lexicon,
  document: Document,
  chunk: Chunk & { readonly seed?: Chunk },
  score: number,
  lines: ReadonlyArray<number> = [],
): Passage => {
  const { start, end, owner, seed = chunk } = chunk;
  const line = focusLine(lexicon, document, seed, lines);
  const above = line > start ? textOfLines(document, start, line - 1).length + 1 : 0;
  const focus = above + focusColumn(lexicon, textOfLines(document, line));
  return {
    path: document.path,
    start,
    end,
    symbol: owner?.symbol,
    text: textOfLines(document, start, end),
    score,
    focus,
  };
};

/**
 * Chunks as passages that do not overlap. The head of a type takes in its first members; for a long task, a member
 * takes in those of its neighbours that match too, so that one passage stands where several would.
 */
export const widened = (document: Document, ranked: ReadonlyArray<RankedChunk>, isLong: boolean, limit: number) => {
  const scores = new Map(ranked.map(({ start, score }) => [start, score]));
  const { chunks } = document;
  const taken = new Set<Chunk | undefined>();
  const found: Array<RankedChunk & { seed: Chunk }> = [];
  for (const seed of ranked) {
    if (found.length >= limit) break;
    let first = chunks.findIndex(({ start }) => start === seed.start);
    let last = first;
    if (taken.has(chunks[first])) continue;
    const type = typeAround(seed.owner);
    const isHead = type !== undefined && type === seed.owner && holds(seed, type.line);
    const appeal = (next: Chunk | undefined) => {
      if (!next || !type || taken.has(next) || next.start < type.start || next.end > type.end) return -Infinity;
      const fits = fitsChunk(
        document,
        Math.min(next.start, chunks[first]?.start ?? 0),
        Math.max(next.end, chunks[last]?.end ?? 0),
      );
      const score = scores.get(next.start);
      return fits && (isHead || (isLong && score !== undefined)) ? (score ?? 0) : -Infinity;
    };
    for (
      let [up, down] = [0, 0];
      Math.max((up = appeal(chunks[first - 1])), (down = appeal(chunks[last + 1]))) > -Infinity;
    ) {
      if (up > down) first--;
      else last++;
    }
    for (const chunk of chunks.slice(first, last + 1)) taken.add(chunk);
    const [start, end] = [chunks[first]?.start ?? seed.start, chunks[last]?.end ?? seed.end];
    // The line that closes a type belongs to no chunk.
    const isWhole =
      type &&
      start <= type.line &&
      (chunks[last + 1]?.start ?? Infinity) > type.end &&
      fitsChunk(document, start, type.end);
    found.push({
      start,
      end: isWhole ? type.end : end,
      owner: first === last ? seed.owner : type,
      score: seed.score,
      seed,
    });
  }
  return found;
};
