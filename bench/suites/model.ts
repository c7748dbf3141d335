// A real model on real material: its answers to the cases that were kept aside, and its `thorough` lists.
// It uses the largest imported model, or the OpenAI-compatible server at LAB_BENCH_ENDPOINT with LAB_BENCH_MODEL.
// LAB_BENCH_SET=tuning takes the other set. LAB_BENCH_CASES=questions or lists runs only that part.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { scratch, writeFiles } from "../../test/support/scratch.ts";
import { aside } from "../model/aside-set.ts";
import { unpackMaterial, writeCases } from "../model/cases.ts";
import { tuning } from "../model/tuning-set.ts";
import { benchFolder, printTable } from "../support/measure.ts";
import { realModel } from "../support/real-models.ts";

const { LAB_BENCH_SET, LAB_BENCH_CASES } = process.env;
const set = LAB_BENCH_SET === "tuning" ? tuning : aside;

export default async function model() {
  await using backend = await realModel();
  if (!backend) return;
  const config = `${backend.config}wait_seconds = 3000\ntimeout_seconds = 900\nmax_requested_bytes = 100000\n`;
  await using box = scratch({ files: { "lab.toml": config }, env: { ...backend.env, LAB_CONFIG: "lab.toml" } });
  const folder = benchFolder("model-cases");
  unpackMaterial(folder, set);
  if (LAB_BENCH_CASES !== "lists") await questions(box, folder, backend.name);
  if (LAB_BENCH_CASES !== "questions") await lists(box, folder);
}

type Box = ReturnType<typeof scratch>;

async function questions(box: Box, folder: string, name: string) {
  const options = ["--paired", "--model", name, "--cases", writeCases(folder, set), "--json"];
  const { stdout, stderr, code } = await box.cli(["benchmark", ...options]);
  if (code !== 0) throw new Error(stderr);
  writeFileSync(join(folder, "results.json"), stdout);
  const [without, { kinds, tokens, attempts, evidence_found, evidence_sought }] = JSON.parse(stdout);
  printTable(kinds);
  console.log(
    `${evidence_found} of ${evidence_sought} replies quote the answer, and ${without.evidence_found} with no model.`,
  );
  console.log(`${name} spent ${Math.round(tokens / attempts)} tokens a question. Each result is in ${folder}.\n`);
}

/** Whether a claim has an item, and not only as part of a longer name. */
const has = (claim: string, item: string) =>
  claim
    .split(item)
    .some(
      (before, at, parts) => at < parts.length - 1 && !/[\w-]$/.test(before) && !/^[\w-]/.test(parts[at + 1] ?? ""),
    );

async function lists(box: Box, folder: string) {
  const server = await box.connect();
  const rows = [];
  for (const [path, chars, task, pattern] of set.lists) {
    const text = readFileSync(join(folder, path), "utf8")
      .slice(0, chars)
      .replace(/[^\n]*$/, "");
    writeFiles(box.project, { [basename(path)]: text });
    const wanted = [...new Set(text.match(pattern))];
    const args = { task, file_paths: [basename(path)], thorough: true, max_bytes: 100_000 };
    const reply = await server.call("summarize_context", args);
    if (reply.status === "error") throw new Error(reply.reason);
    const claims: string[] = (reply.findings ?? []).map(({ claim }: { claim: string }) => claim);
    const found = wanted.filter((item) => claims.some((claim) => has(claim, item)));
    const right = claims.filter((claim) => wanted.some((item) => has(claim, item)));
    rows.push({ task, items: wanted.length, found: found.length, listed: claims.length, right: right.length });
  }
  printTable(rows);
}
