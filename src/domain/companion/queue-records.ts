import type { Review } from "../routing/vocabulary.ts";

/** `uncertain` may have reached Codex, and waits for `reconcile`. `lost` had its text deleted or altered. */
export type ReportStatus = "queued" | "sending" | "delivered" | "uncertain" | "cancelled" | "lost";

/** What the database knows of a report. Its text, its answer and its validation are files. */
export interface Report {
  readonly id: string;
  /** A hash of the caller's `task_key`. */
  readonly key: string | null;
  readonly run: string | null;
  /** A tool's name, or `usage`. */
  readonly kind: string;
  /** The local call that made it, if a model answered that call. */
  readonly request: string | null;
  readonly at: number;
  readonly bytes: number;
  readonly digest: string;
  readonly status: ReportStatus;
  /** The thread that an attempt has reached. */
  readonly thread: string | null;
  readonly reason: string | null;
  readonly decision: Review | null;
}

/** Reports on one commit of one project. */
export interface Run {
  readonly id: string;
  readonly root: string;
  readonly head: string;
  readonly at: number;
  readonly finalized: number | null;
}

export interface QueueState {
  /** The Codex program to run. Null until the user opts in. */
  readonly codex: string | null;
  readonly thread: string | null;
  readonly model: string | null;
  /** Why nothing is being sent. */
  readonly paused: string | null;
  /** Nothing is sent before this time. */
  readonly wait: number;
  /** The id of the process that is sending reports. */
  readonly worker: number | null;
  /** When that process last gave a sign of life. */
  readonly beat: number;
  /** 1 once it has been asked to stop. */
  readonly stop: number;
}

/** Whether a report still needs sending, reconciling or a decision. */
export const isOpen = ({ status, decision }: Report) =>
  status === "delivered" ? decision === null : status !== "cancelled";

export const shortId = (id: string) => id.slice(0, 8);

export const movedHead = (run: Run, head: string) =>
  head === run.head
    ? undefined
    : `HEAD moved from ${shortId(run.head)} to ${shortId(head)} since run ${shortId(run.id)} began.`;
