import type { Answer, Finding } from "./answer.ts";
import { clip, leading } from "./cut.ts";
import { identityOf, jsonBytes, type Passage } from "./passage.ts";
import type { Draft, Reply } from "./reply.ts";
import type { Counts, Facts } from "./selection.ts";

export const MAX_CITES = 4;
const LEAST_FINDINGS_BYTES = 450;

export const citesOf = ({ cites }: Finding) => cites.slice(0, MAX_CITES);

/** A finding as large as it can be in a reply, before its passages have their places. */
export const widest = (finding: Finding) => ({ claim: finding.claim, evidence: citesOf(finding).map(() => 99) });

/** What a model said, in `room` bytes: its answer first, then findings, then suggestions. */
const fitProse = (answer: Answer | undefined, room: number) => {
  const text = answer?.text && clip(answer.text, Math.max(room / 2, room - LEAST_FINDINGS_BYTES));
  const all = (answer?.findings ?? []).map((finding) => ({ ...finding, claim: clip(finding.claim, room / 2) }));
  let left = room - jsonBytes({ answer: text, findings: [], suggestions: [] });
  const findings = leading(all, left, (finding) => jsonBytes(widest(finding)));
  left -= jsonBytes(findings.map(widest));
  return {
    text,
    findings,
    later: all.slice(findings.length),
    suggestions: leading(answer?.suggestions ?? [], left, jsonBytes),
  };
};

/** Points findings at their entries in the evidence. A claim is never shown without what it rests on: it waits. */
export const anchor = (findings: ReadonlyArray<Finding>, evidence: ReadonlyArray<Passage>) => {
  const places = findings.length > 0 ? evidence.map(identityOf) : [];
  const indexesOf = (finding: Finding) =>
    citesOf(finding)
      .map((passage) => places.indexOf(identityOf(passage)))
      .filter((at) => at !== -1);
  const anchored = findings.map((finding) => ({ finding, indexes: indexesOf(finding) }));
  return {
    shown: anchored
      .filter(({ indexes }) => indexes.length > 0)
      .map(({ finding, indexes }) => ({ claim: finding.claim, evidence: indexes })),
    waiting: anchored.filter(({ indexes }) => indexes.length === 0).map(({ finding }) => finding),
  };
};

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
