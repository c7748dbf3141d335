import { execFileSync, spawn, spawnSync } from "node:child_process";
import { Effect, Layer } from "effect";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { surenessOf } from "../../../src/domain/model/sureness.ts";
import { overHttp } from "../../../src/layers/backend/connect.ts";
import { OllamaService } from "../../../src/services/ollama.ts";
import { Settings } from "../../../src/services/settings.ts";
import { rowsOf } from "../../support/bridge.ts";
import { configOf } from "../../support/config.ts";
import { examples } from "../../support/examples.ts";
import { realLlamaServer, realOllama, TINY_CONFIG } from "../../support/ollama.ts";
import { program, repository, scratch } from "../../support/scratch.ts";

let ollama: Awaited<ReturnType<typeof realOllama>>;
beforeAll(async () => void (ollama = await realOllama({ names: ["tiny", "twin"] })));
afterAll(() => ollama.close());

const withConfig = (config: string, env = {}) =>
  scratch({
    files: { "lab.toml": `wait_seconds = 200\n${config}`, "a.txt": "The door is green." },
    env: { ...ollama.env, LAB_CONFIG: "lab.toml", ...env },
  });

async function answersTheExamples(box) {
  const server = await box.connect({ env: { LAB_SOURCE_ROOT: repository } });
  for (const [tool, input] of Object.entries(examples)) {
    const text = await server.raw(tool, input);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(3000);
    // The tiny model always says "ok", which is no word of the log.
    const status = tool === "analyze_test_output" ? "unverified" : "ok";
    expect(JSON.parse(text)._routing.attempts, text).toMatchObject([{ status }]);
  }
  await server.close();
  expect(rowsOf(box, "SELECT count(*) AS timed FROM attempts WHERE prompt_tokens > 0 AND output_tokens > 0")).toEqual([
    { timed: 7 },
  ]);
}

describe("real Ollama", () => {
  it("answers the seven examples, and its measured allocation is recorded", async () => {
    await using box = withConfig(TINY_CONFIG);
    await answersTheExamples(box);
    expect(JSON.parse((await box.cli(["models", "--json"])).stdout).models[0].measured_gb).toBeGreaterThan(0);
  });

  it("refuses a prompt past its window rather than cutting it", async () => {
    await using box = withConfig('model = "tiny"\nnum_ctx = 2048');
    const reply = await (
      await box.connect()
    ).call("summarize_context", { task: "word", text: "word ".repeat(9000), thorough: true });
    expect(reply._routing).toMatchObject({
      attempts: [{ status: "overflow" }],
      reason: expect.stringContaining("num_ctx"),
    });
  });

  it("passes verify-models, smoke and benchmark", async () => {
    await using box = withConfig(`${TINY_CONFIG}[roles]\nreasoning = "twin"`);
    expect(await box.cli(["verify-models"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/reasoning +twin +ok/),
    });
    const smoke = JSON.parse((await box.cli(["smoke", "--all", "--consensus", "--json"])).stdout);
    expect(smoke.filter(({ status }) => status !== "ok")).toMatchObject([
      { tool: "analyze_test_output", status: "handoff" },
    ]);
    expect(smoke.at(-1).reply.agreement).toBe("unanimous");
    for (const cache of ["MISS", "HIT"])
      expect(await box.cli(["benchmark", "a.txt"])).toMatchObject({ code: 0, stdout: expect.stringContaining(cache) });
  });

  it("answers through its OpenAI-compatible API too", async () => {
    await using box = withConfig('model = "tiny"\nprovider = "openai_compatible"');
    expect((await (await box.connect()).call("analyze_code", examples.analyze_code)).status).toBe("ok");
  });
});

describe("real llama-server", () => {
  it("answers the seven examples behind an API key, and is not asked for a model that it lacks", async () => {
    await using llama = await realLlamaServer(["--api-key", "sesame"]);
    await using box = withConfig(`${TINY_CONFIG}provider = "openai_compatible"\nendpoint = "${llama.url}"`, {
      LOCAL_LLM_API_KEY: "sesame",
    });
    await answersTheExamples(box);
    const reasonWith = async (env) =>
      (await (await box.connect({ env })).call("analyze_code", { text: "x = 1" })).reason;
    expect(await reasonWith({ LOCAL_LLM_MODEL: "other" })).toContain("other is not installed");
    expect(await reasonWith({ LOCAL_LLM_API_KEY: "wrong" })).toContain("LOCAL_LLM_API_KEY");
  });
});

