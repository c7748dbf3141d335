import { Context, type Effect, type Schema } from "effect";

/** `answers` are verified model answers, `kept` those marked persistent, `replies` what `expand` goes on from, and
 * `documents` extracted text. */
export type Shelf = "answers" | "kept" | "replies" | "documents";

export interface CacheUsage {
  /** Answers, the persistent ones included. */
  readonly entries: number;
  readonly expired: number;
  /** Of the whole folder: indexes and extracted text too. */
  readonly bytes: number;
}

/** Content that is worth keeping and safe to lose. Nothing here fails: a damaged or missing entry is a miss. */
export class CacheFolder extends Context.Service<
  CacheFolder,
  {
    /** The JSON that was put under `key`, if it still fits `schema`. Reading an entry renews it. */
    get<A>(shelf: Shelf, key: string, schema: Schema.Codec<A>): Effect.Effect<A | undefined>;
    put(shelf: Shelf, key: string, value: object): Effect.Effect<void>;
    readonly usage: Effect.Effect<CacheUsage>;
    /** Removes what has expired and, above the threshold, the least useful of the rest. Gives the answers removed. */
    readonly cleanup: Effect.Effect<number>;
    clear(options: { readonly persistentToo: boolean }): Effect.Effect<number>;
  }
>()("lab/CacheFolder") {}
