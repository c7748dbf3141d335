import { Schema } from "effect";
import { afterAll, beforeAll, expect, it } from "vitest";
import { readingsOf } from "../../../src/domain/tables/grammar/readings.ts";
import { amongReadings } from "../../../src/domain/tables/model/draft.ts";
import { ownPlan } from "../../../src/domain/tables/model/own-plan.ts";
import { realOllama } from "../../support/ollama.ts";
import { ORDERS, scanOf } from "../../support/tables.ts";

let ollama: Awaited<ReturnType<typeof realOllama>>;
beforeAll(async () => void (ollama = await realOllama()));
afterAll(() => ollama.close());

it.each([
  ["one of its readings", ORDERS, "Total revenue of unpaid orders in North in 2024 with a missing id, by month"],
  ["its own plan", "name,city\nAnn,Oslo\n", "How many people in Atlantis?"],
  ["awkward names", '"say ""hi""",a\\b,größe (m²),名前,none,$&\nx,u,2,y,z,w\n', "total größe in Atlantis"],
])("Ollama holds a model to the schema for %s", async (_, table, task) => {
  const scan = scanOf(table, task);
  const { plans, gaps } = readingsOf(task, { ...scan, title: "" });
  const { schema } = gaps ? ownPlan(gaps, scan.profile.columns) : amongReadings(plans);
  const response = await fetch(`${ollama.url}/api/generate`, {
    method: "POST",
    body: JSON.stringify({
      model: "tiny",
      prompt: "Plan",
      stream: false,
      format: Schema.toJsonSchemaDocument(schema, { onExcessProperty: "error" }).schema,
      options: { num_predict: 1000, temperature: 0, num_thread: 1 },
    }),
  });
  const { response: said } = (await response.json()) as { response: string };
  expect(Schema.decodeSync(Schema.fromJsonString(schema))(said)).toHaveProperty("action");
});
