// Spends a complete review's spare room on what its reader would open next: the rest of the changed functions, and the
// values and short helpers that they use.
import { Array as Arrays, Function as Fn, Number as Numbers } from "effect";
import { type Document, documentOf } from "../code/document.ts";
import { looseEnds, type Quoted } from "../code/loose-ends.ts";
import { isDistinct, type Project } from "../code/meanings.ts";
import { holds, textOfLines } from "../code/outline.ts";
import { questionOf } from "../code/question.ts";
import { bytesOf, linesOf, quoteOf } from "../code/quotes.ts";
import { codeLine } from "../code/statements.ts";
import { definitionsIn } from "../code/symbols.ts";
import type { Passage } from "../reply/passage.ts";
import type { Query } from "../reply/selection.ts";
import { formatOf } from "../text/formats.ts";
import type { Line, Side } from "./meaning.ts";
import { isPlain, shownLines } from "./quotes.ts";
import type { RankedHunk } from "./ranking.ts";
import { isChanged } from "./units.ts";

/** A source file as the diff's new side has it. */
export interface FileText {
  readonly path: string;
  readonly text: string;
  /** Of a changed file. */
  readonly senses?: Side["senses"] | undefined;
}

/** A changed file with its pieces from the top. */
interface Changed extends Pick<FileText, "senses"> {
  readonly document: Document;
  readonly pieces: ReadonlyArray<RankedHunk>;
}

/** The bytes that the rest of the best change's function is worth. */
const FUNCTION_WORTH = 3000;
/** A reader with a question must judge every changed function, so each then has at least this weight. */
const WEIGHT_WITH_TASK = 0.5;
/** What the functions leave of the room for the things that they use. */
const USED_SHARE = 0.25;
/** How much an unchanged line of a function counts, against a changed one. */
const UNCHANGED_WEIGHT = 0.6;
/** A change is read a few lines at a time, since each counts in full only in a short quote. */
const LINES_AT_ONCE = 4;
/** Only so many of the best pieces are looked around, and so many of their names looked for in other files. */
const [MAX_PIECES, MAX_NAMES] = [60, 40];
/** A name that more files have is not looked for in them. */
const MAX_NAMING = 8;
const [CONDENSED_LINE_BYTES, HEADING_BYTES] = [8, 50];

const isCode = ({ hunk }: RankedHunk) => hunk.kind === "source" && hunk.numbered && formatOf(hunk.path) === "code";
const bestOf = (wanted: ReadonlyArray<RankedHunk>) =>
  wanted
    .filter(isCode)
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MAX_PIECES);

