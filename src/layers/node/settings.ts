import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { Effect, Layer, Result } from "effect";
import { parse, TomlError } from "smol-toml";
import { ConfigFile } from "../../domain/config/config.ts";
import { type Environment, variable } from "../../domain/config/environment.ts";
import { type ConfigResolver, type ConfigSources, expandHome, resolveConfig } from "../../domain/config/resolve.ts";
import { distrust, isOurs } from "../../domain/config/trust.ts";
import { decodeStrictly } from "../../domain/input/decode.ts";
import { pathWithin } from "../../domain/input/paths.ts";
import { Settings, SettingsError } from "../../services/settings.ts";
import { decodeText } from "./decode.ts";
import { userConfigFile, userFolders } from "./folders.ts";

export interface SettingsOptions {
  /** From `--config`. */
  readonly file?: string | undefined;
  /** For tools that have defaults of their own. */
  readonly resolver?: ConfigResolver | undefined;
}

const MAX_CONFIG_BYTES = 2 ** 20;

const readText = (path: string) => {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= MAX_CONFIG_BYTES ? decodeText(readFileSync(path)) : undefined;
};

const readToml = (path: string) => {
  const text = readText(path);
  if (text === undefined) throw new Error(`${path} is not a config file: it is missing, a folder or over 1 MB.`);
  try {
    return { path, folder: dirname(path), table: parse(text) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The parser's message goes on to quote the file, which may not be ours to show.
    throw new Error(`${path}:${error.line}:${error.column}: ${error.message.split("\n")[0]}`);
  }
};

/** ./config.toml, if it is ours, less all that a repository may not decide. */
const foundInRepository = (cwd: string) => {
  const path = join(cwd, "config.toml");
  if (!/^[ \t]*(?:source_root[ \t]*=|\[{1,2}[ \t]*(?:roles|adaptive|model_registry)\b)/m.test(readText(path) ?? ""))
    return undefined;
  const file = readToml(path);
  if (!isOurs(file.table)) return undefined;
  const { source_root: root = "." } = Result.getOrThrowWith(
    decodeStrictly(ConfigFile, file.table),
    (problem) => new Error(`${path}: ${problem}`),
  );
  // Its source_root may narrow the working directory, and no more.
  const named = resolve(cwd, root);
  const narrows = existsSync(named) && pathWithin(realpathSync.native(cwd), realpathSync.native(named)) !== undefined;
  const { table, ignored } = distrust(file.table);
  return {
    file: { ...file, table },
    ignored: ignored.filter((key) => key !== "source_root" || !narrows),
    cwd: narrows ? named : cwd,
  };
};

const environment = (home: string): Environment => {
  const workerHome = expandHome(variable(process.env, "LOCAL_WORKER_HOME") ?? "~/.local-worker-mcp", home);
  const set = Object.entries(process.env).filter(([, value]) => value?.trim());
  return { ...parseEnv(readText(join(workerHome, ".env")) ?? ""), ...Object.fromEntries(set) };
};

const gather = (file: string | undefined): ConfigSources => {
  const [cwd, home] = [process.cwd(), homedir()];
  const env = environment(home);
  const named = file ?? variable(env, "LAB_CONFIG");
  const found = named === undefined && join(cwd, "config.toml") !== userConfigFile ? foundInRepository(cwd) : undefined;
  const files = [
    ...(existsSync(userConfigFile) ? [readToml(userConfigFile)] : []),
    ...(named === undefined ? [] : [readToml(resolve(expandHome(named, home)))]),
    ...(found ? [found.file] : []),
  ];
  return {
    files,
    ignored: found?.ignored ?? [],
    env,
    cwd: found?.cwd ?? cwd,
    folders: { ...userFolders, home },
  };
};

export const loadSettings = ({ file, resolver = resolveConfig }: SettingsOptions) =>
  Effect.try({ try: () => gather(file), catch: (cause) => (cause as Error).message }).pipe(
    Effect.flatMap((sources) => Effect.fromResult(resolver(sources))),
    Effect.mapError((message) => new SettingsError({ message })),
  );

export const settingsLayer = (options: SettingsOptions) => Layer.effect(Settings, loadSettings(options));
