import { expect, it } from "@effect/vitest";
import { Effect, Layer, Result } from "effect";
import { recordedBackend } from "../../../src/layers/test/recorded-backend.ts";
import { OllamaService } from "../../../src/services/ollama.ts";
import { Settings } from "../../../src/services/settings.ts";
import { configOf } from "../../support/config.ts";
import { seeded } from "../../support/seeded.ts";

const lines = (...events: object[]) => events.map((event) => JSON.stringify(event));

const STREAMS = {
  ollama: lines({ message: { content: "é" } }, { message: { content: "b" }, done: true, done_reason: "stop" }).join(
    "\n",
  ),
  openai_compatible: lines(
    { choices: [{ delta: { content: "é" } }] },
    { choices: [{ delta: { content: "b" }, finish_reason: "stop" }] },
  )
    .map((line) => `data: ${line}\n\n`)
    .join(""),
};
const DAMAGE = ["", "\n", "\r\n", '"', "{", "}", "[", "null", "1e999", ",", "data:", "error:", '"error":{},', "\0"];

it.effect.each(Object.entries(STREAMS))("a damaged %s stream is a reply or a named failure", ([provider, whole]) =>
  Effect.gen(function* () {
    const { int, pick } = seeded(4);
    const ask = (body: string) =>
      OllamaService.use((backend) => Effect.result(backend.chat({ model: "tiny", format: {} }))).pipe(
        Effect.provide(
          Layer.provide(
            recordedBackend(() => ({ body })),
            Layer.succeed(Settings, { ...configOf(), provider }),
          ),
        ),
      );

    expect(Result.getOrThrow(yield* ask(whole)).content).toBe("éb");
    for (let round = 0; round < 300; round++) {
      const at = int(whole.length);
      const result = yield* ask(whole.slice(0, at) + pick(DAMAGE) + whole.slice(at + pick([0, 1, 10, 1000])));
      if (Result.isSuccess(result)) expect(result.success).toMatchObject({ content: expect.any(String), end: "stop" });
      else expect(result.failure.code).toBe("backend_error");
    }
  }),
);
