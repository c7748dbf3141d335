// A group-by through the MCP server, beside bare DuckDB on a clean CSV and pandas on a messy one. Linux only.
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { scratch } from "../../test/support/scratch.ts";
import { benchFolder, memoryMb, printTable } from "../support/measure.ts";
import { writeOrders } from "../tables/orders.ts";
import { run, runPython } from "../tables/python.ts";

const FILES = (process.env.LAB_BENCH_TABLES ?? "clean 1000,messy 1000,messy 1000 with no total,clean 5000").split(",");
const ROUNDS = Number(process.env.LAB_BENCH_ROUNDS ?? 3);

type Seconds = { wall: number; cpu: number };

function cpuSeconds(pid: number) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ").slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** The server's and DuckDB's process together, their starts included. */
async function ours(folder: string, file: string) {
  let last = { wall: performance.now() / 1000, cpu: 0 };
  await using box = scratch();
  const { call, pid } = await box.connect({ cwd: folder });
  const children = () => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  const ofAll = (measure: (pid: number) => number) =>
    children().reduce((sum, each) => sum + measure(Number(each)), measure(pid));
  const lap = (): Seconds => {
    const before = last;
    last = { wall: performance.now() / 1000, cpu: ofAll(cpuSeconds) };
    return { wall: last.wall - before.wall, cpu: last.cpu - before.cpu };
  };
  const timed = async (sql: string) => {
    const { query, reason } = await call("summarize_context", { sql, file_paths: [file], use_model: false });
    if (!query) throw new Error(reason);
    return { ...lap(), sum: (query.result as Array<{ n: number }>).reduce((sum, { n }) => sum + n, 0) };
  };
  const first = await timed("SELECT region, sum(amount) AS n FROM t GROUP BY 1");
  const same = await timed("SELECT region, avg(amount) FROM t WHERE amount > 100 GROUP BY 1");
  const other = await timed("SELECT product, sum(quantity) FROM t GROUP BY 1 ORDER BY 2 DESC LIMIT 3");
  // The pause lasts until the process has loaded what it loads ahead.
  for (let cpu = -1; ofAll(cpuSeconds) - cpu > 0.05; await setTimeout(500)) cpu = ofAll(cpuSeconds);
  const pause = lap();
  const later = await timed("SELECT year(date), sum(amount) FROM t GROUP BY 1");
  return { first, same, other, pause, later, mb: ofAll(memoryMb) };
}

async function peerOn(file: string, isMessy: boolean, hasTotal: boolean) {
  const start = performance.now();
  const script = join(import.meta.dirname, "..", "tables", "duckdb-group.ts");
  const printed = isMessy
    ? await runPython("pandas_group.py", file, String(Number(hasTotal)))
    : (await run(process.execPath, [script, file], { env: {} })).stdout;
  return { ...JSON.parse(printed), wall: (performance.now() - start) / 1000 } as Seconds & { sum: number; mb: number };
}

/** Returns the exact sum of the amounts. Past 1 GB the same 50 MB of rows are repeated, which is much quicker to write. */
function write(file: string, mb: number, isMessy: boolean, hasTotal: boolean) {
  const times = mb > 1000 && !isMessy ? Math.round(mb / 50) : 1;
  const { sum } = writeOrders(file, (mb / times) * 1e6, isMessy, hasTotal);
  const first = times > 1 ? readFileSync(file) : Buffer.of();
  for (let copy = 1; copy < times; copy++) appendFileSync(file, first.subarray(first.indexOf("\n") + 1));
  return sum * times;
}

export default async function tables() {
  const folder = benchFolder("tables");
  const file = join(folder, "orders.csv");
  const lines = [];
  for (const name of FILES) {
    const [isMessy, mb] = [name.startsWith("messy"), Number(name.split(" ")[1])];
    const hasTotal = isMessy && !name.endsWith("no total");
    const exact = write(file, mb, isMessy, hasTotal);
    try {
      const round = async () => ({ ...(await ours(folder, file)), peer: await peerOn(file, isMessy, hasTotal) });
      const rounds = [await round()];
      while (rounds.length < ROUNDS && mb <= 1000) rounds.push(await round());
      if (rounds.some(({ first, peer }) => [first, peer].some(({ sum }) => !(Math.abs(sum / exact - 1) < 1e-11))))
        throw new Error(`A sum of ${name} is wrong.`);
      // Other work on the machine only ever adds time, so each side is judged by its best round.
      const best = (step: "first" | "same" | "other" | "pause" | "later" | "peer", time: keyof Seconds) =>
        Math.min(...rounds.map((each) => each[step][time]));
      for (const time of ["wall", "cpu"] as const)
        lines.push({
          "CSV, MB": name,
          time,
          s: best("first", time),
          peer: isMessy ? "pandas" : "DuckDB",
          "against it": best("first", time) / best("peer", time),
          "second query": best("same", time) / best("first", time),
          "on other columns": best("other", time) / best("first", time),
          "after a pause": best("later", time) / best("first", time),
          "the pause, s": best("pause", time),
          "peak MB": Math.round(Math.max(...rounds.map((each) => each.mb))),
          "the peer's": Math.round(Math.max(...rounds.map(({ peer }) => peer.mb))),
        });
    } finally {
      rmSync(file);
    }
  }
  printTable(lines);
}
