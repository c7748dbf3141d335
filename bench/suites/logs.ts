import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { program, repository, scratch } from "../../test/support/scratch.ts";
import { cases, folder, peers, type Result, scorer } from "../logs/corpus.ts";
import { largeLog, logFolder, NEEDLE } from "../logs/large-logs.ts";
import { editLoop, incidents, manyPatterns, patterns } from "../logs/over-time.ts";
import { memoryMb, printTable, race } from "../support/measure.ts";

type Server = Awaited<ReturnType<ReturnType<typeof scratch>["connect"]>>;

async function analyze(server: Server, input: object) {
  const reply = await server.call("analyze_test_output", { ...input, use_model: false });
  if (reply.status === "error") throw new Error(reply.reason);
  const text = (reply.evidence ?? []).map((entry: { text?: string }) => entry.text ?? "").join("\n");
  return { text, outcome: reply.outcome };
}

function recallRow(selector: string, results: Result[]) {
  const figures = scorer.summarise(results);
  return {
    selector,
    recall: figures.recall,
    complete: figures.complete,
    "over 500 KB": figures.large.recall,
    "false passes": figures.falsePasses,
    "wrong verdicts": figures.wrongVerdicts,
    "unknown, %": (100 * figures.unknownVerdicts) / figures.cases,
    "bytes of text": figures.meanBytes,
  };
}

async function recall() {
  await using box = scratch();
  const server = await box.connect({ cwd: folder });
  const results: Record<string, Result[]> = { LocalAgentBridge: [] };
  for (const each of cases) {
    results.LocalAgentBridge!.push(scorer.judge(each, await analyze(server, { file_paths: [each.file] })));
    const log = peers.forms(each, folder);
    for (const [name, select] of Object.entries(peers.baselines)) {
      (results[name] ??= []).push(scorer.judge(each, { text: select(log), outcome: peers.lastLinesVerdict(log) }));
    }
  }
  console.log(
    `Labelled failure lines in the reply, on ${cases.length} logs. A baseline's verdict is from its last 20 lines.\n`,
  );
  const projects = [...new Set(cases.map(({ repo }) => repo))].sort();
  const heldOut = results.LocalAgentBridge!.filter(({ repo }) => projects.indexOf(repo) % 2 === 1);
  const rows = Object.entries({ "LocalAgentBridge, every second project": heldOut, ...results });
  printTable(rows.map(([name, own]) => recallRow(name, own)));
}

/** The labelled set has almost no run that passed or was killed; the tests' recordings of real runners do. */
async function verdicts() {
  const recordings = join(repository, "test", "domain", "logs", "fixtures");
  await using box = scratch();
  const server = await box.connect();
  const counts = Object.fromEntries(
    ["passed", "failed", "killed"].map((run) => [run, { run, passed: 0, failed: 0, unknown: 0 }]),
  );
  for (const file of readdirSync(recordings)) {
    const row = counts[/(\w+)\.log$/.exec(file)![1]!];
    const { outcome } = await analyze(server, { output: readFileSync(join(recordings, file), "utf8") });
    if (row) row[outcome as "passed"]++;
  }
  console.log("Outcomes of recorded runs, with no exit code.\n");
  printTable(Object.values(counts));
}

async function countLines(path: string) {
  let lines = 0;
  await once(
    createInterface({ input: createReadStream(path), crlfDelay: Infinity }).on("line", () => lines++),
    "close",
  );
  return lines;
}

async function throughput() {
  await using box = scratch();
  const server = await box.connect({ cwd: logFolder });
  const rows = [];
  for (const [log, kind, task] of [
    ["generated tests", "tests"],
    ["real CI logs, end to end", "real"],
    ["a different failure on each line", "failures"],
    ["generated tests, with a question that most lines match", "tests", "invoice refund"],
    ["real CI logs, with a question", "real", "test warning"],
  ] as const) {
    const path = largeLog(kind, 100);
    const input = { file_paths: [path], use_model: false };
    const ours = () => (task ? server.call("summarize_context", { ...input, task }) : analyze(server, input));
    const ms = await race(3, { readline: () => countLines(path), ours });
    rows.push({
      "100 MB of": log,
      "readline, ms": ms.readline,
      "ours, ms": ms.ours,
      "our speed": ms.readline / ms.ours,
    });
  }
  printTable(rows);
}

async function memory() {
  if (process.platform !== "linux") return console.log("Peak memory is read from /proc, on Linux only.\n");
  const rows = [];
  for (const [log, kind, megabytes] of [
    ["1 GB", "tests", 1000],
    ["100 MB of real CI logs", "real", 100],
    ["one line of 100 MB", "oneLine", 100],
  ] as const) {
    await using box = scratch();
    const server = await box.connect({ cwd: logFolder });
    const path = largeLog(kind, megabytes);
    const { text } = await analyze(server, { file_paths: [path] });
    const found = kind === "real" ? "" : String(text.includes(NEEDLE));
    rows.push({ log, "server's peak, MB": memoryMb(server.pid), "the one failure is found": found });
    if (megabytes > 100) rmSync(path);
  }
  printTable(rows);
}

async function start() {
  await using box = scratch({ files: { "empty.js": "" } });
  const node =
    (...args: string[]) =>
    () =>
      spawnSync(process.execPath, args, { cwd: box.project, env: box.env });
  const ms = await race(41, {
    "node empty.js": node("empty.js"),
    "node dist/programs/run.js -- true": node(program("run"), "--", "true"),
    "localagentbridge run -- true": node(join(repository, "bin", "localagentbridge.js"), "run", "--", "true"),
  });
  printTable(Object.entries(ms).map(([command, time]) => ({ command, ms: time, ratio: time / ms["node empty.js"] })));
}

export default async function () {
  for (const measure of [recall, verdicts, incidents, editLoop, patterns, throughput, memory, manyPatterns, start])
    await measure();
}
