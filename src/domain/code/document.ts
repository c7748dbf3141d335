import { type Chunk, chunksOf } from "./chunks.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { sketch } from "./sketch.ts";
import { copyOfScan, type Scan, scanText } from "./terms.ts";

export interface SourceText {
  readonly path: string | undefined;
  readonly text: string;
}

/** A file's text, read once for any number of questions. */
export interface Document extends SourceText, Scan {
  readonly outline: Outline;
  readonly chunks: ReadonlyArray<Chunk>;
}

export const withOutline = (document: Omit<Document, "outline" | "chunks">, outline: Outline): Document => ({
  ...document,
  outline,
  chunks: chunksOf(document, outline),
});

/** With a sketched outline, which a parser's may replace later. */
export const documentOf = (path: string | undefined, text: string) => {
  const scanned = { path, text, ...copyOfScan(scanText(text)) };
  return withOutline(scanned, outlineOf(scanned, sketch(path, scanned)));
};
