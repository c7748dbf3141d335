import { Effect, Queue, Schema } from "effect";
import { Progress } from "../../services/caller.ts";
import { connect, type Connection, type InputOf, type ResultOf, WorkerEnded, type WorkerSpec } from "./connect.ts";
import type { Jobs } from "./serve.ts";

const messageOf = (cause: unknown) => (cause instanceof Error ? cause.message : String(cause));

/** A job threw. Its worker is still running. */
export class JobFailed extends Schema.TaggedError<JobFailed>()("JobFailed", {
  worker: Schema.String,
  job: Schema.String,
  cause: Schema.Defect(),
}) {
  override get message() {
    return messageOf(this.cause);
  }
}

/** A worker ended in the middle of a job. The next request starts a new one. */
export class WorkerCrashed extends Schema.TaggedError<WorkerCrashed>()("WorkerCrashed", {
  worker: Schema.String,
  cause: Schema.Defect(),
}) {
  override get message() {
    return `The worker "${this.worker}" ended without an answer: ${messageOf(this.cause)}.`;
  }
}

/** A worker that ends with the scope. */
export const scopedWorker = <Served extends Jobs>(spec: WorkerSpec) =>
  Effect.acquireRelease(
    Effect.sync(() => connect<Served>(spec)),
    (worker) => Effect.sync(() => void worker.stop()),
  );

/** Runs a job and passes its reports on to `Progress`. An interruption aborts the job's signal. */
export const ask = Effect.fnUntraced(function* <Served extends Jobs, Name extends keyof Served & string>(
  worker: Connection<Served>,
  job: Name,
  input: InputOf<Served[Name]>,
): Effect.fn.Return<ResultOf<Served[Name]>, JobFailed | WorkerCrashed> {
  const progress = yield* Progress;
  const reports = yield* Queue.unbounded<string>();
  const report = (line: string) => void Queue.offerUnsafe(reports, line);
  const answer = Effect.tryPromise({
    try: (signal) => worker.request(job, input, { signal, report } as never),
    catch: (cause) =>
      cause instanceof WorkerEnded
        ? new WorkerCrashed({ worker: worker.name, cause: cause.cause })
        : new JobFailed({ worker: worker.name, job, cause }),
  });
  return yield* Effect.raceFirst(answer, Effect.forever(Effect.flatMap(Queue.take(reports), progress)));
});
