import { Context, type Effect, Schema, type Stream } from "effect";
import type { DesktopPart, DesktopState } from "../domain/dashboard/desktop.ts";
import type { TrayOrder, TrayReport } from "../domain/dashboard/tray.ts";

/** A part could not be added, removed or started. The message holds the fix. */
export class DesktopError extends Schema.TaggedError<DesktopError>()("DesktopError", { message: Schema.String }) {}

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
