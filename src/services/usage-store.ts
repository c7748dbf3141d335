import { Context, type Effect } from "effect";
import type { Ledgers } from "../domain/usage/ledger.ts";
import type { Tallies } from "../domain/usage/tallies.ts";
import type { Bookmark } from "./rollouts.ts";
import type { StoreError } from "./store.ts";

/** Codex's usage, and the sums of both it and the bridge's own calls. Times are epoch milliseconds. */
export class UsageStore extends Context.Service<
  UsageStore,
  {
    /** Adds what was found and how far it was read, all or nothing. What is known already changes nothing. */
    save(found: Ledgers, bookmarks?: ReadonlyMap<string, Bookmark>): Effect.Effect<void, StoreError>;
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
    readonly firstCallDay: Effect.Effect<string | null, StoreError>;
  }
>()("lab/UsageStore") {}
