// The profile of a CSV through the MCP server, beside Papa Parse and pandas. Every time includes starting the process.
import { execFile } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { scratch } from "../../test/support/scratch.ts";
import { benchFolder, memoryMb, printTable, time } from "../support/measure.ts";
import { writeOrders } from "../tables/orders.ts";

type Line = Record<string, string | number>;

const run = promisify(execFile);
const SIZES_MB = (process.env.LAB_BENCH_TABLE_MB ?? "10,100,1000").split(",").map(Number);
const PLAN = JSON.stringify({ group: ["region"], aggregate: [{ fn: "sum", column: "amount" }] });
const script = (name: string) => join(import.meta.dirname, "..", "tables", name);

/** CPU seconds of a live process, which a busy machine disturbs less than the clock. Linux only. */
function cpuSeconds(pid: number) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ").slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

async function pandasPython() {
  const venv = benchFolder("tables-py");
  const python = join(venv, "bin", "python");
  try {
    if (!existsSync(python)) await run("python3", ["-m", "venv", venv]);
    await run(python, ["-m", "pip", "install", "--quiet", "pandas"]);
    return python;
  } catch {
    console.log("pandas could not be installed, so it is left out.\n");
    return undefined;
  }
}

async function peer(command: string, name: string, file: string) {
  const start = performance.now();
  const { sum, mb, cpu } = JSON.parse((await run(command, [script(name), file])).stdout);
  return { ms: performance.now() - start, sum, mb, cpu };
}

/** A question, and then a plan, on one server that is pinged all the while. */
async function ours(folder: string, file: string) {
  await using box = scratch();
  const start = performance.now();
  const server = await box.connect({ cwd: folder });
  const ask = (task: string) => server.call("summarize_context", { task, file_paths: [file], use_model: false });
  const { table } = await ask("Which orders did customer4242@example.com place?");
  const [ms, cpu] = [performance.now() - start, cpuSeconds(server.pid)];

  const pings: number[] = [];
  let done = false;
  const plan = time(() => ask(PLAN)).finally(() => (done = true));
  for (; !done; await sleep(20)) pings.push(await time(() => server.client.ping()));
  const { sum } = table.columns.find(({ name }: { name: string }) => name === "amount");
  const [planMs, planCpu] = [await plan, cpuSeconds(server.pid) - cpu];
  return { ms, cpu, sum, mb: memoryMb(server.pid), planMs, planCpu, pingMs: Math.max(...pings) };
}

export default async function tables() {
  const folder = benchFolder("tables");
  const python = await pandasPython();
  const profiles: Line[] = [];
  const plans: Line[] = [];
  for (const size of SIZES_MB) {
    const file = join(folder, "orders.csv");
    const exact = writeOrders(file, size * 1e6).sum;
    const own = await ours(folder, file);
    const results = {
      LocalAgentBridge: own,
      "Papa Parse": await peer(process.execPath, "papa-profile.ts", file),
      ...(python && { pandas: await peer(python, "pandas_profile.py", file) }),
    };
    rmSync(file);
    for (const [reader, { ms, cpu, mb, sum }] of Object.entries(results)) {
      profiles.push({
        "CSV, MB": size,
        reader,
        "MB/s": (size * 1000) / ms,
        "time, against ours": ms / own.ms,
        "CPU s": cpu,
        "peak MB": Math.round(mb),
        "exact sum": sum === exact ? "yes" : "no",
      });
    }
    plans.push({
      "CSV, MB": size,
      "then a grouped sum, s": own.planMs / 1000,
      "its CPU s": own.planCpu,
      "slowest ping meanwhile, ms": own.pingMs,
    });
  }
  printTable(profiles);
  printTable(plans);
}
