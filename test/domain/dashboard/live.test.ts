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
  live([call({ status: "handoff", review: "rejected" })], [failed, { ...failed, id: "a2" }], wanted),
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
