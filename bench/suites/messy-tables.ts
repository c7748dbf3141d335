// One query on each of 100 messy tables that real programs saved. A wrong figure is silent unless the first line doubts it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../test/support/scratch.ts";
import { benchFolder, printTable } from "../support/measure.ts";
import { runPython } from "../tables/python.ts";

const SEED = process.env.LAB_BENCH_SEED ?? "1";

function verdictOn(reply: string, truth: number) {
  if (reply.startsWith("error")) return "error";
  const figure = Number(reply.split("\n")[2]?.slice(2));
  const isRight = Math.abs(figure - truth) <= 1e-6 * Math.max(1, Math.abs(truth));
  return `${isRight ? "right" : "wrong"}${reply.startsWith("in doubt") ? ", in doubt" : ""}`;
}

export default async function messyTables() {
  const folder = benchFolder(`messy-tables-${SEED}`);
  if (!existsSync(join(folder, "cases.json"))) await runPython("messy_tables.py", folder, SEED, "100");
  await using box = scratch({ env: { LAB_REPLY_FORMAT: "text" } });
  const server = await box.connect({ cwd: folder });
  const counts: Record<string, number> = { right: 0, "right, in doubt": 0, error: 0, "wrong, in doubt": 0, wrong: 0 };
  for (const { file, sql, truth, messes } of JSON.parse(readFileSync(join(folder, "cases.json"), "utf8"))) {
    const reply = await server.raw("summarize_context", { sql, file_paths: [file], use_model: false });
    const verdict = verdictOn(reply, truth);
    counts[verdict]!++;
    if (verdict !== "right")
      console.log(`${verdict}: ${file} (${messes}) ${sql} = ${truth}\n  ${reply.split("\n")[0]}`);
  }
  printTable([counts]);
}
