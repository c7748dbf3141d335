import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../test/support/scratch.ts";
import { kernel, PACKAGE } from "../discovery/kernel.ts";
import { cpuMs, median, memoryMb, printTable, time } from "../support/measure.ts";

/** From some hundreds of files to all 78,000. */
const FOLDERS = ["kernel", "drivers/net", "arch", "."];

const TASKS = [
  "how pages are reclaimed under memory pressure",
  "congestion window update after packet loss",
  "spin_lock_irqsave",
  "journal commit and checkpoint",
  "interrupt handler registration",
  "load balancing across cpus",
  "Unable to handle kernel paging request at virtual address",
  "how signals are delivered to a thread",
  "dma_map_single",
  "queue timeout and reset handling",
  "parse the kernel command line",
];

const ripgrep = (cwd: string) =>
  time(() => spawnSync("rg", ["-j1", "-c", "mutex_lock", "."], { cwd, stdio: "ignore" }));

async function measure(root: string, folder: string) {
  const cwd = join(root, folder);
  await ripgrep(cwd);
  await using box = scratch();
  const server = await box.connect({ cwd });
  const find = (task: string, { call } = server) => call("find_relevant_context", { task, use_model: false });
  let files = 0;
  const first = await time(async () => (files = (await find(TASKS[0]!)).searched.files));
  const cpu = cpuMs(server.pid) / 1000;
  const [later, passes] = [[] as number[], [] as number[]];
  for (const task of TASKS.slice(1)) {
    later.push(await time(() => find(task)));
    passes.push(await ripgrep(cwd));
  }
  const laterCpu = (cpuMs(server.pid) / 1000 - cpu) / later.length;
  const memory = memoryMb(server.pid);
  const restarted = await box.connect({ cwd });
  const again = await time(() => find(TASKS[1]!, restarted));
  const pass = median(passes);
  const index = join(box.env.LAB_CACHE_DIR!, "index");
  return {
    folder,
    files,
    "ripgrep ms": Math.round(pass),
    "first call ms": Math.round(first),
    "first / ripgrep": first / pass,
    "first, CPU s": cpu,
    "later call ms": median(later),
    "later / ripgrep": median(later) / pass,
    "later, CPU ms": laterCpu * 1000,
    "new process / ripgrep": again / pass,
    "peak MB": Math.round(memory),
    "index MB": readdirSync(index).reduce((sum, name) => sum + statSync(join(index, name)).size, 0) / 2 ** 20,
  };
}

export default async function () {
  if (spawnSync("rg", ["--version"]).error) return console.log("Not run: ripgrep (rg) is not on the PATH.");
  let root: string;
  try {
    root = kernel();
  } catch {
    return console.log(`Not run: Debian's ${PACKAGE} could not be fetched with apt-get.`);
  }
  const rows = [];
  for (const folder of FOLDERS) rows.push(await measure(root, folder));
  console.log(
    "Linux 6.1 through the MCP server, against one single-threaded ripgrep pass. Each later call is a new task.\n",
  );
  printTable(rows);
}
