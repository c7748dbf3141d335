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

/**
 * The model to measure, with the config and environment that reach it. It is LAB_BENCH_MODEL or else the largest imported
 * one. With LAB_BENCH_ENDPOINT, the OpenAI-compatible server there runs it.
 */
export async function realModel() {
  const { LAB_BENCH_ENDPOINT: endpoint, LAB_BENCH_MODEL: named } = process.env;
  if (endpoint && named) {
    const config = `provider = "openai_compatible"\nendpoint = "${endpoint}"\nmodel = "${named}"\n`;
    return { name: named, config, env: {}, [Symbol.asyncDispose]: async () => {} };
  }
  const server = await realModels();
  const name = named ?? server.names.at(-1);
  return name ? { ...server, name, config: `model = "${name}"\n` } : void (await server.close());
}
