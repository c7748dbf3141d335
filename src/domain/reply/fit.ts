import type { Answer, Finding } from "./answer.ts";
import { clip } from "./cut.ts";
import { fitEvidence } from "./fit-evidence.ts";
import { fitFacts } from "./fit-facts.ts";
import { entryBytes, identityOf, jsonBytes, type Passage } from "./passage.ts";
import type { Draft, Page, Reply } from "./reply.ts";

/** Shares of the reply. At 3,000 bytes the model's prose takes at most 900, and the caveats 600. */
const PROSE_SHARE = 0.3;
const CAVEAT_SHARE = 0.2;
const REASON_SHARE = 0.08;
/** What facts leave for evidence, if it wants that much. */
const EVIDENCE_SHARE = 0.25;
const BOOKKEEPING_BYTES = 400;
const LEAST_FINDINGS_BYTES = 450;
const MAX_CITES = 4;

const NEXT = {
  ok: undefined,
  handoff: "Use the evidence.",
  unavailable: "Use the evidence.",
  pending: "Use the evidence, or call expand for the model's answer.",
};

/** The room that a selector can count on. */
export const evidenceBudget = (maxBytes: number) => maxBytes - BOOKKEEPING_BYTES;

/** The items from the start that fit in `room`. */
const leading = <A>(items: ReadonlyArray<A>, room: number, bytesOf: (item: A) => number) => {
  const end = items.findIndex((item) => (room -= bytesOf(item) + 1) < 0);
  return end === -1 ? items : items.slice(0, end);
};

const widest = ({ claim, cites }: Finding) => ({ claim, evidence: cites.slice(0, MAX_CITES).map(() => 99) });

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

const present = (value: unknown) =>
  value !== undefined &&
  value !== "" &&
  !(typeof value === "object" && value !== null && Object.keys(value).length === 0);

const withoutEmpty = <A extends object>(value: A) =>
  Object.fromEntries(Object.entries(value).filter(([, field]) => present(field))) as A;

const counted = (counts: Readonly<Record<string, number>>) =>
  Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));

/** Fits the evidence. What the model cites is sure of a place, but the order stays the code's. */
const chooseEvidence = ({ passages, beyond, layout }: Draft, cites: ReadonlyArray<Passage>, room: number) => {
  const all = new Map([...passages, ...cites].map((passage) => [identityOf(passage), passage]));
  const cited = new Set(cites.map(identityOf));
  const inOrder = [...all.values()];
  const allFit = beyond === 0 && leading(inOrder, room, entryBytes).length === inOrder.length;
  const matching = inOrder.filter((passage) => passage.score > 0 || cited.has(identityOf(passage)));
  const offered = allFit || !passages.some(({ score }) => score > 0) ? inOrder : matching;
  const first = offered.filter((passage, at) => at === 0 || cited.has(identityOf(passage)));
  const { quoted = 1, located = 1, most } = layout ?? {};
  const fitted = fitEvidence([...new Set([...first, ...offered.slice(0, most)])], room, {
    quoted: Math.max(quoted, Math.min(first.length, MAX_CITES)),
    located: Math.max(located, first.length),
  }).toSorted((a, b) => inOrder.indexOf(a.passage) - inOrder.indexOf(b.passage));
  const whole = new Set(fitted.filter((each) => each.whole).map(({ passage }) => passage));
  return { fitted, rest: inOrder.filter((passage) => !whole.has(passage)), unshown: inOrder.length - fitted.length };
};

