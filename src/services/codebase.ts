// What the programs of the code thread work with. That thread loads no Effect, so these are plain interfaces.
import type { Document, SourceText, Span } from "../domain/code/document.ts";
import type { Corpus, IndexedFile } from "../domain/code/postings.ts";
import type { Config } from "../domain/config/config.ts";

/** One state of a file: a change makes a new object. */
export interface ListedFile {
  /** From the root, with forward slashes. */
  readonly path: string;
  readonly size: number;
  /** NaN, which equals nothing, while the file is so new that it could change again within the same clock tick. */
  readonly stamp: number;
}

export interface CorpusFile extends IndexedFile {
  readonly listed: ListedFile;
}

export interface Parsing {
  /** A text with a sketched outline. */
  sketched(file: SourceText): Document;
  /** The same document with the parser's definitions, everywhere or only around some spans. */
  parsed(document: Document, around?: ReadonlyArray<Span>): Promise<Document>;
}

/** A folder as it is now, with its index. */
export interface Codebase extends Pick<Parsing, "parsed"> {
  readonly corpus: Corpus<CorpusFile>;
  readonly limits: Config["search"];
  /** The folder's path from the root; empty for the root itself. */
  readonly scope: string;
  /** How many listed files the index lacks, and a sentence for each limit that cut it. */
  readonly skipped: number;
  readonly notes: ReadonlyArray<string>;
  /** Nothing if the file has gone. The text alone costs a tenth of the document. */
  text(file: CorpusFile): string | undefined;
  open(file: CorpusFile): Document | undefined;
  /** Lets other requests run, reports progress, and throws if the call was cancelled. */
  breathe(progress: () => string): Promise<void> | undefined;
}
