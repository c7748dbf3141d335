import { type Chunk, chunksOf } from "./chunks.ts";
import { type Declaration, type Outline, outlineOf } from "./outline.ts";
import { sketch } from "./sketch.ts";
import { copyOfScan, type Scan, scanText } from "../index/terms.ts";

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
