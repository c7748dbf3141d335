import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { program, shared } from "./scratch.ts";

/** Codex's own JSON, which each test picks apart in its own way. */
type Json = ReturnType<typeof JSON.parse>;

interface Usage {
  input: number;
  cached_input: number;
  output: number;
  reasoning_output: number;
}

/** One response of the scripted model: an output item, or several with the usage to report and the way to end. */
export type Step =
  | { type: string }
  | {
      output?: Array<{ type: string }>;
      usage?: Usage | null;
      status?: number;
      end?: "completed" | "cut" | "hang" | "incomplete" | "failed";
    };

/** TOML for Codex's config: whole tables, top-level keys, and keys of `[features]`. */
interface Settings {
  config?: string;
  top?: string;
  features?: string;
  otlp?: "json" | "binary";
  otlpEndpoint?: string;
  logPrompts?: boolean;
}

interface Options extends Settings {
  script?: Step[] | ((request: Json, index: number) => Step | undefined | Promise<Step | undefined>);
  files?: Record<string, string | Uint8Array>;
  env?: Record<string, string>;
  timeoutMs?: number;
}

type Run = Promise<{ code: number | null; stdout: string; stderr: string; events: Json[]; thread: string }> & {
  child: ChildProcessWithoutNullStreams;
};

interface Rig {
  url: string;
  root: string;
  home: string;
  codexHome: string;
  cwd: string;
  /** Each request body, exactly as the model would get it. */
  requests: Json[];
  reported: Array<Usage & { response_id: string; model: string }>;
  otlp: Array<{ headers: Record<string, string>; body: Buffer }>;
  total: () => Usage & { responses: number };
  configure: (changes: Settings) => void;
  /** `codex exec --json ARGS -`, with the prompt on stdin. */
  exec: (prompt: string, ...args: string[]) => Run;
  codex: (args: string[], stdin?: string) => Run;
  start: (args: string[]) => ChildProcessWithoutNullStreams;
  close: () => void;
}

interface Driver {
  rig: (options: Options) => Promise<Rig>;
  toolsOf: (request: Json) => Array<{ name: string; namespace?: string; description?: string }>;
  resultsOf: (request: Json) => string[];
}

interface Steps {
  say: (text: string) => { type: string };
  call: (name: string, input: object, namespace?: string) => { type: string };
  code: (javascript: string) => { type: string };
  shell: (command: string, options?: object) => { type: string };
}

const load = (file: string) => import(pathToFileURL(join(shared, "codex-rig", file)).href);
const driver: Driver = await load("driver.mjs");
const steps: Steps = await load("responses.mjs");

export const { toolsOf, resultsOf } = driver;
export const { say, call, code, shell } = steps;

/** Where Codex puts the bridge's tools. */
export const NAMESPACE = "mcp__localagentbridge";
export const callBridge = (tool: string, input: object) => call(tool, input, NAMESPACE);

/**
 * The real Codex from PATH, in a throwaway home and project, with a scripted model on loopback:
 * `using session = await codex({ script: [shell("ls")] })`.
 */
export async function codex(options: Options = {}) {
  const session = await driver.rig(options);
  return { ...session, [Symbol.dispose]: session.close };
}

/** Settings that register the built server, with `env` as its variables: `codex({ ...withBridge(), script })`. */
export function withBridge(env: Record<string, string> = {}) {
  // No server can listen on port 0.
  const variables = Object.entries({ OLLAMA_HOST: "127.0.0.1:0", ...env });
  const config = [
    "[mcp_servers.localagentbridge]",
    `command = ${JSON.stringify(process.execPath)}`,
    `args = [${JSON.stringify(program("server"))}]`,
    'omit_tools_from = ["deferred", "code_mode"]',
    "[mcp_servers.localagentbridge.env]",
    ...variables.map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
  ];
  return { top: "mcp_optional_startup_grace_ms = 10000", config: config.join("\n") };
}

/** Does what the user does in /hooks, and gives the commands of the hooks that Codex trusted before. */
export async function trustHooks(session: Rig) {
  const server = session.start(["app-server"]);
  const send = (id: number, method: string, params: object) =>
    server.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  send(1, "initialize", { clientInfo: { name: "test", version: "1" } });
  let hooks: Array<Record<string, string>> = [];
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send(2, "hooks/list", { cwds: [session.cwd] });
    if (id === 2) {
      hooks = result.data[0].hooks;
      const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
      send(3, "config/batchWrite", { edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }] });
    }
    if (id !== 3) continue;
    server.kill();
    return hooks.filter(({ trustStatus }) => trustStatus === "trusted").map(({ command }) => command);
  }
  throw new Error("Codex listed no hooks");
}
