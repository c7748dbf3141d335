import type { Draft } from "../../domain/reply/reply.ts";
import type { CallRecord } from "../../domain/routing/records.ts";
import type { Tier } from "../../domain/routing/vocabulary.ts";
import type { Outcome } from "./call.ts";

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

/** The part of a call's record that tells of the model. */
export const recordOf = ({ status, code, by, cache }: Outcome) =>
  ({
    status,
    reason: code ?? null,
    model: by?.model ?? null,
    digest: by?.digest ?? null,
    answerId: by?.callId ?? null,
    cache: cache ?? null,
  }) satisfies Partial<CallRecord>;
