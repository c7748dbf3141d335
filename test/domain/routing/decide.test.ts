import { describe, expect, it } from "vitest";
import { candidatesOf, roleDefault } from "../../../src/domain/routing/candidates.ts";
import { decide } from "../../../src/domain/routing/decide.ts";
import { resolveLocalWorkerConfig } from "../../../src/domain/local-worker/settings.ts";
import { configOf, profile } from "../../support/config.ts";

function route(
  config,
  cap,
  tool,
  { installed = [] as never[], history = [] as never[], capIsChosen = true, ...request } = {},
) {
  const role = config.routes[tool];
  const asked = {
    tool,
    role,
    roleDefault: roleDefault(config, installed, role),
    hints: {},
    inputChars: 5000,
    attemptsSpent: 0,
    strengthTried: 0,
  };
  return decide(candidatesOf(config, installed), { ...asked, ...request }, { config, cap, capIsChosen, history });
}

const chosen = (...args: Parameters<typeof route>) => {
  const decision = route(...args);
  return decision.kind === "ask" ? decision.model.name : decision.code;
};

const [SMALL, MIDDLE, LARGE] = ["qwen3:4b-instruct", "qwen3:14b-q4_K_M", "gpt-oss:20b"];

describe("the profiles", () => {
  it.each([
    // profile, cap, then: a summary of 200, 1,200 and 1,201 characters, and an analysis of 200
    ["starter", "Light", SMALL, SMALL, SMALL, SMALL],
    ["starter", "Maximum", SMALL, SMALL, SMALL, SMALL],
    ["balanced", "Light", SMALL, SMALL, SMALL, "cap_gate"],
    ["balanced", "Medium", SMALL, SMALL, MIDDLE, MIDDLE],
    ["quality", "Light", SMALL, SMALL, SMALL, "cap_gate"],
    ["quality", "Medium", SMALL, SMALL, MIDDLE, MIDDLE],
    ["quality", "Large", SMALL, SMALL, LARGE, LARGE],
    ["quality", "Maximum", SMALL, LARGE, LARGE, LARGE],
  ])("%s under %s", (name, cap, ...expected) => {
    const config = profile(name);
    const summaries = [200, 1200, 1201].map((inputChars) => chosen(config, cap, "summarize_context", { inputChars }));
    expect([...summaries, chosen(config, cap, "analyze_code", { inputChars: 200 })]).toEqual(expected);
  });

  it("has Starter as the default with no file", () => {
    expect(configOf().model_registry).toEqual(profile("starter").model_registry);
    expect(configOf().adaptive.default_cap).toBe("Light");
  });

  it("sends a moderate or stronger job past the lightweight model", () => {
    for (const hints of [{ complexity: "moderate" }, { stronger: true }]) {
      expect(chosen(profile("quality"), "Large", "summarize_context", { inputChars: 10, hints })).toBe(LARGE);
    }
    expect(chosen(profile("starter"), "Large", "analyze_code", { hints: { complexity: "moderate" } })).toBe(
      "no_stronger_model",
    );
    expect(chosen(profile("quality"), "Large", "analyze_code", { hints: { complexity: "complex" } })).toBe("complex");
  });
});

describe("the gates", () => {
  const installed = [{ name: "m:latest", digest: "d", bytes: 8 * 2 ** 30, parametersB: 12, remote: false }];
  const past = (fields) => [
    {
      digest: "d",
      tool: "analyze_code",
      reviews: {},
      timedAttempts: 0,
      meanSeconds: null,
      allocationBytes: null,
      ...fields,
    },
  ];
  const entry = (fields = {}) =>
    configOf({ model_registry: [{ name: "m", weight_gb: 1, active_parameters_b: 1, ...fields }] });
  const under = (config, history = [], tool = "analyze_code") => chosen(config, "Light", tool, { installed, history });

  it("takes the larger of the estimated and the measured memory", () => {
    expect(under(entry({ weight_gb: 4 }))).toBe("m");
    expect(under(entry({ weight_gb: 4.1 }))).toBe("memory_gate");
    expect(under(entry(), past({ allocationBytes: 7 * 2 ** 30 }))).toBe("memory_gate");
  });

  it("stops a slow, an experimental, a disabled and a cloud model", () => {
    expect(under(entry(), past({ timedAttempts: 2, meanSeconds: 46 }))).toBe("latency_gate");
    expect(under(entry({ experimental: true }))).toBe("cap_gate");
    expect(under(entry({ enabled: false }))).toBe("disabled_gate");
    expect(under(entry({ name: "big:120B-Cloud" }))).toBe("cloud_gate");
    expect(chosen(entry(), "Light", "analyze_code", { installed: [{ ...installed[0], remote: true }] })).toBe(
      "cloud_gate",
    );
  });

  it("excludes a badly reviewed model for that tool alone, from the third review", () => {
    expect(under(entry(), past({ reviews: { rejected: 2 } }))).toBe("m");
    expect(under(entry(), past({ reviews: { accepted: 1, rejected: 2 } }))).toBe("quality_gate");
    expect(under(entry(), past({ reviews: { corrected: 3 } }))).toBe("quality_gate");
    expect(under(entry(), past({ reviews: { rejected: 3 } }), "review_diff")).toBe("m");
  });

  it("holds a model that is only named to the limits that the user set, and no others", () => {
    const config = configOf({ model: "m" });
    expect(chosen(config, "Light", "analyze_code", { installed, capIsChosen: false })).toBe("m");
    expect(chosen(config, "Light", "analyze_code", { installed, capIsChosen: true })).toBe("cap_gate");
  });

  it("picks as Local Worker does when no model is named", () => {
    const listed = ["llama3:8b", "gemma4:12b"].map((name) => ({ name, digest: name, remote: false }));
    const config = configOf({}, {}, resolveLocalWorkerConfig);
    expect(chosen(config, "Light", "summarize_context", { installed: listed })).toBe("gemma4:12b");
    expect(chosen(config, "Light", "summarize_context", { installed: listed.slice(0, 1) })).toBe("llama3:8b");
  });
});
