import { Context, type Effect } from "effect";
import type { Ledgers } from "../domain/usage/ledger.ts";
import type { Cursor } from "../domain/usage/rollout/reader.ts";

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

/** A rollout that has changed, with where its last reading stopped. */
export interface Unread extends Rollout {
  readonly from: Bookmark | undefined;
}

export interface Reading {
  readonly found: Ledgers;
  /** By name. A rollout has none if it could not be read to its end, or has been moved away meanwhile. */
  readonly bookmarks: ReadonlyMap<string, Bookmark>;
  readonly problems: ReadonlyArray<string>;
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
    read(rollouts: ReadonlyArray<Unread>): Effect.Effect<Reading>;
  }
>()("lab/Rollouts") {}
