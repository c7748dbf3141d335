// node test/layers/backend/record.ts: records the fixtures of recorded.test.ts from a real Ollama that serves the tiny
// model. Each is a response's body, named CASE.STATUS.TYPE. Linux only.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { realOllama } from "../../support/ollama.ts";
import { writeFiles } from "../../support/scratch.ts";

await using ollama = await realOllama();

const send = (path: string, body?: object) =>
  fetch(`${ollama.url}/api/${path}`, body && { method: "POST", body: JSON.stringify(body) });

async function record(name: string, response: Response, onChunk = () => {}) {
  const chunks: Uint8Array[] = [];
  for await (const chunk of response.body!) {
    chunks.push(chunk);
    onChunk();
  }
  const type = response.headers.get("content-type")!.includes("ndjson") ? "ndjson" : "json";
  writeFiles(join(import.meta.dirname, "fixtures"), { [`${name}.${response.status}.${type}`]: Buffer.concat(chunks) });
}

const chat = ({ content = "Is the door green?", num_predict = 200, ...fields }: Record<string, unknown>) =>
  send("chat", {
    model: "tiny",
    messages: [{ role: "user", content }],
    truncate: false,
    shift: false,
    options: { num_ctx: 2048, num_predict, num_thread: 1, temperature: 0 },
    ...fields,
  });

const childOf = (parent: number) => Number(execFileSync("pgrep", ["-P", String(parent), "ollama"]).toString());

const format = { type: "object", properties: { answer: { type: "string" } }, required: ["answer"] };
await record("chat-schema", await chat({ format }));
await record("chat-length", await chat({ format, num_predict: 5 }));
// Ollama ends a reply that repeats one token too often, and sends no last line.
await record("chat-no-done", await chat({ format: { const: "a".repeat(40) } }));
await record("chat-overflow", await chat({ content: "door ".repeat(600) }));
await record("chat-missing-model", await chat({ model: "absent" }));
await record("ps", await send("ps"));
await record("show", await send("show", { model: "tiny" }));

let runner = childOf(childOf(process.pid));
await record("chat-runner-died", await chat({ format: { const: "door ".repeat(100) }, num_predict: 600 }), () => {
  if (runner) process.kill(runner, "SIGKILL");
  runner = 0;
});

// An entry for a model on "another" host, which is this same server.
await (await send("create", { model: "remote", from: "elsewhere", remote_host: ollama.url })).text();
await record("tags", await send("tags"));
