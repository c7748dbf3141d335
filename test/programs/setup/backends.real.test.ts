import { Effect, Layer } from "effect";
import { expect, it } from "vitest";
import { backendsLayer } from "../../../src/layers/setup/backends.ts";
import { hostLayer } from "../../../src/layers/setup/host.ts";
import { installationLayer } from "../../../src/layers/setup/installation.ts";
import { configure } from "../../../src/programs/setup/configure.ts";
import { Dialog, Host } from "../../../src/services/setup.ts";
import { realLlamaServer, realOllama } from "../../support/ollama.ts";
import { CONFIG, machine } from "./machine.ts";

it("setup takes the model of a real Ollama, and doctor finds nothing wrong with it", async () => {
  await using ollama = await realOllama();
  await using box = machine({ [CONFIG]: "num_ctx = 16384\n" }, ollama.env);
  const { stdout, code } = await box.setup("--yes");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Backend: Ollama \d.*\nModel: +tiny:latest/)]);
  expect((await box.cli(["doctor"])).stdout).toMatch(/ok +endpoint +Ollama.*\nok +model tiny/);
});

it("setup finds a real llama-server among the usual addresses, and knows it from Ollama", async () => {
  await using llama = await realLlamaServer();
  await using box = machine();
  const usual = ["http://127.0.0.1:0", llama.url];
  const userConfigFile = `${box.home}/${CONFIG}`;
  const host = Layer.effect(
    Host,
    Host.useSync((real) => ({ ...real, env: {}, userConfigFile })),
  ).pipe(Layer.provide(hostLayer));
  const off = { hooks: false, policy: false, pull: false, undo: false, purge: false };
  const unset = { config: undefined, profile: undefined, endpoint: undefined, model: undefined };

  await configure({ ...off, ...unset, client: [], allow: [], yes: true }).pipe(
    Effect.provide([host, installationLayer, backendsLayer(usual), Layer.mock(Dialog, {})]),
    Effect.runPromise,
  );
  expect(box.toml(CONFIG)).toEqual({ endpoint: `${llama.url}/v1`, provider: "openai_compatible", model: "tiny" });
  expect((await box.setup("--yes")).stdout).toContain("tiny (as configured)");
});
