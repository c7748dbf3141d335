import { Tier } from "../routing/vocabulary.ts";
import type { Health, Live } from "./live.ts";

// The dashboard decides what the tray shows. The tray's process draws it and reports what the user did.

export type TrayChoice = "widget" | "dashboard" | "quit" | Tier;

export type MenuItem =
  | { readonly label: string; readonly id: TrayChoice }
  | { readonly label: string; readonly enabled: false }
  | { readonly role: "separator" };

export interface TrayFace {
  readonly health: Health;
  readonly tooltip: string;
  readonly menu: ReadonlyArray<MenuItem>;
}

export interface WidgetRules {
  readonly alwaysOnTop: boolean;
  /** How long it stays once the user has left it; null is for ever. */
  readonly hideAfterMs: number | null;
}

export type TrayOrder =
  | { readonly type: "draw"; readonly face: TrayFace; readonly rules: WidgetRules }
  | { readonly type: "show"; readonly url: string; readonly focus: boolean };

export type TrayReport = { readonly type: "ready" } | { readonly type: "chosen"; readonly choice: TrayChoice };

function headline({ health, calls: [latest], problem }: Live) {
  if (problem !== null) return "The records cannot be read";
  if (health === "idle" || !latest) return "Idle";
  return health === "busy" ? `Running ${latest.tool} on ${latest.model}` : `The last call failed: ${latest.tool}`;
}

/** Replacing a menu closes it under the pointer, so it holds nothing that a call changes. */
export const trayFace = (live: Live): TrayFace => ({
  health: live.health,
  tooltip: `LocalAgentBridge: ${headline(live)}`,
  menu: [
    { label: "Open widget", id: "widget" },
    { label: "Open dashboard", id: "dashboard" },
    { role: "separator" },
    { label: "Compute cap", enabled: false },
    ...Tier.literals.map((tier) => ({ label: `${tier === live.cap ? "●" : "○"} ${tier}`, id: tier })),
    { role: "separator" },
    { label: "Quit", id: "quit" },
  ],
});

export const widgetRules = ({ health, preferences }: Live): WidgetRules => ({
  alwaysOnTop: preferences.alwaysOnTop,
  hideAfterMs: preferences.keepOpen || health === "busy" ? null : preferences.autoHideSeconds * 1000,
});

const LINUX_LIBRARIES = "sudo apt install libwebkit2gtk-4.1-0 libxdo3 libayatana-appindicator3-1";

/** What to tell the user of a tray that did not start, from the system's own words. */
export function explainTrayFailure(cause: string) {
  if (/\.so\b[^\n]*cannot open shared object/.test(cause)) {
    return `The tray needs WebKitGTK 4.1, libxdo and an appindicator library. On Debian or Ubuntu, run: ${LINUX_LIBRARIES}`;
  }
  if (/Cannot find (?:module|native binding)/.test(cause)) {
    return "The tray's files are incomplete. Run: localagentbridge dashboard --install tray";
  }
  if (/initiali[sz]e gtk|open display/i.test(cause)) return "The tray needs a graphical session, and none was found.";
  return `The tray stopped: ${cause}`;
}
