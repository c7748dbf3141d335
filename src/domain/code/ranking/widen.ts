import { type Chunk, fitsChunk, holds } from "../outline/chunks.ts";
import type { Document } from "../outline/document.ts";
import { type Definition, typeAround } from "../outline/outline.ts";
import type { RankedChunk } from "./chunk-ranks.ts";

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
