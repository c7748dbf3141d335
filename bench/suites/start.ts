// The fixed costs: start, first answer, memory and a small warm call, beside a plain MCP SDK server and two peers.
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { program, scratch } from "../../test/support/scratch.ts";
import { scriptedBackend } from "../../test/support/scripted-backend.ts";
import { canCutNetwork, peerServers } from "../peers/install.ts";
import { type Launch, openServer, startNode } from "../speed/stdio-client.ts";
import { median, memoryMb, printTable, race, time } from "../support/measure.ts";

const STARTS = 21;
const WARM_CALLS = 2000;
const text = "The cache is cleaned every six hours.\nThe log rotates at a quarter of its limit.";
const question = { task: "When is the cache cleaned?", text, use_model: false };

type FirstCall = readonly [tool: string, input: object];

async function startOnce(launch: Launch, firstCall?: FirstCall) {
  const began = performance.now();
  await using server = await openServer(launch);
  const [listed, memory] = [performance.now() - began, memoryMb(server.pid, "VmRSS")];
  if (firstCall) await server.call(...firstCall);
  return {
    listed,
    memory,
    answered: performance.now() - began,
    working: memoryMb(server.pid, "VmRSS"),
    catalog: JSON.stringify(server.catalog).length,
  };
}

async function starts(box: ReturnType<typeof scratch>, plain: string) {
  const launch = (...args: string[]): Launch => ({
    args,
    env: box.env,
    cwd: box.project,
    under: canCutNetwork ? ["unshare", "--net"] : [],
  });
  const firstCalls: Record<string, FirstCall> = {
    ours: ["summarize_context", question],
    "plain SDK": ["echo0", { text }],
    "context-mode": ["ctx_index", { content: text, source: "notes" }],
  };
  const entries = Object.entries({ ours: program("server"), "plain SDK": plain, ...peerServers() });
  const runs = entries.map(() => [] as Array<Awaited<ReturnType<typeof startOnce>>>);
  const bare: number[] = [];
  for (let round = 0; round < STARTS; round++) {
    const node = startNode(launch("-e", "console.log()"));
    bare.push(await time(() => once(node.stdout, "data")));
    for (const [at, [name, entry]] of entries.entries())
      runs[at]!.push(await startOnce(launch(entry), firstCalls[name]));
  }

  const of = (at: number, field: keyof (typeof runs)[0][0]) => median(runs[at]!.map((run) => run[field]));
  console.log(`Medians of ${STARTS} starts. A bare Node start takes ${median(bare).toFixed(0)} ms.\n`);
  printTable(
    entries.map(([name], at) => ({
      server: name,
      "to tools/list, ms": of(at, "listed"),
      "less bare Node, against plain": (of(at, "listed") - median(bare)) / (of(1, "listed") - median(bare)),
      "MB then": of(at, "memory"),
      ...(firstCalls[name] && {
        "to first answer, ms": of(at, "answered"),
        "against plain": of(at, "answered") / of(1, "answered"),
        "MB after it": of(at, "working"),
      }),
      "tool list, bytes": of(at, "catalog"),
    })),
  );
}

type Call = (tool: string, input: object) => Promise<unknown>;

/** Each kind in its own run of calls, so that what a call leaves to write in the background slows its own kind. */
async function warmCalls(client: string, ours: Call, echo: Call) {
  let asked = 0;
  const fresh = () => ({ text, task: `${question.task} ${asked++}` });
  const contenders = {
    "plain SDK, echo": () => echo("echo0", { text }),
    "ours, evidence alone": () => ours("summarize_context", { ...fresh(), use_model: false }),
    "ours, with a model that answers at once": () => ours("summarize_context", fresh()),
  };
  const rows: Array<{ client: string; call: string; ms: number }> = [];
  for (const [call, run] of Object.entries(contenders)) {
    rows.push({ client, call, ms: (await race(WARM_CALLS, { run })).run });
    await sleep(500);
  }
  return rows.map((row) => ({ ...row, "against the echo": row.ms / rows[0]!.ms }));
}

export default async function start() {
  await using backend = await scriptedBackend();
  await using box = scratch({ env: backend.env });
  const plain = join(import.meta.dirname, "..", "speed", "plain-server.js");
  await starts(box, plain);

  const [ours, echo] = [await box.connect(), await box.connect({ entry: plain })];
  await using bareOurs = await openServer({ args: [program("server")], env: box.env, cwd: box.project });
  await using bareEcho = await openServer({ args: [plain], env: box.env, cwd: box.project });
  console.log(`Medians of ${WARM_CALLS} small warm calls.\n`);
  printTable([
    ...(await warmCalls("the SDK's", ours.raw, echo.raw)),
    ...(await warmCalls("bare JSON lines", bareOurs.call, bareEcho.call)),
  ]);
}
