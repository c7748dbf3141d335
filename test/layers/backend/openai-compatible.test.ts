import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Effect, Layer } from "effect";
import { expect, it } from "vitest";
import { overHttp } from "../../../src/layers/backend/connect.ts";
import { OllamaService } from "../../../src/services/ollama.ts";
import { Settings } from "../../../src/services/settings.ts";
import { configOf } from "../../support/config.ts";

/** Sends one prompt to a server that streams `event`, and gives the request's body and the result. */
async function exchange(
  request: object,
  event: object = { choices: [{ delta: { content: "{}" }, finish_reason: "stop" }] },
) {
  let body;
  await using server = createServer(async (incoming, response) => {
    body = await json(incoming);
    response.end(`data: ${JSON.stringify(event)}\n\ndata: [DONE]\n\n`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const config = configOf({ provider: "openai_compatible", endpoint: `http://127.0.0.1:${server.address().port}` });
  const result = await OllamaService.use((backend) =>
    backend.chat({ model: "m", thinking: false, system: "", user: "", format: {}, maxTokens: 9, ...request }),
  ).pipe(
    Effect.catch(Effect.succeed),
    Effect.provide(Layer.provide(overHttp, Layer.succeed(Settings, config))),
    Effect.runPromise,
  );
  return { body, result };
}

it("tells the server whether, and how hard, the model is to think", async () => {
  const { body } = await exchange({});
  expect(body).toMatchObject({ temperature: 0, chat_template_kwargs: { enable_thinking: false } });
  expect(body).not.toHaveProperty("reasoning_effort");
  expect((await exchange({ thinking: "low" })).body).toMatchObject({
    reasoning_effort: "low",
    chat_template_kwargs: { enable_thinking: true, reasoning_effort: "low" },
  });
});

it("asks for the probabilities of tokens only when they are wanted, and passes them on", async () => {
  const content = [{ token: "{}", logprob: -0.5 }];
  const event = { choices: [{ delta: { content: "{}" }, logprobs: { content }, finish_reason: "stop" }] };
  expect(await exchange({ wantsTokens: true }, event)).toMatchObject({
    body: { logprobs: true },
    result: { tokens: content },
  });
  expect((await exchange({})).body).not.toHaveProperty("logprobs");
});

it("samples gpt-oss as its makers advise", async () =>
  expect((await exchange({ model: "openai/gpt-oss-20b" })).body).toMatchObject({ temperature: 1, top_p: 1 }));

it.each([
  ['{"a":1}', "stop", '{"a":1}'],
  ["Let me think.", "stop", ""],
  ['{"a":', "length", ""],
])("takes the thinking %j, ending in %s, for the answer %j", async (reasoning_content, finish_reason, content) => {
  const { result } = await exchange({}, { choices: [{ delta: { reasoning_content }, finish_reason }] });
  expect(result).toMatchObject({ content, thought: true });
});

it("gives advice on an overflow that works on such a server", async () => {
  const { result } = await exchange({}, { error: { message: "request exceeds the available context size" } });
  expect(result).toMatchObject({
    code: "overflow",
    message: expect.stringContaining("Start the server with a longer"),
  });
});
