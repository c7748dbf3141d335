import { align } from "./alignment.ts";
import type { Change } from "./alignment.ts";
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
const RUN_CHARS = 128_000;
const CHANCE_LINES = 6;
const LONG_RUN_LINES = 24;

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

/** A context line belongs where it stands in the new file. */
const linesOf = ({ removed, added }: Change) => [...removed.filter(({ kind }) => kind === "removed"), ...added];

/** A large change in parts, each with the replacements on its lines. */
const split = (change: Change): ReadonlyArray<Change> => {
  const lines = linesOf(change);
  if (lines.length <= 2 || sizeOf(lines) <= PIECE_CHARS * (change.replacements ? 2 : 1)) return [change];
  return batches(lines).map((part) => ({
    removed: part.filter(({ kind }) => kind === "removed"),
    added: part.filter(({ kind }) => kind !== "removed"),
    replacements: change.replacements?.filter(({ line }) => part.includes(line)),
    isPart: true,
  }));
};

const nearest = (lines: ReadonlyArray<DiffLine>) =>
  lines.slice(0, CONTEXT_LINES).filter((_, at) => sizeOf(lines.slice(0, at + 1)) <= CONTEXT_CHARS);

/** Packs changes that stand close together into pieces. */
const piecePacker = (onPiece: (piece: Piece) => void) => {
  let piece = { lines: [] as Array<DiffLine>, changes: [] as Array<Change> };
  /** The context lines since the last change. */
  let context: Array<DiffLine> = [];

  const close = () => {
    if (piece.changes.length === 0) return;
    const lines = [...piece.lines, ...context.splice(0, nearest(context).length)];
    onPiece({ lines: lines.sort((a, b) => a.order - b.order), changes: piece.changes });
    piece = { lines: [], changes: [] };
  };

  return {
    change(change: Change) {
      const lines = linesOf(change);
      if (sizeOf(piece.lines) + sizeOf(context) + sizeOf(lines) > PIECE_CHARS) close();
      piece.lines.push(...(piece.changes.length > 0 ? context : nearest(context.toReversed())), ...lines);
      piece.changes.push(change);
      context = [];
    },
    context(line: DiffLine) {
      if (context.push(line) > CONTEXT_LINES) close();
      if (context.length > CONTEXT_LINES) context.shift();
    },
    end() {
      close();
      context = [];
    },
  };
};

/**
 * Context that git may have matched by chance: braces, blank lines and at most one line with words. In a long run of
 * changes, as when a file is indented anew, any few lines may be.
 */
const isChance = (gap: ReadonlyArray<DiffLine>, run: ReadonlyArray<DiffLine>) =>
  gap.length <= CHANCE_LINES && (run.length >= LONG_RUN_LINES || gap.filter(({ code }) => /\w/.test(code)).length <= 1);

/** Cuts one file's hunks into pieces. Changes of white space alone are counted and left out. */
export const pieceCutter = (syntax: Syntax, onPiece: (piece: Piece) => void, onWhiteSpace: (lines: number) => void) => {
  const packer = piecePacker(onPiece);
  /** Changed lines that are yet to be compared, their size, and the context since the last of them. */
  let run: Array<DiffLine> = [];
  let size = 0;
  const gap: Array<DiffLine> = [];

  const place = (change: Change) => {
    const lines = linesOf(change);
    const changed = lines.filter(({ kind }) => kind !== "context").length;
    if (changed > 0 && change.replacements?.length !== 0) return split(change).forEach((part) => packer.change(part));
    onWhiteSpace(changed);
    for (const line of lines) if (line.kind === "context") packer.context(line);
  };

  const closeRun = () => {
    if (run.length > 0) align(run, syntax).forEach(place);
    for (const line of gap.splice(0)) packer.context(line);
    run = [];
    size = 0;
  };

  return {
    line(line: DiffLine) {
      if (line.kind === "context") {
        gap.push(line);
        if (run.length === 0 || !isChance(gap, run) || size > RUN_CHARS / 2) closeRun();
      } else {
        if (size > RUN_CHARS) closeRun();
        run.push(...gap.splice(0), line);
        size += line.text.length + 1;
      }
    },
    endHunk() {
      closeRun();
      packer.end();
    },
  };
};
