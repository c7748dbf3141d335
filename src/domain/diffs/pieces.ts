// Cuts hunks into pieces that are small enough to rank, and sets aside the changes that have no meaning.
import { align, type Change } from "./alignment.ts";
import type { Language } from "./languages.ts";
import { essentialText, type Line } from "./meaning.ts";
import type { DiffLine } from "./parser.ts";

/** A part of a hunk that is small enough to quote: neighbouring changes and a little context. */
export interface Piece {
  /** In the diff's order. */
  readonly lines: ReadonlyArray<Line>;
  readonly changes: ReadonlyArray<Change>;
}

const PIECE_CHARS = 520;
const CONTEXT_LINES = 2;
/** So many unchanged lines between two changes are all shown. */
const INNER_LINES = 6;
const CONTEXT_CHARS = 130;
/** A longer run of changed lines is read in parts, so that no file can exhaust memory. */
const RUN_CHARS = 128_000;
const CHANCE_LINES = 6;
const LONG_RUN_LINES = 24;

export const sizeOf = (lines: ReadonlyArray<DiffLine>) => lines.reduce((sum, { text }) => sum + text.length + 1, 0);

/** Consecutive lines in groups of a piece's size. */
export const batches = <A extends DiffLine>(lines: ReadonlyArray<A>) => {
  const groups: Array<Array<A>> = [];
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

const SIGNS = { context: " ", added: "+", removed: "-" };
export const signed = (line: Line, kind: Line["kind"]): Line =>
  line.kind === kind ? line : { ...line, kind, text: SIGNS[kind] + line.code };

/** Paired anew, a line that git took for context may be on one side of a change only. It is then part of the change. */
const withOwnSigns = (change: Change): Change => {
  const { removed, added } = change;
  const own = (lines: ReadonlyArray<Line>, others: ReadonlyArray<Line>, kind: Line["kind"]) => {
    const shared = new Set(others.filter((line) => line.kind === "context"));
    return lines.map((line) => (shared.has(line) ? line : signed(line, kind)));
  };
  return { ...change, removed: own(removed, added, "removed"), added: own(added, removed, "added") };
};

/** A large change in parts, each with the replacements on its lines. */
const split = (change: Change): ReadonlyArray<Change> => {
  const lines = linesOf(change);
  if (lines.length <= 2 || sizeOf(lines) <= PIECE_CHARS * (change.replacements ? 2 : 1)) return [change];
  return batches(lines).map((part) => ({
    removed: part.filter(({ kind }) => kind === "removed"),
    added: part.filter(({ kind }) => kind !== "removed"),
    replacements: change.replacements?.filter(({ line }) => part.some(({ order }) => order === line.order)),
    isPart: true,
  }));
};

/** The first few lines of context, up to the last that says something. */
const nearest = (lines: ReadonlyArray<Line>) => {
  const near = lines.slice(0, CONTEXT_LINES).filter((_, at) => sizeOf(lines.slice(0, at + 1)) <= CONTEXT_CHARS);
  return near.slice(0, near.findLastIndex(({ meaning }) => /\w/.test(meaning)) + 1);
};

/** Packs changes that stand close together into pieces. */
const piecePacker = (onPiece: (piece: Piece) => void) => {
  let piece = { lines: [] as Array<Line>, changes: [] as Array<Change> };
  /** The context lines since the last change. */
  let context: Array<Line> = [];

  const close = (kept = nearest(context).length) => {
    if (piece.changes.length === 0) return;
    const lines = [...piece.lines, ...context.splice(0, kept)];
    onPiece({ lines: lines.sort((a, b) => a.order - b.order), changes: piece.changes });
    piece = { lines: [], changes: [] };
  };

  return {
    change(change: Change) {
      const lines = linesOf(change);
      if (sizeOf(piece.lines) + sizeOf(context) + sizeOf(lines) > PIECE_CHARS) close(context.length);
      piece.lines.push(...(piece.changes.length > 0 ? context : nearest(context.toReversed())), ...lines);
      piece.changes.push(change);
      context = [];
    },
    context(line: Line) {
      context.push(line);
      const leavesBlock = context.length > CONTEXT_LINES && context.some(({ code }) => code.startsWith("}"));
      if (leavesBlock || context.length > INNER_LINES) close();
      if (context.length > INNER_LINES) context.shift();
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
const isChance = (gap: ReadonlyArray<Line>, run: ReadonlyArray<Line>) =>
  gap.length <= CHANCE_LINES && (run.length >= LONG_RUN_LINES || gap.filter(({ code }) => /\w/.test(code)).length <= 1);

/** A comment that holds a line which was just removed tells the reader what became of it. */
const commentsOut = ({ kind, code }: Line, run: ReadonlyArray<Line>) =>
  kind === "added" &&
  run
    .slice(-LONG_RUN_LINES)
    .some((old) => old.kind === "removed" && /\w/.test(old.meaning) && code.endsWith(old.code.trim()));

/** Cuts one file's hunks into pieces. `onInert` gets the changed lines that leave the meaning as it was. */
export const pieceCutter = (language: Language, onPiece: (piece: Piece) => void, onInert: (line: Line) => void) => {
  const packer = piecePacker(onPiece);
  /** Changed lines that are yet to be compared, their size, and the context since the last of them. */
  let run: Array<Line> = [];
  let size = 0;
  const gap: Array<Line> = [];
  /** New lines of comments or erased types since the last line that was kept. */
  let folded = 0;

  const place = (change: Change) => {
    const { removed, added, replacements } = change;
    const isContext = removed.length === added.length && removed.every((line, at) => line === added[at]);
    const isInert = () =>
      replacements?.length === 0 && essentialText(removed, language) === essentialText(added, language);
    if (!isContext && !isInert()) return split(withOwnSigns(change)).forEach((part) => packer.change(part));
    for (const line of linesOf(change)) {
      if (line.kind !== "context") onInert(line);
      if (line.kind !== "removed") packer.context(signed(line, "context"));
    }
  };

  const closeRun = () => {
    if (run.length > 0) align(run).forEach(place);
    for (const line of gap.splice(0)) packer.context(line);
    run = [];
    size = 0;
  };

  return {
    line(given: Line) {
      if (given.kind !== "context" && given.meaning === "" && given.without && !commentsOut(given, run)) {
        if (given.kind === "added") folded++;
        return onInert(given);
      }
      const line = folded > 0 && given.kind !== "removed" ? { ...given, foldedAbove: folded } : given;
      if (given.kind !== "removed") folded = 0;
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
