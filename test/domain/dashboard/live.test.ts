import { expect, test } from "vitest";
import { type Live, popupsBetween } from "../../../src/domain/dashboard/live.ts";
import { attempt, call, live, NOW } from "./rows.ts";

const ALL = { popupOnActivity: true, popupOnEscalation: true, popupOnFailure: true };

const failed = attempt({ status: "invalid_json" });

/** One call that starts, escalates and fails, seen twice at the end. */
const story = (wanted = {}) => [
  live([], [], wanted),
  live([], [attempt()], wanted),
  live([], [attempt({ estimatedTokens: 200 })], wanted),
  live([], [failed, attempt({ id: "a2" })], wanted),
  live([call({ status: "handoff" })], [failed, { ...failed, id: "a2" }], wanted),
  live([call({ status: "handoff", heldReview: "rejected" })], [failed, { ...failed, id: "a2" }], wanted),
];

const popups = (states: Live[]) =>
  states.flatMap((state, index) => popupsBetween(states[index - 1], state).map(({ kind }) => kind));

test("popups are off by default", () => expect(popups(story())).toEqual([]));

test("each event pops up once, if it was asked for", () => {
  expect(popups(story(ALL))).toEqual(["activity", "escalation", "failure"]);
  expect(popups(story({ popupOnEscalation: true }))).toEqual(["escalation"]);
});

test("what happened before the dashboard looked is no news", () => {
  const past = story(ALL).at(-1)!;
  expect(popups([past])).toEqual([]);
  expect(popups([{ ...live([]), problem: "The database is locked." }, past])).toEqual([]);
});

test("health follows the latest call", () => {
  expect(story().map(({ health }) => health)).toEqual(["idle", "busy", "busy", "busy", "failed", "failed"]);
  expect(live([call({ status: "unavailable" }), call({ id: "c2", at: NOW })]).health).toBe("idle");
});

test("a gate that hands work back is no failure", () =>
  expect(live([call({ status: "handoff" })]).health).toBe("idle"));

test("the present call is the one that is working, not the one that waits behind it", () => {
  const waiting = attempt({ id: "a2", callId: "c2", taskId: "c2", at: NOW - 9000, estimatedTokens: 0 });
  expect(live([], [attempt(), waiting]).current?.id).toBe("c1");
  expect(live([], [attempt({ estimatedTokens: 0 }), waiting]).current?.id).toBe("c2");
});

test("a pending call that fails stays the present one, past the calls that ended sooner and its expand", () => {
  const late = call({ status: "handoff", at: NOW - 40_000, durationMs: 39_000 });
  const quick = call({ id: "c2", at: NOW - 20_000, durationMs: 10 });
  const collecting = call({ id: "c3", kind: "expand", parentId: "c1", model: null, at: NOW - 100, durationMs: 10 });
  for (const calls of [
    [late, quick],
    [late, quick, collecting],
  ])
    expect(live(calls, [failed])).toMatchObject({ current: { id: "c1" }, health: "failed" });
});

test("neither a slow model nor a consensus is a failure or an escalation", () => {
  const answered = attempt({ status: "ok" });
  expect(live([call({ status: "handoff", reason: "too_slow" })], [answered]).health).toBe("idle");
  expect(popups([live([], [attempt()], ALL), live([], [answered, attempt({ id: "a2" })], ALL)])).toEqual([]);
});
