import type { Caller } from "../usage/callers.ts";
import { Review, type Role, type Tier } from "./vocabulary.ts";

// What the store keeps of calls: metadata only, never a task, a path or source text. Times are epoch milliseconds.

export type CallStatus = "ok" | "handoff" | "pending" | "unavailable" | "error" | "cancelled";

/** A call that gave no answer can only be rejected. */
export const reviewsFor = (status: CallStatus): ReadonlyArray<Review> =>
  status === "ok" || status === "pending" ? Review.literals : ["rejected"];

/** The reasons for a handoff that are the model's own doing. After any other, a rejection does not count against it. */
export const BAD_ANSWERS = ["truncated", "empty", "invalid_json", "unverified", "low_confidence", "uncertain"];

export interface CallRecord {
  /** The reply's `request_id`. */
  readonly id: string;
  /** The id of the first call of the logical task. Follow-ups and `expand` share it. */
  readonly taskId: string;
  /** `opinion` is one participant of a consensus, whose bytes are part of its `task`'s. */
  readonly kind: "task" | "follow_up" | "expand" | "opinion";
  /** The call that an `expand` gave more of, or that an opinion was part of. */
  readonly parentId: string | null;
  readonly caller: Caller;
  readonly at: number;
  readonly tool: string;
  readonly status: CallStatus;
  /** A code such as `attempt_limit`, for counting. */
  readonly reason: string | null;
  /** The reason in a sentence, with its fix. It quotes neither the input nor a model. */
  readonly explanation: string | null;
  readonly cap: Tier;
  /** The model of the last attempt, or of the cached answer. */
  readonly model: string | null;
  readonly digest: string | null;
  readonly inputBytes: number;
  readonly returnedBytes: number;
  readonly durationMs: number;
  readonly cache: "hit" | "miss" | null;
  /** The call that the model's answer was made for: this one, or an earlier one on a cache hit. */
  readonly answerId: string | null;
}

/** A backend's final counters. One that it did not report is null, not zero. */
export interface Counters {
  readonly promptTokens: number | null;
  readonly outputTokens: number | null;
  readonly loadMs: number | null;
  readonly promptMs: number | null;
  readonly generationMs: number | null;
}

export interface AttemptClaim {
  readonly id: string;
  readonly taskId: string;
  readonly callId: string;
  readonly caller: Caller;
  readonly at: number;
  readonly tool: string;
  readonly role: Role;
  readonly model: string;
  readonly digest: string;
  readonly strength: number;
  /** The router's sentence on why this model. */
  readonly why: string;
}

export interface AttemptResult extends Counters {
  readonly id: string;
  /** `ok`, `cancelled`, or the code of the failure. */
  readonly status: string;
  readonly modelCalls: number;
  readonly durationMs: number;
  readonly allocationBytes: number | null;
}

/** The last 30 days of one model digest on one tool. */
export interface ModelHistory {
  readonly digest: string;
  readonly tool: string;
  readonly reviews: Readonly<Record<Review, number>>;
  readonly timedAttempts: number;
  /** Prompt and generation time a call, without load and queue time. */
  readonly meanSeconds: number | null;
  readonly allocationBytes: number | null;
}

export const noCounters: Counters = {
  promptTokens: null,
  outputTokens: null,
  loadMs: null,
  promptMs: null,
  generationMs: null,
};

/** Null only if neither was reported. */
export const plus = (a: number | null, b: number | null) => (a === null ? b : a + (b ?? 0));

export const addCounters = (a: Counters, b: Counters): Counters => ({
  promptTokens: plus(a.promptTokens, b.promptTokens),
  outputTokens: plus(a.outputTokens, b.outputTokens),
  loadMs: plus(a.loadMs, b.loadMs),
  promptMs: plus(a.promptMs, b.promptMs),
  generationMs: plus(a.generationMs, b.generationMs),
});

/** Sums over the calls of Local Worker's tools. */
export type DelegatedTotals = Readonly<
  Record<
    | "tasks"
    | "successes"
    | "unavailable"
    | "cacheHits"
    | "inputBytes"
    | "returnedBytes"
    | "promptTokens"
    | "outputTokens"
    | "durationMs",
    number
  >
>;
