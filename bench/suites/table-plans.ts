// Questions on a table through the MCP server, with no model and with each installed one: right, wrong or unanswered.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { realOllama } from "../../test/support/ollama.ts";
import { scratch } from "../../test/support/scratch.ts";
import { benchFolder, median, printTable, time } from "../support/measure.ts";
import { writeOrders } from "../tables/orders.ts";
import { questionsOn } from "../tables/questions.ts";

const MODELS = ["smollm2-360m-instruct", "smollm2-1.7b-instruct"];

async function grade(model: string | undefined, env: Record<string, string> = {}) {
  const config = model === undefined ? "use_model = false" : `model = "${model}"\nwait_seconds = 180`;
  await using box = scratch({ files: { "bridge.toml": config }, env });
  const file = join(box.project, "orders.csv");
  writeOrders(file, 500_000);
  const server = await box.connect({ env: { LAB_CONFIG: join(box.project, "bridge.toml") } });
  const score = { right: 0, wrong: 0, unanswered: 0, "answered by the model's plan": 0 };
  const times: number[] = [];
  for (const [task, expected] of questionsOn(readFileSync(file, "utf8"))) {
    const ask = async () => {
      const { query } = await server.call("summarize_context", { task, file_paths: ["orders.csv"] });
      const isRight = (cell: unknown) => cell === expected || Math.abs(Number(cell) - Number(expected)) < 1e-4;
      score[!query ? "unanswered" : Object.values(query.result[0] ?? {}).some(isRight) ? "right" : "wrong"]++;
      if (query?.by === "model") score["answered by the model's plan"]++;
    };
    times.push(await time(ask));
  }
  return { model: model ?? "none", ...score, "median s": median(times) / 1000 };
}

export default async function tablePlans() {
  const rows = [await grade(undefined)];
  if (process.env.LAB_BENCH_NO_MODEL || !existsSync(join(benchFolder("models"), "manifests"))) {
    console.log("No real model is used.\n");
  } else {
    await using ollama = await realOllama({ models: benchFolder("models") });
    for (const model of MODELS) rows.push(await grade(model, ollama.env));
  }
  printTable(rows);
}
