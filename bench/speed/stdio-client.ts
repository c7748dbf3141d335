import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Launch {
  args: string[];
  env: Record<string, string>;
  cwd: string;
  /** A command that sets something up and then becomes Node, such as `unshare --net`. */
  under?: string[];
}

interface Response {
  id: number;
  result?: unknown;
  error?: { message: string };
}

export function startNode({ args, env, cwd, under = [] }: Launch) {
  const [command, ...rest] = [...under, process.execPath, ...args];
  return spawn(command!, rest, { env, cwd });
}

/** MCP with none of the SDK client's own work, which would hide the differences between servers. */
export async function openServer(launch: Launch) {
  const child = startNode(launch);
  child.stderr.resume();
  child.stdin.on("error", () => {});
  const exited = once(child, "close");
  const waiting = new Map<number, (response: Response) => void>();
  createInterface({ input: child.stdout }).on("line", (line) => {
    const response: Response = JSON.parse(line);
    waiting.get(response.id)?.(response);
    waiting.delete(response.id);
  });
  void exited.then(([code, signal]) => {
    for (const [id, answer] of waiting) answer({ id, error: { message: `The server ended with ${signal ?? code}.` } });
  });
  let lastId = 0;
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const request = (method: string, params = {}) =>
    new Promise<unknown>((resolve, reject) => {
      waiting.set(++lastId, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      send({ id: lastId, method, params });
    });

  await request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  send({ method: "notifications/initialized" });
  const catalog = await request("tools/list");

  async function reply(name: string, input: object) {
    const { content, isError } = (await request("tools/call", { name, arguments: input })) as {
      content: [{ text: string }];
      isError?: boolean;
    };
    return { text: content[0].text, isError };
  }

  async function call(name: string, input: object) {
    const { text, isError } = await reply(name, input);
    if (isError) throw new Error(`${name}: ${text}`);
    return text;
  }

  const close = async (signal: NodeJS.Signals = "SIGTERM") => void (child.kill(signal) && (await exited));
  return { pid: child.pid!, catalog, request, reply, call, close, [Symbol.asyncDispose]: () => close() };
}

export type Server = Awaited<ReturnType<typeof openServer>>;
