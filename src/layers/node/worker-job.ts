import { parentPort, workerData } from "node:worker_threads";

export type WorkerMessage<A> = { readonly progress: string } | { readonly result: A } | { readonly failure: string };

/** The body of a worker that `runWorker` starts. It loads no Effect, so that the thread starts quickly. */
export const workerJob = async <Input, A>(
  job: (input: Input, progress: (message: string) => void) => A | Promise<A>,
) => {
  const send = (message: WorkerMessage<A>) => parentPort?.postMessage(message);
  try {
    send({ result: await job(workerData as Input, (progress) => send({ progress })) });
  } catch (error) {
    send({ failure: error instanceof Error ? error.message : String(error) });
  }
};
