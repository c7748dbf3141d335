// The server loads this file before its first call, so it loads no Effect.
import { workerPath } from "../node/package-files.ts";
import { connect, type Connection } from "../threads/connect.ts";
import type { Requests } from "./requests.ts";

/**
 * V8 lets a heap grow less between collections when its limit is low. The most files that a search takes by default
 * stay under this one.
 */
const resourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 768 };

/** After this long unused, the thread gives back its memory. The index stays in the cache. */
const IDLE_MS = 15 * 60_000;

const newCodeThread = () => connect<Requests>({ script: workerPath("code"), resourceLimits, idleMs: IDLE_MS });

let waiting: Connection<Requests> | undefined;

/** Lets the code thread start while this one is still loading what will use it. */
export const startCodeThreadEarly = () => (waiting ??= newCodeThread()).warmUp();

/** A code thread for the caller alone. */
export const takeCodeThread = () => {
  const thread = waiting ?? newCodeThread();
  waiting = undefined;
  return thread;
};
