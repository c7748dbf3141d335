// Incidents in a service's logs, the speed of finding patterns, and a loop of edits and test runs.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../test/support/scratch.ts";
import { benchFolder, cpuMs, median, memoryMb, printTable } from "../support/measure.ts";
import { FORMATS, incident } from "./incidents.ts";
import { largeLog, logFolder } from "./large-logs.ts";

/** The tests use the first seeds. */
const SEEDS = Array.from({ length: 40 }, (_, at) => 1000 + at);
const TEXT = { env: { LAB_REPLY_FORMAT: "text" } };

const python = (() => {
  const folder = benchFolder("logs-py");
  return (...args: string[]) => {
    if (!existsSync(join(folder, "bin", "pytest"))) {
      execFileSync("python3", ["-m", "venv", folder]);
      execFileSync(join(folder, "bin", "pip"), ["install", "--quiet", "drain3", "pytest"], { stdio: "ignore" });
    }
    return [join(folder, "bin", "python"), ...args] as const;
  };
})();

export async function incidents() {
  await using box = scratch(TEXT);
  const server = await box.connect();
  const whole = Object.fromEntries(FORMATS.map((format) => [format, 0]));
  for (const seed of SEEDS) {
    const { files, expected } = incident(seed, 50_000);
    box.write(files);
    const input = { task: "Why could customers not pay?", file_paths: Object.keys(files), use_model: false };
    const reply = await server.raw("summarize_context", input);
    if (expected.every((part) => reply.includes(part))) whole[FORMATS[seed % FORMATS.length]!]!++;
  }
  console.log(`Incidents whose cause, span and count are in one reply, of ${SEEDS.length / FORMATS.length} each.\n`);
  printTable([whole]);
}

/** Drain3 with numbers masked, as its manual advises. It prints its processor seconds. */
const DRAIN = `
import sys, time
from drain3 import TemplateMiner
from drain3.masking import MaskingInstruction
from drain3.template_miner_config import TemplateMinerConfig
config = TemplateMinerConfig()
config.masking_instructions = [MaskingInstruction(r"\\b\\w*\\d\\w*", "N")]
miner = TemplateMiner(config=config)
for line in open(sys.argv[1]): miner.add_log_message(line[24:])
print(time.process_time())`;

function serviceLog() {
  const path = join(logFolder, "service-100.log");
  if (!existsSync(path)) appendFileSync(path, Object.values(incident(0, 1_530_000).files).join(""));
  return path;
}

export async function questions() {
  if (process.platform !== "linux") return console.log("Processor time is read from /proc, on Linux only.\n");
  const rows = [];
  for (const [log, path, tasks] of [
    ["a service", serviceLog(), ["What happened?", "When did the pool run dry?", "What did request 00db64a5 do?"]],
    ["tests", largeLog("tests", 100), ["Why did it fail?", "Is the ledger closed?", "invoice refund"]],
  ] as const) {
    await using box = scratch();
    const server = await box.connect({ cwd: logFolder });
    await server.call("analyze_test_output", { output: "ready", use_model: false });
    const seconds: number[] = [];
    for (const task of tasks) {
      const before = cpuMs(server.pid);
      await server.call("summarize_context", { task, file_paths: [path], use_model: false });
      seconds.push((cpuMs(server.pid) - before) / 1000);
    }
    rows.push(...tasks.map((task, at) => ({ log, task, seconds: seconds[at]!, share: seconds[at]! / seconds[0]! })));
  }
  console.log("Questions in a row on 100 MB, in processor time, as a share of the first.\n");
  printTable(rows);
  return rows[0]!.seconds;
}

export async function patterns() {
  const ours = await questions();
  if (ours === undefined) return;
  const [program, ...args] = python("-c", DRAIN, serviceLog());
  const drain = Number(execFileSync(program, args, { encoding: "utf8" }));
  printTable([{ "Drain3, s": drain, "ours, s": ours, "our speed": drain / ours }]);
}

export async function manyPatterns() {
  if (process.platform !== "linux") return;
  await using box = scratch();
  const server = await box.connect({ cwd: logFolder });
  const path = largeLog("varied", 1000);
  await server.call("summarize_context", { task: "What happened?", file_paths: [path], use_model: false });
  printTable([{ log: "1 GB in which no two lines are alike", "server's peak, MB": memoryMb(server.pid) }]);
  rmSync(path);
}

const SHOP = `
import json, pathlib, pytest
BROKEN = json.loads(pathlib.Path("broken.json").read_text())

def price(order, rates):
    total = sum(line["cents"] * line["count"] for line in order["lines"])
    if order["id"] in BROKEN and order["id"] % 2:
        return total * rates[order["currency"].lower()]
    return total * rates[order["currency"]] + (order["id"] in BROKEN)

@pytest.mark.parametrize("number", range(60))
def test_price(number):
    order = {"id": number, "currency": ["EUR", "USD", "GBP"][number % 3], "lines": [{"cents": 100, "count": number}]}
    rates = {"EUR": 1, "USD": 2, "GBP": 3}
    assert {"id": number, "total": price(order, rates)} == {"id": number, "total": 100 * number * rates[order["currency"]]}
`;

/** Each edit fixes one test, and every second one breaks another. */
export async function editLoop() {
  await using box = scratch({ files: { "test_shop.py": SHOP } });
  const sizes = [];
  for (const broken of [
    [1, 2, 3, 4, 5, 6, 7],
    [2, 3, 4, 5, 6, 7, 8],
    [3, 4, 5, 6, 7, 8],
    [4, 5, 6, 7, 8, 9],
    [5, 6, 7, 8, 9],
  ]) {
    box.write({ "broken.json": JSON.stringify(broken) });
    sizes.push(Buffer.byteLength((await box.cli(["run", "--", ...python("-m", "pytest")])).stdout));
  }
  const [first = 0, ...later] = sizes;
  printTable([{ "digests, bytes": sizes.join(", "), second: later[0]! / first, median: median(later) / first }]);
}
