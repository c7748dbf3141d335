import { type Definition, lineCount, type Lines, type Outline } from "./outline.ts";

/** A run of lines that can stand as a passage: a definition, a part of a long one, or what lies between two. */
export interface Chunk {
  readonly start: number;
  readonly end: number;
  /** The innermost definition around it. */
  readonly owner: Definition | undefined;
}

/** The longest passage. Its quote is cut to fit the reply; its lines tell the agent what to read. */
const MAX_CHUNK_LINES = 80;
const WINDOW_LINES = 40;
const MAX_CHUNK_CHARS = 4000;

export const holds = ({ start, end }: Chunk, line: number) => start <= line && line <= end;

/** Whether some lines are few and short enough to be one passage. */
export const fitsChunk = ({ lineOffsets }: Lines, start: number, end: number) =>
  end - start < MAX_CHUNK_LINES && (lineOffsets[end] ?? 0) - (lineOffsets[start - 1] ?? 0) <= MAX_CHUNK_CHARS;

/** Nothing but space, closing brackets or `end`, up to the line's end. */
const EMPTY_LINE = /[ \t\f]*(?:(?:end|[{}()[\];,]{1,4})[ \t]*)?\r?(?:\n|$)/y;

const isBlank = ({ text, lineOffsets }: Lines, line: number) => {
  EMPTY_LINE.lastIndex = lineOffsets[line - 1] ?? 0;
  return EMPTY_LINE.test(text);
};

/** Covers a file with chunks, in order. A function is split only if it is long; a type is split into its members. */
export const chunksOf = (lines: Lines, outline: Outline): ReadonlyArray<Chunk> => {
  const chunks: Array<Chunk> = [];
  let next = 0;

  const windows = (from: number, to: number, owner: Definition | undefined) => {
    for (let start = from; start <= to;) {
      while (start <= to && isBlank(lines, start)) start++;
      if (start > to) return;
      let end = to;
      if (to - start >= WINDOW_LINES * 1.5) {
        end = start + WINDOW_LINES;
        while (end < start + WINDOW_LINES * 1.4 && !isBlank(lines, end + 1)) end++;
      }
      while (end > start && !fitsChunk(lines, start, end)) end--;
      const after = end + 1;
      while (end > start && end !== owner?.end && isBlank(lines, end)) end--;
      chunks.push({ start, end, owner });
      start = after;
    }
  };

  const cover = (from: number, to: number, owner: Definition | undefined) => {
    let start = from;
    for (let inner = outline[next]; inner && inner.line <= to; inner = outline[next]) {
      next++;
      if (inner.line < start) continue;
      windows(start, inner.start - 1, owner);
      const hasMembers = inner.kind !== "function" && (outline[next]?.line ?? Infinity) <= inner.end;
      const first = Math.max(start, inner.start);
      if (hasMembers || !fitsChunk(lines, first, inner.end)) cover(first, inner.end, inner);
      else chunks.push({ start: first, end: inner.end, owner: inner });
      start = inner.end + 1;
    }
    windows(start, to, owner);
  };

  cover(1, lineCount(lines), undefined);
  return chunks;
};
