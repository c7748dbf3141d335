import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { benchFolder } from "../support/measure.ts";

const PACKAGES = ["context-mode@1.0.169", "@houtini/lm@3.2.4"];

export const canCutNetwork = spawnSync("unshare", ["--net", "true"]).status === 0;

/** The entry files of the peer servers. Both reach for the internet as they start, so they run only where that can be cut. */
export function peerServers(): Record<string, string> {
  if (!canCutNetwork) {
    console.log("context-mode and houtini-lm are left out: `unshare --net` is not allowed here.\n");
    return {};
  }
  const folder = benchFolder("peers");
  const entries = {
    "context-mode": join(folder, "node_modules", "context-mode", "server.bundle.mjs"),
    "houtini-lm": join(folder, "node_modules", "@houtini", "lm", "dist", "index.js"),
  };
  if (!Object.values(entries).every(existsSync))
    execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--silent", ...PACKAGES]);
  return entries;
}
