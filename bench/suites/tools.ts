// Every reader on a small and a large input, through MCP and the command line, and how long others wait meanwhile.
import { setTimeout as sleep } from "node:timers/promises";
import { program, scratch } from "../../test/support/scratch.ts";
import { openServer, type Server } from "../speed/stdio-client.ts";
import { commandLine, toolCall, type Workload, workloads } from "../speed/workloads.ts";
import { memoryMb, printTable, race, time } from "../support/measure.ts";

const smallCall = (server: Server) =>
  server.call("summarize_context", { task: "port", text: "The port is 4318.", use_model: false });

/** The longest that a small call waits while `work` runs. */
async function longestWait(server: Server, work: Promise<unknown>) {
  let [done, longest] = [false, 0];
  void work.finally(() => (done = true));
  while (!done) {
    longest = Math.max(longest, await time(() => smallCall(server)));
    await sleep(5);
  }
  return longest;
}

async function measure(workload: Workload) {
  const { name, root, tasks } = workload;
  const [tool, input] = toolCall(workload, tasks[0]);
  const command = commandLine(workload);
  await using box = scratch();
  await using server = await openServer({ args: [program("server")], env: box.env, cwd: root });
  await smallCall(server);
  const call = () => server.call(tool, { ...input, use_model: false });
  const first = time(call);
  const wait = await longestWait(server, first);
  const later = await race(3, { call, command: () => box.cli([...command, "--no-model"], { cwd: root }) });
  const { request_id } = JSON.parse(await call())._meta;
  return {
    input: name,
    "first call, ms": await first,
    "again, ms": later.call,
    "expand, ms": await time(() => server.call("expand", { request_id })),
    "command line, ms": later.command,
    "longest wait of a small call, ms": wait,
    "peak MB": memoryMb(server.pid),
  };
}

const REPORTS = ["--help", "cap", "status", "models", "cache stats", "stats", "doctor", "codex-config"];

export default async function tools() {
  const rows = [];
  for (const workload of workloads()) rows.push(await measure(workload));
  printTable(rows);

  await using box = scratch();
  const times = await race(
    5,
    Object.fromEntries(REPORTS.map((command) => [command, () => box.cli(command.split(" "))])),
  );
  printTable(Object.entries(times).map(([command, ms]) => ({ command, ms })));
}
