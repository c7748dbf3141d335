import { resolve as absolute } from "node:path";
import { Result } from "effect";
import { expect, it } from "vitest";
import { resolveLocalWorkerConfig } from "../../../src/domain/local-worker/settings.ts";
import { configOf, resolve } from "../../support/config.ts";

const problem = (table, env = {}) => Result.getOrThrow(Result.flip(resolve([table], env)));

it.each([
  ["0.0.0.0", "http://127.0.0.1:11434"],
  [":9000", "http://127.0.0.1:9000"],
  ['"localhost:80"', "http://localhost"],
  ["::", "http://[::1]:11434"],
  ["[::1]", "http://[::1]:11434"],
  ["https://localhost/ollama/", "https://localhost/ollama"],
])("row 25: OLLAMA_HOST=%s means %s", (OLLAMA_HOST, endpoint) =>
  expect(configOf({}, { OLLAMA_HOST }).endpoint).toBe(endpoint),
);

it("adds or drops /v1 as the provider needs", () => {
  expect(configOf({ endpoint: "http://localhost:1/v1/" }).endpoint).toBe("http://localhost:1");
  expect(configOf({ endpoint: "http://localhost:1", provider: "openai_compatible" }).endpoint).toBe(
    "http://localhost:1/v1",
  );
});

it("needs consent for another machine, which LOCAL_LLM_BASE_URL is", () => {
  expect(problem({ endpoint: "http://desktop.invalid:11434" })).toContain("allow_remote = true");
  expect(problem({ endpoint: "http://127.0.0.1.invalid" })).toContain("allow_remote");
  expect(configOf({}, { LOCAL_LLM_BASE_URL: "http://desktop.invalid:11434" }).endpoint).toBe(
    "http://desktop.invalid:11434",
  );
});

it("names the nearest key, the bad value's place and the bad variable", () => {
  expect(problem({ adaptive: { max_atempts: 1 } })).toContain('Did you mean "adaptive.max_attempts"?');
  expect(problem({ model_registry: [{ name: "a", strenght: 1 }] })).toContain('"model_registry.strength"');
  expect(problem({ adaptive: { max_attempts: 4 } })).toMatch(/config\.toml: .*3.* at adaptive\.max_attempts/);
  expect(problem({}, { CACHE_TTL_DAYS: "soon" })).toContain("CACHE_TTL_DAYS must be a number");
  expect(problem({}, { CACHE_TTL_DAYS: "0" })).toContain("CACHE_TTL_DAYS");
  expect(problem({ adaptive: { preferred_model: "qwen3:4b-instruct" } })).toContain("lightweight_model");
});

it("puts the environment over the file, and the file over the user's own", () => {
  const config = Result.getOrThrow(
    resolve(
      [
        { num_ctx: 1, wait_seconds: 1, data_dir: "a" },
        { num_ctx: 2, timeout_seconds: 2 },
      ],
      { LOCAL_LLM_REQUEST_TIMEOUT_SECONDS: "3", LAB_MODEL: " " },
    ),
  );
  expect(config).toMatchObject({ wait_seconds: 1, num_ctx: 2, timeout_seconds: 3, data_dir: absolute("/etc/lab/a") });
  expect(config.model).toBeUndefined();
});

it("lets a file's registry replace the choices made for another", () => {
  const config = Result.getOrThrow(
    resolve([{ model: "old", roles: { coding: "old" } }, { model_registry: [{ name: "new" }] }]),
  );
  expect([config.model, config.roles]).toEqual([undefined, {}]);
});

it("gives Local Worker's tools their own defaults, and a set variable to both", () => {
  expect(configOf({}, {}, resolveLocalWorkerConfig)).toMatchObject({ timeout_seconds: 45, max_output_tokens: 4000 });
  expect(configOf()).toMatchObject({ timeout_seconds: 180, max_output_tokens: 600 });
  expect(configOf({}, { LOCAL_LLM_MAX_OUTPUT_TOKENS: "9", CACHE_ENABLED: "off" })).toMatchObject({
    max_output_tokens: 9,
    cache: { enabled: false },
  });
});

it("loads the keys of the original LocalAgentBridge", () => {
  const reliability = { analyze_code: { reviewed_cases: 3, accepted_rate: 0, rejected_rate: 1 } };
  const config = configOf({
    codex_home: "~/.codex",
    monitor: { discover_seconds: 30, collapse_seconds: 10 },
    search: { max_files: 2000, max_entries: 10_000, max_seconds: 5, max_results: 5 },
    adaptive: { limits: { Light: [4, 6, 45] } },
    model_registry: [{ name: "a", disabled_reason: "slow", thinking: "low", capabilities: ["json"], reliability }],
  });
  expect(config).toMatchObject({ codex_home: absolute("/home/user/.codex"), adaptive: { default_cap: "Medium" } });
});
