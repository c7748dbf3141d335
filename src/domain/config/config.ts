import { type Redacted, Schema } from "effect";
import { Confidence } from "../reply/answer.ts";
import { Role, Tier } from "../routing/vocabulary.ts";
import {
  between,
  Count,
  NonNegative,
  optionalSetting,
  Positive,
  PositiveInt,
  setting,
  Share,
  Strings,
  table,
} from "./setting-schemas.ts";
import { OUTPUT_BYTES } from "./output-bytes.ts";
import { RegistryEntry } from "./registry.ts";

const Percent = Schema.Finite.check(Schema.isBetween({ minimum: 1, maximum: 100 }));
const TierLimits = Schema.optionalKey(Schema.Tuple([Positive, Positive, Positive]));

/** config.toml. */
export const ConfigFile = Schema.Struct({
  model: optionalSetting(Schema.NonEmptyString, "A model for every role that `[roles]` leaves open."),
  endpoint: optionalSetting(
    Schema.String,
    "The backend's URL. The default is `OLLAMA_HOST`, or `http://127.0.0.1:11434`.",
  ),
  provider: setting(Schema.Literals(["ollama", "openai_compatible"]), "ollama", "The backend's protocol."),
  allow_remote: setting(Schema.Boolean, false, "Allows an endpoint on another machine."),
  source_root: optionalSetting(Schema.String, "The project's folder, in place of those that the agent offers."),
  allowed_paths: setting(Strings, [], "Further readable folders."),
  data_dir: optionalSetting(Schema.String, "Moves the data directory."),
  cache_dir: optionalSetting(Schema.String, "Moves the cache to `localagentbridge-cache` in this folder."),
  codex_home: optionalSetting(Schema.String, "Codex's folder, by default `~/.codex`."),
  use_model: setting(Schema.Boolean, true, "False returns evidence alone, unless a call asks for the model."),
  wait_seconds: setting(Positive, 30, "How long a call waits for the model. A code search waits a third as long."),
  max_input_chars: setting(between(500, 4_000_000), 10_000, "The most source text in one prompt."),
  max_output_tokens: setting(PositiveInt, 600, "The most that a model writes in one call."),
  max_output_bytes: setting(
    between(OUTPUT_BYTES.least, OUTPUT_BYTES.most),
    OUTPUT_BYTES.usual,
    "The largest reply, unless a call passes `max_bytes`.",
  ),
  max_requested_bytes: setting(
    between(OUTPUT_BYTES.least, OUTPUT_BYTES.most),
    30_000,
    "The largest `max_bytes` that a call may ask for.",
  ),
  reply_format: setting(Schema.Literals(["text", "json"]), "text", "How MCP replies are written."),
  num_ctx: setting(PositiveInt, 8192, "Ollama's context window."),
  timeout_seconds: setting(Positive, 180, "The deadline of one model call, queueing included."),
  consensus_roles: setting(Schema.Array(Role), ["coding", "reasoning"], "Whose models a consensus asks."),
  max_parallel_workers: setting(PositiveInt, 4, "Tasks of one `delegate_batch` that are read at once."),
  roles: table({
    general: optionalSetting(Schema.NonEmptyString, "The role's default model."),
    coding: optionalSetting(Schema.NonEmptyString, "The role's default model."),
    reasoning: optionalSetting(Schema.NonEmptyString, "The role's default model."),
  }),
  routes: table({
    find_relevant_context: setting(Role, "general", "The tool's role."),
    summarize_context: setting(Role, "general", "The tool's role."),
    analyze_code: setting(Role, "coding", "The tool's role."),
    analyze_test_output: setting(Role, "coding", "The tool's role."),
    review_diff: setting(Role, "coding", "The tool's role."),
    triage_task: setting(Role, "reasoning", "The tool's role."),
    second_opinion: setting(Role, "reasoning", "The tool's role."),
  }),
  delegation: table({
    local_first: setting(Schema.Boolean, true, "False makes triage leave small tasks with the agent."),
    min_context_chars: setting(Count, 1500, "A task under both size limits is small."),
    min_file_count: setting(Count, 3, "A task under both size limits is small."),
    max_files_for_local_analysis: setting(PositiveInt, 8, "Above this, triage advises a search first."),
    min_confidence: setting(
      Confidence,
      "medium",
      "Below it, an answer goes to a stronger model, and triage leaves a task with the agent.",
    ),
    min_compression: setting(Share, 0.25, "Has no effect."),
    max_failed_local_attempts: setting(PositiveInt, 2, "At this many, triage leaves the task with the agent."),
  }),
  search: table({
    exclude: setting(Strings, [], "Patterns in .gitignore syntax."),
    max_files: setting(PositiveInt, 250_000, "The most files to search."),
    max_entries: setting(PositiveInt, 1_000_000, "The most files and folders to list."),
    max_file_bytes: setting(PositiveInt, 2_000_000, "A larger file is skipped."),
    max_total_bytes: setting(PositiveInt, 4_000_000_000, "The most bytes to index."),
    max_seconds: setting(Positive, 120, "Time for one search, its indexing included."),
    max_candidates: setting(PositiveInt, 12, "Files that the model picks among."),
    max_results: setting(PositiveInt, 10, "Files that a reply names."),
  }),
  documents: table({
    ocr_languages: setting(Strings, [], "Tesseract `.traineddata` files for further languages."),
    vocabulary: optionalSetting(Schema.String, "A file of your own synonyms."),
  }),
  monitor: table({
    otel_port: setting(between(0, 65_535), 4318, "The collector's OTLP port on loopback; 0 is off."),
    poll_seconds: setting(Positive, 2, "How often Codex's active session logs are read."),
    discover_seconds: setting(Positive, 30, "How often new session logs are looked for."),
    stale_seconds: setting(Positive, 300, "A running call that is silent for this long is shown as stale."),
    collapse_seconds: setting(Positive, 10, "The widget's default delay before it hides."),
  }),
  adaptive: table({
    enabled: setting(Schema.Boolean, true, "False uses each role's default model alone, with no escalation."),
    default_cap: setting(Tier, "Medium", "The cap until you save one. Without a registry it is Light."),
    max_attempts: setting(between(1, 3), 2, "Attempts for one task, follow-ups included."),
    memory_budget_gb: optionalSetting(Positive, "The most that one model may take, in GiB, if less than the tier's."),
    runtime_reserve_gb: setting(NonNegative, 2, "Added to a model's weights to estimate its memory."),
    min_reviewed_cases: setting(PositiveInt, 3, "Reviews on a tool before they can exclude a model."),
    min_accepted_rate: setting(Share, 0.25, "A model accepted less often is excluded for that tool."),
    max_rejected_rate: setting(Share, 0.5, "A model rejected more often is excluded for that tool."),
    preferred_model: optionalSetting(
      Schema.NonEmptyString,
      "Takes all but small calls. It needs a weaker `lightweight_model`, and both must be in the registry.",
    ),
    lightweight_model: optionalSetting(Schema.NonEmptyString, "Takes small searches and summaries."),
    trivial_max_chars: setting(Count, 1200, "The largest input that counts as small."),
    maximum_trivial_max_chars: setting(Count, 256, "The same under the Maximum cap."),
    limits: optionalSetting(
      Schema.Struct({ Light: TierLimits, Medium: TierLimits, Large: TierLimits, Maximum: TierLimits }),
      "Replaces a tier's limits, as in `{Light = [4, 6, 45]}`: parameters, memory and seconds.",
    ),
  }),
  backend: table({
    connect_timeout_seconds: setting(Positive, 2, "Time to reach the backend and list its models."),
    concurrency: setting(PositiveInt, 1, "Prompts sent at once. Raise it for a server that batches, such as vLLM."),
    max_retries: setting(between(0, 10), 0, "Repeats after HTTP 408 or 429."),
    breaker_failures: setting(
      PositiveInt,
      2,
      "After this many connection failures or timeouts in a row, calls return `unavailable` at once.",
    ),
    breaker_cooldown_seconds: setting(NonNegative, 60, "How long until the backend is tried again."),
  }),
  cache: table({
    enabled: setting(Schema.Boolean, true, "Whether checked answers and extracted text are kept."),
    ttl_days: setting(Positive, 30, "An entry unused for this long is deleted."),
    max_size_gb: setting(Positive, 10, "The size of the cache folder, in GiB."),
    cleanup_threshold_percent: setting(Percent, 90, "Cleaning starts at this share of the size."),
    target_usage_percent: setting(Percent, 80, "Cleaning stops at this share."),
    cleanup_interval_hours: setting(NonNegative, 6, "Time between cleanings."),
  }),
  log: table({
    retention_days: setting(Positive, 14, "An older log is deleted."),
    max_size_mb: setting(Positive, 250, "The size of all log files together."),
  }),
  model_registry: optionalSetting(Schema.Array(RegistryEntry), "The models that routing may choose."),
});
export type ConfigFile = typeof ConfigFile.Type;

