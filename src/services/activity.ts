import { Context, type Effect } from "effect";
import type { CallView } from "../domain/dashboard/calls.ts";
import type { PreferenceChanges, Preferences } from "../domain/dashboard/preferences.ts";
import type { StoreError } from "./store.ts";

/** What the dashboard reads of every server process on the data directory, and its own settings. */
export class Activity extends Context.Service<
  Activity,
  {
    /** Differs after any process has written. Cheap enough to poll. */
    readonly revision: Effect.Effect<string, StoreError>;
    /** Running calls, then the latest others. */
    readonly calls: Effect.Effect<ReadonlyArray<CallView>, StoreError>;
    readonly preferences: Effect.Effect<Preferences, StoreError>;
    savePreferences(changes: PreferenceChanges): Effect.Effect<void, StoreError>;
  }
>()("lab/Activity") {}
