import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { callBridge, code, codex, NAMESPACE, resultsOf, toolsOf, trustHooks } from "../../test/support/codex.ts";
import { repository, scratch, writeFiles } from "../../test/support/scratch.ts";
import { readParts, tokens, unescaped } from "./measures.ts";
import type { Move, Steps, Task } from "./task.ts";

const MAX_STEPS = 10;
const TOP = 'allow_login_shell = false\nsandbox_mode = "workspace-write"';
// No server can listen on port 0.
const NO_MODEL = 'use_model = false\nendpoint = "http://127.0.0.1:0"\n';

export interface Outcome {
  readonly steps: number;
  readonly reached: boolean;
  /** Tokens of the tool results, each counted once. */
  readonly output: number;
  /** Tokens of every request. */
  readonly total: number;
  /** Tokens of the first request, which every later one repeats. */
  readonly opening: number;
  readonly results: readonly string[];
}

/** Prints only the output, which is cheaper than the whole result as escaped JSON. */
const shell = (cmd: string) =>
  code(`text((await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: 30_000 })})).output)`);

const stepOf = (move: Move) => ("shell" in move ? shell(move.shell) : callBridge(move.tool, move.input));
const sum = (texts: readonly string[]) => texts.reduce((total, text) => total + tokens(text), 0);

/** Real Codex in a home of its own: as it comes, or after `localagentbridge setup` with these flags. */
export async function agent(setupFlags?: string[]) {
  const box = scratch();
  let next: (results: string[]) => Move | undefined;
  const script = (request: unknown) => {
    const move = next(resultsOf(request));
    return move && stepOf(move);
  };
  const { LAB_DATA_DIR = "", LAB_CACHE_DIR = "", OLLAMA_HOST = "", TMPDIR = "" } = box.env;
  symlinkSync(join(repository, "bin", "localagentbridge.js"), join(box.home, "localagentbridge"));
  const env = { LAB_DATA_DIR, LAB_CACHE_DIR, OLLAMA_HOST, TMPDIR, PATH: `${box.home}:${box.env.PATH}` };
  const session = await codex({ script, top: TOP, env, timeoutMs: 300_000 });

  if (setupFlags) {
    writeFiles(box.home, { "bridge.toml": NO_MODEL });
    const args = ["--config", join(box.home, "bridge.toml"), "setup", "--client", "codex", "--yes", ...setupFlags];
    const setup = await box.cli(args, { env: { CODEX_HOME: session.codexHome } });
    if (setup.code !== 0) throw new Error(`setup failed: ${setup.stdout}${setup.stderr}`);
    if (setupFlags.includes("--hooks")) await trustHooks(session);
  }

  /** Runs the task as a new thread. */
  async function run(task: Task, steps: Steps): Promise<Outcome> {
    const reached = (results: string[]) => task.reached(results.map(unescaped).join("\n"));
    next = (results) =>
      results.length >= MAX_STEPS || reached(results)
        ? undefined
        : (steps.next(unescaped(results.at(-1) ?? "")).value ?? undefined);
    const exec = await session.exec(task.prompt, "--skip-git-repo-check", "-C", task.folder);
    if (exec.code !== 0) throw new Error(`Codex failed on ${task.name}: ${exec.stderr}`);

    const requests = session.requests.splice(0);
    const hasTools = toolsOf(requests[0]).some(({ namespace }) => namespace === NAMESPACE);
    const hasPolicy = readParts(requests[0]).some((part) => part.includes("## LocalAgentBridge"));
    if (setupFlags && !(hasTools && hasPolicy)) throw new Error(`No catalog or no policy in ${task.name}.`);
    const results = resultsOf(requests.at(-1));
    return {
      steps: results.length,
      reached: reached(results),
      output: sum(results),
      total: sum(requests.flatMap(readParts)),
      opening: sum(readParts(requests[0])),
      results,
    };
  }

  return { run, [Symbol.asyncDispose]: () => (session.close(), box.close()) };
}
