import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { scratch } from "./scratch.ts";
import { scriptedBackend } from "./scripted-backend.ts";

/** A running server in a scratch project, with a config.toml and a scripted model behind it. */
export async function bridge({ config = "", files = {}, env = {}, args = [] as string[], ...backendOptions } = {}) {
  const backend = await scriptedBackend(backendOptions);
  const box = scratch({
    files: { "lab.toml": config, ...files },
    env: { ...backend.env, LAB_CONFIG: "lab.toml", ...env },
  });
  const server = await box.connect({ args });
  const dispose = () => box.close().finally(backend.close);
  return { ...server, box, backend, [Symbol.asyncDispose]: dispose };
}

export function rowsOf({ env }: { env: Record<string, string> }, query: string) {
  using database = new DatabaseSync(join(env.LAB_DATA_DIR!, "bridge.db"), { timeout: 5000 });
  return database.prepare(query).all();
}

/** Numbered paragraphs, each long enough to be a passage of its own. */
export const paragraphs = (count: number, word = "item") =>
  Array.from(
    { length: count },
    (_, at) => `The ${word} number n${at}x. ${"Some more words follow it. ".repeat(14)}`,
  ).join("\n\n");
