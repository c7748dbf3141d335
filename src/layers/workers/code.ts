import { parentPort } from "node:worker_threads";
import { parserRuntime } from "../code/parser.ts";
import { type Request, requests } from "../code/requests.ts";
import type { WorkerMessage } from "../node/worker-job.ts";

const running = new Map<number, AbortController>();

const serve = async ({ id, name, input }: Request) => {
  if (!name) return running.get(id)?.abort();
  const send = (message: WorkerMessage<unknown>) => parentPort?.postMessage({ id, ...message });
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const caller = { signal: controller.signal, report: (progress: string) => send({ progress }) };
    send({ result: await requests[name](input as never, caller) });
  } catch (error) {
    send({ failure: error instanceof Error ? error.message : String(error) });
  }
  running.delete(id);
};

parentPort?.on("message", (request: Request) => void serve(request));
// Nearly every request parses, and a thread that was started early has time to spare. If this fails, `parse` finds out.
parserRuntime().catch(() => {});
