import { type Chunk, chunksOf, type Declaration, lineCount, type Outline, outlineOf } from "./outline.ts";
import { sketch } from "./sketch.ts";
import { copyOfScan, type Scan, scanText } from "./terms.ts";

export interface SourceText {
  readonly path: string | undefined;
  readonly text: string;
}

/** A file's text, read once for any number of questions. */
export interface Document extends SourceText, Scan {
  readonly declarations: ReadonlyArray<Declaration>;
  readonly outline: Outline;
  readonly chunks: ReadonlyArray<Chunk>;
}

export const withDeclarations = (scanned: SourceText & Scan, declarations: ReadonlyArray<Declaration>): Document => {
  const outline = outlineOf(scanned, declarations);
  return { ...scanned, declarations, outline, chunks: chunksOf(scanned, outline) };
};

/** Each takes about a kilobyte. The rest of a file that has more is read as windows of lines. */
const MAX_DEFINITIONS = 10_000;

/** With a sketched outline, which a parser's may replace later. */
export const documentOf = (path: string | undefined, text: string) => {
  const scanned = { path, text, ...copyOfScan(scanText(text)) };
  return withDeclarations(scanned, sketch(path, scanned, MAX_DEFINITIONS));
};

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** What a parser found in a region. */
export interface Parsed {
  readonly region: Span;
  readonly declarations: ReadonlyArray<Declaration>;
  readonly isClean: boolean;
}

export const wholeOf = (document: Document): Span => ({ start: 1, end: lineCount(document) });

/** For each span, the lines between the top-level definitions before and after it, which parse on their own. */
export const regionsAround = (document: Document, spans: ReadonlyArray<Span>): ReadonlyArray<Span> => {
  const outer = document.outline.filter(({ depth }) => depth === 0);
  const regions: Array<Span> = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const start = (outer.findLast(({ end }) => end < span.start)?.end ?? 0) + 1;
    const end = (outer.find((next) => next.start > span.end)?.start ?? lineCount(document) + 1) - 1;
    const touching = (regions.at(-1)?.end ?? -1) + 1 >= start ? regions.pop() : undefined;
    regions.push({ start: touching?.start ?? start, end });
  }
  const lines = regions.reduce((sum, { start, end }) => sum + end - start + 1, 0);
  return lines * 2 > lineCount(document) ? [wholeOf(document)] : regions;
};

/** A signature may take a few lines, and the sketch and the parser need not pick the same one. */
const SIGNATURE_LINES = [0, 1, 2];

const keyOf = ({ name, kind, line, end }: Declaration) => `${name} ${kind} ${line} ${end}`;

/** Where macros or a half-written edit defeat the grammar, the sketch fills in. The same document if the two agree. */
export const withParsed = (document: Document, parses: ReadonlyArray<Parsed>) => {
  const parsed = parses.flatMap(({ declarations }) => declarations);
  const known = new Set(parsed.flatMap(({ line, end }) => SIGNATURE_LINES.map((more) => Math.min(end, line + more))));
  const isReplaced = ({ kind, line }: Declaration) =>
    kind !== "section" &&
    (known.has(line) || parses.some(({ region, isClean }) => isClean && region.start <= line && line <= region.end));
  const { kept = [], replaced = [] } = Object.groupBy(document.declarations, (each) =>
    isReplaced(each) ? "replaced" : "kept",
  );
  return parsed.map(keyOf).join() === replaced.map(keyOf).join()
    ? document
    : withDeclarations(document, [...parsed, ...kept]);
};
