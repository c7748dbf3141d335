import { Schema } from "effect";

/** What the dashboard adds to the user's desktop, each only on request. */
export const DesktopPart = Schema.Literals(["tray", "launcher", "login"]);
export type DesktopPart = typeof DesktopPart.Type;

export interface DesktopState {
  readonly installed: Readonly<Record<DesktopPart, boolean>>;
  readonly trayRunning: boolean;
  /** Why an installed tray is not running, with the fix. */
  readonly trayProblem: string | null;
}
