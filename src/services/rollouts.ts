import { Context, type Effect, Schema } from "effect";
import type { Ledgers } from "../domain/usage/ledger.ts";
import type { Cursor } from "../domain/usage/rollout.ts";

export class RolloutError extends Schema.TaggedError<RolloutError>()("RolloutError", { message: Schema.String }) {}

export interface Rollout {
  /** The path under CODEX_HOME. */
  readonly name: string;
  /** The thread id in the name. */
  readonly thread: string;
  readonly size: number;
  readonly modifiedAt: number;
  /** Differs whenever the content may. */
  readonly stamp: string;
}

export interface Bookmark {
  readonly stamp: string;
  /** Of the bytes before the cursor: tells a file that grew from one that was rewritten. */
  readonly checksum: number;
  readonly cursor: Cursor;
}

/** The session logs under CODEX_HOME. They are only ever read. */
export class Rollouts extends Context.Service<
  Rollouts,
  {
    /** All of them, and a sentence for each folder that cannot be listed. Opens no rollout. */
    readonly list: Effect.Effect<{
      readonly rollouts: ReadonlyArray<Rollout>;
      readonly problems: ReadonlyArray<string>;
    }>;
    /** The same files as they are now, less those that are gone. */
    refresh(rollouts: ReadonlyArray<Rollout>): Effect.Effect<ReadonlyArray<Rollout>>;
    /** Reads on from a bookmark into `found`. Undefined if the file has been moved away meanwhile. */
    read(
      rollout: Rollout,
      from: Bookmark | undefined,
      found: Ledgers,
    ): Effect.Effect<Bookmark | undefined, RolloutError>;
  }
>()("lab/Rollouts") {}
