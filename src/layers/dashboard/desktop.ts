import { homedir } from "node:os";
import { Effect, Fiber, Layer, Stream } from "effect";
import { ChildProcess, ChildProcessSpawner } from "effect/process";
import type { Config } from "../../domain/config/config.ts";
import { carriedVariables, type Start } from "../../domain/dashboard/launchers.ts";
import { explainTrayFailure, type TrayOrder, type TrayReport } from "../../domain/dashboard/tray.ts";
import { Desktop, DesktopError } from "../../services/desktop.ts";
import { Settings } from "../../services/settings.ts";
import { assetPath, programPath, workerPath } from "../node/package-files.ts";
import { entryPath, hasEntry, removeEntry, writeEntry } from "./entries.ts";
import { hasTray, installTray, removeTray, trayFolder } from "./tray-package.ts";

const attempt = <A>(action: string, run: (signal: AbortSignal) => Promise<A>) =>
  Effect.tryPromise({
    try: run,
    catch: (cause) => new DesktopError({ message: `Cannot ${action}: ${(cause as Error).message}` }),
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
            Stream.mapError(({ message }) => new DesktopError({ message })),
          ),
      });
    }),
  );
