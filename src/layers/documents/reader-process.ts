// Documents are read in child processes, since a thread that the system refuses memory ends the whole server.
import type { ResourceLimits } from "node:worker_threads";
import { Effect, Pool } from "effect";
import { workerPath } from "../node/package-files.ts";
import { ask, scopedWorker } from "../threads/ask.ts";
import type { Connection, InputOf } from "../threads/connect.ts";
import type { Jobs } from "../threads/serve.ts";
import type { DocumentFile, Receiving } from "./file-receiver.ts";

/** Small enough that sending one does not hold up other calls. */
const PIECE_BYTES = 2 << 20;

const sendFile = Effect.fnUntraced(function* (worker: Connection<Receiving>, { key, bytes }: DocumentFile) {
  const size = bytes.length;
  for (let at = yield* ask(worker, "receive", { key, size }); at < size;) {
    at = yield* ask(worker, "receive", { key, size, piece: bytes.subarray(at, at + PIECE_BYTES) });
  }
});

interface PoolSpec {
  readonly workers: number;
  readonly jobSeconds: number;
  readonly idleSeconds: number;
  readonly resourceLimits?: ResourceLimits;
}

/** Runs a job on a file, in one of a few workers. One that failed, took too long or was interrupted is not used again. */
export const makeReaders = Effect.fnUntraced(function* <Served extends Jobs & Receiving>(
  name: string,
  { workers, jobSeconds, idleSeconds, ...limits }: PoolSpec,
) {
  const pool = yield* Pool.makeWithTTL({
    acquire: scopedWorker<Served>({ script: workerPath(name), runsIn: "process", ...limits }),
    min: 0,
    max: workers,
    timeToLive: `${idleSeconds} seconds`,
  });
  return <Name extends keyof Served & string>(file: DocumentFile, job: Name, input: InputOf<Served[Name]>) =>
    Pool.use(pool, (worker) =>
      Effect.andThen(sendFile(worker, file), ask(worker, job, input)).pipe(
        Effect.timeout(`${jobSeconds} seconds`),
        Effect.onError(() => Pool.invalidate(pool, worker)),
      ),
    );
});

/** For a page, which fails alone. */
export const orNothing = <A, E>(job: Effect.Effect<A, E>) => Effect.orElseSucceed(job, () => undefined);
