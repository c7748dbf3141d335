import { Effect, Layer } from "effect";
import { LeanHeap } from "../../services/lean-heap.ts";

const V8_DEFAULT_GROWTH = 2;

const setGrowth = (factor: number) =>
  process.getBuiltinModule("node:v8").setFlagsFromString(`--semi-space-growth-factor=${factor}`);

/** Over a gigabyte of rows V8 would double its young generation to 128 MB, and be no faster for it. */
export const leanHeapLayer = Layer.sync(LeanHeap, () => {
  let holders = 0;
  const hold = Effect.sync(() => {
    if (holders++ === 0) setGrowth(1);
  });
  const release = Effect.sync(() => {
    if (--holders === 0) setGrowth(V8_DEFAULT_GROWTH);
  });
  return Effect.acquireRelease(hold, () => release);
});
