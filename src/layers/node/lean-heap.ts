import { Effect, Layer } from "effect";
import { LeanHeap } from "../../services/lean-heap.ts";

const LEAN = "--semi-space-growth-factor=1 --heap-growing-percent=50";
const V8_DEFAULTS = "--semi-space-growth-factor=2 --heap-growing-percent=0";

const setGrowth = (flags: string) => process.getBuiltinModule("node:v8").setFlagsFromString(flags);

/** In a long pass V8 would double its young generation to 128 MB and quadruple its old one, and be no faster for it. */
export const leanHeapLayer = Layer.sync(LeanHeap, () => {
  let holders = 0;
  const hold = Effect.sync(() => {
    if (holders++ === 0) setGrowth(LEAN);
  });
  const release = Effect.sync(() => {
    if (--holders === 0) setGrowth(V8_DEFAULTS);
  });
  return Effect.acquireRelease(hold, () => release);
});
