// The collector's backfill beside ccusage, a pass with nothing new, and `stats` on a million records.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { fileURLToPath } from "node:url";
import { program, scratch } from "../../test/support/scratch.ts";
import { benchFolder, median, printTable } from "../support/measure.ts";
import { type Shape, type Truth, writeRollouts } from "../usage/rollouts.ts";

type Box = ReturnType<typeof scratch>;

const CCUSAGE = "ccusage@20.0.24";
const ROUNDS = 5;
const PROBE = ["--import", new URL("../usage/probe.js", import.meta.url).href];
const FLOOR = fileURLToPath(new URL("../usage/floor.js", import.meta.url));
const BACKFILL = [program("collector"), "--once", "--backfill"];

/** About 1 GB each. */
const BACKFILLS: Record<string, Shape> = {
  "short outputs": { threads: 1000, responses: 100, preambleBytes: 60_000, outputBytes: 5700 },
  "long outputs": { threads: 500, responses: 40, preambleBytes: 60_000, outputBytes: 43_500 },
  "many threads": { threads: 10_000, responses: 4, preambleBytes: 60_000, outputBytes: 5700 },
  "one thread": { threads: 1, responses: 100_000, preambleBytes: 60_000, outputBytes: 6300 },
};

/** Processor milliseconds of the children that have ended, in steps of 10. Linux only. */
function childrenCpuMs() {
  const fields = process.platform === "linux" ? readFileSync("/proc/self/stat", "utf8").split(") ")[1]!.split(" ") : [];
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

function run(box: Box, args: string[]) {
  const [start, cpu] = [performance.now(), childrenCpuMs()];
  const options = { env: box.env, cwd: box.project, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { stdout, stderr, status } = spawnSync(process.execPath, args, options);
  assert.equal(status, 0, stderr);
  return { stdout, stderr, ms: performance.now() - start, cpuMs: childrenCpuMs() - cpu };
}

/** The median times of each contender, run in turns. */
function inTurns(...contenders: Array<() => ReturnType<typeof run>>) {
  const rounds = Array.from({ length: ROUNDS }, () => contenders.map((contender) => contender()));
  const middle = (index: number, key: "ms" | "cpuMs") => Math.round(median(rounds.map((round) => round[index]![key])));
  return contenders.map((_, index) => ({ ms: middle(index, "ms"), cpuMs: middle(index, "cpuMs") }));
}

const probe = (box: Box, args: string[]): { opened: number; peakMb: number } =>
  JSON.parse(run(box, [...PROBE, ...args]).stderr);

function assertExact(box: Box, truth: Truth) {
  assert.partialDeepStrictEqual(JSON.parse(run(box, [program("stats"), "--json"]).stdout).codex, truth);
}

function installCcusage() {
  const cwd = benchFolder("ccusage");
  spawnSync(`npm install --prefix . --ignore-scripts ${CCUSAGE}`, { cwd, shell: true });
  if (existsSync(join(cwd, "node_modules", "@ccusage"))) return join(cwd, "node_modules", "ccusage", "src", "cli.js");
  console.log(`${CCUSAGE} could not be installed, so its columns are left out.\n`);
  return undefined;
}

async function backfill(name: string, shape: Shape, ccusage: string | undefined) {
  await using box = scratch();
  const { truth, bytes } = writeRollouts(box.env.CODEX_HOME!, shape);
  const forget = () => rmSync(box.env.LAB_DATA_DIR!, { recursive: true, force: true });
  const { opened, peakMb } = probe(box, BACKFILL);
  assert.equal(opened, shape.threads);
  const contenders = [
    () => (forget(), run(box, BACKFILL)),
    () => run(box, [program("stats"), "--json"]),
    () => run(box, [FLOOR]),
  ];
  if (ccusage) contenders.push(() => run(box, [ccusage, "codex", "daily", "--json", "--offline"]));
  const [ours, again, floor, peer] = inTurns(...contenders);
  assertExact(box, truth);
  return {
    rollouts: name,
    files: shape.threads,
    responses: truth.responses,
    MB: Math.round(bytes / 1e6),
    "backfill ms": ours!.ms,
    "its CPU ms": ours!.cpuMs,
    "peak MB": Math.round(peakMb),
    "floor ms": floor!.ms,
    "later stats ms": again!.ms,
    "opened by a later pass": probe(box, BACKFILL).opened,
    ...(peer && {
      "ccusage ms": peer.ms,
      "ccusage CPU ms": peer.cpuMs,
      "backfill speed-up": peer.ms / ours!.ms,
      "floor speed-up": peer.ms / floor!.ms,
      "later stats speed-up": peer.ms / again!.ms,
    }),
  };
}

/** A million calls, each with an attempt, over the same year as the rollouts. */
function writeCalls(box: Box) {
  using database = new DatabaseSync(join(box.env.LAB_DATA_DIR!, "bridge.db"));
  database.exec(`
    WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 999999)
    INSERT INTO calls (id, task_id, kind, at, tool, status, cap, model, input_bytes, returned_bytes, duration_ms)
    SELECT format('%07d', n), format('%07d', n), 'task', ${Date.UTC(2025, 0, 1)} + n * 31536, 'tool ' || (n % 7),
      'ok', 'Light', 'model ' || (n % 3), 50000, 3000, 900 FROM numbers;
    INSERT INTO attempts (id, task_id, call_id, at, tool, role, model, digest, strength, why, status, pid,
      heartbeat_at, output_tokens, generation_ms)
    SELECT id, id, id, at, tool, 'general', model, model, 1, '', 'ok', 1, at, 80, 700 FROM calls`);
}

async function statsAtAMillion() {
  await using empty = scratch();
  await using full = scratch();
  const shape = { threads: 1000, responses: 1000, preambleBytes: 0, outputBytes: 0 };
  const { truth } = writeRollouts(full.env.CODEX_HOME!, shape);
  for (const box of [empty, full]) run(box, BACKFILL);
  writeCalls(full);
  assertExact(full, truth);
  return [[], ["--json"], ["--csv"], ["--since", "2025-01-20T12:01Z"]].map((flags) => {
    const [none, million] = inTurns(...[empty, full].map((box) => () => run(box, [program("stats"), ...flags])));
    return {
      "a million each of calls, attempts and Codex responses": ["stats", ...flags].join(" "),
      "empty ms": none!.ms,
      "full ms": million!.ms,
      ratio: million!.ms / none!.ms,
      "CPU ratio": million!.cpuMs / none!.cpuMs,
    };
  });
}

export default async function usage() {
  const ccusage = installCcusage();
  const rows = [];
  for (const [name, shape] of Object.entries(BACKFILLS)) rows.push(await backfill(name, shape, ccusage));
  printTable(rows);
  printTable(await statsAtAMillion());
}
