import { once } from "node:events";
import { type Caller, serveJobs } from "../../../src/layers/threads/serve.ts";

let cancelled = 0;

export const jobs = {
  reverse(bytes: Uint8Array, { report }: Caller) {
    report("half way");
    return bytes.toReversed();
  },
  fail(message: string) {
    throw new Error(message);
  },
  async waitForCancel(_: undefined, { signal, report }: Caller) {
    report("waiting");
    await once(signal, "abort");
    cancelled++;
  },
  cancelled: () => cancelled,
  exit: (code: number) => process.exit(code),
  spin() {
    while (true);
  },
  hoard() {
    for (const kept = []; ;) kept.push(Array.from({ length: 100_000 }, Math.random));
  },
};

serveJobs(jobs);
