// Run by the suite `peers` in a network namespace that has loopback and nothing else.
import { join } from "node:path";
import { program, scratch } from "../../test/support/scratch.ts";
import { installPypdf } from "../documents/pypdf.ts";
import { openServer } from "../speed/stdio-client.ts";
import { type Workload, workloads } from "../speed/workloads.ts";
import { cpuMs, median, printTable, treeCpuMs } from "../support/measure.ts";
import { realModels } from "../support/real-models.ts";
import { type Ask, contextMode, houtini, ours, ripgrep } from "./contenders.ts";
import { peerServers } from "./install.ts";
import { INSTANT, instantModel } from "./instant-model.ts";

const ROUNDS = Number(process.env.LAB_BENCH_ROUNDS ?? 3);
/** Linux counts no less processor time than this. */
const TICK_MS = 10;
/** houtini-lm sends a file whole, which no model's window holds beyond this. */
const REAL_MODEL_FILES = ["small.py", "small.txt", "large.py"];

const entries: Record<string, string> = { ours: program("server"), ...peerServers() };
const chosen = workloads().filter(({ name }) => name.includes(process.env.LAB_BENCH_CASES ?? ""));

/**
 * A new process with an empty cache: from its start to a first answer, and then a second question. In processor
 * time, except with a real model, which works in another process.
 */
async function session(name: string, ask: Ask, workload: Workload, env: Record<string, string> = {}) {
  await using box = scratch({ env });
  const began = performance.now();
  await using server = await openServer({ args: [entries[name]!], env: box.env, cwd: workload.root });
  const reply = await ask(server, workload, 0);
  const spent = () => (env.LOCAL_LLM_PROVIDER === "ollama" ? performance.now() - began : treeCpuMs(server.pid));
  const first = spent();
  await ask(server, workload, 1);
  return { first, next: Math.max(TICK_MS, spent() - first), reply };
}

/** The medians of each contender, run in turns. One that refuses the input has none. */
async function sessions(rounds: number, contenders: Array<() => ReturnType<typeof session>>) {
  const runs = contenders.map(() => [] as Array<Awaited<ReturnType<typeof session>>>);
  for (let round = 0; round < rounds; round++)
    for (const [at, run] of contenders.entries()) runs[at]!.push(...(await run().then(Array.of, () => [])));
  return runs.map((own) => {
    const of = (field: "first" | "next") => median(own.map((run) => run[field]));
    return own[0] && { first: of("first"), next: of("next"), reply: own[0].reply };
  });
}

function commandMs(run: () => unknown) {
  const before = cpuMs(process.pid, "children");
  run();
  return cpuMs(process.pid, "children") - before;
}

const pair = (a: number | undefined, b: number | undefined) =>
  [a, b].map((value) => (value === undefined ? "refused" : Number(value.toPrecision(3)))).join(" / ");

async function evidenceAlone() {
  const pypdf = installPypdf();
  const rows = [];
  for (const workload of chosen) {
    const isPdf = workload.kind === "PDF";
    const [we, they] = await sessions(ROUNDS, [
      () => session("ours", ours(false), workload),
      ...(isPdf ? [] : [() => session("context-mode", contextMode, workload)]),
    ]);
    const other = isPdf ? () => pypdf?.(join(workload.root, workload.file!)) : () => ripgrep(workload);
    const found = [we, they].map((run) => (run && workload.answer.test(run.reply) ? "yes" : "no"));
    rows.push({
      input: workload.name,
      "start to first answer, ms": isPdf ? Math.round(we!.first) : pair(we?.first, they?.first),
      "first, speed-up": they ? they.first / we!.first : "",
      "next question, ms": isPdf ? Math.round(we!.next) : pair(we?.next, they?.next),
      "next, speed-up": they ? they.next / we!.next : "",
      "answer in the reply": isPdf ? found[0]! : found.join(" / "),
      "ripgrep or pypdf, ms": commandMs(other),
      "ripgrep's output, KB": isPdf ? "" : Math.ceil(ripgrep(workload).length / 1000),
    });
  }
  console.log("With no model, as ours / context-mode, which reads no PDF.\n");
  printTable(rows);
}

const withModel = (url: string, model: string) => ({
  LOCAL_LLM_PROVIDER: "openai_compatible",
  LOCAL_LLM_BASE_URL: `${url}/v1`,
  LOCAL_LLM_MODEL: model,
  HOUTINI_LM_ENDPOINT_URL: url,
  HOUTINI_LM_MODEL: model,
});

async function withInstantModel() {
  await using model = await instantModel();
  const rows = [];
  for (const workload of chosen.filter(({ kind }) => kind !== "search" && kind !== "PDF")) {
    const sent: number[] = [];
    const counted = (name: string, ask: Ask, at: number) => async () => {
      model.sent.characters = 0;
      const run = await session(name, ask, workload, withModel(model.url, INSTANT));
      sent[at] = model.sent.characters / 2;
      return run;
    };
    const [we, they] = await sessions(ROUNDS, [counted("ours", ours(true), 0), counted("houtini-lm", houtini, 1)]);
    rows.push({
      input: workload.name,
      "start to first answer, ms": pair(we?.first, they?.first),
      "next question, ms": pair(we?.next, they?.next),
      "characters for the model to read": pair(sent[0], sent[1]),
    });
  }
  console.log("With a model that answers at once, as ours / houtini-lm, which reads no folder or PDF.\n");
  printTable(rows);
}

/** An empty LAB_BENCH_MODEL leaves this out. */
async function withRealModel() {
  if (process.env.LAB_BENCH_MODEL === "") return;
  await using ollama = await realModels();
  const model = process.env.LAB_BENCH_MODEL ?? ollama.names[ollama.names.length >> 1];
  if (!model) return;
  const env = { ...withModel(ollama.url, model), LOCAL_LLM_PROVIDER: "ollama", LOCAL_LLM_BASE_URL: ollama.url };
  const rows = [];
  for (const workload of chosen.filter(({ file = "" }) => REAL_MODEL_FILES.includes(file))) {
    const [we, they] = await sessions(1, [
      () => session("ours", ours(true), workload, env),
      () => session("houtini-lm", houtini, workload, env),
    ]);
    rows.push({
      input: workload.name,
      "first answer, ms": pair(we?.first, they?.first),
      "next question, ms": pair(we?.next, they?.next),
    });
  }
  console.log(`With ${model} on Ollama, as ours / houtini-lm.\n`);
  printTable(rows);
}

await evidenceAlone();
await withInstantModel();
await withRealModel();
