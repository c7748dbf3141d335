// Finds and parses the config files. It loads no Effect, because the server needs two settings before it lists its tools.
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { parse, TomlError } from "smol-toml";
import type { Environment } from "../../domain/config/environment.ts";
import { isOurs } from "../../domain/config/trust.ts";
import { expandHome } from "../../domain/input/paths.ts";
import { decodeText } from "./decode.ts";
import { userConfigFile } from "./folders.ts";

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

const environment = (): Environment => {
  const set = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value?.trim()));
  const localWorkerHome = expandHome(set["LOCAL_WORKER_HOME"]?.trim() ?? "~/.local-worker-mcp", homedir());
  return { ...parseEnv(readText(join(localWorkerHome, ".env")) ?? ""), ...set };
};

/** The environment, the user's own files (a later one wins), and a file that was merely found in the repository. */
export const readConfigFiles = (file: string | undefined) => {
  const env = environment();
  const named = file ?? (env["LAB_CONFIG"]?.trim() || undefined);
  const own = [
    ...(existsSync(userConfigFile) ? [readToml(userConfigFile)] : []),
    ...(named === undefined ? [] : [readToml(resolve(expandHome(named, homedir())))]),
  ];
  return { env, own, found: named === undefined ? foundInRepository() : undefined };
};

/** What the server must know at its start. A file that cannot be read is reported by the first call, not here. */
export const startSettings = (file: string | undefined) => {
  let [env, tables]: [Environment, ReadonlyArray<TomlFile["table"] | undefined>] = [process.env, []];
  try {
    const read = readConfigFiles(file);
    [env, tables] = [read.env, [...read.own, read.found].map((each) => each?.table)];
  } catch {}
  const setting = (key: string) => tables.findLast((table) => table?.[key] !== undefined)?.[key];
  const format = env["LAB_REPLY_FORMAT"]?.trim().toLowerCase() || setting("reply_format");
  return { usesModel: setting("use_model") !== false, format: format === "json" ? "json" : "text" } as const;
};
