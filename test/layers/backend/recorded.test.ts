import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "@effect/vitest";
import { Effect, Fiber, Layer } from "effect";
import { TestClock } from "effect/testing";
import { recordedBackend } from "../../../src/layers/test/recorded-backend.ts";
import { OllamaService } from "../../../src/services/ollama.ts";
import { Settings } from "../../../src/services/settings.ts";
import { configOf } from "../../support/config.ts";

/** Written by record.ts. */
const folder = join(import.meta.dirname, "fixtures");

function recording(name: string) {
  const file = readdirSync(folder).find((each) => each.startsWith(`${name}.`));
  return file && { status: Number(file.split(".")[1]), body: readFileSync(join(folder, file), "utf8") };
}

const replaying = (chat = "") =>
  Effect.provide(
    Layer.provide(
      recordedBackend((path) => recording(path === "/api/chat" ? chat : path.slice(5))),
      Layer.succeed(Settings, configOf()),
    ),
  );

const startChat = (onToken = () => {}) =>
  Effect.forkChild(OllamaService.use((backend) => backend.chat({ model: "tiny", format: {}, onToken })));

it.effect("streams a reply with its recorded timing, and keeps the final counters", () =>
  Effect.gen(function* () {
    let tokens = 0;
    const chat = yield* startChat(() => void tokens++);
    yield* TestClock.adjust("330 millis");
    expect(tokens).toBe(0);
    yield* TestClock.adjust("10 millis");
    const { content, end, counters } = yield* Fiber.join(chat);
    expect([typeof JSON.parse(content), end]).toEqual(["object", "stop"]);
    expect(counters).toMatchObject({ promptTokens: 37, outputTokens: 16, loadMs: 329.396565 });
  }).pipe(replaying("chat-schema")),
);

it.effect.each([
  ["chat-length", "length"],
  ["chat-no-done", "backend_error"],
  ["chat-runner-died", "backend_error"],
  ["chat-overflow", "overflow"],
  ["chat-missing-model", "model_missing"],
])("%s ends as %s", ([name, expected]) =>
  Effect.gen(function* () {
    const chat = yield* startChat();
    yield* TestClock.adjust("1 minute");
    expect(yield* Effect.match(Fiber.join(chat), { onSuccess: ({ end }) => end, onFailure: ({ code }) => code })).toBe(
      expected,
    );
  }).pipe(replaying(name)),
);

it.effect("reads a model's facts, and knows a remote one by its entry", () =>
  Effect.gen(function* () {
    const backend = yield* OllamaService;
    expect(yield* backend.installed).toMatchObject([
      { name: "remote:latest", remote: true },
      { remote: false, parametersB: expect.closeTo(0.000395) },
    ]);
    expect(yield* backend.allocation("TINY")).toBe(7_872_000);
    expect((yield* backend.describe("tiny")).contextLength).toBe(32_768);
    expect((yield* Effect.flip(backend.describe("x:120b-cloud"))).code).toBe("refused");
  }).pipe(replaying()),
);
