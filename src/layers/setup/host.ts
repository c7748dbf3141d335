import { constants, existsSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir, totalmem } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { spawnSync } from "cross-spawn";
import { Effect, Layer, Number as Num } from "effect";
import { GIB } from "../../domain/routing/candidates.ts";
import { Host } from "../../services/setup.ts";
import { userConfigFile, userFolders } from "../node/folders.ts";
import {
  attempt,
  isFolder,
  isFull,
  isWritable,
  list,
  mayAccess,
  mentions,
  readSettingsFile,
  writeWhole,
} from "./settings-files.ts";

const RUN_TIMEOUT_MS = 60_000;
/** What macOS lets the GPU take of the memory that it shares with the processor. */
const APPLE_GPU_SHARE = 2 / 3;

const which = (name: string) => {
  const endings = process.platform === "win32" ? [".exe", ".cmd", ".bat"] : [""];
  return (process.env["PATH"] ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((path) => mayAccess(path, constants.X_OK) && !isFolder(path));
};

const run = (program: string, args: ReadonlyArray<string>) =>
  attempt(`run ${program}`, () => {
    // Not in a project, whose own settings an agent would load; nor at home, which Gemini CLI takes for a project.
    const result = spawnSync(program, [...args], { cwd: tmpdir(), encoding: "utf8", timeout: RUN_TIMEOUT_MS });
    if (result.error) throw result.error;
    if (result.status !== 0) throw new Error((result.stderr || result.stdout).trim() || `exit ${result.status}`);
    return result.stdout;
  });

const sumOf = (texts: ReadonlyArray<string>) => Num.sumAll(texts.map((text) => Number(text) || 0));

const nvidiaGib = (program: string) =>
  run(program, ["--query-gpu=memory.total", "--format=csv,noheader,nounits"]).pipe(
    Effect.map((mebibytes) => sumOf(mebibytes.split("\n")) / 1024),
  );

const amdGib = attempt("read the GPU's memory", () => {
  const cards = list("/sys/class/drm").filter((name) => /^card\d+$/.test(name));
  const files = cards.map((card) => `/sys/class/drm/${card}/device/mem_info_vram_total`).filter(existsSync);
  return sumOf(files.map((file) => readFileSync(file, "utf8"))) / GIB;
});

const hardware = Effect.gen(function* () {
  const memoryGib = totalmem() / GIB;
  if (process.platform === "darwin" && process.arch === "arm64")
    return { memoryGib, gpuGib: memoryGib * APPLE_GPU_SHARE };
  const nvidia = which("nvidia-smi");
  return { memoryGib, gpuGib: yield* Effect.orElseSucceed(nvidia ? nvidiaGib(nvidia) : amdGib, () => 0) };
});

export const hostLayer = Layer.sync(Host, () => ({
  platform: process.platform,
  home: homedir(),
  env: process.env,
  cwd: process.cwd(),
  folders: { ...userFolders, home: homedir() },
  userConfigFile,
  nodeVersion: process.versions.node,
  exists: existsSync,
  hardware,
  which,
  isFolder,
  isFull,
  isWritable,
  mentions,
  run,
  read: (file) => attempt(`read ${file}`, () => readSettingsFile(file)),
  write: (file, text) => attempt(`write ${file}`, () => writeWhole(file, text)),
  remove: (path) => attempt(`delete ${path}`, () => rmSync(path, { recursive: true, force: true })),
}));
