// A group-by through the MCP server, beside bare DuckDB on a clean CSV and pandas on a messy one. Linux only.
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../test/support/scratch.ts";
import { benchFolder, memoryMb, printTable } from "../support/measure.ts";
import { writeOrders } from "../tables/orders.ts";
import { run, runPython } from "../tables/python.ts";

const FILES = (process.env.LAB_BENCH_TABLES ?? "clean 1000,messy 1000,clean 5000").split(",");

function cpuSeconds(pid: number) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ").slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** The server's and DuckDB's process together, their starts included. */
async function ours(folder: string, file: string) {
  await using box = scratch();
  const { call, pid } = await box.connect({ cwd: folder });
  const pids = () => [
    pid,
    ...readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number),
  ];
  const ofAll = (measure: (pid: number) => number) => pids().reduce((sum, each) => sum + measure(each), 0);
  const timed = async (sql: string) => {
    const before = ofAll(cpuSeconds);
    const { query, reason } = await call("summarize_context", { sql, file_paths: [file], use_model: false });
    if (!query) throw new Error(reason);
    return { result: query.result as Array<{ n: number }>, cpu: ofAll(cpuSeconds) - before };
  };
  const { result } = await timed("SELECT region, sum(amount) AS n FROM t GROUP BY 1");
  const cpu = ofAll(cpuSeconds);
  const again = await timed("SELECT region, avg(amount) FROM t WHERE amount > 100 GROUP BY 1");
  const mb = ofAll(memoryMb);
  const other = await timed("SELECT product, sum(quantity) FROM t GROUP BY 1 ORDER BY 2 DESC LIMIT 3");
  return {
    sum: result.reduce((sum, { n }) => sum + n, 0),
    cpu,
    again: again.cpu,
    other: other.cpu,
    mb,
  };
}

/** Returns the exact sum of the amounts. Past 1 GB the same 50 MB of rows are repeated, which is much quicker to write. */
function write(file: string, mb: number, isMessy: boolean) {
  const times = mb > 1000 && !isMessy ? Math.round(mb / 50) : 1;
  const { sum } = writeOrders(file, (mb / times) * 1e6, isMessy);
  const first = times > 1 ? readFileSync(file) : Buffer.of();
  for (let copy = 1; copy < times; copy++) appendFileSync(file, first.subarray(first.indexOf("\n") + 1));
  return sum * times;
}

export default async function tables() {
  const folder = benchFolder("tables");
  const file = join(folder, "orders.csv");
  const lines = [];
  for (const name of FILES) {
    const isMessy = name.startsWith("messy");
    const exact = write(file, Number(name.split(" ")[1]), isMessy);
    try {
      const own = await ours(folder, file);
      const script = join(import.meta.dirname, "..", "tables", "duckdb-group.ts");
      const peer = JSON.parse(
        isMessy ? await runPython("pandas_group.py", file) : (await run(process.execPath, [script, file])).stdout,
      );
      if ([own, peer].some(({ sum }) => Math.abs(sum / exact - 1) > 1e-9))
        throw new Error(`A sum of ${name} is wrong.`);
      lines.push({
        "CSV, MB": name,
        "CPU s": own.cpu,
        peer: isMessy ? "pandas" : "DuckDB",
        "against it": own.cpu / peer.cpu,
        "second query": own.again / own.cpu,
        "one on other columns": own.other / own.cpu,
        "peak MB": Math.round(own.mb),
        "the peer's": Math.round(peer.mb),
      });
    } finally {
      rmSync(file);
    }
  }
  printTable(lines);
}
