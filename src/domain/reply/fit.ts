import { clip, leading } from "./cut.ts";
import { factLines, type Facts } from "./facts.ts";
import { fitEvidence, type Fitted } from "./fit-evidence.ts";
import { fitFacts } from "./fit-facts.ts";
import { anchor, citesOf, frameOf, MAX_CITES, widest } from "./frame.ts";
import { adviceFor, headlineOf, type Shortfall } from "./headline.ts";
import { eachOnce, entryBytes, identityOf, jsonBytes, type Passage } from "./passage.ts";
import type { Draft, Page, Reply, Shape } from "./reply.ts";
import type { Counts, Layout } from "./selection.ts";
import { inReadingOrder, writeReply, writtenBytes } from "./writing.ts";

/** What facts leave for evidence, if it wants that much. */
const EVIDENCE_SHARE = 0.25;
const HEADLINE_SHARE = 0.15;
const BOOKKEEPING_BYTES = 400;
/** With this much room, a reply that has to shrink still says what it left out. */
const AMPLE_BYTES = 3000;
/** For the counts in `omitted` of the facts that do not fit. */
const FACT_COUNTS_BYTES = 60;
const USUAL_LAYOUT: Layout = { quoted: 1, located: 1, floor: 0.3 };

/** The room that a selector can count on. */
export const evidenceBudget = (maxBytes: number) => maxBytes - BOOKKEEPING_BYTES;

/** Fits the evidence. What the model cites is sure of a place, but the order stays the code's. */
const chooseEvidence = (draft: Draft, cites: ReadonlyArray<Passage>, room: number, { format }: Shape) => {
  const { passages, beyond, layout = USUAL_LAYOUT } = draft;
  const cited = new Set(cites.map(identityOf));
  const isCited = (passage: Passage) => cited.has(identityOf(passage));
  const inOrder = eachOnce([...passages, ...cites]);
  const allFit =
    beyond === 0 &&
    !layout.scoredOnly &&
    leading(inOrder, room, (each) => writtenBytes(format, each)).length === inOrder.length;
  const offered = allFit ? inOrder : inOrder.filter((passage) => passage.score > 0 || isCited(passage));
  const first = offered.filter((passage, at) => at === 0 || isCited(passage));
  const others = offered.filter(({ needed }, at) => needed || at < (layout.most ?? Infinity));
  const place = new Map(inOrder.map((passage, at) => [passage, at]));
  const fitted = fitEvidence(
    [...new Set([...first, ...others])],
    room,
    {
      ...layout,
      quoted: Math.max(layout.quoted, Math.min(first.length, MAX_CITES)),
      located: Math.max(layout.located, first.length),
      ...((allFit || cites.length > 0) && { floor: 0 }),
    },
    format,
  ).toSorted((a, b) => (place.get(a.passage) ?? 0) - (place.get(b.passage) ?? 0));

  const forms = new Map(fitted.map(({ passage, form }) => [passage, form]));
  const isShown = (passage: Passage) => forms.get(passage) === "whole" || forms.get(passage) === "brief";
  const missing = offered.filter((passage, at) => (passage.needed || at === 0) && !isShown(passage));
  const lacking = new Set(missing);
  const least = (layout.floor ?? 0) * (offered[0]?.score ?? 0);
  const later = inOrder.filter((passage) => forms.get(passage) !== "whole" && !lacking.has(passage));
  return {
    fitted: (format === "json" || layout.inSequence ? fitted : inReadingOrder(fitted)).toSorted(
      (a, b) => (a.passage.order ?? 0) - (b.passage.order ?? 0),
    ),
    missing,
    rest: [
      ...missing.map((passage) => ({ ...passage, needed: true })),
      ...later.map((passage) => (passage.needed ? { ...passage, needed: false } : passage)),
    ],
    // JSON counts every passage of the input. The text counts only those that a reader might want.
    omitted:
      format === "json"
        ? { passages: beyond + inOrder.length - fitted.length }
        : { lesser_matches: later.filter((each) => !forms.has(each) && each.score > 0 && each.score >= least).length },
  };
};

const keptForEvidence = (passages: ReadonlyArray<Passage>, maxBytes: number) => {
  if (passages.length === 0) return 0;
  const wanted = leading(passages, maxBytes, entryBytes).reduce((sum, passage) => sum + entryBytes(passage), 0);
  return Math.min(wanted || maxBytes, maxBytes * EVIDENCE_SHARE);
};

