// Turns ranked pieces into the passages of a reply, with neighbours joined again.
import { cutAround } from "../reply/cut.ts";
import { excerpt, type Passage } from "../reply/passage.ts";
import { detached } from "../text/lines.ts";
import type { DiffLine } from "./parser.ts";
import { sizeOf } from "./pieces.ts";
import type { RankedHunk } from "./ranking.ts";

/** A longer line is cut around its edit; `expand` has the rest. */
const LONG_LINE_CHARS = 2000;
const CUT_LINE_BYTES = 700;
/** The fitter may shorten a longer line to make room for context, so a passage with one has a single form. */
const PLAIN_LINE_CHARS = 300;
const JOINED_CHARS = 1200;
/** What a reply adds to each line, and to each passage beside its path. */
const [LINE_BYTES, ENTRY_BYTES] = [4, 20];

/** The new file's lines that some diff lines cover. Lines that were only removed stand at the line after them. */
export const spanOf = (lines: ReadonlyArray<DiffLine>) => {
  const kept = lines.filter(({ kind }) => kind !== "removed");
  const start = (kept[0] ?? lines[0])?.at;
  return { start, end: kept.at(-1)?.at ?? start };
};

/** A cut text without the parts of words at its cuts, since half a secret would not be recognised and masked. */
export const atWordEdges = (cut: string) => cut.replace(/^…[\w+/=-]{1,200}|[\w+/=-]{1,200}…$/g, "…");

/** The lines above and below a piece's own. In a file that the task is about, a function has no gap between its changes. */
export const contextOf = ({ hunk: { lines, above = [] }, keepsContext, around = [] }: RankedHunk) => {
  const all = [...(keepsContext ? above : []), ...around].sort((a, b) => a.at - b.at);
  const first = lines[0]?.order ?? 0;
  return { above: all.filter(({ order }) => order < first), below: all.filter(({ order }) => order > first) };
};

export const shownLines = (piece: RankedHunk): ReadonlyArray<DiffLine> => {
  const { above, below } = contextOf(piece);
  return [...above, ...piece.hunk.lines, ...below];
};

export const hasCutLine = ({ hunk }: RankedHunk) => hunk.lines.some(({ code }) => code.length > LONG_LINE_CHARS);

/** Without the context above the first change and below the last. */
const changedPart = (lines: ReadonlyArray<DiffLine>) => {
  const isChanged = ({ kind }: DiffLine) => kind !== "context";
  return lines.slice(lines.findIndex(isChanged), lines.findLastIndex(isChanged) + 1);
};

/** About what a piece takes of a reply, with its context or at the least. */
export const bytesOf = (piece: RankedHunk, form: "whole" | "brief") => {
  const { hunk, keepsContext } = piece;
  const lines = form === "whole" || keepsContext ? shownLines(piece) : changedPart(hunk.lines);
  return sizeOf(lines) + lines.length * LINE_BYTES + ENTRY_BYTES + (hunk.path?.length ?? 0);
};

/** A line with its sign, and with `code` in place of its own. */
export const textOfLine = (line: DiffLine, { focus }: RankedHunk, code = line.code) =>
  line.text.slice(0, line.text.length - line.code.length) +
  (code.length > LONG_LINE_CHARS ? atWordEdges(cutAround({ text: code, focus: focus?.column }, CUT_LINE_BYTES)) : code);

export const isPlain = (lines: ReadonlyArray<DiffLine>) => lines.every(({ text }) => text.length <= PLAIN_LINE_CHARS);

const quoteOf = (lines: ReadonlyArray<DiffLine>, piece: RankedHunk) => {
  const textOf = (line: DiffLine) => textOfLine(line, piece);
  let last = 0;
  const quote = excerpt(
    lines.map((line) => {
      if (line.kind === "removed") return { number: null, text: textOf(line) };
      const isAfterFold = last > 0 && line.at - last - 1 === line.foldedAbove;
      last = line.at;
      return { number: line.at, text: textOf(line), after: isAfterFold ? "folded" : undefined };
    }),
  );
  return { text: detached(quote.text), lines: piece.hunk.numbered ? quote.lines : undefined };
};

/** Neighbouring pieces as one passage, which is described by the best of them. */
const passageOf = (best: RankedHunk, pieces: ReadonlyArray<RankedHunk>): Passage => {
  const { hunk, focus, count, note, score, isNeeded } = best;
  const lines = pieces.flatMap(shownLines).sort((a, b) => a.order - b.order);
  const [quote, changed] = [quoteOf(lines, best), changedPart(lines)];
  const hasBrief = !best.keepsContext && changed.length < lines.length && isPlain(lines);
  const isShared = (part: (piece: RankedHunk) => unknown) => pieces.every((piece) => part(piece) === part(best));
  const warning = pieces.find((piece) => piece.warning)?.warning;
  const offset = focus ? quote.text.indexOf(focus.line.text) : -1;
  return {
    path: hunk.path,
    ...(hunk.numbered && spanOf(lines)),
    symbol: isShared((piece) => piece.hunk.symbol) ? hunk.symbol : undefined,
    count: isShared((piece) => piece.count) ? count : undefined,
    note:
      [hunk.note, warning, isShared((piece) => piece.note) && note, pieces.some(hasCutLine) && "a long line is cut"]
        .filter(Boolean)
        .join(", ") || undefined,
    ...quote,
    brief: hasBrief ? quoteOf(changed, best) : undefined,
    focus: offset === -1 ? 0 : offset + (focus?.column ?? 0),
    needed: isNeeded || undefined,
    score,
  };
};

const continues = (above: RankedHunk, below: RankedHunk) => {
  const [first, second] = [above.hunk, below.hunk];
  if (second.place !== first.place + 1 || second.path !== first.path || !first.numbered) return false;
  if (first.symbol !== undefined && first.symbol === second.symbol) return true;
  const touches = (spanOf(second.lines).start ?? 0) <= (spanOf(first.lines).end ?? 0) + 1;
  return touches && (first.symbol === undefined || second.symbol === undefined);
};

/** The passages of some ranked pieces, each where its best piece stood. */
export const passagesOf = (ranked: ReadonlyArray<RankedHunk>): ReadonlyArray<Passage> => {
  const runs = new Map<RankedHunk, Array<RankedHunk>>();
  let run: Array<RankedHunk> = [];
  let size = 0;
  for (const piece of ranked.toSorted((a, b) => a.order - b.order)) {
    const [last, chars] = [run.at(-1), sizeOf(piece.hunk.lines)];
    if (!last || !continues(last, piece) || size + chars > JOINED_CHARS) [run, size] = [[], 0];
    run.push(piece);
    size += chars;
    runs.set(piece, run);
  }
  return [...Map.groupBy(ranked, (piece) => runs.get(piece))].flatMap(([pieces = [], [best]]) =>
    best ? [passageOf(best, pieces)] : [],
  );
};
