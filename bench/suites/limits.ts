// Each limit that the manual states, just below and past it, with the kernel capping the product's memory.
// LAB_BENCH_CASES=TEXT runs the trials whose subject or name holds the text.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch } from "../../test/support/scratch.ts";
import { cappedProduct, CAP_MB } from "../limits/capped.ts";
import type { Trial } from "../limits/trial.ts";
import { printTable } from "../support/measure.ts";

const REFUSAL_SECONDS = 10;
const subjects = join(import.meta.dirname, "..", "limits", "subjects");

async function attempt({ name, prepare, run, expect, seconds = REFUSAL_SECONDS }: Trial) {
  await using box = scratch();
  await prepare?.(box);
  await using product = cappedProduct(box);
  const began = performance.now();
  const late = sleep(seconds * 1000, `no answer in ${seconds} s`, { ref: false });
  const text = await Promise.race([run(product).catch(String), late]);
  const held = expect.test(text);
  if (!held) process.exitCode = 1;
  return {
    trial: name,
    s: (performance.now() - began) / 1000,
    "peak MB": Math.round(product.peakMb()),
    "processor s": product.cpuSeconds(),
    result: held ? "held" : `FAILED: ${text.replaceAll(/\s+/g, " ").slice(0, 300)}`,
  };
}

export default async function limits() {
  if (spawnSync("prlimit", ["--version"]).status !== 0) return console.log("Left out: it needs Linux's prlimit.\n");
  const rows = [];
  for (const file of readdirSync(subjects)) {
    const subject = parse(file).name;
    const trials: Trial[] = (await import(`../limits/subjects/${file}`)).default;
    for (const trial of trials.filter(({ name }) => `${subject} ${name}`.includes(process.env.LAB_BENCH_CASES ?? "")))
      rows.push({ subject, ...(await attempt(trial)) });
  }
  console.log(`Each process may write to ${CAP_MB} MB of memory.\n`);
  printTable(rows);
}
