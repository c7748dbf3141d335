// A run's own home, shell and copy of the product.
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, globSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { writeFiles } from "../../test/support/scratch.ts";

/** Codex keeps 40,000 bytes of a command's output: this many from each end. */
const KEPT_BYTES = 20_000;
export const STEP_TIMEOUT_MS = 540_000;
// No server can listen on port 0.
const NO_MODEL = 'use_model = false\nendpoint = "http://127.0.0.1:0"\n';

const environment = (workspace: string) => ({
  PATH: [join(workspace, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
  LANG: "C.UTF-8",
  HOME: join(workspace, "home"),
  CODEX_HOME: join(workspace, "home", ".codex"),
  TMPDIR: join(workspace, "tmp"),
  LAB_CONFIG: join(workspace, "home", "bridge.toml"),
});

/** Runs a command as Codex would: both streams together, and a long output without its middle. */
export async function runShell(workspace: string, cwd: string, command: string) {
  const child = spawn("bash", ["-c", 'exec bash -c "$0" 2>&1', command], {
    cwd,
    env: environment(workspace),
    stdio: ["ignore", "pipe", "ignore"],
    detached: true,
  });
  const endGroup = () => {
    try {
      process.kill(-child.pid!, "SIGKILL");
    } catch {
      // Nothing of it was still running.
    }
  };
  const timer = setTimeout(endGroup, STEP_TIMEOUT_MS);
  child.on("exit", endGroup);

  let [kept, cut] = [Buffer.alloc(0), 0];
  child.stdout.on("data", (chunk: Buffer) => {
    kept = Buffer.concat([kept, chunk]);
    if (kept.length <= 2 * KEPT_BYTES) return;
    cut += kept.length - 2 * KEPT_BYTES;
    kept = Buffer.concat([kept.subarray(0, KEPT_BYTES), kept.subarray(-KEPT_BYTES)]);
  });
  const [code, signal] = await once(child, "close");
  clearTimeout(timer);
  const output = cut
    ? `${kept.toString("utf8", 0, KEPT_BYTES)}\n…${cut} bytes truncated…\n${kept.toString("utf8", KEPT_BYTES)}`
    : kept.toString();
  return code === 0 ? output : `${output}\n[exit ${code ?? signal}]`;
}

/** Starts the run's MCP server in a folder, as an agent that was opened there would. */
export async function connect(workspace: string, cwd: string) {
  const args = [join(workspace, "product", "dist", "programs", "server.js")];
  const client = new Client({ name: "trial", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env: environment(workspace) }));
  return client;
}

/** The version and a hash of the code, since builds between two releases share a version. */
function nameOfBuild(product: string) {
  const hash = createHash("sha256");
  for (const file of globSync("dist/**/*.js", { cwd: product }).toSorted())
    hash.update(readFileSync(join(product, file)));
  const { version } = JSON.parse(readFileSync(join(product, "package.json"), "utf8"));
  return `${version}+${hash.digest("hex").slice(0, 7)}`;
}

/** Copies a built product, so that a rebuild cannot change the run, and asks the copy what it tells an agent. */
export async function installProduct(workspace: string, source: string) {
  if (!existsSync(join(source, "dist"))) throw new Error(`${source} is not built. Run npm run build there.`);
  const [product, env] = [join(workspace, "product"), environment(workspace)];
  for (const entry of ["bin", "dist", "profiles", "package.json"])
    cpSync(join(source, entry), join(product, entry), { recursive: true, dereference: true });
  symlinkSync(realpathSync(join(source, "node_modules")), join(product, "node_modules"));
  const command = join(product, "bin", "localagentbridge.js");
  mkdirSync(join(workspace, "bin"));
  symlinkSync(command, join(workspace, "bin", "localagentbridge"));

  writeFiles(env.HOME, { "bridge.toml": NO_MODEL, ".codex/config.toml": "" });
  execFileSync(process.execPath, [command, "setup", "--client", "codex", "--yes"], { cwd: env.TMPDIR, env });
  const policy = readFileSync(join(env.CODEX_HOME, "AGENTS.md"), "utf8").trim();
  const client = await connect(workspace, env.TMPDIR);
  const { tools } = await client.listTools().finally(() => client.close());
  const declarations = tools.map(({ name, description, inputSchema }) =>
    JSON.stringify({ name, description, parameters: inputSchema }),
  );
  const presence = [client.getInstructions(), declarations.join("\n"), policy].filter(Boolean).join("\n\n");
  return { build: nameOfBuild(product), presence };
}
