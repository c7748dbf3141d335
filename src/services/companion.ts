import { Context, type Effect, Schema, type Scope } from "effect";
import type { Ending } from "../domain/companion/delivery.ts";
import type { Trace } from "../domain/companion/messages.ts";
import type { QueueState, Report, ReportStatus, Run } from "../domain/companion/queue-records.ts";
import type { StoreError } from "./store.ts";

/** The companion cannot do what was asked. The message says what to do instead. */
export class CompanionError extends Schema.TaggedError<CompanionError>()("CompanionError", {
  message: Schema.String,
  cause: Schema.optionalKey(Schema.Defect()),
}) {}

type Stored<A> = Effect.Effect<A, StoreError>;

/** The queue, shared by every process on one data directory. Each write is on the disk when it returns. */
export class ReportQueue extends Context.Service<
  ReportQueue,
  {
    readonly state: Stored<QueueState>;
    setState(change: Partial<QueueState>): Stored<void>;
    /** Makes this process the one sender until the scope closes. Fails if another is alive. */
    readonly lead: Effect.Effect<void, StoreError | CompanionError, Scope.Scope>;
    /** The process id of the sender, if it is alive. */
    readonly leader: Stored<number | undefined>;
    /** Oldest first. */
    readonly reports: Stored<ReadonlyArray<Report>>;
    /** False if a report that is not cancelled has the same key. */
    add(report: Report): Stored<boolean>;
    /** Changes a report if its status is one of `from`, and says whether it was. */
    move(id: string, from: ReadonlyArray<ReportStatus>, change: Partial<Report>): Stored<boolean>;
    /** Marks a queued report as `sending`, unless the queue is paused or another is being sent. */
    claim(id: string): Stored<boolean>;
    readonly runs: Stored<ReadonlyArray<Run>>;
    /** False if the project has an open run. */
    addRun(run: Run): Stored<boolean>;
    finalizeRun(id: string, at: number): Stored<void>;
  }
>()("lab/ReportQueue") {}

export type ReportPart = "report" | "answer" | "validation";

/** The texts of reports: owner-only files that no cleaner removes. */
export class ReportFiles extends Context.Service<
  ReportFiles,
  {
    write(id: string, part: ReportPart, text: string): Stored<void>;
    read(id: string, part: ReportPart): Stored<string | undefined>;
    remove(id: string): Stored<void>;
  }
>()("lab/ReportFiles") {}

export interface Message {
  readonly codex: string;
  /** Null begins a thread. */
  readonly thread: string | null;
  readonly text: string;
  /** Runs as soon as Codex names the thread, before its answer. */
  readonly onThread: (thread: string) => Stored<unknown>;
}

/** The Codex CLI, with nothing to act through. */
export class Reviewer extends Context.Service<
  Reviewer,
  {
    version(codex: string): Effect.Effect<string, CompanionError>;
    /** Fails with `CompanionError` only before anything was sent. */
    send(message: Message): Effect.Effect<Ending, CompanionError | StoreError>;
    /** Absent when the thread's rollout cannot be read. */
    trace(thread: string, reportId: string): Effect.Effect<Trace | undefined>;
  }
>()("lab/Reviewer") {}
