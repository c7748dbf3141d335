// The server loads this file before its first call, so it loads no Effect.
import type { Worker } from "node:worker_threads";
import { CODE_RANGE_MB } from "../node/code-range.ts";
import { workerPath } from "../node/package-files.ts";

/**
 * V8 lets a heap grow less between collections when its limit is low. The most files that a search takes by default
 * stay under this one.
 */
export const resourceLimits = {
  maxYoungGenerationSizeMb: 12,
  maxOldGenerationSizeMb: 768,
  codeRangeSizeMb: CODE_RANGE_MB,
};

/** Its stdout is kept apart: the server's carries the protocol. */
const start = () =>
  new (process.getBuiltinModule("node:worker_threads").Worker)(workerPath("code"), { resourceLimits, stdout: true });

let waiting: Worker | undefined;

/** Lets the code thread start while this one is still loading what will use it. */
export const startCodeThreadEarly = () => {
  const forget = () => (waiting = undefined);
  waiting ??= start().once("error", forget);
  waiting.unref();
};

/** A code thread for the caller alone. */
export const takeCodeThread = () => {
  const thread = waiting ?? start();
  waiting = undefined;
  return thread;
};
