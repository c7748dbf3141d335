import { realOllama } from "../../test/support/ollama.ts";
import { benchFolder } from "./measure.ts";

/** An Ollama over the models that bench/import-model.ts has imported, and their names, smallest first. */
export async function realModels() {
  const server = await realOllama({ models: benchFolder("models") });
  const { models } = (await (await fetch(`${server.url}/api/tags`)).json()) as {
    models: Array<{ name: string; size: number }>;
  };
  if (models.length === 0)
    console.log("No real model is imported. Run: node bench/import-model.ts HuggingFaceTB/SmolLM2-1.7B-Instruct\n");
  return { ...server, names: models.toSorted((a, b) => a.size - b.size).map(({ name }) => name) };
}
