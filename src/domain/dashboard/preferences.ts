import { Schema, Struct } from "effect";

export const Preferences = Schema.Struct({
  theme: Schema.Literals(["system", "light", "dark"]),
  startInTray: Schema.Boolean,
  keepOpen: Schema.Boolean,
  alwaysOnTop: Schema.Boolean,
  popupOnActivity: Schema.Boolean,
  popupOnEscalation: Schema.Boolean,
  popupOnFailure: Schema.Boolean,
  autoHideSeconds: Schema.Finite.check(Schema.isBetween({ minimum: 1, maximum: 3600 })),
});
export type Preferences = typeof Preferences.Type;

export const PreferenceChanges = Preferences.mapFields(Struct.map(Schema.optionalKey));
export type PreferenceChanges = typeof PreferenceChanges.Type;

export const defaultPreferences = (autoHideSeconds: number): Preferences => ({
  theme: "system",
  startInTray: false,
  keepOpen: false,
  alwaysOnTop: true,
  popupOnActivity: false,
  popupOnEscalation: false,
  popupOnFailure: false,
  autoHideSeconds,
});

/** What the dashboard adds to the user's desktop, each only on request. */
export const DesktopPart = Schema.Literals(["tray", "launcher", "login"]);
export type DesktopPart = typeof DesktopPart.Type;

export interface DesktopState {
  readonly installed: Readonly<Record<DesktopPart, boolean>>;
  readonly trayRunning: boolean;
  /** Why an installed tray is not running, with the fix. */
  readonly trayProblem: string | null;
}
