import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { shared } from "./scratch.ts";

const run = promisify(execFile);

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  await promisify(server.close.bind(server))();
  return port;
}

async function untilReady(url: string) {
  for (let tries = 0; tries < 600; tries++) {
    if (
      await fetch(url).then(
        ({ ok }) => ok,
        () => false,
      )
    )
      return;
    await sleep(100);
  }
  throw new Error(`${url} did not come up`);
}

/** Starts a server in a scratch folder, and gives what stops it and removes the folder. */
function serverIn(folder: string, command: string, args: string[], env: object) {
  const child = spawn(command, args, { env: { ...env }, stdio: "ignore" });
  const exited = once(child, "close");
  return async () => {
    child.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
}

async function writeTinyModel(folder: string) {
  await run(process.execPath, [join(shared, "tiny-model.mjs"), join(folder, "tiny.gguf")]);
  return join(folder, "tiny.gguf");
}

/** The tiny model takes a token a byte, so it needs this window. */
export const TINY_CONFIG = 'model = "tiny"\nnum_ctx = 16384\n';

/**
 * A real Ollama on loopback. It serves the folder `models` if given, and otherwise the tiny model under each of
 * `names`. `env` points the product at it.
 */
export async function realOllama({ names = ["tiny"], models = undefined as string | undefined } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "lab-ollama-"));
  const host = `127.0.0.1:${await freePort()}`;
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    OLLAMA_HOST: host,
    OLLAMA_MODELS: models ?? join(folder, "models"),
    OLLAMA_NO_CLOUD: "1",
  };
  const close = serverIn(folder, "ollama", ["serve"], env);
  await untilReady(`http://${host}/api/version`);
  const ollama = (...args: string[]) => run("ollama", args, { env, cwd: folder, maxBuffer: Infinity });
  if (models === undefined) {
    await writeTinyModel(folder);
    writeFileSync(join(folder, "Modelfile"), "FROM ./tiny.gguf\n");
    for (const name of names) await ollama("create", name);
  }
  return {
    url: `http://${host}`,
    env: { OLLAMA_HOST: host },
    models: env.OLLAMA_MODELS,
    ollama,
    close,
    [Symbol.asyncDispose]: close,
  };
}

/** A real llama-server on loopback, serving the tiny model as "tiny". */
export async function realLlamaServer(args: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), "lab-llama-"));
  const port = String(await freePort());
  const serve = [
    "-m",
    await writeTinyModel(folder),
    "--alias",
    "tiny",
    "-c",
    "16384",
    "--host",
    "127.0.0.1",
    "--port",
    port,
    ...args,
  ];
  const close = serverIn(folder, "llama-server", serve, { PATH: process.env.PATH, HOME: folder });
  await untilReady(`http://127.0.0.1:${port}/health`);
  return { url: `http://127.0.0.1:${port}`, close, [Symbol.asyncDispose]: close };
}
