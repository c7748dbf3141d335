import { Tier } from "../routing/vocabulary.ts";
import type { Health, Live } from "./live.ts";

export const ICON_SIZE = 64;

/** The distance from a point to a shape's edge, negative inside it, on a canvas of 32 by 32. */
type Shape = (x: number, y: number) => number;

const dot =
  (centreX: number, centreY: number, radius: number): Shape =>
  (x, y) =>
    Math.hypot(x - centreX, y - centreY) - radius;

const box =
  (left: number, top: number, right: number, bottom: number, margin: number): Shape =>
  (x, y) =>
    Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)) - margin;

const arch: Shape = (x, y) => Math.max(Math.abs(Math.hypot(x - 16, y - 22) - 10.5) - 1.2, y - 22);

const bridge = [arch, box(4.5, 19, 27.5, 19, 1.2), ...[12.5, 19.5].map((x) => box(x, 12.5, x, 19, 0.9))];

const tile = box(8, 8, 24, 24, 7);

/** Each state has a shape of its own, so that it can be read without colour. */
const looks: Record<Health, { readonly colour: ReadonlyArray<number>; readonly marks: ReadonlyArray<Shape> }> = {
  idle: { colour: [13, 122, 112], marks: bridge },
  busy: { colour: [37, 99, 235], marks: [8.5, 16, 23.5].map((x) => dot(x, 16, 2.7)) },
  failed: { colour: [200, 40, 40], marks: [box(16, 8.5, 16, 17, 2.2), dot(16, 23.5, 2.4)] },
};

const SCALE = ICON_SIZE / 32;

const coverage = (distance: number) => Math.min(1, Math.max(0, 0.5 - distance * SCALE));

/** The tray's icon as rows of RGBA bytes. */
export function drawIcon(health: Health) {
  const { colour, marks } = looks[health];
  const pixels = Array.from({ length: ICON_SIZE ** 2 }, (_, index) => {
    const [x, y] = [((index % ICON_SIZE) + 0.5) / SCALE, (Math.floor(index / ICON_SIZE) + 0.5) / SCALE];
    const white = coverage(Math.min(...marks.map((mark) => mark(x, y))));
    return [...colour.map((channel) => channel + (255 - channel) * white), 255 * coverage(tile(x, y))];
  });
  return Uint8Array.from(pixels.flat(), Math.round);
}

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

function headline({ health, current: latest, problem }: Live) {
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
    ...Tier.literals.map((tier) => ({
      label: `${live.capIsChosen && tier === live.cap ? "●" : "○"} ${tier}`,
      id: tier,
    })),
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
