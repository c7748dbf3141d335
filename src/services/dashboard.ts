import { Context, type Effect, Schema, type Stream } from "effect";
import type { CallPage, CallQuery, CallView } from "../domain/dashboard/calls.ts";
import type { DesktopPart, DesktopState, PreferenceChanges, Preferences } from "../domain/dashboard/preferences.ts";
import type { TrayOrder, TrayReport } from "../domain/dashboard/tray.ts";
import type { StoreError } from "./store.ts";

/** What the dashboard reads of every server process on the data directory, and its own settings. */
export class Activity extends Context.Service<
  Activity,
  {
    /** Differs after any process has written. Cheap enough to poll. */
    readonly revision: Effect.Effect<string, StoreError>;
    /** Running calls, then the latest others. */
    readonly calls: Effect.Effect<ReadonlyArray<CallView>, StoreError>;
    /** One page of all the calls that match, the newest first. */
    findCalls(query: CallQuery): Effect.Effect<CallPage, StoreError>;
    readonly preferences: Effect.Effect<Preferences, StoreError>;
    savePreferences(changes: PreferenceChanges): Effect.Effect<void, StoreError>;
  }
>()("lab/Activity") {}

/** A part could not be added, removed or started. The message holds the fix. */
export class DesktopError extends Schema.TaggedError<DesktopError>()("DesktopError", {
  message: Schema.String,
  cause: Schema.optionalKey(Schema.Defect()),
}) {}

export class Desktop extends Context.Service<
  Desktop,
  {
    readonly installed: Effect.Effect<DesktopState["installed"]>;
    pathOf(part: DesktopPart): string;
    install(part: DesktopPart): Effect.Effect<void, DesktopError>;
    remove(part: DesktopPart): Effect.Effect<void, DesktopError>;
    openBrowser(url: string): Effect.Effect<void, DesktopError>;
    /** Runs the tray's process for as long as its reports are read. If it ends by itself, that is a failure. */
    tray(orders: Stream.Stream<TrayOrder>): Stream.Stream<TrayReport, DesktopError>;
  }
>()("lab/Desktop") {}
