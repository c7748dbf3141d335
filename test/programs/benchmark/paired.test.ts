import { readdirSync } from "node:fs";
import { parse } from "smol-toml";
import { expect, it } from "vitest";
import { cases } from "../../../src/domain/benchmark/cases.ts";
import { bridge } from "../../support/bridge.ts";
import { configOf } from "../../support/config.ts";

it("scores each model against known answers, suggests entries, and leaves the user's records alone", async () => {
  const script = ({ model, format }) =>
    model === "babbler" ? "not JSON" : format.properties.verdict ? { verdict: "concern" } : {};
  await using lab = await bridge({ models: ["worrier", "babbler"], script });
  const [none, worrier, babbler] = JSON.parse((await lab.box.cli(["benchmark", "--paired", "--json"])).stdout);

  expect(cases.length).toBeGreaterThanOrEqual(30);
  expect(none).toMatchObject({ model: null, evidence_found: cases.length, right: 0, attempts: 0 });
  expect(worrier).toMatchObject({ valid_json: cases.length, right: 3 });
  expect(babbler).toMatchObject({
    valid_json: 0,
    attempts: cases.length,
    right: 0,
    wrong: 0,
    evidence_found: cases.length,
  });
  expect(configOf(parse(worrier.suggested_entry)).model_registry).toMatchObject([
    { name: "worrier", strength: 1, enabled: false },
  ]);
  expect(readdirSync(lab.box.env.LAB_DATA_DIR)).toEqual(["benchmarks"]);
  expect((await lab.box.cli(["benchmark", "--paired", "--model", "absent"])).stderr).toContain("ollama pull absent");
});
