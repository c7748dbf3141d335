import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { bridge, paragraphs } from "../../support/bridge.ts";
import { writeFiles } from "../../support/scratch.ts";

const files = { "notes.txt": `${paragraphs(2600)}\nThe fee must be paid by 2024-03-01 and is $1,250.` };
const ask = { path: "notes.txt", objective: "What is the fee?" };
const worker = ({ env = {}, ...options } = {}) =>
  bridge({
    files,
    models: ["llama3:8b", "gemma4:12b"],
    args: ["--tools", "worker"],
    env: { ALLOWED_PATHS: ".", ...env },
    ...options,
  });

it("lists Local Worker's eight tools under its name", async () => {
  await using lab = await worker();
  const names =
    "delegate_task delegate_file delegate_pdf delegate_batch local_status cache_stats cache_cleanup cache_clear";
  expect((await lab.client.listTools()).tools.map(({ name }) => name).join(" ")).toBe(names);
  expect(lab.client.getServerVersion().name).toBe("local-worker");
  expect((await (await lab.box.connect({ args: ["--tools", "all"] })).client.listTools()).tools).toHaveLength(16);
});

it("answers on a megabyte with one short prompt, in Local Worker's shape", async () => {
  await using lab = await worker({
    script: () => ({ answer: "It is $1,250.", findings: [{ id: "A", claim: "A fee is due." }] }),
  });
  expect(await lab.call("delegate_file", ask)).toMatchObject({
    status: "success",
    result: "It is $1,250.",
    summary: "It is $1,250.",
    key_findings: ["A fee is due."],
    findings: [{ text: "A fee is due.", page: 1 }],
    evidence: [{ page: 1, line: 5199, line_end: 5200, text: expect.stringContaining("$1,250") }],
    numbers: ["$1,250"],
    dates: ["2024-03-01"],
    rules: [expect.stringContaining("must be paid")],
    limitations: [],
    kind: "text",
    confidence: 0.6,
    usage: { local_input_tokens: 100, local_output_tokens: 20 },
    compression: { reduction_percent: expect.closeTo(99.9, 0) },
    cache: { hit: false },
    execution: { duration_ms: expect.any(Number) },
  });
  expect(lab.backend.chats.map(({ model }) => model)).toEqual(["gemma4:12b"]);
  expect(JSON.stringify(lab.backend.chats[0].messages).length).toBeLessThan(12_000);
});

it("tells the caller's faults from the model's and the backend's, and opens the breaker", async () => {
  await using lab = await worker({ script: () => "not JSON" });
  const refused = await lab.client.callTool({ name: "delegate_file", arguments: { ...ask, path: "../x.txt" } });
  expect([refused.isError, JSON.parse(refused.content[0].text)]).toMatchObject([
    undefined,
    { status: "error", fallback_recommended: false },
  ]);
  expect(await lab.call("delegate_file", ask)).toMatchObject({
    status: "error",
    fallback_recommended: true,
    result: "",
  });
  await lab.backend.close();
  expect(await lab.call("delegate_task", { objective: "Say hello" })).toMatchObject({
    status: "unavailable",
    fallback_recommended: true,
  });
  await lab.call("local_status");
  expect(await lab.call("local_status")).toMatchObject({
    reachable: false,
    endpoint_kind: "local",
    circuit_breaker: { state: "open", failure_threshold: 2, cooldown_seconds: 60 },
    telemetry: { tasks: 3, failures: 2, unavailable: 1, local_input_tokens: 100 },
  });
});

it.each([
  [{ ALLOWED_PATHS: "" }, "error"],
  [{ ALLOWED_PATHS: "", SECURITY_MODE: "WORKSPACE_WRITE" }, "error"],
  [{ ALLOWED_PATHS: "", SECURITY_MODE: "full_local" }, "success"],
  [{ ALLOWED_PATHS: "../home", SECURITY_MODE: "FULL_LOCAL" }, "error"],
  [{ LOCAL_LLM_MODEL: "absent" }, "error"],
])("with %j a file gives %s", async (env, status) => {
  await using lab = await worker({ env });
  expect((await lab.call("delegate_file", ask)).status).toBe(status);
});

it("reads the .env in its home, and no other", async () => {
  await using lab = await worker({ files: { ".env": "LOCAL_LLM_MODEL=from-the-project" } });
  writeFiles(lab.box.home, { ".local-worker-mcp/.env": "LOCAL_LLM_MODEL=llama3:8b\nSECURITY_MODE=nonsense" });
  expect(await lab.call("local_status")).toMatchObject({
    model: "llama3:8b",
    model_available: true,
    context_length: 32_768,
    security_mode: "READ_ONLY",
  });
});

