import { expect, it, vi } from "vitest";
import { bridge } from "../../support/bridge.ts";

const ask = { task: "Which?", text: "This one." };
const token = `${JSON.stringify({ message: { content: "a" }, done: false })}\n`;

function repeat(response, piece: string, everyMs: number) {
  const timer = setInterval(() => response.write(piece), everyMs);
  response.on("close", () => clearInterval(timer));
}

it.each([
  ["hangs", () => {}, "unavailable", "did not answer in"],
  ["drips", (response) => repeat(response, token, 50), "unavailable", "did not answer in"],
  [
    "dies in mid-stream",
    (response) => response.write(token, () => response.destroy()),
    "handoff",
    "closed the connection",
  ],
  ["sends garbage", (response) => response.end("<html>\n"), "handoff", "not its protocol"],
  ["sends a line with no end", (response) => repeat(response, "x".repeat(2 ** 21), 1), "handoff", "does not end"],
  ["is overloaded", (response) => response.writeHead(503).end(), "unavailable", "HTTP 503"],
  [
    "lacks the memory",
    (response) => response.writeHead(500).end('{"error":"model requires more system memory"}'),
    "handoff",
    "more system memory",
  ],
])("a backend that %s still leaves the evidence, and no request open", async (name, behave, status, cause) => {
  let closed = false;
  const script = (_, response) => void behave(response.on("close", () => (closed = true)));
  await using lab = await bridge({ config: `timeout_seconds = ${/hangs|drips/.test(name) ? 1 : 25}`, script });
  const reply = await lab.call("summarize_context", ask);
  expect(reply).toMatchObject({ status, evidence: [{ text: ask.text }] });
  expect(reply.reason ?? reply._routing.reason).toContain(cause);
  await vi.waitFor(() => expect(closed).toBe(true));
});

it("repeats a request only after 408 or 429, as often as it is told to", async () => {
  const script = (_, response) => (lab.backend.chats.length < 3 ? void response.writeHead(429).end() : {});
  await using lab = await bridge({ env: { LOCAL_LLM_MAX_RETRIES: "2" }, script });
  expect((await lab.call("summarize_context", ask)).status).toBe("ok");
  expect(lab.backend.chats).toHaveLength(3);
});

it("sends the API key as a Bearer token, past any proxy, and never repeats it", async () => {
  const script = (_, response) =>
    void response.writeHead(400).end(JSON.stringify({ error: `bad key ${response.req.headers.authorization}` }));
  await using lab = await bridge({
    env: { LOCAL_LLM_API_KEY: "plainword", NODE_USE_ENV_PROXY: "1", HTTP_PROXY: "http://127.0.0.1:0" },
    script,
  });
  expect((await lab.call("summarize_context", ask))._routing.reason).toContain("bad key Bearer [secret]");
});

it("never sends a prompt to a model that the backend would forward", async () => {
  await using lab = await bridge();
  lab.backend.state.tags[0].remote_host = "https://cloud.invalid";
  expect((await lab.call("summarize_context", ask))._routing.reason).toContain("cloud-hosted");
  expect(lab.backend.chats).toEqual([]);
});
