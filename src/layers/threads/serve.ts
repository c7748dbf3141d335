// The worker's side of the protocol. It loads no Effect, so that a worker starts quickly.
import { parentPort } from "node:worker_threads";

/** What a job knows of whoever asked for it. */
export interface Caller<Report = string> {
  /** Aborted when the caller no longer wants the result. */
  readonly signal: AbortSignal;
  /** Sends the caller something ahead of the result, usually a line of progress. */
  readonly report: (report: Report) => void;
}

/** What a worker can be asked, by name. Inputs, reports and results are copied as by `structuredClone`. */
export type Jobs = Readonly<Record<string, (input: never, caller: Caller<unknown>) => unknown>>;

export type Request =
  | { readonly id: number; readonly job: string; readonly input: unknown }
  | { readonly id: number; readonly cancel: true };

export type Outcome = { readonly report: unknown } | { readonly result: unknown } | { readonly thrown: Error };

export type Response = Outcome & { readonly id: number };

/** The body of a `NAME.worker.ts`, on a thread or in a child process. Jobs that await run side by side. */
export const serveJobs = (jobs: Jobs) => {
  const running = new Map<number, AbortController>();

  const handle = async (request: Request) => {
    const { id } = request;
    if ("cancel" in request) return running.get(id)?.abort();
    const send = (outcome: Outcome) =>
      void (parentPort ? parentPort.postMessage({ id, ...outcome }) : process.send?.({ id, ...outcome }));
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const caller = { signal: controller.signal, report: (report: unknown) => send({ report }) };
      send({ result: await jobs[request.job]?.(request.input as never, caller) });
    } catch (error) {
      // Only a plain error is sure to survive the copy.
      const { message, stack } = error instanceof Error ? error : new Error(String(error));
      send({ thrown: Object.assign(new Error(message), { stack }) });
    }
    running.delete(id);
  };

  (parentPort ?? process).on("message", (request: Request) => void handle(request));
  // A child process must not outlive its parent, and a plain exit would wait for native code that is still running.
  if (!parentPort) process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
};
