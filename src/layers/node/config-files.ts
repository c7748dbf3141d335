// Finds and parses the config files. It loads no Effect, because the server needs a few settings before it lists its tools.
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { parse, TomlError } from "smol-toml";
import type { Environment } from "../../domain/config/environment.ts";
import { isOurs } from "../../domain/config/trust.ts";
import { expandHome } from "../../domain/input/paths.ts";
import { decodeText } from "./decode.ts";
import { userConfigFile, userFolders } from "./folders.ts";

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

export type TomlFile = ReturnType<typeof readToml>;

/** The config.toml of the working directory, if it is ours. */
const foundInRepository = () => {
  const path = resolve("config.toml");
  const looksOurs = /^[ \t]*(?:source_root[ \t]*=|\[{1,2}[ \t]*(?:roles|adaptive|model_registry)\b)/m;
  const file = path !== userConfigFile && looksOurs.test(readText(path) ?? "") ? readToml(path) : undefined;
  return file && isOurs(file.table) ? file : undefined;
};

const localWorkerEnvFile = () =>
  join(expandHome(process.env["LOCAL_WORKER_HOME"]?.trim() || "~/.local-worker-mcp", homedir()), ".env");

const environment = (): Environment => {
  const set = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value?.trim()));
  return { ...parseEnv(readText(localWorkerEnvFile()) ?? ""), ...set };
};

const absolute = (path: string, base = ".") => resolve(base, expandHome(path, homedir()));

/** The file that `--config` or LAB_CONFIG names, as an absolute path. */
export const namedConfigFile = (file: string | undefined, env = environment()) => {
  const named = file ?? (env["LAB_CONFIG"]?.trim() || undefined);
  return named === undefined ? undefined : absolute(named);
};

/** The environment, the user's own files (a later one wins), and a file that was merely found in the repository. */
export const readConfigFiles = (file: string | undefined) => {
  const env = environment();
  const named = namedConfigFile(file, env);
  const own = [
    ...(existsSync(userConfigFile) ? [readToml(userConfigFile)] : []),
    ...(named === undefined ? [] : [readToml(named)]),
  ];
  return { env, own, found: named === undefined ? foundInRepository() : undefined };
};

const stampOf = (path: string) => {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  } catch {
    return "unreadable";
  }
};

/** Gives a check of whether any file that settings come from was written, made or deleted since now. It reads none. */
export const watchConfigFiles = (file: string | undefined) => {
  const paths = [userConfigFile, localWorkerEnvFile(), namedConfigFile(file, process.env) ?? resolve("config.toml")];
  const stamps = paths.map(stampOf);
  return () => paths.some((path, at) => stampOf(path) !== stamps[at]);
};

/** As `resolveConfig` finds it. A repository's file has no say in it. */
const dataDirOf = (env: Environment, own: ReadonlyArray<TomlFile>) => {
  const [named, localWorkerHome] = [env["LAB_DATA_DIR"]?.trim(), env["LOCAL_WORKER_HOME"]?.trim()];
  if (named) return absolute(named);
  const [configured] = own
    .flatMap(({ table: { data_dir }, folder }) => (typeof data_dir === "string" ? absolute(data_dir, folder) : []))
    .slice(-1);
  return configured ?? (localWorkerHome ? join(absolute(localWorkerHome), "data") : userFolders.data);
};

/** What the server must know at its start. A file that cannot be read is reported by the first call, not here. */
export const startSettings = (file: string | undefined) => {
  let read: ReturnType<typeof readConfigFiles> = { env: process.env, own: [], found: undefined };
  try {
    read = readConfigFiles(file);
  } catch {}
  const { env, own, found } = read;
  const setting = (key: string) => [...own, found].findLast((each) => each?.table[key] !== undefined)?.table[key];
  const format = env["LAB_REPLY_FORMAT"]?.trim().toLowerCase() || setting("reply_format");
  return {
    usesModel: setting("use_model") !== false,
    format: format === "json" ? "json" : "text",
    dataDir: dataDirOf(env, own),
  } as const;
};
