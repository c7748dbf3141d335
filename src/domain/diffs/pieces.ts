import { align, type Change } from "./align.ts";
import type { DiffLine } from "./parser.ts";
import type { Syntax } from "./syntax.ts";

/** A part of a hunk that is small enough to quote: neighbouring changes and a little context. */
export interface Piece {
  /** In the diff's order. */
  readonly lines: ReadonlyArray<DiffLine>;
  readonly changes: ReadonlyArray<Change>;
}

const PIECE_CHARS = 520;
const CONTEXT_LINES = 3;
const CONTEXT_CHARS = 130;
/** A longer run of changed lines is read in parts, so that no file can exhaust memory. */
const BLOCK_CHARS = 64_000;

const sizeOf = (lines: ReadonlyArray<DiffLine>) => lines.reduce((sum, { text }) => sum + text.length + 1, 0);

/** Consecutive lines in groups of a piece's size. */
export const batches = (lines: ReadonlyArray<DiffLine>) => {
  const groups: Array<Array<DiffLine>> = [];
  let size = Infinity;
  for (const line of lines) {
    size += line.text.length + 1;
    if (size > PIECE_CHARS) {
      groups.push([]);
      size = line.text.length + 1;
    }
    groups.at(-1)?.push(line);
  }
  return groups;
};

/** A large change in parts, each with the replacements on its lines. */
const split = (change: Change): ReadonlyArray<Change> => {
  const lines = [...change.removed, ...change.added];
  if (lines.length <= 2 || sizeOf(lines) <= PIECE_CHARS * (change.replacements ? 2 : 1)) return [change];
  return batches(lines).map((part) => ({
    removed: part.filter(({ kind }) => kind === "removed"),
    added: part.filter(({ kind }) => kind === "added"),
    replacements: change.replacements?.filter(({ line }) => part.includes(line)),
  }));
};

const nearest = (lines: ReadonlyArray<DiffLine>) =>
  lines.slice(0, CONTEXT_LINES).filter((_, at) => sizeOf(lines.slice(0, at + 1)) <= CONTEXT_CHARS);

/** Cuts one file's hunks into pieces. Changes of white space alone are counted and left out. */
export const pieceCutter = (syntax: Syntax, onPiece: (piece: Piece) => void, onWhiteSpace: (lines: number) => void) => {
  let block = { removed: [] as Array<DiffLine>, added: [] as Array<DiffLine>, size: 0 };
  let piece = { lines: [] as Array<DiffLine>, changes: [] as Array<Change> };
  /** The context lines since the last change. */
  let context: Array<DiffLine> = [];

  const closePiece = () => {
    if (piece.changes.length === 0) return;
    const lines = [...piece.lines, ...context.splice(0, nearest(context).length)];
    onPiece({ lines: lines.sort((a, b) => a.order - b.order), changes: piece.changes });
    piece = { lines: [], changes: [] };
  };

  const add = (change: Change) => {
    const lines = [...change.removed, ...change.added];
    if (sizeOf(piece.lines) + sizeOf(context) + sizeOf(lines) > PIECE_CHARS) closePiece();
    piece.lines.push(...(piece.changes.length > 0 ? context : nearest(context.toReversed())), ...lines);
    piece.changes.push(change);
    context = [];
  };

  const closeBlock = () => {
    if (block.size === 0) return;
    for (const change of align(block, syntax)) {
      if (change.replacements?.length === 0) onWhiteSpace(change.removed.length + change.added.length);
      else split(change).forEach(add);
    }
    block = { removed: [], added: [], size: 0 };
  };

  return {
    line(line: DiffLine) {
      if (line.kind === "context" || block.size > BLOCK_CHARS) closeBlock();
      if (line.kind === "context") {
        context.push(line);
        if (context.length > CONTEXT_LINES) closePiece();
        if (context.length > CONTEXT_LINES) context.shift();
      } else {
        block[line.kind].push(line);
        block.size += line.text.length + 1;
      }
    },
    endHunk() {
      closeBlock();
      closePiece();
      context = [];
    },
  };
};
