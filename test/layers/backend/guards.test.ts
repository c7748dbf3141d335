import { expect, it } from "@effect/vitest";
import { Effect, Fiber, Layer } from "effect";
import { TestClock } from "effect/testing";
import { noCounters } from "../../../src/domain/routing/records.ts";
import { guarded } from "../../../src/layers/backend/backend.ts";
import { BackendUnavailable, Breaker, missingModel, OllamaService } from "../../../src/services/ollama.ts";
import { Settings } from "../../../src/services/settings.ts";
import { configOf } from "../../support/config.ts";

const reply = { content: "{}", end: "stop", thought: false, counters: { ...noCounters, outputTokens: 5 } };
const down = new BackendUnavailable({ code: "unreachable", message: "Start it with: ollama serve" });

const over = (chat) =>
  Effect.provide(
    Layer.provide(
      guarded(Layer.succeed(OllamaService, { chat, installed: Effect.succeed([]) })),
      Layer.succeed(Settings, configOf()),
    ),
  );
const ask = (user = "") => OllamaService.use((backend) => backend.chat({ model: "m", user }));
const codeOf = (user = "") => Effect.match(ask(user), { onSuccess: () => "ok", onFailure: ({ code }) => code });
const state = Breaker.use((breaker) => Effect.map(breaker.state, (now) => now.state));

it.effect("opens after two failures, and lets one trial through after the cooldown", () => {
  let [calls, healthy] = [0, false];
  return Effect.gen(function* () {
    expect(yield* Effect.forEach(["a", "b", "c"], codeOf)).toEqual(["unreachable", "unreachable", "breaker_open"]);
    expect((yield* Effect.flip(ask())).message).toContain("ollama serve");
    yield* TestClock.adjust("60 seconds");
    expect(yield* state).toBe("half_open");
    expect(yield* Effect.forEach(["a", "b"], codeOf, { concurrency: 2 })).toEqual(["unreachable", "breaker_open"]);
    healthy = true;
    yield* TestClock.adjust("60 seconds");
    expect([yield* codeOf(), yield* state, calls]).toEqual(["ok", "closed", 4]);
  }).pipe(over(() => Effect.suspend(() => (calls++, healthy ? Effect.succeed(reply) : Effect.fail(down)))));
});

it.effect("does not count a missing model", () =>
  Effect.gen(function* () {
    expect(yield* Effect.forEach(["a", "b", "c"], codeOf)).toEqual(["model_missing", "model_missing", "model_missing"]);
  }).pipe(over(() => Effect.fail(missingModel("m", "ollama")))),
);

it.effect("counts prompts that time out, although the backend still lists its models", () =>
  Effect.gen(function* () {
    for (const _ of [1, 2]) {
      yield* OllamaService.use((backend) => backend.installed);
      const call = yield* Effect.forkChild(codeOf());
      yield* TestClock.adjust("180 seconds");
      expect(yield* Fiber.join(call)).toBe("timeout");
    }
    expect(yield* state).toBe("open");
  }).pipe(over(() => Effect.never)),
);

it.effect("serves prompts in order, shares identical ones, and keeps queue time off the deadline", () => {
  const served = [];
  return Effect.gen(function* () {
    const calls = yield* Effect.forkChild(Effect.forEach(["a", "b", "a", "c"], ask, { concurrency: "unbounded" }));
    yield* TestClock.adjust("300 seconds");
    expect((yield* Fiber.join(calls)).map(({ counters }) => counters.outputTokens)).toEqual([5, 5, null, 5]);
    expect(served).toEqual(["a", "b", "c"]);
  }).pipe(over(({ user }) => Effect.sync(() => (served.push(user), reply)).pipe(Effect.delay("100 seconds"))));
});

it.effect("goes on with a shared inference when one of its callers leaves", () =>
  Effect.gen(function* () {
    const [first, second] = [yield* Effect.forkChild(codeOf()), yield* Effect.forkChild(codeOf())];
    yield* TestClock.adjust("1 second");
    yield* Fiber.interrupt(first);
    yield* TestClock.adjust("9 seconds");
    expect(yield* Fiber.join(second)).toBe("ok");
  }).pipe(over(() => Effect.delay(Effect.succeed(reply), "10 seconds"))),
);
