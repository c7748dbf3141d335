// Questions on tables through the MCP server, with no model and with each installed one: right, wrong or unanswered.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { realOllama } from "../../test/support/ollama.ts";
import { scratch } from "../../test/support/scratch.ts";
import { unpack } from "../support/packages.ts";
import { benchFolder, median, printTable } from "../support/measure.ts";
import { type Question, rowsOf } from "../tables/answers.ts";
import { writeOrders } from "../tables/orders.ts";
import { ON_PUBLIC_TABLES } from "../tables/public-questions.ts";
import { onOrders } from "../tables/questions.ts";

const MODELS = process.env.LAB_BENCH_MODEL?.split(",") ?? ["smollm2-360m-instruct", "smollm2-1.7b-instruct"];
const SETS = { orders: { "orders.csv": onOrders }, "public tables": ON_PUBLIC_TABLES };

function verdictOn(result: object[] | undefined, expected: Question[1]) {
  if (!result?.[0]) return "no figure";
  const isRight = (cell: unknown) =>
    expected !== null && (cell === expected || Math.abs(Number(cell) - Number(expected)) < 1e-4);
  return Object.values(result[0]).some(isRight) ? "right" : "wrong";
}

async function grade(folder: string, model: string | undefined, env: Record<string, string> = {}) {
  const config = model === undefined ? "use_model = false" : `model = "${model}"\nwait_seconds = 180`;
  await using box = scratch({ files: { "bridge.toml": config }, env });
  const server = await box.connect({ cwd: folder, env: { LAB_CONFIG: join(box.project, "bridge.toml") } });
  const lines = [];
  for (const [set, tables] of Object.entries(SETS)) {
    const score = { right: 0, wrong: 0, "no figure": 0, "by the model's SQL": 0 };
    const times: number[] = [];
    for (const [file, questionsOn] of Object.entries(tables)) {
      for (const [task, expected] of questionsOn(rowsOf(readFileSync(join(folder, file), "utf8")))) {
        const began = performance.now();
        const { query } = await server.call("summarize_context", { task, file_paths: [file] });
        times.push(performance.now() - began);
        const verdict = verdictOn(query?.result, expected);
        if (verdict === "wrong")
          console.log(`Wrong, with ${model ?? "no model"}: ${task} ${JSON.stringify(query.sql)}\n`);
        score[verdict]++;
        if (query?.by === "model") score["by the model's SQL"]++;
      }
    }
    lines.push({ model: model ?? "none", set, ...score, "median s": median(times) / 1000 });
  }
  return lines;
}

export default async function tableQuestions() {
  const source = benchFolder("table-questions");
  const folder = join(source, "data");
  const members = Object.keys(ON_PUBLIC_TABLES).map((file) => `data/${file}`);
  unpack("vega-datasets", "3.2.1", source, members);
  writeOrders(join(folder, "orders.csv"), 500_000);
  const lines = await grade(folder, undefined);
  if (process.env.LAB_BENCH_NO_MODEL || !existsSync(join(benchFolder("models"), "manifests"))) {
    console.log("No real model is used.\n");
  } else {
    await using ollama = await realOllama({ models: benchFolder("models") });
    for (const model of MODELS) lines.push(...(await grade(folder, model, ollama.env)));
  }
  printTable(lines);
}
