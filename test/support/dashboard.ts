import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { createParser } from "eventsource-parser";
import type { Update } from "../../src/domain/dashboard/live.ts";
import { scratch } from "./scratch.ts";
import { scriptedBackend } from "./scripted-backend.ts";

type Box = ReturnType<typeof scratch>;

/** No test may take the collector's usual port. */
const MONITOR = "[monitor]\notel_port = 0\n";

/** A scratch home whose config is `config`, with the collector's port off. */
export function dashboardHome({ config = "", monitor = "", env = {} as Record<string, string>, files = {} } = {}) {
  const box = scratch({ files: { ...files, "lab.toml": `${config}\n${MONITOR}${monitor}` }, env });
  box.env.LAB_CONFIG = `${box.project}/lab.toml`;
  return box;
}

/** Starts `dashboard` and waits for its link. `api` sends the token; `updates` reads the event stream. */
export async function startDashboard(
  box: Box,
  { args = ["--port", "0", "--no-open"], env = {}, command = "dashboard" } = {},
) {
  const child = box.start([command, ...args], { env });
  const output = { stderr: "" };
  child.stderr.on("data", (data) => (output.stderr += data));
  const exited = once(child, "close");
  const { value: link } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (link === undefined) throw new Error(`The dashboard did not start: ${output.stderr}`);
  const { origin, port, hash } = new URL(link);
  const headers = { authorization: `Bearer ${hash.slice(1)}` };

  async function api(path: string, method = "GET", body?: object) {
    const response = await fetch(`${origin}/api/${path}`, {
      method,
      headers,
      ...(body && { body: JSON.stringify(body) }),
    });
    return { status: response.status, body: await response.json() };
  }

  /** Every update from now on, in an array that grows. */
  async function updates() {
    const received: Update[] = [];
    const parser = createParser({ onEvent: ({ data }) => received.push(JSON.parse(data)) });
    const { body } = await fetch(`${origin}/api/events`, { headers });
    const sink = new WritableStream<string>({ write: (text) => parser.feed(text) });
    body!
      .pipeThrough(new TextDecoderStream())
      .pipeTo(sink)
      .catch(() => {});
    return received;
  }

  return { link: link as string, origin, port: Number(port), headers, child, exited, output, api, updates };
}

const entry = (name: string, tier: string, strength: number) =>
  `[[model_registry]]\nname = ${JSON.stringify(name)}\nmin_tier = "${tier}"\nstrength = ${strength}\nweight_gb = 1\n`;

/**
 * A dashboard and an agent over a scripted backend with the models `small` (Light) and `big` (Medium, and preferred).
 * `top` opens its config, and `args` are the server's.
 * While `model.held` is true the model streams spaces; then it says `model.says`.
 */
export async function bridgeWithDashboard({
  small = "small",
  big = "big",
  env = {},
  top = "",
  args = [] as string[],
} = {}) {
  const model = { held: false, says: (_name: string, _response: ServerResponse): object | string | undefined => ({}) };
  const backend = await scriptedBackend({
    models: [small, big],
    script: async (body, response) => {
      while (model.held && !response.destroyed) {
        response.write(`${JSON.stringify({ message: { content: " " }, done: false })}\n`);
        await sleep(50);
      }
      return model.says(body.model, response);
    },
  });
  const preference = `[adaptive]\ndefault_cap = "Light"\npreferred_model = ${JSON.stringify(big)}\nlightweight_model = ${JSON.stringify(small)}\n`;
  const config = [top, preference, entry(small, "Light", 1), entry(big, "Medium", 4)].join("\n");
  const box = dashboardHome({ config, env: { ...backend.env, ...env } });
  const [dashboard, agent] = await Promise.all([startDashboard(box), box.connect({ args })]);
  let calls = 0;
  /** Each is a new question, so that none is answered from the cache. */
  const ask = (tool = "analyze_code", more = {}) =>
    agent.call(tool, {
      task: `What does add return? (${++calls})`,
      text: "function add(a, b) {\n  return a + b;\n}\n",
      ...more,
    });
  const close = async () => {
    model.held = false;
    await box.close();
    await backend.close();
  };
  return { box, backend, model, dashboard, agent, ask, [Symbol.asyncDispose]: close };
}

/** For `expect.poll` on a busy machine. */
export const PATIENTLY = { timeout: 20_000, interval: 100 };

/** Puts a stand-in for Linux's `xdg-open` first on the home's PATH. Gives the links that it was asked to open. */
export function recordOpenedLinks(box: Box) {
  const [opener, record] = [join(box.home, "xdg-open"), join(box.home, "opened")];
  writeFileSync(opener, `#!/bin/sh\necho "$1" >> '${record}'\n`, { mode: 0o755 });
  writeFileSync(record, "");
  box.env.PATH = [box.home, box.env.PATH].join(delimiter);
  return () => readFileSync(record, "utf8").split("\n").filter(Boolean);
}
