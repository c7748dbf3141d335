import { leading } from "./cut.ts";
import { fitEvidence } from "./fit-evidence.ts";
import { fitFacts } from "./fit-facts.ts";
import { anchor, citesOf, MAX_CITES, widest } from "./fit-prose.ts";
import { frameOf } from "./frame.ts";
import { entryBytes, identityOf, jsonBytes, type Passage } from "./passage.ts";
import type { Draft, Page } from "./reply.ts";
import type { Counts, Facts } from "./selection.ts";

/** What facts leave for evidence, if it wants that much. */
const EVIDENCE_SHARE = 0.25;
const BOOKKEEPING_BYTES = 400;
/** For the counts in `omitted` of the facts that do not fit. */
const FACT_COUNTS_BYTES = 60;

/** The room that a selector can count on. */
export const evidenceBudget = (maxBytes: number) => maxBytes - BOOKKEEPING_BYTES;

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

const keptForEvidence = (passages: ReadonlyArray<Passage>, maxBytes: number) => {
  if (passages.length === 0) return 0;
  const wanted = leading(passages, maxBytes, entryBytes).reduce((sum, passage) => sum + entryBytes(passage), 0);
  return Math.min(wanted || maxBytes, maxBytes * EVIDENCE_SHARE);
};

/** Prose, then facts, then evidence: each is measured with the later ones at their widest. `scale` shrinks all but the last. */
const compose = (draft: Draft, maxBytes: number, scale: number): Page => {
  const { answer, passages, beyond } = draft;
  const coverage = scale === 1 ? draft.coverage : undefined;
  const { prose, fill } = frameOf(draft, maxBytes * scale);

  const mostOmitted = { passages: beyond + passages.length, findings: answer?.findings?.length ?? 0 };
  const roomAfter = (facts: Facts, omitted: Counts = {}) =>
    maxBytes -
    (coverage?.bytes ?? 0) -
    jsonBytes(
      fill({ facts, findings: prose.findings.map(widest), evidence: [{}], omitted: { ...mostOmitted, ...omitted } }),
    );

  const allFacts = { ...draft.facts, ...answer?.facts };
  const hasFacts = Object.keys(allFacts).length > 0;
  const factRoom = hasFacts
    ? (roomAfter({}) - keptForEvidence(passages, maxBytes) - FACT_COUNTS_BYTES) * scale
    : Infinity;
  const facts = fitFacts(allFacts, factRoom);

  const cites = [...(answer?.cites ?? []), ...prose.findings.flatMap(citesOf)];
  const { fitted, rest, unshown } = chooseEvidence(draft, cites, roomAfter(facts.facts, facts.omitted));
  const findings = anchor(
    prose.findings,
    fitted.map(({ passage }) => passage),
  );
  const laterFindings = [...findings.waiting, ...prose.later];
  const quoted = fitted.filter(({ entry }) => entry.text !== undefined).map(({ passage }) => passage);

  return {
    body: fill({
      facts: { ...facts.facts, ...coverage?.describe([...quoted, ...passages.slice(0, answer?.seen ?? 0)]) },
      findings: findings.shown,
      evidence: fitted.map(({ entry }) => entry),
      omitted: { passages: beyond + unshown, findings: laterFindings.length, ...facts.omitted },
    }),
    rest: { passages: rest, findings: laterFindings, facts: facts.rest },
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
export const replyText = (body: object) => {
  const text = JSON.stringify(body);
  if (!text.includes("\\ud")) return text;
  return JSON.stringify(body, (_, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value));
};