const shortfallOf = (
  missing: ReadonlyArray<Passage>,
  { format, maxBytes, mostBytes }: Shape,
): Shortfall | undefined => {
  if (missing.length === 0 || mostBytes === undefined) return undefined;
  // Enough for the first call to be made again, and so for `expand` too.
  const wanted = missing.reduce((sum, each) => sum + writtenBytes(format, each), maxBytes + BOOKKEEPING_BYTES);
  const rounded = Math.ceil(wanted / 100) * 100;
  return { parts: missing.length, maxBytes: Math.min(rounded, mostBytes), isEnough: rounded <= mostBytes };
};

const sizeOf = (reply: Reply, { format }: Shape) => Buffer.byteLength(writeReply(reply, format));

/** Facts are measured as JSON. Their text is shorter, so more of them fit there. */
const factScale = (facts: Facts, { format }: Shape) =>
  format === "json" ? 1 : jsonBytes(facts) / (Buffer.byteLength(factLines(facts).join("\n")) + 1);

/**
 * Fits the prose, then the facts, then the evidence. `scale` shrinks the first two, and `excess` is room to leave for
 * what is known only at the end, such as the advice in the first line.
 */
const compose = (draft: Draft, shape: Shape, scale: number, excess: number): Page => {
  const { answer, passages, beyond } = draft;
  const { format, maxBytes } = shape;
  const coverage = scale === 1 || maxBytes * scale >= AMPLE_BYTES ? draft.coverage : undefined;
  const { prose, fill } = frameOf(draft, maxBytes * scale);
  const headed = { ...draft, headline: draft.headline && clip(draft.headline, maxBytes * HEADLINE_SHARE) };
  const heading = (fitted: ReadonlyArray<Fitted>, advice?: string) =>
    format === "json" ? { advice } : { headline: headlineOf(headed, fitted, advice) };

  const mostOmitted = { passages: beyond + passages.length, findings: answer?.findings?.length ?? 0 };
  const roomAfter = (facts: Facts, omitted: Counts = {}) => {
    const findings = prose.findings.map(widest);
    const frame = fill({ ...heading([]), facts, findings, evidence: [{}], omitted: { ...mostOmitted, ...omitted } });
    return maxBytes - excess - (coverage?.bytes ?? 0) - sizeOf(frame, shape);
  };

  const allFacts = { ...draft.facts, ...answer?.facts };
  const factRoom =
    Object.keys(allFacts).length > 0
      ? (roomAfter({}) - keptForEvidence(passages, maxBytes) - FACT_COUNTS_BYTES) * scale * factScale(allFacts, shape)
      : Infinity;
  const facts = fitFacts(allFacts, factRoom);

  const cites = [...(answer?.cites ?? []), ...prose.findings.flatMap(citesOf)];
  const { fitted, missing, rest, omitted } = chooseEvidence(draft, cites, roomAfter(facts.facts, facts.omitted), shape);
  const findings = anchor(
    prose.findings,
    fitted.map(({ passage }) => passage),
  );
  const laterFindings = [...findings.waiting, ...prose.later];
  const quoted = fitted.filter(({ entry }) => entry.text !== undefined).map(({ passage }) => passage);
  const shortfall = shortfallOf(missing, shape);

  const body = fill({
    ...heading(fitted, shortfall && adviceFor(shortfall, draft.meta.request_id, format)),
    facts: { ...facts.facts, ...coverage?.describe([...quoted, ...passages.slice(0, answer?.seen ?? 0)], quoted) },
    findings: findings.shown,
    evidence: fitted.map(({ entry }) => entry),
    omitted: { ...omitted, findings: laterFindings.length, ...facts.omitted },
  });
  return {
    body,
    bytes: sizeOf(body, shape),
    rest: { passages: rest, findings: laterFindings, facts: facts.rest },
  };
};

const MAX_TRIES = 14;
/** So many tries take their excess from the evidence. After them the cap is too small for the rest, which shrinks. */
const EVIDENCE_TRIES = 3;

/** A reply that is within its cap once written. What does not fit is counted in `omitted` and returned as the rest. */
export const fitReply = (draft: Draft, shape: Shape): Page => {
  for (let [tries, scale, excess] = [1, 1, 0]; ; tries++) {
    const page = compose(draft, shape, scale, excess);
    const over = page.bytes - shape.maxBytes;
    if (over <= 0 || tries === MAX_TRIES) return page;
    if (tries % EVIDENCE_TRIES === 0) [scale, excess] = [scale / 3, 0];
    else excess += over + (tries % EVIDENCE_TRIES === 1 ? 0 : BOOKKEEPING_BYTES / 2);
  }
};
