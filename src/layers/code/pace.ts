import { setImmediate } from "node:timers/promises";
import type { Caller } from "../threads/serve.ts";

const SLICE_MS = 10;

export type Pace = ReturnType<typeof paceOf>;

/** Lets long work share its thread with other requests, report progress, and end when it is cancelled or late. */
export const paceOf = ({ signal, report }: Caller, seconds: number) => {
  const deadline = performance.now() + seconds * 1000;
  let resumedAt = performance.now();
  const pause = async (progress: string) => {
    report(progress);
    await setImmediate();
    signal.throwIfAborted();
    resumedAt = performance.now();
  };
  return {
    signal,
    breathe: (progress: () => string) => (performance.now() - resumedAt < SLICE_MS ? undefined : pause(progress())),
    isLate: () => performance.now() > deadline,
  };
};