it("runs a batch in order, and one failure stops no other", async () => {
  await using lab = await worker();
  const tasks = [
    { objective: "Greet", context: "Hello" },
    { id: "f", type: "FILE", ...ask },
    { tool: "delegate_pdf", ...ask },
  ];
  expect(await lab.call("delegate_batch", { tasks })).toMatchObject({
    status: "partial",
    summary: { total: 3, success: 2, error: 1 },
    results: [{ id: "task_1" }, { id: "f", status: "success" }, { id: "task_3", status: "error" }],
  });
  expect(await lab.call("delegate_batch", { tasks: [] })).toMatchObject({
    status: "error",
    fallback_recommended: false,
  });
});

it("caches by content and objective, refreshes on demand, and keeps persistent entries", async () => {
  await using lab = await worker();
  const hit = async (more) => (await lab.call("delegate_file", { ...ask, ...more })).cache.hit;
  const hits = [
    await hit({ persistent: true }),
    await hit({ objective: "what  is the FEE?" }),
    await hit({ force_refresh: true }),
    await hit({ output_mode: "x" }),
  ];
  expect(hits).toEqual([false, true, false, false]);
  expect(await lab.call("cache_stats")).toMatchObject({
    enabled: true,
    entries: 2,
    hits: 1,
    misses: 3,
    hit_rate: 25,
    limit_bytes: 10 * 2 ** 30,
  });
  expect([(await lab.call("cache_cleanup")).removed, (await lab.call("cache_clear")).removed, await hit({})]).toEqual([
    0,
    1,
    true,
  ]);
  expect((await lab.call("cache_clear", { include_persistent: true })).removed).toBe(1);
});

it("is no success on a file with no text", async () => {
  await using lab = await worker({ files: { "notes.txt": "\n" } });
  expect(await lab.call("delegate_file", ask)).toMatchObject({ status: "partial", fallback_recommended: true });
});

it("bounds a reply by max_output_tokens", async () => {
  await using lab = await worker();
  expect(
    (await lab.raw("delegate_task", { objective: "Which item?", context: paragraphs(50), max_output_tokens: 300 }))
      .length,
  ).toBeLessThanOrEqual(1200);
});

it("reads every passage for an extraction, and goes on where it was when the call is repeated", async () => {
  await using lab = await worker({ env: { LOCAL_LLM_REQUEST_TIMEOUT_SECONDS: "1.5" }, script: () => sleep(200, {}) });
  const extract = () => lab.call("delegate_task", { objective: "Extract the items", context: paragraphs(120) });
  let reply = await extract();
  expect(reply).toMatchObject({
    status: "partial",
    fallback_recommended: true,
    reason: expect.stringContaining("repeat the call"),
  });
  while (reply.status === "partial") reply = await extract();
  expect(reply).toMatchObject({ status: "success", model_saw: "120 of 120 passages" });
  expect(lab.backend.chats.flatMap(({ messages }) => messages[1].content.match(/n\d+x/g))).toHaveLength(120);
});

it("extracts every item of a dense text, and is partial when they do not fit the reply", async () => {
  const script = ({ messages }) => ({
    items: messages[1].content.match(/user\d+@example/g).slice(0, 24),
  });
  await using lab = await worker({ script });
  const extract = (count: number) =>
    lab.call("delegate_task", {
      objective: "Extract the addresses",
      context: Array.from({ length: count }, (_, at) => `user${at}@example`).join("\n"),
    });
  const few = await extract(100);
  expect([few.status, few.findings.length]).toEqual(["success", 100]);
  expect(await extract(900)).toMatchObject({ status: "partial", reason: expect.stringContaining("max_output_tokens") });
});

it("returns a long translation whole, and is partial if the model saw only some of the text", async () => {
  const answer = "Une phrase. ".repeat(300).trim();
  await using lab = await worker({ script: () => ({ answer }) });
  const translate = (count: number) =>
    lab.call("delegate_task", {
      objective: "Translate to French",
      context: paragraphs(count),
      max_output_tokens: 5000,
    });
  expect(await translate(7)).toMatchObject({ status: "success", result: answer });
  expect(lab.backend.chats[0].options.num_predict).toBe(5000);
  expect((await translate(60)).status).toBe("partial");
});

it("names the cause when the backend fails half-way through", async () => {
  await using lab = await worker({
    script: (_, response) => (lab.backend.chats.length > 1 ? void response.writeHead(503).end() : {}),
  });
  const reply = await lab.call("delegate_task", { objective: "Extract the items", context: paragraphs(60) });
  expect(reply).toMatchObject({ status: "partial", uncertainties: [expect.stringContaining("HTTP 503")] });
});
