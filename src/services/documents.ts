import { Context, type Effect } from "effect";
import type { Part } from "../domain/documents/part.ts";
import type { WordIndex } from "../domain/documents/word-index.ts";
import type { InputError, Source } from "./fs.ts";

/** Gets the text out of binary documents, off the thread that answers the client, and remembers what has been read. */
export class Extractor extends Context.Service<
  Extractor,
  {
    /** A PDF's pages or a DOCX's parts, from the cache if this content has been read before. Reports `Progress`. */
    extract(source: Source, format: "pdf" | "docx"): Effect.Effect<ReadonlyArray<Part>, InputError>;
    /** The index of this version of a source: one of the few in memory, else the one that `build` makes, if any. */
    remember<E, R>(
      source: Source,
      build: Effect.Effect<WordIndex | undefined, E, R>,
    ): Effect.Effect<WordIndex | undefined, E, R>;
  }
>()("lab/Extractor") {}
