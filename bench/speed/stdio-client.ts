import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Launch {
  args: string[];
  env: Record<string, string>;
  cwd: string;
  /** Starts it with no network at all. */
  offline?: boolean;
}

export const canCutNetwork = spawnSync("unshare", ["--net", "true"]).status === 0;

export const startNode = ({ args, env, cwd, offline }: Launch) =>
  spawn(offline ? "unshare" : process.execPath, offline ? ["--net", process.execPath, ...args] : args, {
    env,
    cwd,
    stdio: ["pipe", "pipe", "ignore"],
  });

/** MCP with none of the SDK client's own work, which would hide the differences between servers. */
export async function openServer(launch: Launch) {
  const child = startNode(launch);
  const exited = once(child, "exit");
  const waiting = new Map<number, (result: unknown) => void>();
  createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, result } = JSON.parse(line);
    waiting.get(id)?.(result);
    waiting.delete(id);
  });
  let lastId = 0;
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const request = (method: string, params = {}) =>
    new Promise<unknown>((resolve) => {
      waiting.set(++lastId, resolve);
      send({ id: lastId, method, params });
    });

  await request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  send({ method: "notifications/initialized" });
  const catalog = await request("tools/list");

  async function call(name: string, input: object) {
    const { content, isError } = (await request("tools/call", { name, arguments: input })) as {
      content: [{ text: string }];
      isError?: boolean;
    };
    if (isError) throw new Error(`${name}: ${content[0].text}`);
    return content[0].text;
  }

  const close = async (signal: NodeJS.Signals = "SIGTERM") => void (child.kill(signal) && (await exited));
  return { pid: child.pid!, catalog, request, call, close, [Symbol.asyncDispose]: () => close() };
}

export type Server = Awaited<ReturnType<typeof openServer>>;
