import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Result } from "effect";
import { parse } from "smol-toml";
import { type ConfigResolver, resolveConfig } from "../../src/domain/config/resolve.ts";
import { repository } from "./scratch.ts";

export const resolve = (tables: Array<Record<string, unknown>>, env = {}, resolver: ConfigResolver = resolveConfig) =>
  resolver({
    files: tables.map((table) => ({ path: "/etc/lab/config.toml", folder: "/etc/lab", table })),
    ignored: [],
    env,
    cwd: "/project",
    folders: { home: "/home/user", data: "/data", cache: "/cache" },
  });

export const configOf = (table = {}, env = {}, resolver: ConfigResolver = resolveConfig) =>
  Result.getOrThrow(resolve([table], env, resolver));

export const profile = (name: string) =>
  configOf(parse(readFileSync(join(repository, "profiles", `${name}.toml`), "utf8")));

/** Three models of rising strength that every cap admits. */
export const LADDER = ["weak", "middle", "strong"]
  .map((name, at) => `[[model_registry]]\nname = "${name}"\nstrength = ${at + 1}\nweight_gb = 1\n`)
  .join("");
