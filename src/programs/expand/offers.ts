import { Clock, Effect, Schedule } from "effect";
import { evidenceBudget } from "../../domain/reply/fit.ts";
import { identityOf, jsonBytes, type Passage, type Range } from "../../domain/reply/passage.ts";
import type { Draft, Rest } from "../../domain/reply/reply.ts";
import type { Layout } from "../../domain/reply/selection.ts";
import { splitToFit } from "../../domain/reply/split.ts";
import { plural } from "../../domain/text/plural.ts";
import { Progress } from "../../services/caller.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import type { Outcome } from "../pipeline/call.ts";
import { modelPart } from "../pipeline/draft.ts";
import { masked } from "../pipeline/masking.ts";
import { queryOf, select } from "../pipeline/pipeline.ts";
import { loadLateOutcome, type Session, SIGN_OF_LIFE_MS } from "../pipeline/session.ts";
import { type Origin, readRange } from "./origin.ts";

const SILENCE_MS = SIGN_OF_LIFE_MS * 5;

const lost: Outcome = { status: "handoff", code: "stopped", reason: "The process that was asking the model has gone." };

/** Waits, for `wait_seconds` at most, for the model of a `pending` reply, which may be working in another process. */
const awaitOutcome = Effect.fnUntraced(function* (id: string) {
  const config = yield* Settings;
  const progress = yield* Progress;
  return yield* Effect.gen(function* () {
    const late = yield* loadLateOutcome(id);
    if (!late) return lost;
    if (late.outcome.status !== "pending") return late.outcome;
    yield* progress("The model is still working");
    return (yield* Clock.currentTimeMillis) - late.at > SILENCE_MS ? { ...late.outcome, ...lost } : late.outcome;
  }).pipe(
    Effect.repeat({
      while: ({ status }) => status === "pending",
      schedule: Schedule.upTo(Schedule.spaced("100 millis"), { duration: config.wait_seconds * 1000 }),
    }),
  );
});

/** Each time the kept passages run out, the selector is asked for this many times as many. */
const GROWTH = 8;
/** Leaves room for the numbers of a passage's lines. */
const PAGE_SHARE = 0.8;
const IN_SEQUENCE: Layout = { quoted: 1, located: 1, inSequence: true };
/** The riskiest hunks that fit are chosen, and then written file by file. */
const BY_FILE: Layout = { quoted: 1, located: 1 };

/** What one call of `expand` offers, and the session as it is without that. */
export interface Offer {
  readonly draft: Partial<Draft> & Pick<Draft, "passages">;
  readonly session: Session;
}

/** Every one is to be shown whole and in this order, and so none may be larger than a page. */
const asPages = (passages: ReadonlyArray<Passage>) =>
  Settings.useSync(({ max_output_bytes }) =>
    passages.flatMap((passage) =>
      splitToFit({ ...passage, brief: undefined, score: 1 }, evidenceBudget(max_output_bytes) * PAGE_SHARE),
    ),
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
  // What the last reply needed comes alone. Findings and facts have a page to themselves too, and the passages wait.
  const needed = session.rest.passages.filter((passage) => passage.needed);
  const next = needed.length > 0 || hasOther ? needed : session.rest.passages;
  const waiting = next === needed ? session.rest.passages.filter((passage) => !passage.needed) : [];
  const passages = yield* asPages(next);
  const isEnd = !hasOther && passages.length === 0;
  return {
    session: { ...session, rest: { passages: waiting, findings: [], facts: {} } },
    draft: {
      headline: isEnd ? "nothing more" : "more of the same input",
      passages,
      facts,
      answer: findings.length > 0 ? { findings, confidence: "medium", seen: 0 } : undefined,
      beyond: Math.max(0, session.total - session.selected.length) + waiting.length,
      notes: isEnd ? ["Nothing more is left. A query or a range reads any part again."] : [],
      layout: session.tool === "review_diff" ? BY_FILE : IN_SEQUENCE,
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

export const byRanges = Effect.fnUntraced(function* (origin: Origin, ranges: ReadonlyArray<Range>) {
  const read = yield* Effect.forEach(ranges, (range) => readRange(origin, range));
  const parts = yield* masked(read, (yield* origin.job).inputs);
  const passages = yield* asPages(parts.flatMap((part) => part.passages.map((each) => ({ ...each, needed: true }))));
  const found = parts.filter((part) => part.passages.length > 0).length;
  const headline = found === 0 ? undefined : `found: ${plural(found, "range")}`;
  const notes = parts.flatMap((part) => part.notes);
  return { session: origin.session, draft: { headline, passages, notes, layout: IN_SEQUENCE } } satisfies Offer;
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
