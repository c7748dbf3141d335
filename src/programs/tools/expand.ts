import { Effect, Schema } from "effect";
import { PositiveInt } from "../../domain/config/fields.ts";
import { evidenceBudget, fitReply } from "../../domain/reply/fit.ts";
import { identityOf, jsonBytes, type Passage } from "../../domain/reply/passage.ts";
import type { Draft } from "../../domain/reply/reply.ts";
import { splitToFit } from "../../domain/reply/split.ts";
import { Settings } from "../../services/settings.ts";
import { Store } from "../../services/store.ts";
import { awaitOutcome } from "../expand/late-answer.ts";
import { type Origin, originOf, readRange } from "../expand/origin.ts";
import { modelPart } from "../pipeline/draft.ts";
import { masked } from "../pipeline/masking.ts";
import { queryOf, select } from "../pipeline/pipeline.ts";
import { recorded } from "../pipeline/recording.ts";
import { saveSession, type Session } from "../pipeline/session.ts";
import { Text } from "./reading-tool.ts";
import { defineTool } from "./tool.ts";

/** Each time the kept passages run out, the selector is asked for this many times as many. */
const GROWTH = 8;

/** What one call of `expand` offers, and the session as it is before any of that is shown. */
interface Offer {
  readonly draft: Partial<Draft> & Pick<Draft, "passages">;
  readonly session: Session;
}

const inOrder = (passages: ReadonlyArray<Passage>, room: number) =>
  passages.flatMap((passage) => splitToFit({ ...passage, score: 1 }, room));

const selectMore = Effect.fnUntraced(function* ({ session, job: findJob }: Origin) {
  const job = yield* findJob;
  const query = queryOf(job.task, session.args, yield* Settings);
  const { passages, total } = yield* select(job, {
    ...query,
    limit: Math.max(query.limit, session.selected.length * GROWTH),
  });
  const known = new Set(session.selected);
  const fresh = passages.filter((passage) => !known.has(identityOf(passage)));
  const selected = [...known, ...fresh.map(identityOf)];
  return {
    ...session,
    selected,
    total: fresh.length === 0 ? known.size : total,
    rest: { ...session.rest, passages: fresh },
  };
});

const nextBest = Effect.fnUntraced(function* (origin: Origin, room: number) {
  const { findings, facts, passages: kept } = origin.session.rest;
  const hasOther = findings.length > 0 || Object.keys(facts).length > 0;
  const isSpent = !hasOther && kept.length === 0 && origin.session.selected.length < origin.session.total;
  const session = isSpent ? yield* selectMore(origin) : origin.session;
  // Findings and facts have a page to themselves; the passages wait.
  const passages = hasOther ? [] : inOrder(session.rest.passages, room);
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

const lateAnswer = Effect.fnUntraced(function* (id: string, session: Session) {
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

const byQuery = Effect.fnUntraced(function* ({ session, job }: Origin, task: string) {
  const { passages, notes, layout } = yield* select(yield* job, queryOf(task, {}, yield* Settings));
  const matching = passages.filter(({ score }) => score > 0);
  const none = matching.length === 0 ? ["Nothing matches that query. Try other words."] : notes;
  return { session, draft: { passages: matching, notes: none, layout } } satisfies Offer;
});

const Line = Schema.optionalKey(PositiveInt);

export const expand = defineTool({
  name: "expand",
  description:
    "More of an earlier reply or run: the next evidence or a pending answer; or a query; or a path's lines or page.",
  input: Schema.Struct({ request_id: Schema.String, query: Text, path: Text, start: Line, end: Line, page: Line }),
  run: ({ request_id, query, ...range }) =>
    recorded(
      "expand",
      Effect.fnUntraced(function* (_, record) {
        const { max_output_bytes } = yield* Settings;
        const room = evidenceBudget(max_output_bytes);
        const origin = yield* originOf(request_id);

        let offer: Offer;
        if (Object.keys(range).length > 0 && query === undefined) {
          const { passages, notes } = yield* masked(yield* readRange(origin, range));
          offer = { session: origin.session, draft: { passages: inOrder(passages, room), notes } };
        } else if (query !== undefined) offer = yield* byQuery(origin, query);
        else
          offer = origin.session.awaiting
            ? yield* lateAnswer(request_id, origin.session)
            : yield* nextBest(origin, room);

        const { body, rest } = fitReply(
          { status: "ok", beyond: 0, meta: { request_id }, ...offer.draft },
          max_output_bytes,
        );
        // What this page left over comes first next time. What it could not show at all never will be, and is let go.
        const waiting = offer.session.rest;
        const isStuck = rest.passages.length === offer.draft.passages.length && !offer.draft.answer;
        const offered = new Set(offer.draft.passages.map(identityOf));
        yield* saveSession(request_id, {
          ...offer.session,
          rest: {
            passages: [
              ...rest.passages.slice(isStuck ? 1 : 0),
              ...waiting.passages.filter((passage) => !offered.has(identityOf(passage))),
            ],
            findings: [...rest.findings, ...waiting.findings],
            facts: { ...waiting.facts, ...(jsonBytes(rest.facts) < jsonBytes(offer.draft.facts ?? {}) && rest.facts) },
          },
        });
        yield* record({ kind: "expand", taskId: origin.session.taskId, returnedBytes: jsonBytes(body) });
        return body;
      }),
    ),
});
