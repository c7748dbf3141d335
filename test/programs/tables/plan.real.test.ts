import { Schema } from "effect";
import { afterAll, beforeAll, expect, it } from "vitest";
import { planPrompt } from "../../../src/domain/tables/model/prompt.ts";
import { realOllama } from "../../support/ollama.ts";
import { ORDERS, scanOf } from "../../support/tables.ts";

let ollama: Awaited<ReturnType<typeof realOllama>>;
beforeAll(async () => void (ollama = await realOllama()));
afterAll(() => ollama.close());

it.each<[string, string, string?]>([
  ["every type", ORDERS, "Unpaid orders over 5 in North or Atlantis in 2024, with no price, by month"],
  ["text alone", "name,city\nAnn,Oslo\n"],
  ["numbers alone", "a,b\n1,2\n"],
  ["awkward names", '"say ""hi""",a\\b,größe (m²),名前,none,$&\nx,1,2,y,z,w\n'],
])("Ollama holds a model to the plan's schema for a table of %s", async (_, table, task = "How many?") => {
  const { schema } = planPrompt(task, scanOf(table, task), 10_000);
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
