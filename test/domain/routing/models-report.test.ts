import { Result } from "effect";
import { expect, test } from "vitest";
import { resolveConfig } from "../../../src/domain/config/resolve.ts";
import { candidatesOf } from "../../../src/domain/routing/candidates.ts";
import type { Conditions } from "../../../src/domain/routing/eligibility.ts";
import { reportModels } from "../../../src/domain/routing/models-report.ts";

const installed = ["eight", "nomic-embed-text"].map((name) => ({ name, digest: name, remote: false, parametersB: 8 }));

function report(table: Record<string, unknown>, changes: Partial<Conditions> = {}) {
  const folders = { home: "/h", data: "/d", cache: "/c" };
  const files = [{ path: "config.toml", folder: "/", table }];
  const config = Result.getOrThrow(resolveConfig({ files, ignored: [], env: {}, cwd: "/", folders }));
  const conditions: Conditions = { config, cap: "Light", capIsChosen: false, history: [], ...changes };
  return reportModels(candidatesOf(config, installed), installed, conditions, undefined);
}

test("a tier admits the same models whether or not a cap is chosen", () => {
  const [open, capped] = [report({ model: "eight" }), report({ model: "eight" }, { cap: "Medium", capIsChosen: true })];
  expect(open).toMatchObject({ cap_is_chosen: false, without_cap: ["eight"], tiers: capped.tiers });
  expect(open.tiers.map(({ eligible }) => eligible.length)).toEqual([0, 1, 1, 1]);
});

test("an embedding model is not offered", () => {
  expect(report({ model: "eight" }).unused).toMatchObject([{ name: "nomic-embed-text", for_chat: false }]);
});

test("no fix is offered that would change nothing", () => {
  const reviews = { accepted: 0, corrected: 0, rejected: 0 };
  const history = [
    { digest: "eight", tool: "review_diff", reviews, timedAttempts: 3, meanSeconds: 700, allocationBytes: null },
  ];
  const reliability = { analyze_code: { reviewed_cases: 9, accepted_rate: 0, rejected_rate: 1 } };
  const table = { model_registry: [{ name: "eight", reliability }] };
  const [model] = report(table, { cap: "Maximum", capIsChosen: true, history }).models;
  expect(model!.blocks).toMatchObject([{ fix: expect.stringMatching(/^No cap allows.*adaptive\.limits.*--reset$/) }]);
  expect(model!.exclusions).toMatchObject([
    { fix: expect.stringContaining("Remove analyze_code from its reliability") },
  ]);
});
