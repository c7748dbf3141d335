import type { AttemptClaim, CallRecord, CallStatus, Counters } from "../routing/records.ts";
import { reviewsFor } from "../routing/reviews.ts";
import type { Review, Tier } from "../routing/vocabulary.ts";

export interface CallRow extends CallRecord {
  readonly review: Review | null;
}

export interface AttemptRow extends AttemptClaim, Counters {
  readonly status: string;
  readonly pid: number;
  readonly heartbeatAt: number;
  readonly estimatedTokens: number;
  readonly durationMs: number | null;
}

export interface AttemptView {
  readonly id: string;
  readonly at: number;
  readonly model: string;
  readonly role: string;
  readonly why: string;
  /** `running`, `stale`, `ok`, `cancelled`, or the code of the failure. */
  readonly status: string;
  /** The output figures are counted from the stream, since the backend has not reported its own. */
  readonly estimated: boolean;
  readonly promptTokens: number | null;
  readonly outputTokens: number | null;
  readonly tokensPerSecond: number | null;
  readonly durationMs: number | null;
}

export interface CallView {
  readonly id: string;
  readonly at: number;
  readonly tool: string;
  readonly kind: CallRecord["kind"];
  readonly state: CallStatus | "running" | "stale";
  readonly reason: string | null;
  readonly cap: Tier | null;
  readonly model: string | null;
  readonly cached: boolean;
  readonly inputBytes: number | null;
  readonly returnedBytes: number | null;
  readonly durationMs: number | null;
  readonly review: Review | null;
  /** The reviews that it can be given. */
  readonly reviews: ReadonlyArray<Review>;
  readonly attempts: ReadonlyArray<AttemptView>;
}

/** Each running attempt as it was when first seen with output, by its id. */
export type FirstOutputs = ReadonlyMap<string, AttemptRow>;

/** Speed is counted from the first output seen, since loading the model and reading the prompt can take most of a call. */
export const noteFirstOutputs = (known: FirstOutputs, attempts: ReadonlyArray<AttemptRow>): FirstOutputs =>
  new Map(
    attempts
      .filter(({ status, estimatedTokens }) => status === "running" && estimatedTokens > 0)
      .map((attempt) => [attempt.id, known.get(attempt.id) ?? attempt]),
  );

export interface Vitals {
  readonly firstOutputs: FirstOutputs;
  readonly now: number;
  readonly staleMs: number;
  readonly isAlive: (pid: number) => boolean;
}

/** A server in a container has a process id that means nothing here, so a beating heart outranks a missing process. */
const MISSED_BEATS_MS = 2000;

function isStale(attempt: AttemptRow, { now, staleMs, isAlive }: Vitals) {
  const silence = now - attempt.heartbeatAt;
  return silence > staleMs || (silence > MISSED_BEATS_MS && !isAlive(attempt.pid));
}

const perSecond = (tokens: number | null, ms: number | null) => (tokens && ms ? (tokens / ms) * 1000 : null);

function viewAttempt(attempt: AttemptRow, vitals: Vitals): AttemptView {
  const { id, at, model, role, why, status, promptTokens, outputTokens, durationMs } = attempt;
  const known = { id, at, model, role, why, promptTokens };
  if (status !== "running") {
    const tokensPerSecond = perSecond(outputTokens, attempt.generationMs);
    return { ...known, status, estimated: false, outputTokens, tokensPerSecond, durationMs };
  }
  const { estimatedTokens, heartbeatAt } = attempt;
  const first = vitals.firstOutputs.get(id) ?? attempt;
  return {
    ...known,
    status: isStale(attempt, vitals) ? "stale" : "running",
    estimated: true,
    outputTokens: estimatedTokens,
    tokensPerSecond: perSecond(estimatedTokens - first.estimatedTokens, heartbeatAt - first.heartbeatAt),
    durationMs: heartbeatAt - at,
  };
}

const isOpen = (attempt: AttemptView) => attempt.status === "running" || attempt.status === "stale";

function viewCall(call: CallRow, attempts: ReadonlyArray<AttemptView>): CallView {
  const { id, at, tool, kind, reason, cap, model, inputBytes, returnedBytes, durationMs, review } = call;
  const open = attempts.find(isOpen);
  const state = open ? (open.status === "stale" ? "stale" : "running") : call.status;
  const reviews = open ? [] : reviewsFor(call.status);
  const measures = { inputBytes, returnedBytes, durationMs, cached: call.cache === "hit" };
  return {
    id,
    at,
    tool,
    kind,
    state,
    reason,
    cap,
    model: open?.model ?? model,
    ...measures,
    review,
    reviews,
    attempts,
  };
}

/** A call has no record of its own until it replies, and never gets one if its process dies. */
function viewUnrecorded(first: AttemptRow, attempts: ReadonlyArray<AttemptView>): CallView {
  return {
    id: first.callId,
    at: first.at,
    tool: first.tool,
    kind: first.callId === first.taskId ? "task" : "follow_up",
    state: attempts.some((attempt) => attempt.status === "running") ? "running" : "stale",
    reason: null,
    cap: null,
    model: attempts.at(-1)?.model ?? null,
    cached: false,
    inputBytes: null,
    returnedBytes: null,
    durationMs: null,
    review: null,
    reviews: [],
    attempts,
  };
}

/** Each call with its attempts, which come oldest first. Running calls lead; then the newest. */
export function viewCalls(calls: ReadonlyArray<CallRow>, attempts: ReadonlyArray<AttemptRow>, vitals: Vitals) {
  const byCall = Map.groupBy(attempts, (attempt) => attempt.callId);
  const attemptsOf = (id: string) => (byCall.get(id) ?? []).map((attempt) => viewAttempt(attempt, vitals));
  const recorded = new Set(calls.map((call) => call.id));
  const unrecorded = [...byCall.values()].flatMap(([first, ...later]) =>
    first && !recorded.has(first.callId) && [first, ...later].some((attempt) => attempt.status === "running")
      ? [viewUnrecorded(first, attemptsOf(first.callId))]
      : [],
  );
  return [...calls.map((call) => viewCall(call, attemptsOf(call.id))), ...unrecorded].toSorted(
    (a, b) => Number(b.state === "running") - Number(a.state === "running") || b.at - a.at,
  );
}