/** The changed files that `withSpareRoom` needs, and the names whose definitions may lie in others. */
export const soughtAround = (wanted: ReadonlyArray<RankedHunk>) => {
  const best = bestOf(wanted);
  const added = best.flatMap(({ hunk }) => hunk.lines.filter(({ kind }) => kind === "added"));
  const names = added.flatMap(({ meaning }) => meaning.match(/\b(?:[A-Z][A-Z\d_]{3,}\b|[A-Za-z_]\w+(?= ?\())/g) ?? []);
  return {
    paths: [...new Set(best.flatMap(({ hunk }) => hunk.path ?? []))],
    names: [...new Set(names)].filter(isDistinct).slice(0, MAX_NAMES),
  };
};

const opened = Fn.memoize(({ path, text }: FileText) => documentOf(path, text));

const projectOf = (files: ReadonlyArray<FileText>): Project => {
  const naming = (name: string) => {
    const found = files.filter(({ text }) => text.includes(name));
    return found.length > MAX_NAMING ? [] : found.map(opened);
  };
  return { naming, defining: (name) => naming(name).filter((document) => definitionsIn(document, name).length > 0) };
};

const contextAt = ({ document, senses }: Changed, at: number, order: number): Line => {
  const code = textOfLines(document, at);
  const { meaning = code, without } = senses?.[at - 1] ?? {};
  return { kind: "context", text: ` ${code}`, code, at, oldAt: NaN, order, meaning, without };
};

const hasCode = (document: Document, lines: ReadonlyArray<number>) =>
  lines.some((at) => codeLine(document, at).trim() !== "");

/** A condensed quote has no comments, blank lines or deep indentation. */
const costOf = (document: Document, lines: ReadonlyArray<number>, isCondensed: boolean) => {
  if (!isCondensed) return bytesOf(document, lines);
  const code = lines.filter((at) => hasCode(document, [at]));
  return Numbers.sumAll(code.map((at) => Buffer.byteLength(textOfLines(document, at).trim()) + CONDENSED_LINE_BYTES));
};

/** The new file's lines from a piece's first to its last. It is empty if the piece only removes. */
const reachOf = ({ hunk: { lines } }: RankedHunk) => ({
  start: Math.min(...lines.map(({ at }) => at)),
  end: Math.max(...lines.map(({ at, kind }) => at - Number(kind === "removed"))),
});

const keptLines = (piece: RankedHunk) => shownLines(piece).filter(({ kind }) => kind !== "removed");

/** Each changed function of a file, with its pieces from the top and the lines that they do not show. */
const functionsOf = (file: Changed, isCondensed: boolean) => {
  const { document, pieces } = file;
  const reaches = pieces.map(reachOf);
  const bridged = new Set(pieces.flatMap(keptLines).map(({ at }) => at));
  return document.outline.flatMap((definition) => {
    if (definition.kind !== "function") return [];
    const span = { start: definition.line, end: definition.end };
    // A line that was removed just above a function stands at its first line, and is no part of it.
    const isInside = ({ kind, at }: Line) => holds(span, at) && (kind === "added" || at > span.start);
    const own = pieces.filter(({ hunk }) => hunk.lines.some((line) => isChanged(line) && isInside(line)));
    if (own.length === 0) return [];
    const missing = linesOf(span).filter((at) => !bridged.has(at) && !reaches.some((reach) => holds(reach, at)));
    const lacksCode = hasCode(document, missing);
    return lacksCode ? [{ file, own, missing, cost: costOf(document, missing, isCondensed) }] : [];
  });
};

/** The more of a function changed, the less can be judged without the rest of it. */
const urgencyOf = ({ own, cost, weight }: { own: ReadonlyArray<RankedHunk>; cost: number; weight: number }) =>
  weight * Math.sqrt(own.flatMap(({ hunk }) => hunk.lines.filter(isChanged)).length / cost);

/** The pieces with the rest of their functions, and the quotes of what those use, in at most `room` more bytes. */
export const withSpareRoom = (
  wanted: ReadonlyArray<RankedHunk>,
  files: ReadonlyArray<FileText>,
  query: Query,
  { room, isCondensed }: { readonly room: number; readonly isCondensed: boolean },
) => {
  const byPath = Map.groupBy(
    wanted.toSorted((a, b) => a.order - b.order),
    ({ hunk }) => hunk.path,
  );
  // A patch may be of another version than the file, or change it twice.
  const isCurrent = (file: FileText) =>
    (byPath.get(file.path) ?? []).flatMap(keptLines).every(({ at, code }) => textOfLines(opened(file), at) === code);
  const current = files.filter(isCurrent);
  const changed = current.flatMap((file) => {
    const pieces = byPath.get(file.path);
    return pieces ? [{ document: opened(file), senses: file.senses, pieces }] : [];
  });
  const best = new Set(bestOf(wanted));
  const [top] = best;
  const weightOf = (pieces: ReadonlyArray<RankedHunk>) =>
    Math.min(1, Math.sqrt(Numbers.sumAll(pieces.map((each) => (best.has(each) ? each.score : 0))) / (top?.score || 1)));

  const functions = changed
    .flatMap((file) => functionsOf(file, isCondensed))
    .map((each) => ({ ...each, weight: weightOf(each.own) }))
    .filter(({ cost, weight }) => cost <= Math.max(weight, query.task ? WEIGHT_WITH_TASK : 0) * FUNCTION_WORTH)
    .sort((a, b) => urgencyOf(b) - urgencyOf(a));
  const quotes = changed.flatMap(({ document, pieces }) =>
    pieces.flatMap((piece) =>
      Arrays.chunksOf(
        keptLines(piece).map(({ at }) => at),
        LINES_AT_ONCE,
      ).map((lines): Quoted => ({ document, lines, weight: weightOf([piece]) })),
    ),
  );
  const keysOf = ({ document, lines }: Omit<Quoted, "weight">) => lines.map((at) => `${document.path} ${at}`);
  const shown = new Set(quotes.flatMap(keysOf));
  const unshown = (document: Document, lines: ReadonlyArray<number>) =>
    lines.filter((at) => !shown.has(`${document.path} ${at}`));
  const around = new Map<RankedHunk, Array<Line>>();
  let left = room;
  for (const { file, own, missing, weight } of functions) {
    const { document } = file;
    const lines = unshown(document, missing);
    const cost = costOf(document, lines, isCondensed);
    const placed = lines.flatMap((at) => {
      const below = own.find((piece) => reachOf(piece).start > at);
      const piece = below ?? own.at(-1);
      const order = below ? (below.hunk.lines[0]?.order ?? 0) - 0.5 : (piece?.hunk.lines.at(-1)?.order ?? 0) + 0.25;
      return piece ? [{ piece, line: contextAt(file, at, order) }] : [];
    });
    if (cost > left - room * USED_SHARE || !isPlain(placed.map(({ line }) => line))) continue;
    left -= cost;
    for (const { piece, line } of placed) around.set(piece, [...(around.get(piece) ?? []), line]);
    for (const key of keysOf({ document, lines })) shown.add(key);
    quotes.push({ document, lines, weight: weight * UNCHANGED_WEIGHT });
  }

  // File by file, since only so many names are looked up at a time.
  const [question, project] = [questionOf(query), projectOf(current)];
  const ends = [...Map.groupBy(quotes, ({ document }) => document).values()]
    .flatMap((own) => looseEnds(own, [], question, project, left))
    .map((end) => ({ ...end, cost: bytesOf(end.document, unshown(end.document, end.lines)) + HEADING_BYTES }))
    .sort((a, b) => a.cost / a.worth - b.cost / b.worth)
    .filter(({ cost }) => cost <= left && (left -= cost) >= 0);
  const used = [...Map.groupBy(ends, ({ document, owner }) => owner ?? document).values()].flatMap((own) =>
    own.slice(0, 1).flatMap(({ document, owner }): ReadonlyArray<Passage> => {
      const lines = unshown(document, [...new Set(own.flatMap((end) => end.lines))]).sort((a, b) => a - b);
      for (const key of keysOf({ document, lines })) shown.add(key);
      const note = [...new Set(own.map((end) => end.note))].join(", ");
      return hasCode(document, lines)
        ? [{ path: document.path, symbol: owner?.symbol, note, ...quoteOf(document, lines), score: 1 }]
        : [];
    }),
  );
  return {
    wanted: wanted.map((piece) => (around.has(piece) ? { ...piece, around: around.get(piece) } : piece)),
    used: [...Map.groupBy(used, ({ path }) => path).values()].flatMap((own) =>
      own.sort((a, b) => (a.start ?? 0) - (b.start ?? 0)),
    ),
  };
};
