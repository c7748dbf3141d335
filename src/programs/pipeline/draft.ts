import { Effect } from "effect";
import type { Draft } from "../../domain/reply/reply.ts";
import type { CallRecord } from "../../domain/routing/records.ts";
import type { Tier } from "../../domain/routing/vocabulary.ts";
import { Audience } from "../../services/caller.ts";
import { asksForModel, type Call, type Outcome } from "./call.ts";

/** The part of a reply that tells of the model. */
export const modelPart = (outcome: Outcome, id: string, total: number, cap: Tier) => {
  const { status, reason, answer, attempts, cache, by } = outcome;
  return {
    status,
    answer,
    reason: status === "unavailable" ? reason : undefined,
    meta: { request_id: id, cache, model_saw: by && answer && `${Math.min(answer.seen, total)} of ${total} passages` },
    routing: {
      cap,
      handoff_to_codex: status === "handoff",
      reason: status === "handoff" ? reason : undefined,
      attempts,
    },
  } satisfies Partial<Draft>;
};

/**
 * A server says once how to get a backend that is missing, and later replies give only the cause. A text reply says why
 * no model answered only to a caller who asked for one.
 */
export const withAdviceOnce = Effect.fnUntraced(function* (draft: Draft, call: Call) {
  const { format, advised } = yield* Audience;
  const { status, reason } = draft;
  const wantsCause = format !== "text" || asksForModel(call);
  if (status === "handoff" && !wantsCause) return { ...draft, routing: undefined };
  if (status !== "unavailable" || reason === undefined) return draft;
  if (format === "terminal") return { ...draft, reason: `${reason} To choose a model, run: localagentbridge setup` };
  if (!advised) return draft;
  if (!advised.backend) {
    advised.backend = true;
    return draft;
  }
  return { ...draft, reason: wantsCause ? reason.split(/(?<=\.) /)[0] : undefined };
});

/** The part of a call's record that tells of the model. */
export const recordOf = ({ status, code, reason, explanation, by, cache }: Outcome) =>
  ({
    status,
    reason: code ?? null,
    explanation: explanation ?? reason ?? null,
    model: by?.model ?? null,
    digest: by?.digest ?? null,
    answerId: by?.callId ?? null,
    cache: cache ?? null,
  }) satisfies Partial<CallRecord>;
