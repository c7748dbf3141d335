import { execFile } from "node:child_process";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, it } from "vitest";
import { machine, notLinux } from "./programs/setup/machine.ts";
import { repository } from "./support/scratch.ts";

const exec = promisify(execFile);
/** The last three are for git's own scripts. */
const PROGRAMS = "npm npx sh git sed basename uname";
const GIT_INSTALL_MS = 900_000;

/** A machine with Node, npm and a shell, and neither a compiler nor an agent. */
async function fresh() {
  const box = machine();
  const { stdout } = await exec("sh", ["-c", `for name in ${PROGRAMS}; do command -v $name; done`]);
  for (const path of [process.execPath, ...stdout.trim().split("\n")]) symlinkSync(path, join(box.bin, basename(path)));
  box.write({ "tax.py": "def round_invoice_total(lines):\n    return sum(lines)\n", "a.csv": "n\n1\n5\n" });

  const cache = join(box.root, "npm-cache");
  // The rest of the environment says how this machine reaches its registry.
  const env = { ...process.env, ...box.env, npm_config_cache: cache, npm_config_prefix: box.root };
  const run = async (command: string, ...args: string[]) =>
    (await exec(command, args, { cwd: box.project, env })).stdout;
  const pack = async () => {
    // The suite runs on a fresh build, which other tests are using.
    const packed = await exec("npm", ["pack", "--ignore-scripts", "--pack-destination", box.root], { cwd: repository });
    return join(box.root, packed.stdout.trim().split("\n").at(-1)!);
  };

  /** What the server that Cursor would start finds, and what it computes. */
  const search = async () => {
    const { command, args } = box.json(".cursor/mcp.json").mcpServers.localagentbridge;
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command, args, cwd: box.project, env: box.env }));
    const result = await client.callTool({ name: "find_relevant_context", arguments: { task: "round the invoice" } });
    const sum = await client.callTool({
      name: "summarize_context",
      arguments: { sql: "SELECT sum(n) AS n FROM t", file_paths: ["a.csv"] },
    });
    await client.close();
    const [found, computed] = [result, sum].map(({ content }) => JSON.parse((content as [{ text: string }])[0].text));
    return { ...found.evidence[0], ...computed.query.result[0] };
  };
  return { ...box, cache, run, pack, search };
}

const SETUP = ["setup", "--yes", "--client", "cursor"];
const FOUND = { path: "tax.py", symbol: "round_invoice_total", n: 6 };

describe.skipIf(notLinux)("outside the checkout", () => {
  it("needs no other package than DuckDB", () => {
    const { dependencies } = JSON.parse(readFileSync(join(repository, "package.json"), "utf8"));
    expect(Object.keys(dependencies)).toEqual(["@duckdb/node-api"]);
  });

  it("one npx command registers a server that outlives npx's cache, and --undo removes the copy", async () => {
    await using box = await fresh();
    await box.run("npx", "--yes", `file:${await box.pack()}`, ...SETUP);
    rmSync(box.cache, { recursive: true });
    expect(await box.search()).toMatchObject(FOUND);
    await box.run(join(box.home, ".local/bin/localagentbridge"), "setup", "--undo", "--yes");
    expect(box.has(".local/share/localagentbridge-app") || box.has(".local/bin/localagentbridge")).toBe(false);
  });

  it.each(["a tarball", "a git URL"])(
    "a global install from %s puts the command on PATH",
    async (source) => {
      await using box = await fresh();
      const from = source === "a tarball" ? await box.pack() : `git+${pathToFileURL(repository).href}`;
      await box.run("npm", "install", "--global", from);
      rmSync(box.cache, { recursive: true });
      await box.run("localagentbridge", ...SETUP);
      expect(await box.search()).toMatchObject(FOUND);
    },
    GIT_INSTALL_MS,
  );
});
