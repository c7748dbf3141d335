import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { addModel, useAddress } from "../../../src/domain/setup/config-edits.ts";
import { program, writeFiles } from "../../support/scratch.ts";
import { scriptedBackend } from "../../support/scripted-backend.ts";
import { CONFIG, machine, notLinux } from "./machine.ts";

const lines = (...events: object[]) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const layer = (completed?: number) => ({ status: "pulling a", digest: "sha256:a", total: 2e9, completed });
const WHOLE = lines({ status: "pulling manifest" }, layer(), layer(1e9), layer(2e9), { status: "success" });

/** An Ollama with no models, whose answer to a download is `pull`. */
async function emptyOllama(pull = (response: ServerResponse): unknown => response.end(WHOLE)) {
  const pulled: unknown[] = [];
  const server = createServer(async (request, response) => {
    if (request.url !== "/api/pull") return response.end(JSON.stringify({ version: "0.32.0", models: [] }));
    pulled.push(await json(request));
    return pull(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const env = { OLLAMA_HOST: `127.0.0.1:${(server.address() as AddressInfo).port}` };
  return { env, pulled, [Symbol.asyncDispose]: () => server[Symbol.asyncDispose]() };
}

describe.skipIf(notLinux)("setup's configuration", () => {
  it("--allow alone adds the folder and does nothing else", async () => {
    await using box = machine({ ".codex/config.toml": "", [CONFIG]: "# mine\n[search]\nexclude = []\n" });
    writeFiles(box.root, { "my logs/a.log": "the disk is full\n" });
    const input = { task: "disk?", file_paths: [join(box.root, "my logs/a.log")], use_model: false };
    const ask = async () => (await box.connect()).raw("summarize_context", input);
    expect(await ask()).toContain("setup --allow");

    for (const _ of [1, 2]) expect((await box.edit("--allow", "../my logs")).code).toBe(0);
    expect(box.snapshot()).toEqual({
      ".codex/config.toml": "",
      [CONFIG]: `allowed_paths = ["${box.root}/my logs"]\n# mine\n[search]\nexclude = []\n`,
    });
    expect(await ask()).toContain("the disk is full");
  });

  it("takes an installed model, ends with its answer, and then keeps it", async () => {
    await using backend = await scriptedBackend({ models: ["nomic-embed-text", "small:1b"] });
    await using box = machine();
    const { stdout } = await box.setup("--yes", "--endpoint", backend.url);
    expect(box.toml(CONFIG)).toEqual({ endpoint: backend.url, provider: "ollama", model: "small:1b" });
    expect(stdout).toContain("small:1b answered: ok");
    expect(stdout).toContain("benchmark --paired --model small:1b");

    backend.state.tags.push({ name: "qwen3:4b-instruct" });
    expect((await box.setup("--yes")).stdout).toContain("small:1b (as configured)");
    expect(backend.chats).toHaveLength(2);
  });

  it("waits for a model that is slower than wait_seconds", async () => {
    await using backend = await scriptedBackend({ script: () => sleep(1500, {}) });
    await using box = machine({ [CONFIG]: "wait_seconds = 0.2\n" }, backend.env);
    expect((await box.setup("--yes")).stdout).toContain("qwen3:4b-instruct answered: ok");
  });

  it("takes the model that fits by the sizes in LM Studio's own list", async () => {
    const sizes = { "maker/giant": 4e12, "maker/little": 4e8 };
    const lists = {
      "/v1/models": { data: Object.keys(sizes).map((id) => ({ id })) },
      "/api/v1/models": { models: Object.entries(sizes).map(([key, size_bytes]) => ({ key, size_bytes })) },
    };
    await using studio = createServer(({ url }, out) =>
      out.end(JSON.stringify(lists[url] ?? { error: "Unexpected endpoint" })),
    );
    await once(studio.listen(0, "127.0.0.1"), "listening");
    await using box = machine();
    await box.setup("--yes", "--endpoint", `http://127.0.0.1:${(studio.address() as AddressInfo).port}/v1`);
    expect(box.toml(CONFIG)).toMatchObject({ provider: "openai_compatible", model: "maker/little" });
  });

  it.each([
    [`model = "old" # mine\n`, `model = "new" # mine\n`],
    [`[roles]\ncoding = "c"\n`, `model = "new"\n[roles]\ncoding = "c"\n`],
    [`model_registry = [{ name = "New:latest" }]\n`, `model_registry = [{ name = "New:latest" }]\nmodel = "new"\n`],
  ])("--model gives the open roles of %j to the model", (before, after) => expect(addModel(before, "new")).toBe(after));

  it("proposes the profile that the GPU holds", async () => {
    await using ollama = await emptyOllama();
    await using box = machine({}, ollama.env);
    box.addProgram("nvidia-smi", "console.log(12288)");
    expect((await box.edit("--yes")).stdout).toContain("the balanced profile");
    expect(box.toml(CONFIG).adaptive.preferred_model).toBe("qwen3:14b-q4_K_M");
  });

  it("moves between profiles and models, keeping the user's own keys, and never pins source_root", async () => {
    await using box = machine({
      [CONFIG]: `num_ctx = 4096 # mine\nmodel = "old"\n\n[adaptive]\nmax_attempts = 3 # why\n`,
    });
    box.write({ "config.toml": `source_root = "."\n` });
    const names = async (...args: string[]) => {
      await box.edit("--yes", ...args);
      return JSON.parse((await box.cli(["models", "--json"])).stdout).models.map(({ name }: { name: string }) => name);
    };
    expect(await names("--profile", "quality")).toHaveLength(3);
    const once = box.read(CONFIG);
    await box.edit("--yes", "--profile", "quality");
    expect(box.read(CONFIG)).toBe(once);
    expect(await names("--model", "new")).toEqual(["qwen3:4b-instruct", "qwen3:14b-q4_K_M", "gpt-oss:20b", "new"]);
    const added = box.read(CONFIG);
    expect(added.replace(/\n\[\[model_registry\]\]\nname = "new"\n.*\n/, "")).toBe(once);
    expect(await names("--profile", "starter")).toEqual(["qwen3:4b-instruct"]);
    expect(box.read(`${CONFIG}.bak`)).toBe(added);
    expect(box.read(CONFIG)).toMatch(/^num_ctx = 4096 # mine\n.*max_attempts = 3 # why/s);
    expect(box.read(CONFIG)).not.toContain("source_root");
  });

  it("edits the file that --config names, and tells the agent of it", async () => {
    await using box = machine();
    await box.cli(["--config", "../home/own.toml", "setup", "--yes", "--client", "cursor", "--model", "m"]);
    expect(box.toml("own.toml")).toEqual({ model: "m" });
    const { args } = box.json(".cursor/mcp.json").mcpServers.localagentbridge;
    expect(args).toEqual([program("server"), "--config", join(box.home, "own.toml")]);
  });

  it("records consent to an endpoint on another machine", () => {
    expect(useAddress("", { endpoint: "http://desktop:11434", provider: "ollama" })).toContain("allow_remote = true");
    expect(useAddress("", { endpoint: "http://localhost:1", provider: "ollama" })).not.toContain("allow_remote");
  });
});

describe.skipIf(notLinux)("setup's download", () => {
  it("never starts unasked", async () => {
    await using ollama = await emptyOllama();
    await using box = machine({ [CONFIG]: `model = "m"\n` }, ollama.env);
    expect((await box.setup("--yes")).stdout).toContain("ollama pull m");
    await box.cli(["setup"], { stdin: "\n" });
    await box.setup();
    expect(ollama.pulled).toEqual([]);
  });

  it("shows its progress after a yes", async () => {
    await using ollama = await emptyOllama();
    await using box = machine({ [CONFIG]: `model = "m"\n` }, ollama.env);
    const { code, stdout } = await box.cli(["setup"], { stdin: "y\n" });
    expect([code, ollama.pulled]).toEqual([0, [{ model: "m" }]]);
    expect(stdout).toMatch(/m \[#{10}-{10}\] 1\.0 GB of 2\.0 GB\nm \[#{20}\].*\nDownloaded m/);
  });

  it.each([
    ["file does not exist", (out: ServerResponse) => out.end(lines({ error: "file does not exist" }))],
    ["invalid model name", (out: ServerResponse) => out.writeHead(400).end('{"error":"invalid model name"}')],
    ["stopped before the end", (out: ServerResponse) => out.end(lines(layer(5)))],
    ["connection to Ollama broke", (out: ServerResponse) => out.write(lines(layer(5)), () => out.destroy())],
  ])("reports a failure: %s", async (cause, pull) => {
    await using ollama = await emptyOllama(pull);
    await using box = machine({ [CONFIG]: `model = "m"\n` }, ollama.env);
    const { code, stdout, stderr } = await box.setup("--yes", "--pull");
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(stdout).not.toContain("Downloaded");
  });
});