const format = { type: "object", properties: { answer: { type: "string" } }, required: ["answer"] };

const chat = (config: object, request: object) =>
  OllamaService.use((backend) =>
    backend.chat({ model: "tiny", thinking: false, system: "", user: "?", format, maxTokens: 99, ...request }),
  ).pipe(Effect.provide(Layer.provide(overHttp, Layer.succeed(Settings, configOf(config)))), Effect.runPromise);

it("gets the probabilities of an answer's tokens from both servers", async () => {
  await using llama = await realLlamaServer();
  for (const config of [{ endpoint: ollama.url }, { provider: "openai_compatible", endpoint: llama.url }]) {
    const { tokens } = await chat(config, { wantsTokens: true });
    expect(surenessOf(tokens, "answer")).toEqual([expect.closeTo(1)]);
  }
});

it("tells llama-server's template how to think, and knows its overflow", async () => {
  // The tiny model takes a token a byte, so the count shows what the template was told.
  const template = `{% for m in messages %}{{ m.content }}{% endfor %}{% if enable_thinking %}think{{ reasoning_effort }}{% endif %}`;
  await using llama = await realLlamaServer(["--jinja", "--chat-template", template]);
  const config = { provider: "openai_compatible", endpoint: llama.url };
  const tokensWith = async (thinking) => (await chat(config, { thinking })).counters.promptTokens;
  const plain = await tokensWith(false);
  expect([await tokensWith(true), await tokensWith("low")]).toEqual([
    plain + "think".length,
    plain + "thinklow".length,
  ]);
  await expect(chat(config, { user: "word ".repeat(9000) })).rejects.toMatchObject({
    code: "overflow",
    message: expect.stringContaining("Start the server with a longer context"),
  });
});

const canMakeHosts = process.getuid?.() === 0 && spawnSync("ip", ["netns"]).status === 0;

it.runIf(canMakeHosts)("reaches an Ollama on the LAN, from one network namespace to another", async () => {
  const [laptop, desktop] = [`lab-laptop-${process.pid}`, `lab-desktop-${process.pid}`];
  const ip = (line: string) => execFileSync("ip", line.split(" "));
  await using stack = new AsyncDisposableStack();
  const box = stack.use(withConfig(TINY_CONFIG, { LOCAL_LLM_BASE_URL: "http://192.168.77.2:11434" }));
  for (const host of [laptop, desktop]) stack.adopt(ip(`netns add ${host}`), () => void ip(`netns delete ${host}`));
  ip(`link add wire netns ${laptop} type veth peer name wire netns ${desktop}`);
  for (const [at, host] of [laptop, desktop].entries()) {
    ip(`-n ${host} address add 192.168.77.${at + 1}/24 dev wire`);
    for (const link of ["wire", "lo"]) ip(`-n ${host} link set ${link} up`);
  }
  const env = { ...box.env, OLLAMA_HOST: "0.0.0.0", OLLAMA_MODELS: ollama.models, OLLAMA_NO_CLOUD: "1" };
  stack.adopt(
    spawn("ip", ["netns", "exec", desktop, "ollama", "serve"], { env, stdio: "ignore" }),
    (server) => void server.kill(),
  );

  const onLaptop = (...args: string[]) =>
    JSON.parse(
      execFileSync("ip", ["netns", "exec", laptop, process.execPath, program("local-worker"), ...args], {
        env: box.env,
        cwd: box.project,
      }).toString(),
    );
  await vi.waitFor(
    () => expect(onLaptop("status")).toMatchObject({ reachable: true, endpoint_kind: "lan", model_available: true }),
    60_000,
  );
  expect(onLaptop("benchmark", "a.txt", "--json").status).toBe("success");
});
