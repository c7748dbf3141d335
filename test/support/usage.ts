import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { Effect, Layer, Result } from "effect";
import { expect, vi } from "vitest";
import { resolveConfig } from "../../src/domain/config/resolve.ts";
import type { CodexUsage } from "../../src/domain/usage/stats.ts";
import { databaseLayer } from "../../src/layers/sqlite/database.ts";
import { usageLayer } from "../../src/layers/usage/usage.ts";
import { statsReport } from "../../src/programs/usage/stats-report.ts";
import { LeanHeap } from "../../src/services/lean-heap.ts";
import { Settings } from "../../src/services/settings.ts";
import { freePort } from "./ollama.ts";
import { type Counts, NOON, threadId } from "./rollouts.ts";
import { scratch } from "./scratch.ts";

/** An OTLP export, as JSON, of one usage event. */
export function otlpEvent(thread: number, [input, cached, output, reasoning]: Counts, at = NOON) {
  const strings = {
    "event.name": "codex.sse_event",
    "event.kind": "response.completed",
    "event.timestamp": at,
    "conversation.id": threadId(thread),
    model: "gpt-a",
    prompt: "CANARY prompt",
    input_token_count: String(input),
    output_token_count: String(output),
  };
  const attributes = [
    ...Object.entries(strings).map(([key, stringValue]) => ({ key, value: { stringValue } })),
    { key: "cached_token_count", value: { intValue: String(cached) } },
    { key: "reasoning_token_count", value: { intValue: String(reasoning) } },
  ];
  return JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords: [{ attributes }] }] }] });
}

/** Codex's usage in the shape of a capture's truth. */
export const totalsOf = ({ responses, input, cached_input, output, reasoning_output }: CodexUsage) => ({
  responses,
  input,
  cached_input,
  output,
  reasoning_output,
});

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

export const exited = (child: ChildProcessWithoutNullStreams) =>
  new Promise((resolve) =>
    child.exitCode === null && child.signalCode === null ? child.on("exit", resolve) : resolve(0),
  );

/** What `stats ARGS --json` prints in a scratch home, worked out in this process, which is many times quicker. */
async function statsIn({ env, home }: ReturnType<typeof scratch>, args: string[]) {
  const { values } = parseArgs({ args, options: { since: { type: "string" }, backfill: { type: "boolean" } } });
  const folders = { home, data: home, cache: home };
  const config = Result.getOrThrow(resolveConfig({ files: [], ignored: [], env, cwd: home, folders }));
  const layer = usageLayer.pipe(Layer.provide(databaseLayer), Layer.provide(Layer.succeed(Settings, config)));
  vi.stubEnv("TZ", env.TZ);
  return await statsReport(values)
    .pipe(Effect.provideService(LeanHeap, Effect.void), Effect.provide(layer), Effect.runPromise)
    .finally(() => vi.unstubAllEnvs());
}

/** A scratch home whose collector polls quickly and listens on a free port. */
export async function usageBox(env: Record<string, string> = {}) {
  const port = await freePort();
  const box = scratch({ env: { TZ: "UTC", ...env } });
  const [codexHome, dataDir] = [box.env.CODEX_HOME!, box.env.LAB_DATA_DIR!];
  box.env.LAB_CONFIG = join(box.root, "config.toml");
  writeFileSync(box.env.LAB_CONFIG, `[monitor]\notel_port = ${port}\npoll_seconds = 0.05\ndiscover_seconds = 0.2\n`);

  /** Appends to a thread's rollout, and gives its path. */
  function append(thread: number, text: string | Uint8Array, modified?: Date) {
    const path = join(codexHome, "sessions/2027/01/02", `rollout-2027-01-02T12-00-00-${threadId(thread)}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, text);
    if (modified) utimesSync(path, modified, modified);
    return path;
  }

  async function json(...args: string[]) {
    const { stdout, stderr, code } = await box.cli([...args, "--json"]);
    expect({ stderr, code }).toEqual({ stderr: "", code: 0 });
    return JSON.parse(stdout);
  }

  /** Starts a collector and waits for it to say `ready`. */
  async function collect({ args = [] as string[], ready = "Receiving OTLP" } = {}) {
    const child = box.start(["collector", ...args]);
    let said = "";
    child.stderr.on("data", (text) => (said += text));
    await eventually(() => expect(said).toContain(ready));
    return { child, said: () => said };
  }

  const post = (body: string | Uint8Array, headers: Record<string, string> = {}, path = "/v1/logs") =>
    fetch(`http://127.0.0.1:${port}${path}`, {
      method: "POST",
      body: body as BodyInit,
      headers: { "content-type": "application/json", ...headers },
    });

  const stats = (...args: string[]) => statsIn(box, args);
  const storedBytes = () =>
    readdirSync(dataDir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"))
      .join("");
  return { ...box, port, codexHome, dataDir, append, json, stats, collect, post, storedBytes };
}
