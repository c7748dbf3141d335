import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export const repository = join(import.meta.dirname, "..", "..");
export const shared = join(repository, "..", "shared");
export const program = (name: string) => join(repository, "dist", "programs", `${name}.js`);

type Files = Record<string, string | Uint8Array>;
type Variables = Record<string, string>;

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/**
 * A throwaway home and project in which to run the built product as a user would: `await using box = scratch(...)`.
 * Unless `env` names another, the backend is a socket that refuses every connection.
 */
export function scratch({ files = {} as Files, env: extra = {} as Variables } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "lab-")));
  const [home, project, temp] = [join(root, "home"), join(root, "project"), join(root, "tmp")];
  for (const folder of [home, project, temp]) mkdirSync(folder);
  writeFiles(project, files);
  const env: Variables = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    LANG: "C.UTF-8",
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, "Roaming"),
    LOCALAPPDATA: join(home, "Local"),
    CODEX_HOME: join(home, ".codex"),
    TMPDIR: temp,
    TEMP: temp,
    // No server can listen on port 0.
    OLLAMA_HOST: "127.0.0.1:0",
    LAB_REPLY_FORMAT: "json",
    LAB_DATA_DIR: join(root, "data"),
    LAB_CACHE_DIR: join(root, "cache", "localagentbridge-cache"),
    NODE_COMPILE_CACHE: join(tmpdir(), "lab-compile-cache"),
    ...extra,
  };
  const cleanups: Array<() => unknown> = [];

  /** Starts `localagentbridge ARGS`. */
  function start(args: string[], { cwd = project, env: more = {} as Variables } = {}) {
    const child = spawn(process.execPath, [program("localagentbridge"), ...args], { cwd, env: { ...env, ...more } });
    cleanups.push(() => child.kill("SIGKILL"));
    return child;
  }

  /** Runs `localagentbridge ARGS` to its end. */
  async function cli(
    args: string[],
    { stdin = "", ...options }: { stdin?: string; cwd?: string; env?: Variables } = {},
  ) {
    const child = start(args, options);
    child.stdin.on("error", () => {}).end(stdin);
    const exit = new Promise<number | null>((resolve) => child.on("close", resolve));
    const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), exit]);
    return { stdout, stderr, code };
  }

  /** Starts the server and connects an independent MCP client. `call` gives the parsed reply, `raw` its text. */
  async function connect({
    entry = program("server"),
    args = [] as string[],
    name = "test",
    cwd = project,
    env: more = {} as Variables,
    roots = undefined as string[] | undefined,
  } = {}) {
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [entry, ...args],
      cwd,
      env: { ...env, ...more },
    });
    const client = new Client({ name, version: "1" }, { capabilities: roots ? { roots: {} } : {} });
    if (roots)
      client.setRequestHandler(ListRootsRequestSchema, () => ({
        roots: roots.map((path) => ({ uri: pathToFileURL(path).href })),
      }));
    await client.connect(transport);
    cleanups.push(() => client.close());
    const raw = async (name: string, input: object = {}, options = {}) => {
      const result = await client.callTool({ name, arguments: { ...input } }, undefined, {
        timeout: 600_000,
        ...options,
      });
      return (result.content as [{ text: string }])[0].text;
    };
    const call = async (name: string, input: object = {}, options = {}) => JSON.parse(await raw(name, input, options));
    return { client, call, raw, pid: transport.pid!, close: () => client.close() };
  }

  async function close() {
    for (const cleanup of cleanups) await cleanup();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }

  const write = (more: Files) => writeFiles(project, more);
  return { root, home, project, env, write, start, cli, connect, close, [Symbol.asyncDispose]: close };
}
