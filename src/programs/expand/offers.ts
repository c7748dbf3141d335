import { Effect } from "effect";
import { evidenceBudget } from "../../domain/reply/fit.ts";
import { identityOf, jsonBytes, type Passage, type Range } from "../../domain/reply/passage.ts";
import type { Draft, Rest } from "../../domain/reply/reply.ts";
import { splitToFit } from "../../domain/reply/split.ts";
import { maskSecrets } from "../../domain/secrets/mask.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { modelPart } from "../pipeline/draft.ts";
import { queryOf, select } from "../pipeline/pipeline.ts";
import type { Session } from "../pipeline/session.ts";
import { awaitOutcome } from "./late-answer.ts";
import { type Origin, readRange } from "./origin.ts";

/** Each time the kept passages run out, the selector is asked for this many times as many. */
const GROWTH = 8;

/** What one call of `expand` offers, and the session as it is without that. */
export interface Offer {
  readonly draft: Partial<Draft> & Pick<Draft, "passages">;
  readonly session: Session;
}

/** Every one is to be shown, in this order, and so none may be larger than a page. */
const asPages = (passages: ReadonlyArray<Passage>) =>
  Settings.useSync(({ max_output_bytes }) =>
    passages.flatMap((passage) => splitToFit({ ...passage, score: 1 }, evidenceBudget(max_output_bytes))),
  );

const selectMore = Effect.fnUntraced(function* ({ session, job: findJob }: Origin) {
  const job = yield* findJob;
  const limit = session.limit * GROWTH;
  const { passages, total } = yield* select(job, { ...queryOf(job.task, session.args, yield* Settings), limit });
  const known = new Set(session.selected);
  const fresh = passages.filter((passage) => !known.has(identityOf(passage)));
  const selected = [...known, ...fresh.map(identityOf)];
  return {
    ...session,
    selected,
    limit,
    total: fresh.length === 0 ? known.size : total,
    rest: { ...session.rest, passages: fresh },
  };
});

export const nextBest = Effect.fnUntraced(function* (origin: Origin) {
  const { findings, facts, passages: kept } = origin.session.rest;
  const hasOther = findings.length > 0 || Object.keys(facts).length > 0;
  const isSpent = !hasOther && kept.length === 0 && origin.session.selected.length < origin.session.total;
  const session = isSpent ? yield* selectMore(origin) : origin.session;
  // Findings and facts have a page to themselves; the passages wait.
  const passages = hasOther ? [] : yield* asPages(session.rest.passages);
  return {
    session: { ...session, rest: { passages: hasOther ? kept : [], findings: [], facts: {} } },
    draft: {
      passages,
      facts,
      answer: findings.length > 0 ? { findings, confidence: "medium", seen: 0 } : undefined,
      beyond: Math.max(0, session.total - session.selected.length) + (hasOther ? kept.length : 0),
      notes: hasOther || passages.length > 0 ? [] : ["Nothing more is left. A query or a range reads any part again."],
    },
  } satisfies Offer;
});

export const lateAnswer = Effect.fnUntraced(function* (id: string, session: Session) {
  const outcome = yield* awaitOutcome(id);
  const told = new Set(session.awaiting);
  const all = outcome.answer?.findings ?? [];
  const answer = outcome.answer && {
    ...outcome.answer,
    findings: [...session.rest.findings, ...all.filter(({ claim }) => !told.has(claim))],
  };
  const awaiting = outcome.status === "pending" ? all.map(({ claim }) => claim) : undefined;
  const ofModel = modelPart({ ...outcome, answer }, id, session.total, yield* (yield* Store).cap);
  return {
    session: { ...session, awaiting, rest: { ...session.rest, findings: [] } },
    draft: { ...ofModel, facts: outcome.facts, passages: answer?.passages ?? [] },
  } satisfies Offer;
});

/** With a `path`, the search goes deeper, and only that file's passages count. */
export const byQuery = Effect.fnUntraced(function* ({ session, job }: Origin, task: string, path: string | undefined) {
  const query = queryOf(task, {}, yield* Settings);
  const { passages, notes, layout } = yield* select(yield* job, {
    ...query,
    limit: query.limit * (path === undefined ? 1 : GROWTH),
  });
  const matching = passages.filter((passage) => passage.score > 0 && (path === undefined || passage.path === path));
  const none = matching.length === 0 ? ["Nothing matches that query. Try other words."] : notes;
  return { session, draft: { passages: matching, notes: none, layout } } satisfies Offer;
});

export const byRange = Effect.fnUntraced(function* (origin: Origin, range: Range) {
  const { passages, notes } = maskSecrets(yield* readRange(origin, range));
  return { session: origin.session, draft: { passages: yield* asPages(passages), notes } } satisfies Offer;
});

/** What a page left over comes first next time. What it could not show at all never will be, and is let go. */
export const sessionAfter = ({ draft, session }: Offer, rest: Rest): Session => {
  const waiting = session.rest;
  const isStuck = rest.passages.length === draft.passages.length && !draft.answer;
  const offered = new Set(draft.passages.map(identityOf));
  return {
    ...session,
    rest: {
      passages: [
        ...rest.passages.slice(isStuck ? 1 : 0),
        ...waiting.passages.filter((passage) => !offered.has(identityOf(passage))),
      ],
      findings: [...rest.findings, ...waiting.findings],
      facts: { ...waiting.facts, ...(jsonBytes(rest.facts) < jsonBytes(draft.facts ?? {}) && rest.facts) },
    },
  };
};
