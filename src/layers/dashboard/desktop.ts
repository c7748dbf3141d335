import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { glob, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { Effect, Fiber, Layer, Stream } from "effect";
import { ChildProcess, ChildProcessSpawner } from "effect/process";
import type { Config } from "../../domain/config/config.ts";
import { weakenGlibcNeed } from "../../domain/dashboard/glibc.ts";
import {
  carriedVariables,
  type Entry,
  entryFiles,
  entryPaths,
  type Machine,
  type Start,
} from "../../domain/dashboard/launchers.ts";
import { explainTrayFailure, type TrayOrder, type TrayReport } from "../../domain/dashboard/tray.ts";
import { Desktop, DesktopError } from "../../services/dashboard.ts";
import { Settings } from "../../services/settings.ts";
import { assetPath, programPath, workerPath } from "../node/package-files.ts";

const machine = (): Machine => ({ platform: process.platform, home: homedir(), env: process.env });

/** The paths arrive as variables, so PowerShell never parses them. */
const SHORTCUT_SCRIPT = [
  "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK_PATH)",
  "$link.TargetPath = Join-Path $env:SystemRoot 'System32\\wscript.exe'",
  "$link.Arguments = $env:LINK_ARGUMENTS",
  "$link.Save()",
].join("; ");

const createShortcut = (path: string, script: string) =>
  promisify(execFile)("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", SHORTCUT_SCRIPT], {
    env: { ...process.env, LINK_PATH: path, LINK_ARGUMENTS: `//E:JScript "${script}"` },
    windowsHide: true,
  });

const entryPath = (entry: Entry) => entryPaths(entry, machine())[0];

const hasEntry = (entry: Entry) => existsSync(entryPath(entry));

async function writeEntry(entry: Entry, start: Start) {
  for (const { path, content, executable } of entryFiles(entry, machine(), start)) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode: executable ? 0o700 : 0o600 });
  }
  const [path, script] = entryPaths(entry, machine());
  if (script) await createShortcut(path, script);
}

async function removeEntry(entry: Entry) {
  for (const path of entryPaths(entry, machine())) await rm(path, { recursive: true, force: true });
}

const TRAY_PACKAGE = { "@webviewjs/webview": "0.4.7" };

const trayFolder = (dataDir: string) => join(dataDir, "tray");

const hasTray = (folder: string) => existsSync(join(folder, "node_modules"));

const removeTray = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 5 });

async function npmInstall(folder: string, signal: AbortSignal) {
  const { spawn } = await import("cross-spawn");
  const args = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", "--include=optional"];
  const npm = spawn("npm", args, { cwd: folder, stdio: ["ignore", "ignore", "pipe"], windowsHide: true, signal });
  const [complaint, [code]] = await Promise.all([npm.stderr ? text(npm.stderr) : "", once(npm, "close")]);
  if (code !== 0) throw new Error(complaint.trim().split("\n").slice(0, 3).join(" "));
}

/** Installs beside its place and then moves in, so that a broken download never counts as a tray. */
async function installTray(folder: string, signal: AbortSignal) {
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

const attempt = <A>(action: string, run: (signal: AbortSignal) => Promise<A>) =>
  Effect.tryPromise({
    try: run,
    catch: (cause) => new DesktopError({ message: `Cannot ${action}: ${(cause as Error).message}`, cause }),
  });

/** A file that was merely found must be found again, not named: naming it would make it trusted. */
function startOf(config: Config, configFlag: string | undefined): Start {
  const env = carriedVariables(process.env);
  const mayBeRelative = config.file !== undefined || Object.keys(env).length > 0;
  return {
    command: [process.execPath, programPath("dashboard"), ...(configFlag ? ["--config", configFlag] : [])],
    cwd: mayBeRelative ? config.cwd : homedir(),
    env,
    icon: assetPath("web/icon.svg"),
  };
}

const COMPLAINT_LINES = 4;

const runTray = Effect.fnUntraced(function* (folder: string, orders: Stream.Stream<TrayOrder>) {
  const stdin = orders.pipe(
    Stream.map((order) => `${JSON.stringify(order)}\n`),
    Stream.encodeText,
  );
  // Windows would hide the first window of a process that was started hidden.
  const child = yield* ChildProcess.make(process.execPath, [workerPath("tray"), folder], { stdin, windowsHide: false });
  const lines = (bytes: typeof child.stdout) => Stream.splitLines(Stream.decodeText(bytes));
  const lastWords = yield* lines(child.stderr).pipe(
    Stream.filter((line) => line.trim() !== ""),
    Stream.takeRight(COMPLAINT_LINES),
    Stream.runCollect,
    Effect.forkScoped,
  );
  const ended = Effect.flatMap(Fiber.join(lastWords), (words) =>
    Effect.fail(new DesktopError({ message: explainTrayFailure(words.join(" ") || "its process ended.") })),
  );
  return lines(child.stdout).pipe(
    // The system's own libraries may print there too.
    Stream.filter((line) => line.startsWith('{"type":')),
    Stream.map((line): TrayReport => JSON.parse(line)),
    Stream.concat(Stream.fromEffect(ended)),
  );
});

export const desktopLayer = (configFlag: string | undefined) =>
  Layer.effect(
    Desktop,
    Effect.gen(function* () {
      const config = yield* Settings;
      const spawner = yield* ChildProcessSpawner.ChildProcessSpawner;
      const folder = trayFolder(config.data_dir);
      return Desktop.of({
        installed: Effect.sync(() => ({
          tray: hasTray(folder),
          launcher: hasEntry("launcher"),
          login: hasEntry("login"),
        })),
        pathOf: (part) => (part === "tray" ? folder : entryPath(part)),
        install: (part) =>
          part === "tray"
            ? attempt("install the tray with npm", (signal) => installTray(folder, signal))
            : attempt(`write the ${part} entry`, () => writeEntry(part, startOf(config, configFlag))),
        remove: (part) =>
          attempt(`remove the ${part}`, () => (part === "tray" ? removeTray(folder) : removeEntry(part))),
        openBrowser: (url) =>
          attempt("open a browser", async () => {
            const { default: open } = await import("open");
            await open(url);
          }),
        tray: (orders) =>
          Stream.unwrap(runTray(folder, orders)).pipe(
            Stream.provideService(ChildProcessSpawner.ChildProcessSpawner, spawner),
            Stream.mapError((cause) => new DesktopError({ message: cause.message, cause })),
          ),
      });
    }),
  );
