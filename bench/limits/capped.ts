import { once } from "node:events";
import { text } from "node:stream/consumers";
import { program } from "../../test/support/scratch.ts";
import { openServer, type Server, startNode } from "../speed/stdio-client.ts";
import { memoryMb } from "../support/measure.ts";
import type { Box, Capped } from "./trial.ts";

export const CAP_MB = 1536;
const SAMPLE_MS = 20;
// RLIMIT_DATA, since a cap on address space would count what V8 and WebAssembly only reserve.
const under = ["prlimit", `--data=${CAP_MB * 2 ** 20}`];

/** Starts the product's processes under the cap, and watches their peak. */
export function cappedProduct(box: Box): Capped & AsyncDisposable & { peakMb(): number } {
  const place = { env: box.env, cwd: box.project, under };
  const live = new Set<number>();
  let peak = 0;
  let server: Promise<Server> | undefined;

  function peakMb() {
    for (const pid of live) {
      try {
        peak = Math.max(peak, memoryMb(pid));
      } catch {
        live.delete(pid);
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

  return { box, call, cli, pid: async () => (await server)?.pid, peakMb, [Symbol.asyncDispose]: close };
}
