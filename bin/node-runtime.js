// Plain JavaScript: this file runs before any build, on a Node too old for the rest.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { constants, homedir } from "node:os";
import { dirname, join } from "node:path";

const windows = process.platform === "win32";

/** @param {string} prefix a conda environment */
const nodeIn = (prefix) => (windows ? join(prefix, "node.exe") : join(prefix, "bin", "node"));

/** @param {string} memo */
function remembered(memo) {
  const node = existsSync(memo) ? readFileSync(memo, "utf8") : undefined;
  return node && existsSync(node) ? node : undefined;
}

function installed() {
  const cache = (windows ? process.env.LOCALAPPDATA : process.env.XDG_CACHE_HOME) || join(homedir(), ".cache");
  const prefix = join(cache, "localagentbridge-node24");
  // Written last, so that an interrupted download is not taken for a runtime.
  const ready = join(prefix, ".ready");
  if (existsSync(ready)) return nodeIn(prefix);

  console.error(`LocalAgentBridge needs Node 22.19 or later; this is ${process.version}.`);
  if (spawnSync("micromamba", ["--version"]).status !== 0) {
    console.error("Install a current Node from https://nodejs.org (or run: nvm install 24), then try again.");
    process.exit(1);
  }
  console.error(`Taking Node 24 from conda-forge into ${prefix} ...`);
  const args = [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    prefix,
    "--override-channels",
    "-c",
    "conda-forge",
    "nodejs=24",
  ];
  if (spawnSync("micromamba", args, { stdio: ["ignore", 2, 2] }).status !== 0) {
    console.error("That failed. Install a current Node from https://nodejs.org, then try again.");
    process.exit(1);
  }
  writeFileSync(ready, "");
  return nodeIn(prefix);
}

/**
 * A supported Node to use in place of the running one.
 * @param {string} packageRoot where the choice is remembered, since agents start us with another environment
 */
export function newerNode(packageRoot) {
  const memo = join(packageRoot, "node_modules", ".cache", "localagentbridge-node");
  const known = remembered(memo);
  if (known) return known;
  const node = installed();
  try {
    mkdirSync(dirname(memo), { recursive: true });
    writeFileSync(memo, node);
  } catch {
    // A read-only install finds the runtime in the user's cache each time.
  }
  return node;
}

/**
 * Runs a program in this process's place: same streams, signals and exit code.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} [options]
 */
export function handOver(program, args, options) {
  const child = spawn(program, args, { stdio: "inherit", ...options });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}
