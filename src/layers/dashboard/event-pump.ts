import type { NativeApplication } from "./webview.ts";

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
