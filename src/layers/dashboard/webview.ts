import { createRequire } from "node:module";
import { join } from "node:path";
import type { MenuItem } from "../../domain/dashboard/tray.ts";

// The part of @webviewjs/webview that the tray uses. The package is installed on request, so its types are not here.

export interface Point {
  readonly x: number;
  readonly y: number;
}

interface Size {
  readonly width: number;
  readonly height: number;
}

export interface NativeWindow {
  createWebview(options: { url: string; webContext: object; navigationHandler: (url: string) => boolean }): object;
  getPrimaryMonitor(): { position: Point; size: Size; scaleFactor: number } | null;
  getPosition(): Point;
  setPosition(x: number, y: number): void;
  setAlwaysOnTop(always: boolean): void;
  setWindowIcon(rgba: Buffer, width: number, height: number): void;
  isFocused(): boolean;
  show(): void;
  hide(): void;
  focus(): void;
  dispose(): void;
  on(event: "close", listener: (event: { preventDefault(): void }) => void): void;
  on(
    event: "focus" | "blur" | "move" | "resize" | "key-down" | `mouse-${"enter" | "move" | "leave"}`,
    listener: () => void,
  ): void;
}

export interface NativeTray {
  setIcon(rgba: Buffer, width: number, height: number): void;
  setTooltip(text: string): void;
  setMenu(menu: { items: ReadonlyArray<MenuItem> }): void;
}

export interface NativeApplication {
  whenReady(options: { interval: number }): Promise<void>;
  run(options: { interval: number }): void;
  stop(): void;
  exit(): void;
  createTrayIcon(options: {
    icon: Size & { data: Buffer };
    tooltip: string;
    menu: { items: ReadonlyArray<MenuItem> };
  }): NativeTray;
  createWebContext(options: { dataDirectory: string }): object;
  createBrowserWindow(
    options: Size & { title: string; logical: boolean; visible: boolean; focused: boolean; alwaysOnTop: boolean },
  ): NativeWindow;
  on(event: "custom-menu-click", listener: (event: { customMenuEvent: { id: string } }) => void): void;
}

export function nativeApplication(folder: string) {
  const require = createRequire(join(folder, "package.json"));
  const { Application }: { Application: new () => NativeApplication } = require("@webviewjs/webview");
  return new Application();
}

// Native events are collected by a timer, which at a frame's pace costs more than all else in an idle dashboard.

export const RESTING_MS = 100;
const BRISK_MS = 16;
const BRISK_FOR_MS = 3000;

/** Gives a function that keeps the timer at a frame's pace for a while, to be called on each sign of the user. */
export function briskPump(app: NativeApplication) {
  let rest: NodeJS.Timeout | undefined;
  const pumpEvery = (interval: number) => {
    app.stop();
    app.run({ interval });
  };
  return () => {
    if (rest) return void rest.refresh();
    pumpEvery(BRISK_MS);
    rest = setTimeout(() => {
      rest = undefined;
      pumpEvery(RESTING_MS);
    }, BRISK_FOR_MS);
  };
}
