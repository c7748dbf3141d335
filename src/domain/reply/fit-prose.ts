import type { Answer, Finding } from "./answer.ts";
import { clip, leading } from "./cut.ts";
import { identityOf, jsonBytes, type Passage } from "./passage.ts";

export const MAX_CITES = 4;
const LEAST_FINDINGS_BYTES = 450;

export const citesOf = ({ cites }: Finding) => cites.slice(0, MAX_CITES);

/** A finding as large as it can be in a reply, before its passages have their places. */
export const widest = (finding: Finding) => ({ claim: finding.claim, evidence: citesOf(finding).map(() => 99) });

/** What a model said, in `room` bytes: its answer first, then findings, then suggestions. */
export const fitProse = (answer: Answer | undefined, room: number) => {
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