const compose = (draft: Draft, maxBytes: number, scale: number): Page => {
  const { answer, status, routing } = draft;
  const coverage = scale === 1 ? draft.coverage : undefined;
  const share = (part: number) => maxBytes * part * scale;
  const prose = fitProse(answer, share(draft.proseShare ?? PROSE_SHARE));
  const doubts = [...new Set([...(draft.notes ?? []), ...(answer?.uncertainties ?? [])])];
  const uncertainties = leading(
    doubts.map((doubt) => clip(doubt, share(CAVEAT_SHARE) * 0.6)),
    share(CAVEAT_SHARE),
    jsonBytes,
  );
  const attempts = routing?.attempts?.map((attempt) => ({
    ...attempt,
    model: clip(attempt.model, share(REASON_SHARE)),
  }));

  const reply = (parts: Partial<Reply>, facts: object, omitted: Readonly<Record<string, number>>): Reply =>
    withoutEmpty({
      status,
      reason: draft.reason && clip(draft.reason, share(REASON_SHARE)),
      fallback_recommended: status === "unavailable" || undefined,
      next: NEXT[status],
      ...facts,
      ...(answer?.verdict && { verdict: answer.verdict }),
      answer: prose.text,
      findings: parts.findings,
      suggestions: prose.suggestions,
      evidence: parts.evidence,
      confidence: answer?.confidence,
      uncertainties,
      omitted: counted({
        ...draft.omitted,
        ...answer?.omitted,
        uncertainties: doubts.length - uncertainties.length,
        ...omitted,
      }),
      _meta: draft.meta,
      _routing:
        routing &&
        withoutEmpty({ ...routing, reason: routing.reason && clip(routing.reason, share(REASON_SHARE)), attempts }),
    });

  // Each part is measured with the later ones at their widest.
  const draftFindings = { findings: prose.findings.map(widest), evidence: [{}] };
  const draftCounts = { passages: draft.beyond + draft.passages.length, findings: answer?.findings?.length ?? 0 };
  const roomAfter = (facts: object, omitted = {}) =>
    maxBytes - (coverage?.bytes ?? 0) - jsonBytes(reply(draftFindings, facts, { ...draftCounts, ...omitted }));
  const wanted = leading(draft.passages, maxBytes, entryBytes).reduce((sum, passage) => sum + entryBytes(passage), 0);
  const keptForEvidence = draft.passages.length === 0 ? 0 : Math.min(wanted || maxBytes, maxBytes * EVIDENCE_SHARE);
  const facts = fitFacts({ ...draft.facts, ...answer?.facts }, (roomAfter({}) - keptForEvidence - 60) * scale);

  const cites = [...(answer?.cites ?? []), ...prose.findings.flatMap((finding) => finding.cites.slice(0, MAX_CITES))];
  const { fitted, rest, unshown } = chooseEvidence(draft, cites, roomAfter(facts.facts, facts.omitted));
  const places = fitted.map(({ passage }) => identityOf(passage));
  const indexed = prose.findings.map((finding) => ({
    finding,
    evidence: finding.cites
      .slice(0, MAX_CITES)
      .map((passage) => places.indexOf(identityOf(passage)))
      .filter((at) => at !== -1),
  }));
  // A claim is never shown without what it rests on.
  const later = [
    ...indexed.filter(({ evidence }) => evidence.length === 0).map(({ finding }) => finding),
    ...prose.later,
  ];
  const findings = indexed
    .filter(({ evidence }) => evidence.length > 0)
    .map(({ finding, evidence }) => ({ claim: finding.claim, evidence }));

  const quoted = fitted.filter(({ entry }) => entry.text !== undefined).map(({ passage }) => passage);
  const covered = coverage?.describe([...quoted, ...draft.passages.slice(0, answer?.seen ?? 0)]);
  const counts = { passages: draft.beyond + unshown, findings: later.length, ...facts.omitted };
  return {
    body: reply({ findings, evidence: fitted.map(({ entry }) => entry) }, { ...facts.facts, ...covered }, counts),
    rest: { passages: rest, findings: later, facts: { ...draft.later, ...answer?.later, ...facts.rest } },
  };
};

/** One whole JSON object of at most `maxBytes`. What does not fit is counted in `omitted` and returned as the rest. */
export const fitReply = (draft: Draft, maxBytes: number): Page => {
  let page = compose(draft, maxBytes, 1);
  // Only a small cap gets here: everything but the evidence then shrinks further.
  for (let scale = 0.5; scale > 0.01 && jsonBytes(page.body) > maxBytes; scale /= 2)
    page = compose(draft, maxBytes, scale);
  return page;
};

/** JSON that any provider accepts: half a surrogate pair, even escaped, makes some refuse the whole conversation. */
export const replyText = (body: object) =>
  JSON.stringify(body, (_, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value));
