import { once } from "node:events";
import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { program } from "../../test/support/scratch.ts";
import { openServer, type Server, startNode } from "../speed/stdio-client.ts";
import { memoryMb, treeCpuMs, withChildren } from "../support/measure.ts";
import type { Box, Capped } from "./trial.ts";

export const CAP_MB = 1536;
const SAMPLE_MS = 50;
// RLIMIT_DATA, since a cap on address space would count what V8 and WebAssembly only reserve.
const under = ["prlimit", `--data=${CAP_MB * 2 ** 20}`];

/** Starts the product's processes under the cap, and watches their processor time and the peak of the largest. */
export function cappedProduct(box: Box): Capped & AsyncDisposable & { peakMb(): number; cpuSeconds(): number } {
  const place = { env: box.env, cwd: box.project, under };
  const live = new Set<number>();
  const cpuMs = new Map<number, number>();
  let peak = 0;
  let server: Promise<Server> | undefined;

  function peakMb() {
    for (const pid of live) {
      try {
        peak = Math.max(peak, memoryMb(pid));
        peak = Math.max(peak, ...withChildren(pid).map((each) => memoryMb(each)));
        cpuMs.set(pid, treeCpuMs(pid));
      } catch {
        // A child may have ended between two reads.
        if (!existsSync(`/proc/${pid}`)) live.delete(pid);
      }
    }
    return peak;
  }
  const sampler = setInterval(peakMb, SAMPLE_MS);

  async function call(tool: string, input: object) {
    const { pid, reply } = await (server ??= openServer({ ...place, args: [program("server")] }));
    live.add(pid);
    return (await reply(tool, input)).text;
  }

  async function cli(args: string[], { stdin = "" } = {}) {
    const child = startNode({ ...place, args: [program("localagentbridge"), ...args] });
    live.add(child.pid!);
    child.stdin.on("error", () => {}).end(stdin);
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    live.delete(child.pid!);
    return stdout + stderr;
  }

  async function close() {
    clearInterval(sampler);
    peakMb();
    for (const pid of live) process.kill(pid, "SIGKILL");
  }

  const cpuSeconds = () => cpuMs.values().reduce((sum, ms) => sum + ms / 1000, 0);
  return { box, call, cli, pid: async () => (await server)?.pid, peakMb, cpuSeconds, [Symbol.asyncDispose]: close };
}
