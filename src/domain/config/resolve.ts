import { basename, join, resolve } from "node:path";
import { Predicate, Redacted, Result, Struct } from "effect";
import { expandHome } from "../input/paths.ts";
import { decodeStrictly } from "../input/strict-decoding.ts";
import { sameModel } from "../model/installed.ts";
import { Role } from "../routing/vocabulary.ts";
import { type Config, ConfigFile } from "./config.ts";
import { baseUrl, DEFAULT_ENDPOINT, isLoopback, parseEndpoint } from "./endpoint.ts";
import { type Environment, environmentTables, securityOf, type Table, variable } from "./environment.ts";
import { starterModel } from "./registry.ts";

export interface ConfigSources {
  /** The weakest first, each with the folder that its relative paths start from. */
  readonly files: ReadonlyArray<{ readonly path: string; readonly folder: string; readonly table: Table }>;
  readonly ignored: ReadonlyArray<string>;
  readonly env: Environment;
  readonly cwd: string;
  readonly folders: { readonly home: string; readonly data: string; readonly cache: string };
}

export type ConfigResolver = (sources: ConfigSources) => Result.Result<Config, string>;

/** What holds where the user has set nothing: keys of config.toml, and the models that routing may choose. */
interface Defaults {
  readonly table: Table;
  readonly registry: Config["model_registry"];
}

const CACHE_FOLDER = "localagentbridge-cache";

/** The cache deletes what it finds, so in a folder that the user names it keeps to one of its own. */
const ownFolderIn = (folder: string | undefined) =>
  folder && (basename(folder) === CACHE_FOLDER ? folder : join(folder, CACHE_FOLDER));

const withAbsolutePaths = (table: Table, base: string, home: string): Table => {
  const absolute = (path: unknown) => (typeof path === "string" ? resolve(base, expandHome(path, home)) : path);
  return Object.fromEntries(
    Object.entries(table).map(([key, value]) => {
      if (["allowed_paths", "ocr_languages"].includes(key) && Array.isArray(value)) return [key, value.map(absolute)];
      if (key === "documents" && Predicate.isObject(value)) return [key, withAbsolutePaths(value, base, home)];
      return [
        key,
        ["source_root", "data_dir", "cache_dir", "codex_home", "vocabulary"].includes(key) ? absolute(value) : value,
      ];
    }),
  );
};

const merge = (under: Table, over: Table): Table => {
  const merged = { ...under };
  for (const [key, value] of Object.entries(over)) {
    const old = merged[key];
    // Exclusions add up, so that a repository's file cannot lift the user's.
    if (key === "exclude" && Array.isArray(old) && Array.isArray(value)) merged[key] = [...value, ...old];
    else merged[key] = Predicate.isObject(old) && Predicate.isObject(value) ? merge(old, value) : value;
  }
  return merged;
};

/** A file with its own registry also replaces the choices that named the models of the one under it. */
const overlay = (under: Table, over: Table) => {
  if (!("model_registry" in over)) return merge(under, over);
  const adaptive = Predicate.isObject(under["adaptive"]) ? under["adaptive"] : {};
  const rest = {
    ...Struct.omit(under, ["model", "roles"]),
    adaptive: Struct.omit(adaptive, ["preferred_model", "lightweight_model"]),
  };
  return merge(rest, over);
};

const registryProblem = ({ model_registry: registry, adaptive }: Config) => {
  const twice = registry.find((entry, at) => registry.findIndex(({ name }) => sameModel(name, entry.name)) !== at);
  if (twice) return `[[model_registry]] has "${twice.name}" twice.`;
  const names = [adaptive.preferred_model, adaptive.lightweight_model];
  if (names.every((name) => name === undefined)) return undefined;
  const [preferred, lightweight] = names.map((name) => registry.find((entry) => name && sameModel(entry.name, name)));
  return preferred && lightweight && preferred.strength > lightweight.strength
    ? undefined
    : "adaptive.preferred_model and adaptive.lightweight_model must both name registry entries, the first stronger than the second.";
};

const endpointOf = (file: ConfigFile, env: Environment) => {
  const address = file.endpoint ?? variable(env, "OLLAMA_HOST") ?? DEFAULT_ENDPOINT;
  const url = parseEndpoint(address);
  if (!url) return Result.fail(`The endpoint is not an http or https URL. Use a form such as ${DEFAULT_ENDPOINT}.`);
  if (!isLoopback(url.href) && !file.allow_remote) {
    return Result.fail(
      `${url.origin} is not this machine. To send it your files' text, set allow_remote = true in your config.toml.`,
    );
  }
  return Result.succeed(baseUrl(url, file.provider));
};

/** The configuration in force, or a sentence that names what is wrong and where. */
export const resolveConfig = (
  { files, ignored, env, cwd, folders }: ConfigSources,
  defaults: Defaults = { table: {}, registry: [starterModel] },
) =>
  Result.gen(function* () {
    for (const { path, table } of files)
      yield* Result.mapError(decodeStrictly(ConfigFile, table), (problem) => `${path}: ${problem}`);
    const given = [
      ...files.map(({ table, folder }) => withAbsolutePaths(table, folder, folders.home)),
      ...(yield* environmentTables(env)).map((table) => withAbsolutePaths(table, cwd, folders.home)),
    ].reduce(overlay, defaults.table);
    const file = yield* decodeStrictly(ConfigFile, given);

    const capIsSet = Predicate.hasProperty(given["adaptive"], "default_cap");
    const everyRoleNamed = Role.literals.every((role) => (file.roles[role] ?? file.model) !== undefined);
    const localWorkerHome = variable(env, "LOCAL_WORKER_HOME");
    const inLocalWorkerHome = (name: string) =>
      localWorkerHome && resolve(cwd, expandHome(localWorkerHome, folders.home), name);
    const key = variable(env, "LOCAL_LLM_API_KEY");
    const config: Config = {
      ...file,
      read_scope: "project",
      expandable: true,
      file: files.at(-1)?.path,
      ignored,
      cwd,
      endpoint: yield* endpointOf(file, env),
      api_key: key === undefined ? undefined : Redacted.make(key),
      data_dir: file.data_dir ?? inLocalWorkerHome("data") ?? folders.data,
      cache_dir: ownFolderIn(file.cache_dir ?? inLocalWorkerHome("cache")) ?? folders.cache,
      codex_home: file.codex_home ?? join(folders.home, ".codex"),
      model_registry: file.model_registry ?? (everyRoleNamed ? [] : defaults.registry),
      adaptive: {
        ...file.adaptive,
        default_cap: capIsSet || file.model_registry ? file.adaptive.default_cap : "Light",
      },
      cap_is_set: capIsSet,
      security: securityOf(env),
    };
    const problem = registryProblem(config);
    return problem === undefined ? config : yield* Result.fail(problem);
  });
