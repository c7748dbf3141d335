// The caller's side of the protocol, as promises. It loads no Effect, so that a worker, or the server before its first
// call, can use it. Effect programs use `ask.ts`.
import { parse } from "node:path";
import type { ResourceLimits } from "node:worker_threads";
import type { Caller, Jobs, Outcome, Request, Response } from "./serve.ts";

/** V8 would reserve 512 MB for each thread's compiled code, and that counts against a cap on the process's memory. */
const CODE_RANGE_MB = 32;

export interface WorkerSpec {
  /** `workerPath(NAME)`, for a `NAME.worker.ts` under src. */
  readonly script: string;
  /** A thread by default. A child process also contains a crash of native code, and can be stopped in the middle of it. */
  readonly runsIn?: "thread" | "process";
  /** A process takes only the sizes of the old and the young generation. */
  readonly resourceLimits?: ResourceLimits;
  /** For a process only. It replaces this process's environment. */
  readonly env?: NodeJS.ProcessEnv;
  /** After this long without a job the worker ends, to give back its memory. */
  readonly idleMs?: number;
}

export type InputOf<Job extends Jobs[string]> = Parameters<Job>[0];
export type ResultOf<Job extends Jobs[string]> = Awaited<ReturnType<Job>>;
type CallerOf<Job extends Jobs[string]> = Parameters<Job>[1] extends Caller<infer Report> ? Caller<Report> : Caller;

/** Why a request was rejected when its worker ended before the job did. */
export class WorkerEnded extends Error {}

/** A running thread or process. */
interface Running {
  readonly handle: NodeJS.EventEmitter;
  send(request: Request): void;
  /** Whether it keeps this process alive. */
  hold(isHeld: boolean): void;
  end(): Promise<unknown>;
}

// The output of both kinds is kept apart from ours, since the server's stdout carries MCP.

const startThread = ({ script, resourceLimits }: WorkerSpec): Running => {
  const thread = new (process.getBuiltinModule("node:worker_threads").Worker)(script, {
    resourceLimits: { codeRangeSizeMb: CODE_RANGE_MB, ...resourceLimits },
    stdout: true,
    stderr: true,
  });
  return {
    handle: thread,
    send: (request) => thread.postMessage(request),
    hold: (isHeld) => (isHeld ? thread.ref() : thread.unref()),
    end: () => thread.terminate(),
  };
};

/** V8 takes a size of 0 for its default. The young generation is three semi-spaces. */
const heapFlags = ({ maxOldGenerationSizeMb = 0, maxYoungGenerationSizeMb = 0 }: ResourceLimits) => [
  `--max-old-space-size=${maxOldGenerationSizeMb}`,
  `--max-semi-space-size=${Math.ceil(maxYoungGenerationSizeMb / 3)}`,
];

const startProcess = ({ script, env, resourceLimits }: WorkerSpec): Running => {
  const args = [...(resourceLimits ? heapFlags(resourceLimits) : []), script];
  const child = process.getBuiltinModule("node:child_process").spawn(process.execPath, args, {
    env,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "advanced",
    windowsHide: true,
  });
  const ended = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
  return {
    handle: child,
    send: (request) => child.send(request),
    hold: (isHeld) => [child, child.channel].forEach((part) => (isHeld ? part?.ref() : part?.unref())),
    end() {
      child.ref();
      child.kill("SIGKILL");
      return ended;
    },
  };
};

export interface Connection<Served extends Jobs> {
  readonly name: string;
  /** Rejects with what the job threw, with the signal's reason, or with `WorkerEnded`. */
  request<Name extends keyof Served & string>(
    job: Name,
    input: InputOf<Served[Name]>,
    caller?: Partial<CallerOf<Served[Name]>>,
  ): Promise<ResultOf<Served[Name]>>;
  /** Starts the worker ahead of its first request. */
  warmUp(): void;
  /** Ends the worker, whatever it is doing, and rejects the requests that wait for it. */
  stop(): Promise<void>;
}

/** A worker that starts at its first request, and again after it has ended. An idle one keeps no process alive. */
export const connect = <Served extends Jobs>(spec: WorkerSpec): Connection<Served> => {
  const listeners = new Map<number, (outcome: Outcome) => void>();
  let running: Running | undefined;
  let idle: NodeJS.Timeout | undefined;
  let lastId = 0;

  const stop = async (cause: Error = new Error("it was stopped")) => {
    const ended = running?.end();
    running = undefined;
    for (const listen of listeners.values()) listen({ thrown: new WorkerEnded(cause.message, { cause }) });
    clearTimeout(idle);
    await ended;
  };

  const start = () => {
    if (running) return running;
    const worker = (running = spec.runsIn === "process" ? startProcess(spec) : startThread(spec));
    const onEnd = (cause: Error) => void (worker === running && stop(cause));
    worker.handle
      .on("message", (response: Response) => listeners.get(response.id)?.(response))
      .on("error", onEnd)
      .on("exit", (code: number | null, signal?: string) => onEnd(new Error(`it exited with ${signal ?? code}`)));
    worker.hold(false);
    return worker;
  };

  const release = (id: number) => {
    listeners.delete(id);
    if (listeners.size > 0) return;
    running?.hold(false);
    if (spec.idleMs !== undefined) idle = setTimeout(() => void stop(), spec.idleMs).unref();
  };

  const request: Connection<Served>["request"] = (job, input, { signal, report } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const [id, worker] = [++lastId, start()];
      worker.send({ id, job, input });
      worker.hold(true);
      clearTimeout(idle);
      const listen = (outcome: Outcome) => {
        if ("report" in outcome) return report?.(outcome.report as never);
        signal?.removeEventListener("abort", cancel);
        release(id);
        if ("result" in outcome) resolve(outcome.result as never);
        else reject(outcome.thrown);
      };
      const cancel = () => {
        worker.send({ id, cancel: true });
        listen({ thrown: signal?.reason });
      };
      listeners.set(id, listen);
      signal?.addEventListener("abort", cancel);
    });

  return { name: parse(spec.script).name, request, warmUp: () => void start(), stop: () => stop() };
};
