import { once } from "node:events";
import { readdirSync, readlinkSync } from "node:fs";
import { join, parse } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, it, vi } from "vitest";
import { bridge, rowsOf } from "../../support/bridge.ts";
import { program, scratch, writeFiles } from "../../support/scratch.ts";

const ask = { task: "Which?", text: "This one." };
const hang = () => undefined;

/** The protocol without the SDK, for what its client would never send. */
function rawClient(box, capabilities = {}) {
  const child = box.start(["server"]);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const next = async () => JSON.parse((await lines.next()).value);
  const callTool = (id, name, input) => send({ method: "tools/call", params: { name, arguments: input }, id });
  const greet = () => (
    send({
      id: 0,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities, clientInfo: { name: "raw", version: "1" } },
    }),
    next()
  );
  return { child, send, next, callTool, greet };
}

it("lists the eight tools, read-only, in under 3,400 bytes with its instructions", async () => {
  await using lab = await bridge();
  const { tools } = await lab.client.listTools();
  const names =
    "find_relevant_context summarize_context analyze_code analyze_test_output review_diff second_opinion triage_task expand";
  expect(tools.map(({ name }) => name).join(" ")).toBe(names);
  expect(tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
  expect(Buffer.byteLength(JSON.stringify(tools) + lab.client.getInstructions())).toBeLessThan(3400);
});

it("lists nothing that needs a model when none is to be used, and still takes the arguments that it does not list", async () => {
  await using lab = await bridge({ config: "use_model = false" });
  const { tools } = await lab.client.listTools();
  const listed = JSON.stringify(tools) + lab.client.getInstructions();
  expect(tools).toHaveLength(6);
  expect(listed).not.toMatch(/model|thorough|routing/);
  expect(Buffer.byteLength(listed)).toBeLessThan(2800);
  expect(await lab.call("second_opinion", { question: "Is it so?", context: "It is." })).toMatchObject({
    status: "ok",
  });
});

it("rows 16 and 17: reads arguments spelt as strings, and empty ones as absent", async () => {
  await using lab = await bridge({ files: { "a.txt": "word" } });
  const input = {
    task: "word",
    file_paths: '["a.txt"]',
    use_model: "false",
    text: "",
    routing: null,
    terms: "word",
    files: [],
  };
  expect(await lab.call("summarize_context", input)).toMatchObject({ status: "ok", evidence: [{ path: "a.txt" }] });
  expect(lab.backend.chats).toEqual([]);
  expect(await lab.client.callTool({ name: "analyze_code", arguments: { file_path: "a.txt" } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('Did you mean \\"file_paths\\"') }],
  });
});

it("row 18: has empty lists of resources", async () => {
  await using lab = await bridge();
  expect([await lab.client.listResources(), await lab.client.listResourceTemplates()]).toEqual([
    { resources: [] },
    { resourceTemplates: [] },
  ]);
});

it("row 15: starts at the top of the disk, and says how to set the root", async () => {
  await using box = scratch();
  const server = await box.connect({ cwd: parse(box.root).root });
  expect((await server.call("find_relevant_context", { task: "anything" })).reason).toContain("source_root");
  expect((await server.call("summarize_context", { task: "x", file_paths: [import.meta.filename] })).status).toBe(
    "error",
  );
});

it("starts with a bad config, returns the fix, and works once it is made", async () => {
  await using lab = await bridge({ config: "num_cxt = 1" });
  expect((await lab.call("summarize_context", ask)).reason).toContain('Did you mean "num_ctx"');
  lab.box.write({ "lab.toml": "" });
  expect((await lab.call("summarize_context", ask)).status).toBe("ok");
});

it("rows 19 and 20: sends progress, and a cancellation closes the backend's request at once", async () => {
  await using lab = await bridge({ script: ({ messages }) => (messages[1].content.includes("slow") ? hang() : {}) });
  const stop = new AbortController();
  const slow = lab.call(
    "summarize_context",
    { ...ask, task: "slow" },
    { signal: stop.signal, onprogress: () => stop.abort() },
  );
  await expect(slow).rejects.toThrow(/abort/i);
  expect((await lab.call("summarize_context", ask)).status).toBe("ok");
  expect(lab.backend.state.aborted).toBe(1);
  await lab.close();
  expect(rowsOf(lab.box, "SELECT status FROM attempts ORDER BY at")).toEqual([
    { status: "cancelled" },
    { status: "ok" },
  ]);
});

it.each(["stdin closes", "SIGTERM"])("row 21: exits in mid-call when %s, with its records written", async (how) => {
  await using lab = await bridge({ script: hang });
  const { child, greet, callTool } = rawClient(lab.box);
  await greet();
  callTool(1, "summarize_context", ask);
  await vi.waitFor(() => expect(lab.backend.chats).toHaveLength(1), 20_000);
  if (how === "SIGTERM" && process.platform !== "win32") child.kill();
  else child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(rowsOf(lab.box, "SELECT calls.status, attempts.status AS attempt FROM calls, attempts")).toEqual([
    { status: "cancelled", attempt: "cancelled" },
  ]);
});

