import { Context, type Effect } from "effect";
import type { PackedFormat } from "../domain/documents/document-formats.ts";
import type { Part } from "../domain/documents/part.ts";
import type { Vocabulary } from "../domain/documents/vocabulary.ts";
import type { WordIndex } from "../domain/documents/word-index.ts";
import type { InputError, Source } from "./fs.ts";

/** Of a document's pages, the only ones that a call needs. With none, it needs them all. */
export type NeededPages = (pages: ReadonlyArray<Part>) => ReadonlyArray<number>;

/** At a terminal, where nothing else ends the wait. */
const MAX_OCR_WAIT_SECONDS = 120;

/** When a call that begins now stops waiting for OCR. */
export const ocrDeadline = (now: number, waitSeconds: number) =>
  now + Math.min(waitSeconds, MAX_OCR_WAIT_SECONDS) * 1000;

/** In epoch milliseconds, when a call over many files stops waiting for OCR. A single file has a wait of its own. */
export const OcrDeadline = Context.Reference<number | undefined>("lab/OcrDeadline", { defaultValue: () => undefined });

/** Gets the text out of binary documents, off the thread that answers the client, and remembers what has been read. */
export class Extractor extends Context.Service<
  Extractor,
  {
    /**
     * A document's parts, from the cache if this content has been read before. Reports `Progress`. Pages that OCR has
     * not reached in time are marked, and it goes on with them after the call.
     */
    extract(source: Source, format: PackedFormat, needed?: NeededPages): Effect.Effect<ReadonlyArray<Part>, InputError>;
    /** A page of a PDF as a PNG file of bounded size, and the text that OCR has `seen` in its pictures, unless that failed. */
    draw(source: Source, page: number): Effect.Effect<{ png: Uint8Array; seen: string | undefined }, InputError>;
    /** The index of this version of a source: one of the few in memory, else the one that `build` makes, if any. */
    remember<E, R>(
      source: Source,
      build: Effect.Effect<WordIndex | undefined, E, R>,
    ): Effect.Effect<WordIndex | undefined, E, R>;
    /** Ours, with the user's additions. */
    readonly vocabulary: Effect.Effect<Vocabulary, InputError>;
  }
>()("lab/Extractor") {}
