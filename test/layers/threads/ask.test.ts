import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it, vi } from "@effect/vitest";
import { Deferred, Effect, Fiber } from "effect";
import { ask, scopedWorker } from "../../../src/layers/threads/ask.ts";
import type { WorkerSpec } from "../../../src/layers/threads/connect.ts";
import { Progress } from "../../../src/services/caller.ts";
import type { jobs } from "./sample.worker.ts";

const sample = (spec: Partial<WorkerSpec>) =>
  scopedWorker<typeof jobs>({ script: join(import.meta.dirname, "sample.worker.ts"), ...spec });

/** Starts a job that waits, and interrupts it once it has reported. */
const cancelOne = Effect.fnUntraced(function* (worker: Effect.Success<ReturnType<typeof sample>>) {
  const reported = yield* Deferred.make<string>();
  const job = yield* ask(worker, "waitForCancel", undefined).pipe(
    Effect.provideService(Progress, (line) => Effect.asVoid(Deferred.succeed(reported, line))),
    Effect.forkChild,
  );
  expect(yield* Deferred.await(reported)).toBe("waiting");
  yield* Fiber.interrupt(job);
  // The worker has dealt with the cancellation by the time that it has answered a later request.
  yield* ask(worker, "reverse", new Uint8Array());
  yield* Effect.promise(() => vi.waitUntil(() => worker.request("cancelled", undefined)));
});

describe.each(["thread", "process"] as const)("a worker in a %s", (runsIn) => {
  it.live("answers, reports, cancels, and outlives a job that throws", () =>
    Effect.gen(function* () {
      const worker = yield* sample({ runsIn });
      expect([...(yield* ask(worker, "reverse", Uint8Array.of(1, 2)))]).toEqual([2, 1]);
      yield* cancelOne(worker);
      expect(yield* Effect.flip(ask(worker, "fail", "No."))).toMatchObject({ _tag: "JobFailed", message: "No." });
      expect(yield* ask(worker, "cancelled", undefined)).toBe(1);
    }),
  );

  it.live("fails every waiting job when it crashes, and starts anew", () =>
    Effect.gen(function* () {
      const worker = yield* sample({ runsIn });
      const waiting = [ask(worker, "waitForCancel", undefined), ask(worker, "exit", 3)].map(Effect.flip);
      const crashed = {
        _tag: "WorkerCrashed",
        message: expect.stringContaining("it exited with 3."),
      };
      expect(yield* Effect.all(waiting, { concurrency: 2 })).toMatchObject([crashed, crashed]);
      expect(yield* ask(worker, "cancelled", undefined)).toBe(0);
    }),
  );

  it.live("ends alone when its heap is full", () =>
    Effect.gen(function* () {
      const worker = yield* sample({ runsIn, resourceLimits: { maxOldGenerationSizeMb: 48 } });
      expect((yield* Effect.flip(ask(worker, "hoard", undefined)))._tag).toBe("WorkerCrashed");
    }),
  );

  it.live("can be stopped in an endless loop", () =>
    Effect.gen(function* () {
      const worker = yield* sample({ runsIn });
      yield* ask(worker, "cancelled", undefined);
      const job = yield* Effect.forkChild(Effect.flip(ask(worker, "spin", undefined)));
      yield* Effect.promise(() => setTimeout(20).then(worker.stop));
      expect((yield* Fiber.join(job))._tag).toBe("WorkerCrashed");
    }),
  );
});

it.live("an idle worker ends, and forgets what it knew", () =>
  Effect.gen(function* () {
    const worker = yield* sample({ idleMs: 200 });
    yield* cancelOne(worker);
    yield* Effect.sleep(250);
    expect(yield* ask(worker, "cancelled", undefined)).toBe(0);
  }),
);
