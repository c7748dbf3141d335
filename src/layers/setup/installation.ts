import * as fs from "node:fs";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir, tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { Layer } from "effect";
import envPaths from "env-paths";
import type { Config } from "../../domain/config/config.ts";
import { entryPaths } from "../../domain/dashboard/launchers.ts";
import { commandScript, isRunnerCache, isTransient, nodeScript } from "../../domain/setup/launcher.ts";
import { stringsAt } from "../../domain/setup/settings-tree.ts";
import { readToml } from "../../domain/setup/toml-edits.ts";
import { Installation } from "../../services/setup.ts";
import { SHELVES } from "../cache-folder.ts";
import { userConfigFile } from "../node/folders.ts";
import { packagePath, programPath } from "../node/package-files.ts";
import { attempt, isFolder, list, writeWhole } from "./settings-files.ts";

const DATA =
  /^(?:bridge\.(?:db|log)(?:[.-].*)?|collector\.(?:lock|pid)|dashboard\.link|tray(?:-\d+)?|benchmarks|companion|connections)$/;
/** A server that is killed may leave the stamp's draft. */
const CACHE_STAMP = /^last-cleanup(?:\.\d+\.tmp)?$/;

/** A folder that holds nothing else goes whole; the user may have pointed us at one that does. */
const oursIn = (folder: string, isOurs: (name: string) => boolean) => {
  const names = list(folder);
  return isFolder(folder) && names.every(isOurs) ? [folder] : names.filter(isOurs).map((name) => join(folder, name));
};

const ownFiles = ({ data_dir, cache_dir }: Config) => {
  const machine = { platform: process.platform, home: homedir(), env: process.env };
  return [
    ...oursIn(dirname(userConfigFile), (name) => /^config\.toml(?:\.bak)?$/.test(name)),
    ...oursIn(data_dir, (name) => DATA.test(name)),
    ...oursIn(cache_dir, (name) => SHELVES.includes(name) || CACHE_STAMP.test(name)),
    ...entryPaths("launcher", machine),
    ...entryPaths("login", machine),
  ].filter(existsSync);
};

const windows = process.platform === "win32";
const EXECUTABLE = 0o755;

const manifestOf = (folder: string): unknown => JSON.parse(fs.readFileSync(join(folder, "package.json"), "utf8"));

const erase = (path: string) => fs.rmSync(path, { recursive: true, force: true });

/** The packages that one needs at run time, with their own, by name. Those for other platforms are not installed. */
const dependenciesOf = (folder: string): ReadonlyArray<readonly [name: string, folder: string]> => {
  const { dependencies, optionalDependencies } = manifestOf(folder) as Record<string, object | undefined>;
  const places = createRequire(join(fs.realpathSync(folder), "package.json")).resolve.paths("any") ?? [];
  return Object.keys({ ...dependencies, ...optionalDependencies }).flatMap((name) => {
    const found = places.map((place) => join(place, name)).find((path) => fs.existsSync(path));
    return found ? [[name, found] as const, ...dependenciesOf(found)] : [];
  });
};

/** Every library but DuckDB is bundled. */
const copyPackage = (from: string, to: string) => {
  const draft = `${to}.new`;
  erase(draft);
  for (const part of ["package.json", ...stringsAt(manifestOf(from), ["files"])]) {
    if (fs.existsSync(join(from, part))) fs.cpSync(join(from, part), join(draft, part), { recursive: true });
  }
  for (const [name, folder] of dependenciesOf(from))
    fs.cpSync(folder, join(draft, "node_modules", name), { recursive: true, dereference: true });
  erase(to);
  fs.renameSync(draft, to);
};

/** Agents on Windows start no script without a shell. Node there is one self-contained file, so it is copied. */
const placeNode = (node: string) => {
  if (!windows) return writeWhole(node, nodeScript(process.execPath), EXECUTABLE);
  // A running program cannot be replaced, and any Node that was once good enough still is.
  if (!fs.existsSync(node)) fs.copyFileSync(process.execPath, node);
};

/** Windows does not delete a running program, which after npx is the Node that runs `--undo`. It does let it be moved. */
const removeNode = (node: string) => {
  try {
    erase(node);
  } catch {
    fs.renameSync(node, join(tmpdir(), `localagentbridge-node-${process.pid}.exe`));
  }
};

export const installationLayer = Layer.sync(Installation, () => {
  const folder = envPaths("localagentbridge-app", { suffix: "" }).data;
  const root = resolve(packagePath("."));
  const transient = isTransient(root);
  const lastingRoot = transient ? join(folder, "package") : root;
  const node = join(folder, windows ? "node.exe" : "node");
  const lasting = (command: string) => [node, join(lastingRoot, relative(root, programPath(command)))] as const;

  const commandFile = windows
    ? join(process.env["APPDATA"] ?? homedir(), "npm", "localagentbridge.cmd")
    : join(homedir(), ".local", "bin", "localagentbridge");
  const needsCommand = isRunnerCache(root) && !fs.existsSync(commandFile);

  return {
    folder,
    transient,
    commandFile: needsCommand ? commandFile : undefined,
    direct: (command) => [process.execPath, programPath(command)],
    lasting,
    install: attempt(`install into ${folder}`, () => {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      placeNode(node);
      if (transient) copyPackage(root, lastingRoot);
      if (needsCommand)
        writeWhole(commandFile, commandScript(...lasting("localagentbridge"), process.platform), EXECUTABLE);
    }),
    uninstall: attempt(`delete ${folder}`, () => {
      if (fs.existsSync(commandFile) && fs.readFileSync(commandFile, "utf8").includes(node)) erase(commandFile);
      removeNode(node);
      erase(folder);
    }),
    ownFiles,
    profile: (name) => readToml(fs.readFileSync(packagePath(`profiles/${name}.toml`), "utf8")),
  };
});
