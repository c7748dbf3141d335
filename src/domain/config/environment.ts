import { Result } from "effect";
import { decodeStrictly } from "../input/strict-decoding.ts";
import { Role } from "../routing/vocabulary.ts";
import { ConfigFile, SecurityMode } from "./config.ts";

export type Environment = Readonly<Record<string, string | undefined>>;
export type Table = Readonly<Record<string, unknown>>;

export const CHARS_PER_TOKEN = 4;

const text = (value: string) => value;
const number = (value: string) => Number(value);
const flag = (value: string) => /^(?:1|true|yes|on)$/i.test(value);
const list = (value: string) =>
  value
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
const yes = () => true;

type Target = readonly [key: string, read: (value: string) => unknown];

/** The keys of config.toml that each variable sets. A later row beats an earlier one. */
export const variableKeys: Readonly<Record<string, ReadonlyArray<Target>>> = {
  LOCAL_LLM_PROVIDER: [
    ["provider", (value) => (value.toLowerCase() === "openai_compatible" ? "openai_compatible" : "ollama")],
  ],
  LOCAL_LLM_BASE_URL: [
    ["endpoint", text],
    ["allow_remote", yes],
  ],
  LOCAL_LLM_MODEL: [["model", text], ...Role.literals.map((role): Target => [`roles.${role}`, text])],
  LOCAL_LLM_CONNECT_TIMEOUT_SECONDS: [["backend.connect_timeout_seconds", number]],
  LOCAL_LLM_REQUEST_TIMEOUT_SECONDS: [["timeout_seconds", number]],
  LOCAL_LLM_MAX_RETRIES: [["backend.max_retries", number]],
  LOCAL_LLM_CIRCUIT_BREAKER_FAILURES: [["backend.breaker_failures", number]],
  LOCAL_LLM_CIRCUIT_BREAKER_COOLDOWN_SECONDS: [["backend.breaker_cooldown_seconds", number]],
  LOCAL_LLM_MAX_OUTPUT_TOKENS: [["max_output_tokens", number]],
  LOCAL_WORKER_CHUNK_TOKENS: [["max_input_chars", (value) => Math.max(500, Number(value) * CHARS_PER_TOKEN)]],
  ALLOWED_PATHS: [["allowed_paths", list]],
  CACHE_ENABLED: [["cache.enabled", flag]],
  CACHE_TTL_DAYS: [["cache.ttl_days", number]],
  CACHE_MAX_SIZE_GB: [["cache.max_size_gb", number]],
  CACHE_CLEANUP_THRESHOLD_PERCENT: [["cache.cleanup_threshold_percent", number]],
  CACHE_TARGET_USAGE_PERCENT: [["cache.target_usage_percent", number]],
  CACHE_CLEANUP_INTERVAL_HOURS: [["cache.cleanup_interval_hours", number]],
  LOG_RETENTION_DAYS: [["log.retention_days", number]],
  LOG_MAX_SIZE_MB: [["log.max_size_mb", number]],
  MAX_PARALLEL_WORKERS: [["max_parallel_workers", number]],
  LAB_MODEL: [
    ["model", text],
    ["roles.general", text],
  ],
  LAB_MODEL_GENERAL: [["roles.general", text]],
  LAB_MODEL_CODING: [["roles.coding", text]],
  LAB_MODEL_REASONING: [["roles.reasoning", text]],
  LAB_REPLY_FORMAT: [["reply_format", (value) => value.toLowerCase()]],
  LAB_ENDPOINT: [["endpoint", text]],
  LAB_SOURCE_ROOT: [["source_root", text]],
  LAB_DATA_DIR: [["data_dir", text]],
  LAB_CACHE_DIR: [["cache_dir", text]],
  CODEX_HOME: [["codex_home", text]],
};

/** The variables that are no key of config.toml. */
export const otherVariables = {
  LAB_CONFIG: "The config.toml to use.",
  OLLAMA_HOST: "Ollama's address, when no endpoint is set.",
  LOCAL_LLM_API_KEY: "The backend's Bearer token.",
  LOCAL_WORKER_HOME:
    "The folder whose `.env` is read, by default `~/.local-worker-mcp`. If set, it also holds the data and the cache.",
  SECURITY_MODE: "`READ_ONLY`, `WORKSPACE_WRITE` or `FULL_LOCAL`, for Local Worker's tools.",
  ENABLE_SHELL: "Only what `local_status` shows.",
  ALLOWED_COMMANDS: "Only what `local_status` shows.",
  XDG_CONFIG_HOME: "The three directories, on Linux.",
  XDG_DATA_HOME: "The three directories, on Linux.",
  XDG_CACHE_HOME: "The three directories, on Linux.",
};

/** Every variable that the server reads. */
export const environmentVariables = [...Object.keys(otherVariables), ...Object.keys(variableKeys)];

/** A blank variable is an unset one. */
export const variable = (env: Environment, name: string) => env[name]?.trim() || undefined;

const nested = (key: string, value: unknown): Table => {
  const [outer = key, inner] = key.split(".");
  return { [outer]: inner === undefined ? value : { [inner]: value } };
};

/** What the environment sets, as fragments of config.toml. */
export const environmentTables = (env: Environment): Result.Result<ReadonlyArray<Table>, string> =>
  Result.all(
    Object.entries(variableKeys).flatMap(([name, targets]) => {
      const given = variable(env, name);
      if (given === undefined) return [];
      return targets.map(([key, read]) => {
        const value = read(given);
        if (Number.isNaN(value)) return Result.fail(`${name} must be a number, not "${given}".`);
        const table = nested(key, value);
        return Result.mapBoth(decodeStrictly(ConfigFile, table), {
          onSuccess: () => table,
          onFailure: (problem) => `${name}: ${problem}`,
        });
      });
    }),
  );

export const securityOf = (env: Environment) => {
  const mode =
    SecurityMode.literals.find((name) => name === variable(env, "SECURITY_MODE")?.toUpperCase()) ?? "READ_ONLY";
  return {
    mode,
    enable_shell: mode !== "READ_ONLY" && flag(variable(env, "ENABLE_SHELL") ?? ""),
    allowed_commands: list(env["ALLOWED_COMMANDS"] ?? ""),
  };
};