it("outlives unknown methods, garbage and a message past the limit", async () => {
  await using box = scratch();
  const { child, send, next, greet, callTool } = rawClient(box);
  await greet();
  send({ id: "first", method: "no/such" });
  expect(await next()).toMatchObject({ id: "first", error: { code: -32_601 } });
  child.stdin.write('{"broken\n\0\n[]\n');
  callTool(1, "summarize_context", { task: "x", text: "x".repeat(65 * 2 ** 20) });
  expect(await next()).toMatchObject({ id: 1, error: { message: expect.stringContaining("64 MB") } });
  callTool(2, "summarize_context", { task: "needle", text: `${"hay\n".repeat(3e6)}needle`, use_model: false });
  expect((await next()).result.content[0].text).toContain("needle");
});

it("asks for the roots at every call, takes a bare path, and outlives a deleted root", async () => {
  await using box = scratch({ files: { "a.txt": "word of the main checkout" } });
  writeFiles(box.root, { "one/a.txt": "word one", "two/a.txt": "word two" });
  const { send, next, greet, callTool } = rawClient(box, { roots: {} });
  await greet();
  const readWith = async (uris: string[], path = "a.txt") => {
    callTool(1, "summarize_context", { task: "word", file_paths: [path], use_model: false });
    send({ id: (await next()).id, result: { roots: uris.map((uri) => ({ uri })) } });
    return (await next()).result.content[0].text;
  };
  const url = (name: string) => pathToFileURL(join(box.root, name)).href;
  expect(await readWith([url("one")])).toContain("word one");
  expect(await readWith([url("one")], join(box.project, "a.txt"))).toContain("outside the readable folders");
  expect(await readWith([url("gone"), "vscode-remote://box/app", join(box.root, "two")])).toContain("word two");
  expect(await readWith([url("gone")])).toContain("outside the readable folders");
});

it("reads the folders that Codex's sandbox may write, and no other", async () => {
  await using box = scratch();
  writeFiles(box.root, { "added/a.txt": "word added", "seen/a.txt": "word" });
  const entries = [
    { path: { type: "path", path: join(box.root, "added") }, access: "write" },
    { path: { type: "path", path: join(box.root, "seen") }, access: "read" },
    { path: { type: "special", value: { kind: "slash_tmp" } }, access: "write" },
  ];
  const sandbox = { sandboxCwd: pathToFileURL(box.project).href, permissionProfile: { file_system: { entries } } };
  const { client } = await box.connect();
  const read = (folder: string) =>
    client.callTool({
      name: "summarize_context",
      arguments: { task: "word", file_paths: [join(box.root, folder, "a.txt")], use_model: false },
      _meta: { "codex/sandbox-state-meta": sandbox },
    });
  expect((await read("added")).content[0].text).toContain("word added");
  expect((await read("seen")).isError).toBe(true);
});

it("serves a client of the 2026-07-28 revision, with its roots", async () => {
  await using box = scratch();
  writeFiles(box.root, { "offered/there.txt": "word" });
  const client = new Client(
    { name: "modern", version: "1" },
    { capabilities: { roots: {} }, versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(join(box.root, "offered")).href }] }));
  const server = { command: process.execPath, args: [program("server")], cwd: box.project, env: box.env };
  await client.connect(new StdioClientTransport(server));
  await using _ = { [Symbol.asyncDispose]: () => client.close() };
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("summarize_context");
  const input = { task: "word", file_paths: ["there.txt"], use_model: false };
  const { content } = await client.callTool({ name: "summarize_context", arguments: input });
  expect(JSON.parse(content[0].text).evidence).toMatchObject([{ path: "there.txt", text: "word" }]);
  await expect(client.callTool({ name: "no_such_tool" })).rejects.toMatchObject({ code: -32_602 });
});

it.runIf(process.platform === "linux")(
  "row 29: opens no port, and before a call writes only that the agent connected",
  async () => {
    await using box = scratch();
    const { pid, client } = await box.connect();
    await client.listTools();
    const opened = readdirSync(`/proc/${pid}/fd`)
      .filter((fd) => Number(fd) > 2)
      .map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
    expect(opened.filter((target) => target.startsWith("socket"))).toEqual([]);
    await client.ping();
    expect([readdirSync(box.env.LAB_DATA_DIR), readdirSync(box.project)]).toEqual([["connections"], []]);
  },
);

it("serves a tool that it leaves out of the list when there is no model", async () => {
  await using box = scratch({ files: { "lab.toml": "use_model = false" }, env: { LAB_CONFIG: "lab.toml" } });
  const { client, call } = await box.connect();
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("triage_task");
  expect(await call("triage_task", { task: "Rename a variable" })).toHaveProperty("delegation");
});
