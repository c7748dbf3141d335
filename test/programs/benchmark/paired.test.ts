import { parse } from "smol-toml";
import { expect, it } from "vitest";
import { cases } from "../../../src/domain/benchmark/cases.ts";
import { bridge, rowsOf } from "../../support/bridge.ts";
import { configOf } from "../../support/config.ts";

it("scores each model against known answers, suggests entries, and leaves the user's calls alone", async () => {
  const script = ({ model, format }) =>
    model === "babbler" ? "not JSON" : format.properties.verdict ? { verdict: "concern" } : {};
  await using lab = await bridge({ models: ["worrier", "babbler"], script });
  const [none, worrier, babbler] = JSON.parse((await lab.box.cli(["benchmark", "--paired", "--json"])).stdout);

  expect(none).toMatchObject({ model: null, evidence_found: none.evidence_sought, right: 0, attempts: 0 });
  expect(worrier).toMatchObject({ valid_json: worrier.attempts, right: 3 });
  expect(worrier.invented).toBeGreaterThan(0);
  expect(babbler).toMatchObject({ valid_json: 0, right: 0, wrong: 0, evidence_found: none.evidence_found });
  expect(babbler.attempts).toBeGreaterThan(cases.length * 0.9);
  expect(configOf(parse(worrier.suggested_entry)).model_registry).toMatchObject([
    { name: "worrier", strength: 1, enabled: false },
  ]);
  expect(rowsOf(lab.box, "SELECT id FROM calls")).toEqual([]);
  expect((await lab.box.cli(["benchmark", "--paired", "--model", "absent"])).stderr).toContain("ollama pull absent");
});

it("keeps a model from the kinds of task that it got wrong, until the reset", async () => {
  const own = [
    { tool: "summarize_context", args: { task: "Which port?", file_paths: ["a.txt"] }, answer: "4318" },
    { tool: "analyze_code", args: { task: "Which port?", text: "port = 4318; other = 80" }, answer: "\\b80" },
  ];
  const files = {
    "a.txt": "The port is 4318.",
    "own.jsonl": own.map((each) => JSON.stringify(each)).join("\r\n"),
    "bad.jsonl": '\n{"tool": "x"}',
  };
  await using lab = await bridge({ files, script: () => ({ answer: "4318" }) });
  const answers = async () => [
    (await lab.call(own[0].tool, own[0].args)).answer,
    (await lab.call(own[1].tool, own[1].args)).answer,
  ];

  expect(await answers()).toEqual(["4318", "4318"]);
  const { stdout } = await lab.box.cli(["benchmark", "--paired", "--cases", "own.jsonl"]);
  expect(stdout).toMatch(/documents .* yes\n.* code .* no/);
  expect(await answers()).toEqual(["4318", undefined]);
  expect((await lab.box.cli(["models"])).stdout).toContain("0 of its 1 answers, when it was measured on code.");
  await lab.box.cli(["models", "--reset"]);
  expect(await answers()).toEqual(["4318", "4318"]);
  expect((await lab.box.cli(["benchmark", "--paired", "--cases", "bad.jsonl"])).stderr).toContain("bad.jsonl:2");
});
