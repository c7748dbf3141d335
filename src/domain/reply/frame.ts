import { clip, leading } from "./cut.ts";
import { fitProse } from "./fit-prose.ts";
import { jsonBytes } from "./passage.ts";
import type { Draft, Reply } from "./reply.ts";
import type { Counts, Facts } from "./selection.ts";

/** Shares of the reply. At 3,000 bytes the model's prose takes at most 900, and the caveats 600. */
const PROSE_SHARE = 0.3;
const CAVEAT_SHARE = 0.2;
const ONE_CAVEAT_SHARE = 0.12;
const REASON_SHARE = 0.08;

const NEXT = {
  ok: undefined,
  handoff: "Use the evidence.",
  unavailable: "Use the evidence.",
  pending: "Use the evidence, or call expand for the model's answer.",
};

const isEmpty = (value: unknown) =>
  value === undefined ||
  value === "" ||
  (typeof value === "object" && value !== null && Object.keys(value).length === 0);

const withoutEmpty = <A extends object>(value: A) =>
  Object.fromEntries(Object.entries(value).filter(([, field]) => !isEmpty(field))) as A;

const aboveZero = (counts: Counts) => Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));

interface Filling extends Pick<Reply, "headline" | "findings" | "evidence"> {
  /** The call that gets what did not fit. */
  readonly advice?: string | undefined;
  readonly facts: Facts;
  readonly omitted: Counts;
}

/** The parts of a reply that take a fixed share of `bytes`, and `fill`, which makes a reply of them and the others. */
export const frameOf = (draft: Draft, bytes: number) => {
  const { answer, status, routing } = draft;
  const brief = (text: string) => clip(text, bytes * REASON_SHARE);
  const prose = fitProse(answer, bytes * (draft.proseShare ?? PROSE_SHARE));
  const doubts = [...new Set([...(draft.notes ?? []), ...(answer?.uncertainties ?? [])])];
  const uncertainties = leading(
    doubts.map((doubt) => clip(doubt, bytes * ONE_CAVEAT_SHARE)),
    bytes * CAVEAT_SHARE,
    jsonBytes,
  );
  const leftOut = { ...draft.omitted, uncertainties: doubts.length - uncertainties.length };
  const reason = draft.reason && brief(draft.reason);
  const route =
    routing &&
    withoutEmpty({
      ...routing,
      reason: routing.reason && brief(routing.reason),
      attempts: routing.attempts?.map((attempt) => ({ ...attempt, model: brief(attempt.model) })),
    });

  const fill = ({ headline, advice, facts, findings, evidence, omitted }: Filling): Reply =>
    withoutEmpty({
      status,
      headline,
      reason,
      fallback_recommended: status === "unavailable" || undefined,
      next: [NEXT[status], advice && `${advice}.`].filter(Boolean).join(" "),
      ...facts,
      ...(answer?.verdict && { verdict: answer.verdict }),
      answer: prose.text,
      findings,
      suggestions: prose.suggestions,
      evidence,
      confidence: answer?.confidence,
      uncertainties,
      omitted: aboveZero({ ...leftOut, ...omitted }),
      _meta: draft.meta,
      _routing: route,
    });

  return { prose, fill };
};
