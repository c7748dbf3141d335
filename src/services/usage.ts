import { Context, type Effect, Schema, type Scope } from "effect";
import type { Caller, Connection } from "../domain/usage/callers.ts";
import type { Ledgers } from "../domain/usage/ledger.ts";
import type { SeenReply } from "../domain/usage/rereads.ts";
import type { Cursor } from "../domain/usage/rollout-reader.ts";
import type { RereadTally, Tallies } from "../domain/usage/tallies.ts";
import type { StoreError } from "./store.ts";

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
  readonly replies: ReadonlyArray<SeenReply>;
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

/** Codex's usage, and the sums of both it and the bridge's own calls. Times are epoch milliseconds. */
export class UsageStore extends Context.Service<
  UsageStore,
  {
    /** Adds what was found and how far it was read, all or nothing. What is known already changes nothing. */
    save(reading: Pick<Reading, "found"> & Partial<Reading>): Effect.Effect<void, StoreError>;
    /** The stamp that each rollout had when it was last read, by name. */
    stamps(names: ReadonlyArray<string>): Effect.Effect<ReadonlyMap<string, string>, StoreError>;
    bookmarks(names: ReadonlyArray<string>): Effect.Effect<ReadonlyMap<string, Bookmark>, StoreError>;
    /** Rollouts last written before this are not read. Undefined before the first scan. */
    readonly horizon: Effect.Effect<number | undefined, StoreError>;
    /** The horizon only ever moves back. */
    lowerHorizon(to: number): Effect.Effect<void, StoreError>;
    byDay(since: number): Effect.Effect<Tallies, StoreError>;
    /** Costs as much as the period has records, so it is for the last day or two. */
    byHour(since: number): Effect.Effect<Tallies, StoreError>;
    rereads(since: number): Effect.Effect<ReadonlyArray<RereadTally>, StoreError>;
    /** When each caller last called. */
    readonly lastCalls: Effect.Effect<ReadonlyMap<Caller, number>, StoreError>;
  }
>()("lab/UsageStore") {}

/** The latest connection of each agent. */
export class Connections extends Context.Service<Connections, Effect.Effect<ReadonlyArray<Connection>>>()(
  "lab/Connections",
) {}

export class CollectorBusy extends Schema.TaggedError<CollectorBusy>()("CollectorBusy", {
  dataDir: Schema.String,
  pid: Schema.UndefinedOr(Schema.Int),
}) {
  override get message() {
    const holder = this.pid === undefined ? "another process" : `process ${this.pid}`;
    return `A collector is already running on ${this.dataDir}: ${holder}, a \`collector\` or a \`dashboard\`. Stop it first, or run \`localagentbridge stats\`, which reads rollouts beside it and takes --backfill.`;
  }
}

/** One collector for each data directory. */
export class CollectorLock extends Context.Service<
  CollectorLock,
  { readonly hold: Effect.Effect<void, CollectorBusy | StoreError, Scope.Scope> }
>()("lab/CollectorLock") {}

export class PortError extends Schema.TaggedError<PortError>()("PortError", {
  message: Schema.String,
  cause: Schema.optionalKey(Schema.Defect()),
}) {}

/** Codex's OTLP/HTTP log exports. */
export class OtlpReceiver extends Context.Service<
  OtlpReceiver,
  {
    /** Listens on loopback until the scope closes. An export is acknowledged once `save` has succeeded. */
    listen(
      port: number,
      save: (found: Ledgers) => Effect.Effect<void, StoreError>,
    ): Effect.Effect<void, PortError, Scope.Scope>;
  }
>()("lab/OtlpReceiver") {}
