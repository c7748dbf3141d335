import { once } from "node:events";
import { existsSync } from "node:fs";
import { glob, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { weakenGlibcNeed } from "../../domain/dashboard/glibc.ts";

const TRAY_PACKAGE = { "@webviewjs/webview": "0.4.7" };

export const trayFolder = (dataDir: string) => join(dataDir, "tray");

export const hasTray = (folder: string) => existsSync(join(folder, "node_modules"));

export const removeTray = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 5 });

async function npmInstall(folder: string, signal: AbortSignal) {
  const { spawn } = await import("cross-spawn");
  const args = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", "--include=optional"];
  const npm = spawn("npm", args, { cwd: folder, stdio: ["ignore", "ignore", "pipe"], windowsHide: true, signal });
  const [complaint, [code]] = await Promise.all([npm.stderr ? text(npm.stderr) : "", once(npm, "close")]);
  if (code !== 0) throw new Error(complaint.trim().split("\n").slice(0, 3).join(" "));
}

/** Installs beside its place and then moves in, so that a broken download never counts as a tray. */
export async function installTray(folder: string, signal: AbortSignal) {
  const staging = `${folder}-${process.pid}`;
  try {
    await mkdir(staging, { recursive: true, mode: 0o700 });
    await writeFile(join(staging, "package.json"), JSON.stringify({ private: true, dependencies: TRAY_PACKAGE }));
    await npmInstall(staging, signal);
    const libraries = await Array.fromAsync(glob("node_modules/@webviewjs/*/*.node", { cwd: staging }));
    if (libraries.length === 0) throw new Error(`npm found no build for ${process.platform} on ${process.arch}.`);
    for (const library of process.platform === "linux" ? libraries : []) {
      await writeFile(join(staging, library), weakenGlibcNeed(await readFile(join(staging, library))));
    }
    await removeTray(folder);
    await rename(staging, folder);
  } finally {
    await removeTray(staging);
  }
}
