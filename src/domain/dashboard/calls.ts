import { Struct } from "effect";
import { type AttemptClaim, type CallRecord, type CallStatus, type Counters, reviewsFor } from "../routing/records.ts";
import type { Review, Tier } from "../routing/vocabulary.ts";
import { titleOf } from "../usage/callers.ts";

/** The review of an `expand` or a consensus is held by the calls that a model answered. */
export interface CallRow extends CallRecord {
  readonly heldReview: Review | null;
  readonly heldStatus: CallStatus;
  readonly countsFor: string | null;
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
  readonly parentId: string | null;
  /** As a person would name it. */
  readonly caller: string;
  readonly state: CallStatus | "running" | "stale";
  readonly reason: string | null;
  readonly explanation: string | null;
  readonly cap: Tier | null;
  /** The model that is running, or else the last that ran. */
  readonly model: string | null;
  readonly cached: boolean;
  readonly inputBytes: number | null;
  readonly returnedBytes: number | null;
  readonly durationMs: number | null;
  readonly review: Review | null;
  /** The reviews that it can be given. */
  readonly reviews: ReadonlyArray<Review>;
  /** The models whose standing a review changes. */
  readonly countsFor: string | null;
  readonly attempts: ReadonlyArray<AttemptView>;
}

/** Where a call stands in the list of all. */
export interface Place {
  readonly at: number;
  readonly id: string;
}

export const newestFirst = (a: Place, b: Place) => b.at - a.at || (a.id < b.id ? 1 : -1);

export interface CallQuery {
  /** Words that must all occur in a call's id, day, caller, tool, models, state, reason or review. */
  readonly search?: string | undefined;
  readonly show?: "all" | "model" | "unanswered" | "reviewed" | undefined;
  readonly caller?: string | undefined;
  readonly before?: Place | undefined;
}

export interface CallPage {
  readonly calls: ReadonlyArray<CallView>;
  /** The `before` that gives the next page, if there is one. */
  readonly next: string | null;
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
  const open = attempts.find(isOpen);
  return {
    ...Struct.pick(call, ["id", "at", "tool", "kind", "parentId", "reason", "explanation", "cap", "countsFor"]),
    ...Struct.pick(call, ["inputBytes", "returnedBytes", "durationMs"]),
    caller: titleOf(call.caller),
    state: open ? (open.status === "stale" ? "stale" : "running") : call.status,
    model: attempts.at(-1)?.model ?? call.model,
    cached: call.cache === "hit",
    review: call.heldReview,
    reviews: open ? [] : reviewsFor(call.status).filter((review) => reviewsFor(call.heldStatus).includes(review)),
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
    parentId: null,
    caller: titleOf(first.caller),
    reason: null,
    explanation: null,
    cap: null,
    model: attempts.at(-1)?.model ?? null,
    cached: false,
    inputBytes: null,
    returnedBytes: null,
    durationMs: null,
    review: null,
    reviews: [],
    countsFor: null,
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

const endOf = ({ at, durationMs, attempts }: CallView) =>
  Math.max(at + (durationMs ?? 0), ...attempts.map((attempt) => attempt.at + (attempt.durationMs ?? 0)));

const hasOutput = ({ attempts }: CallView) => Boolean(attempts.at(-1)?.outputTokens);

/**
 * The call to show as the present one: the one that a model is working on, not one that waits behind it, or else the one
 * that ended last. An `expand` or an opinion stands for the call that it belongs to.
 */
export function currentCall(calls: ReadonlyArray<CallView>): CallView | null {
  const running = calls.filter(({ state }) => state === "running").toSorted((a, b) => a.at - b.at);
  const shown = running.find(hasOutput) ?? running[0] ?? calls.toSorted((a, b) => endOf(b) - endOf(a))[0];
  return calls.find(({ id }) => id === shown?.parentId) ?? shown ?? null;
}