export const SecurityMode = Schema.Literals(["READ_ONLY", "WORKSPACE_WRITE", "FULL_LOCAL"]);

/** The configuration in force: file, environment and defaults merged, with every path absolute. */
export interface Config extends ConfigFile {
  /** What may be read: the project's roots and `allowed_paths`, only `allowed_paths`, or any file. */
  readonly read_scope: "project" | "allowed_paths" | "anywhere";
  /** Whether the caller has `expand`, with which it can fetch the rest of a reply or a late answer. */
  readonly expandable: boolean;
  /** The file that was read, if any. */
  readonly file: string | undefined;
  /** The keys of a found ./config.toml that were not obeyed, since its repository is not trusted. */
  readonly ignored: ReadonlyArray<string>;
  /** The root when nothing else names one. */
  readonly cwd: string;
  /** Whether `default_cap` is the user's choice. */
  readonly cap_is_set: boolean;
  readonly endpoint: string;
  readonly api_key: Redacted.Redacted | undefined;
  readonly data_dir: string;
  readonly cache_dir: string;
  readonly codex_home: string;
  readonly model_registry: ReadonlyArray<RegistryEntry>;
  readonly security: {
    readonly mode: typeof SecurityMode.Type;
    readonly enable_shell: boolean;
    readonly allowed_commands: ReadonlyArray<string>;
  };
}
