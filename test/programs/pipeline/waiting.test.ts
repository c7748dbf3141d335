import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { slowness } from "../../../src/domain/routing/pace.ts";
import { bridge, paragraphs, rowsOf } from "../../support/bridge.ts";

const ask = (task: string, more = {}) => ({ task, text: paragraphs(200), ...more });

it("does not ask a model that has proved too slow, unless the caller asks for it", async () => {
  // 100 seconds for 1,000 tokens.
  await using lab = await bridge({
    counters: { prompt_eval_count: 1000, prompt_eval_duration: 100e9 },
    config: 'model = "m"',
    models: ["m"],
  });
  expect((await lab.call("summarize_context", ask("item"))).status).toBe("ok");
  await vi.waitFor(() => expect(rowsOf(lab.box, "SELECT status FROM attempts")).toEqual([{ status: "ok" }]), 10_000);

  const next = await lab.call("summarize_context", ask("which item"));
  expect(next).toMatchObject({ status: "handoff", _routing: { reason: expect.stringContaining("use_model: true") } });
  expect([next.evidence.length > 0, lab.backend.chats.length]).toEqual([true, 1]);

  for (const more of [{ use_model: true }, { routing: { complexity: "simple" } }])
    expect((await lab.call("summarize_context", ask("which item", more))).status).toBe("ok");
  expect((await lab.call("second_opinion", { question: "Is it so?" })).status).toBe("ok");
});

it("never leaves a caller pending who did not ask for the model, and keeps the late answer for the next call", async () => {
  const { promise: gate, resolve: open } = Promise.withResolvers();
  await using lab = await bridge({ config: "wait_seconds = 1", script: () => gate.then(() => ({ answer: "item" })) });
  expect((await lab.call("summarize_context", ask("item"))).status).toBe("handoff");
  await sleep(600);
  expect((await lab.call("summarize_context", ask("other item")))._routing.reason).toMatch(/would take about/);
  open();
  await vi.waitFor(async () => expect((await lab.call("summarize_context", ask("item"))).answer).toBe("item"), 10_000);
  expect(lab.backend.chats).toHaveLength(1);
});

const timing = { at: 0, totalMs: 20_000, promptMs: 16_000, promptTokens: 400, modelCalls: 2, hasEnded: true };

it("judges a model's speed for the prompt at hand, and tries a slow one again later", () => {
  expect(slowness([timing], 600, 30, 0)).toBeUndefined();
  expect(slowness([timing], 3000, 30, 60_000)).toEqual({ seconds: 50, isDue: false });
  expect(slowness([timing], 3000, 30, 3_600_000).isDue).toBe(true);
});

it("is not misled by a prompt that the backend had kept, or by a call that was cancelled early", () => {
  const kept = { ...timing, totalMs: 100, promptMs: 10 };
  const cancelled = { ...timing, totalMs: 100, promptMs: null, promptTokens: null, hasEnded: false };
  expect(slowness([cancelled, kept, timing], 3000, 30, 0).seconds).toBe(50);
  expect(slowness([kept, kept, timing], 3000, 30, 0)).toBeUndefined();
});
