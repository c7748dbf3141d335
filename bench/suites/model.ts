// A real model on real material: its answers to the cases that were kept aside, and `thorough` lists.
// It uses the largest imported model, or the OpenAI-compatible server at LAB_BENCH_ENDPOINT with LAB_BENCH_MODEL.
// LAB_BENCH_CASES=lists leaves out the questions.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../test/support/scratch.ts";
import { writeCases } from "../model/cases.ts";
import { benchFolder, printTable } from "../support/measure.ts";
import { realModel } from "../support/real-models.ts";
import { unpack } from "../support/packages.ts";

/** The start of a file of Express 4.21.2, a task, and a pattern whose matches are the items that it asks for. */
const LISTS = [
  ["lib/request.js", 1000, "List the name of every module that is required", /(?<=require\(')[^']+/g],
  ["History.md", 1500, "List the date of every release", /\d{4}-\d\d-\d\d/g],
  ["package.json", 900, "List every email address", /[\w.]+@[\w.-]+\w/g],
] as const;

export default async function model() {
  await using backend = await realModel();
  if (!backend) return;
  const config = `${backend.config}wait_seconds = 3000\ntimeout_seconds = 900\nmax_requested_bytes = 100000\n`;
  await using box = scratch({ files: { "lab.toml": config }, env: { ...backend.env, LAB_CONFIG: "lab.toml" } });
  if (process.env.LAB_BENCH_CASES !== "lists") await questions(box, backend.name);
  await lists(box);
}

type Box = ReturnType<typeof scratch>;

async function questions(box: Box, name: string) {
  const folder = benchFolder("model-cases");
  const cases = writeCases(folder, process.env.LAB_BENCH_HALF === "tuning" ? "tuning" : "aside");
  const { stdout, stderr, code } = await box.cli([
    "benchmark",
    "--paired",
    "--model",
    name,
    "--cases",
    cases,
    "--json",
  ]);
  if (code !== 0) throw new Error(stderr);
  writeFileSync(join(folder, "results.json"), stdout);
  const { kinds, tokens, attempts } = JSON.parse(stdout).at(-1);
  printTable(kinds);
  console.log(`${name} spent ${Math.round(tokens / attempts)} tokens a question. Each result is in ${folder}.\n`);
}

async function lists(box: Box) {
  const folder = benchFolder("model-cases");
  unpack("express", "4.21.2", join(folder, "whole"));
  const server = await box.connect();
  const rows = [];
  for (const [file, chars, task, pattern] of LISTS) {
    const text = readFileSync(join(folder, "whole", file), "utf8")
      .slice(0, chars)
      .replace(/[^\n]*$/, "");
    const wanted = [...new Set(text.match(pattern))];
    const reply = await server.call("summarize_context", { task, text, thorough: true, max_bytes: 100_000 });
    const claims: string[] = (reply.findings ?? []).map(({ claim }: { claim: string }) => claim);
    const found = wanted.filter((item) => claims.some((claim) => claim.includes(item)));
    const right = claims.filter((claim) => wanted.some((item) => claim.includes(item)));
    rows.push({ task, items: wanted.length, found: found.length, listed: claims.length, right: right.length });
  }
  printTable(rows);
}
