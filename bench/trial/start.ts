import { fork } from "node:child_process";
import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import { commandOf } from "./briefing.ts";
import { type Attempt, type Run, writeRun } from "./record.ts";
import { installProduct } from "./workspace.ts";

function serve(file: string) {
  const server = fork(join(import.meta.dirname, "serve.ts"), [file], { detached: true, stdio: "ignore", execArgv: [] });
  return new Promise<void>((resolve, reject) => {
    server.on("exit", (code) => reject(new Error(`The recorder ended with code ${code}.`)));
    server.on("message", () => {
      server.disconnect();
      server.unref();
      resolve();
    });
  });
}

/** Starts a run that is recorded in `file`, and returns the agent's command. With no `product` it is the shell's side. */
export async function startRun(file: string, tasks: ReadonlyArray<Omit<Attempt, "steps">>, product?: string) {
  const { name } = parse(file);
  const workspace = join(realpathSync(tmpdir()), `lab-trial-${name}`);
  if (existsSync(file) || existsSync(workspace)) throw new Error(`There is already a run named ${name}.`);
  mkdirSync(workspace, { mode: 0o700 });
  try {
    for (const folder of ["home", "tmp"]) mkdirSync(join(workspace, folder));
    const run: Run = {
      name,
      workspace,
      ...(product && { product: await installProduct(workspace, product) }),
      tasks: tasks.map((task) => ({ ...task, steps: [] })),
    };
    cpSync(join(import.meta.dirname, "client.js"), join(workspace, "client.mjs"));
    const script = `#!/bin/sh\nexec "${process.execPath}" "${join(workspace, "client.mjs")}" "$@"\n`;
    writeFileSync(commandOf(run), script, { mode: 0o755 });
    writeRun(file, run);
    await serve(file);
    return commandOf(run);
  } catch (error) {
    for (const path of [workspace, file]) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}
