import { expect, it } from "@effect/vitest";
import { Schema } from "effect";
import { afterLine, deliveryOf, type Ending, resetTime } from "../../../src/domain/companion/delivery.ts";
import { reminderOf, traceLine } from "../../../src/domain/companion/messages.ts";
import { DAY_MS } from "../../../src/domain/time.ts";

const now = new Date(2027, 0, 2, 10, 0).getTime();
const failed = (failure: string): Partial<Ending> => ({ thread: "t", failure });

it.each<[string, Partial<Ending>, string]>([
  ["a completed turn and exit 0", { thread: "t", completed: true, exitCode: 0 }, "delivered"],
  ["a completed turn and exit 1", { thread: "t", completed: true }, "uncertain"],
  ["exit 0 with no completed turn", { thread: "t", exitCode: 0 }, "uncertain"],
  ["exit 0 with no output", { exitCode: 0 }, "uncertain"],
  ["a signal before any output", { exitCode: null }, "uncertain"],
  ["an answer in another thread", { thread: "other", completed: true, exitCode: 0 }, "uncertain"],
  ["a cut stream", failed("stream disconnected before completion"), "uncertain"],
  ["a lost connection after an answer", { ...failed("Connection failed"), answer: "Fine." }, "uncertain"],
  ["no connection", failed("Connection failed: error sending request"), "later"],
  ["a spent quota", failed("You've hit your usage limit."), "later"],
  ["a thread in use", { stderr: "Error: thread already has an active writer" }, "later"],
  ["an expired sign-in", failed("unexpected status 401 Unauthorized"), "blocked"],
  ["a deleted thread", { stderr: "Error: no rollout found for thread id t" }, "blocked"],
])("%s", (_, ending, kind) => {
  expect(deliveryOf({ exitCode: 1, stderr: "", ...ending }, "t", now).kind).toBe(kind);
});

it.each([
  ["Try again at 3:45 PM.", new Date(2027, 0, 2, 15, 46)],
  ["or try again at Jan 5th, 2027 9:05 AM.", new Date(2027, 0, 5, 9, 6)],
  ["Try again in 2 hours 5 minutes.", new Date(2027, 0, 2, 12, 5)],
  ["Try again at 9:00 AM.", new Date(2027, 0, 2, 10, 15)],
  ["Try again in 99999999999999999999 days.", new Date(now + 31 * DAY_MS)],
  ["Try again later.", new Date(2027, 0, 2, 10, 15)],
])("a quota's reset: %s", (message, time) => {
  expect(resetTime(message, now)).toBe(time.getTime());
});

it.prop(
  "nothing else that Codex prints or records is taken for a delivery",
  [Schema.String, Schema.Json],
  ([text, json]) => {
    const shapes = [json, { type: text }, { type: "item.completed", item: json }, { type: "turn.failed", error: json }];
    const lines = [
      text,
      ...shapes.flatMap((shape) => [shape, { id: "r", payload: shape }]).map((shape) => JSON.stringify(shape)),
    ];
    const turn = lines.reduce(afterLine, { thread: "t" });
    expect(deliveryOf({ ...turn, exitCode: 0, stderr: text }, "t", now).kind).not.toBe("delivered");
    expect(lines.reduce(traceLine("r"), { arrived: false }).arrived).toBe(false);
    expect(resetTime(`try again in ${text}`, now)).toBeGreaterThan(now);
  },
  { arbitrary: { runs: 300, seed: 7 } },
);

it("finds the answer of a turn that Codex did not live to end, but not of one that failed", () => {
  const asked = { role: "user", content: [{ text: reminderOf("r") }] };
  const said = { type: "item_completed", item: { type: "AgentMessage", content: [{ type: "Text", text: "Fine." }] } };
  const answerIn = (...payloads: object[]) =>
    payloads.map((payload) => JSON.stringify({ payload })).reduce(traceLine("r"), { arrived: false }).answer;
  expect([
    answerIn(asked, said),
    answerIn(said),
    answerIn(asked, said, { type: "task_complete", error: "cut" }),
  ]).toEqual(["Fine.", undefined, undefined]);
});
