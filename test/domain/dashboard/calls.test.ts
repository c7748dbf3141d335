import { expect, test } from "vitest";
import { noteFirstOutputs } from "../../../src/domain/dashboard/calls.ts";
import { attempt, call, DEAD_PID, NOW, view } from "./rows.ts";

test("a running attempt shows estimates, and then the backend's counters", () => {
  const finished = attempt({ status: "ok", outputTokens: 90, generationMs: 2000 });
  expect(view([], [attempt()])[0]!.attempts).toMatchObject([{ estimated: true, outputTokens: 80, durationMs: 4000 }]);
  expect(view([call()], [finished])[0]!.attempts).toMatchObject([
    { estimated: false, outputTokens: 90, tokensPerSecond: 45 },
  ]);
});

test("the estimated speed leaves out the wait for the first token", () => {
  const beats = [0, 0, 5, 45, 85].map((estimatedTokens, second) =>
    attempt({ estimatedTokens, heartbeatAt: NOW + second * 1000 }),
  );
  let firstOutputs = noteFirstOutputs(new Map(), []);
  const speeds = beats.map((beat) => {
    firstOutputs = noteFirstOutputs(firstOutputs, [beat]);
    return view([], [beat], firstOutputs)[0]!.attempts[0]!.tokensPerSecond;
  });
  expect(speeds).toEqual([null, null, null, 40, 40]);
});

test("a counter that the backend did not report stays null, whatever was estimated", () => {
  expect(view([call()], [attempt({ status: "ok" })])[0]!.attempts).toMatchObject([
    { promptTokens: null, outputTokens: null, tokensPerSecond: null },
  ]);
});

test.each([
  ["beats", {}, "running"],
  ["is silent for a while in a live process", { heartbeatAt: NOW - 60_000 }, "running"],
  ["is silent past the limit", { heartbeatAt: NOW - 300_001 }, "stale"],
  ["has lost its process", { pid: DEAD_PID, heartbeatAt: NOW - 3000 }, "stale"],
  ["beats from a process that cannot be seen", { pid: DEAD_PID }, "running"],
])("an attempt that %s", (_, changes, state) => {
  expect(view([], [attempt(changes)])).toMatchObject([{ state, reviews: [] }]);
  expect(view([call({ status: "pending" })], [attempt(changes)])).toMatchObject([{ state, reviews: [] }]);
});

test("running calls lead, then the newest", () => {
  const calls = [call({ id: "old", at: 1 }), call({ id: "new", at: NOW })];
  expect(view(calls, [attempt()]).map(({ id }) => id)).toEqual(["c1", "new", "old"]);
});

test("a follow-up has its own attempts, not its task's", () => {
  const calls = [call(), call({ id: "c2", kind: "follow_up", at: NOW })];
  const attempts = [attempt({ status: "ok" }), attempt({ id: "a2", callId: "c2", status: "ok" })];
  expect(view(calls, attempts).map((each) => each.attempts.map(({ id }) => id))).toEqual([["a2"], ["a1"]]);
});

test("a failed call can only be rejected", () => {
  expect(view([call({ status: "unavailable" })])[0]!.reviews).toEqual(["rejected"]);
});
